"""Damping, limits and steering, and their order in a tick."""

import numpy as np
import pytest
from sim_support import DT, SCATTER, assert_close, length, unit


def one_tick(show, components, before=SCATTER):
    show.timeline((1, before), (1, components))
    return show.across(60)


def limited(v, low, high):
    return unit(v) * np.clip(length(v), low, high)


def off_plane(p, v, normal, distance):
    inwards = np.minimum(v @ normal, 0) * (p @ normal < distance)
    return v - np.outer(inwards, normal)


def test_a_drone_starts_at_the_origin_at_rest_and_white(show):
    swarm = show.after(0)
    assert np.hstack(swarm).tolist() == [[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 255, 255, 255]] * 203


@pytest.mark.parametrize(("values", "factor"), [({}, 0.95), ({"factor": 0.5}, 0.5), ({"factor": 0}, 0)])
def test_damping(show, values, factor):
    old, new = one_tick(show, {"Damping": values})
    assert_close(new.velocity, old.velocity * factor, 1e-4)


def test_damping_ends_at_rest_and_not_in_denormals(show):
    show.timeline((60, {**SCATTER, "Damping": {}}))
    assert not show.after(1200).velocity.any()


@pytest.mark.parametrize(("values", "low", "high"), [({}, 0, 100), ({"min": 80, "max": 220}, 80, 220)])
def test_speed_is_clamped(show, values, low, high):
    old, new = one_tick(show, {"SpeedConstraint": values})
    assert_close(new.velocity, limited(old.velocity, low, high), 1e-4)


def test_a_least_speed_leaves_a_drone_at_rest(show):
    assert not one_tick(show, {"SpeedConstraint": {"min": 50}}, before={})[1].velocity.any()


@pytest.mark.parametrize("values", [{}, {"normal": [2, -1, 2], "distance": -60}, {"distance": 90}])
def test_a_plane_stops_only_those_behind_it_that_move_further_in(show, values):
    old, new = one_tick(show, {"PlaneConstraint": values})
    expected = off_plane(old.position, old.velocity, unit(values.get("normal", [0, 1, 0])), values.get("distance", 0))
    assert 10 < (expected != old.velocity).any(axis=1).sum() < 150
    assert_close(new.velocity, expected, 1e-4)


@pytest.mark.parametrize(("values", "k", "zeta"), [({}, 15, 1), ({"stiffness": 40, "dampingRatio": 0.3}, 40, 0.3)])
def test_steering_is_a_damped_spring(show, values, k, zeta):
    formation = {"file": show.formation([[1, 2, -3]]), "scale": 10}
    old, new = one_tick(show, {"Steering": values, "FormationComponentPointCloud": formation})
    pull = k * ([10, 20, -30] - old.position) - 2 * zeta * np.sqrt(k) * old.velocity
    assert_close(new.velocity, old.velocity + pull * DT, 2e-4)


def test_the_order_in_a_tick(show):
    components = {
        "PlaneConstraint": {"distance": 500},
        "SpeedConstraint": {"min": 40, "max": 90},
        "Damping": {"factor": 0.7},
        "Gravity": {"strength": 3000},
        "Steering": {"stiffness": 25},
    }
    old, new = one_tick(show, components)
    v = old.velocity + (-25 * old.position - 10 * old.velocity) * DT
    v = 0.7 * (v + np.array([0, -3000, 0]) * DT)
    v = off_plane(old.position, limited(v, 40, 90), np.array([0, 1, 0]), 500)
    assert_close(new.velocity, v, 2e-4)
    assert_close(new.position, old.position + v * DT, 1e-4)
