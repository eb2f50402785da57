"""Where formations and orbits put each drone's target."""

import itertools

import numpy as np
import pytest
from sim_support import DT, assert_close, turned

# In one tick this spring adds the way to the target to the velocity.
SPRING = {"Steering": {"stiffness": 60, "dampingRatio": 0}}
POINTS = np.random.default_rng(2).uniform(-1, 1, (8, 3))
COLORS = np.random.default_rng(3).integers(0, 256, (8, 3))
AXIS = [1, -2, 2]


def targets(show, tick, drones=8):
    old, new = show.across(tick, "--drones", drones)
    return old.position + new.velocity - old.velocity


def cloud(show):
    return {**SPRING, "FormationComponentPointCloud": {"file": show.formation(POINTS, COLORS), "scale": 10}}


@pytest.mark.parametrize(("drones", "taken"), [(2, [0, 7]), (3, [0, 3, 7]), (6, [0, 1, 2, 4, 5, 7])])
def test_a_wireframe_with_too_few_drones_thins_out_along_its_whole_path(show, drones, taken):
    show.timeline((1, {**SPRING, "FormationComponentWireframe": {"file": show.formation(POINTS)}}))
    assert_close(targets(show, 0, drones), 300 * POINTS[taken], 1e-3)


@pytest.mark.parametrize("drones", [1, 7, 8, 14, 17, 1100])
def test_a_wireframe_shares_drones_out_among_its_edges(show, drones):
    show.timeline((1, {**SPRING, "FormationComponentWireframe": {"file": show.formation(POINTS)}}))
    expected = []
    for (start, end), share in zip(itertools.pairwise(POINTS), np.array_split(range(drones), 7), strict=True):
        expected.extend(np.linspace(start, end, len(share), endpoint=False))
    expected[-1] = POINTS[-1]
    assert_close(targets(show, 0, drones), 300 * np.array(expected), 1e-3)


@pytest.mark.parametrize("drones", [1, 3, 7, 8, 9, 1100])
def test_a_point_cloud_is_thinned_or_repeated(show, drones):
    show.timeline((1, cloud(show)))
    taken = [k * 8 // drones if drones < 8 else k % 8 for k in range(drones)]
    assert_close(targets(show, 0, drones), 10 * POINTS[taken], 1e-4)
    assert (show.after(1, "--drones", drones).color == COLORS[taken]).all()


@pytest.mark.parametrize("name", ["FormationComponentWireframe", "FormationComponentPointCloud"])
def test_a_formation_of_one_point(show, name):
    show.timeline((1, {**SPRING, name: {"file": show.formation([[1, 0, -1]])}}))
    assert_close(targets(show, 0), [300, 0, -300], 1e-3)


def test_a_point_cloud_colors_in_every_tick_and_by_default_white(show):
    show.timeline((1, {**cloud(show), "ColorFadeRequest": {"targetColor": [1, 2, 3], "duration": 0.1}}))
    assert (show.after(30, "--drones", 8).color == COLORS).all()
    plain = {"FormationComponentPointCloud": {"file": show.formation(POINTS)}}
    show.timeline((1, {"MaterialRequest": {"color": [1, 2, 3]}}), (1, plain))
    assert (show.after(61).color == 255).all()


def test_a_formation_is_spread_afresh_in_each_sequence(show):
    same = cloud(show)
    other = {**SPRING, "FormationComponentPointCloud": {"file": show.formation(-POINTS, name="other"), "scale": 5}}
    show.timeline((1, same), (1, same), (1, other))
    assert_close(targets(show, 60), 10 * POINTS, 1e-3)
    assert_close(targets(show, 120), -5 * POINTS, 1e-3)
    assert_close(targets(show, 180), 10 * POINTS, 1e-3)


@pytest.mark.parametrize("orbit", [{}, {"axis": AXIS, "speed": -0.7}])
def test_an_orbit_turns_the_formation_from_its_sequences_start(show, orbit):
    show.timeline((1, {}), (9, {**cloud(show), "Orbit": orbit}))
    for age in (0, 1, 400):
        expected = turned(10 * POINTS, orbit.get("axis", [0, 1, 0]), orbit.get("speed", 1) * age * DT)
        assert_close(targets(show, 60 + age), expected, 1e-3)


def test_an_orbit_expires(show):
    show.timeline((9, {**cloud(show), "Orbit": {"axis": AXIS, "duration": 0.5}}))
    assert_close(targets(show, 29), turned(10 * POINTS, AXIS, 29 * DT), 1e-3)
    assert_close(targets(show, 30), 10 * POINTS, 1e-3)


def test_a_target_stays_as_the_last_tick_left_it(show):
    show.timeline((1, {**cloud(show), "Orbit": {"axis": AXIS}}), (9, SPRING))
    assert_close(targets(show, 100), turned(10 * POINTS, AXIS, 59 * DT), 1e-3)


def test_with_no_formation_an_orbit_turns_the_target_further_in_each_tick(show):
    show.timeline((1, cloud(show)), (9, {**SPRING, "Orbit": {"axis": AXIS}}))
    assert_close(targets(show, 70), turned(10 * POINTS, AXIS, sum(range(11)) * DT), 1e-3)


@pytest.mark.parametrize("name", ["FormationComponentWireframe", "FormationComponentPointCloud"])
def test_a_formation_is_scaled_then_rotated_then_moved_then_orbited(show, name):
    placed = {"file": show.formation(POINTS[:2]), "scale": 10, "rotation": [30, -100, 400], "position": [5, 6, -70]}
    show.timeline((1, {**SPRING, name: placed, "Orbit": {"axis": AXIS, "center": [1, 2, 3]}}))
    expected = 10 * POINTS[:2]
    for axis, degrees in zip(np.eye(3), placed["rotation"], strict=True):
        expected = turned(expected, axis, np.radians(degrees))
    expected = turned(expected + placed["position"] - [1, 2, 3], AXIS, 20 * DT) + np.array([1, 2, 3])
    assert_close(targets(show, 20, 2), expected, 2e-3)


def test_a_turn_that_carries_on_is_as_one_that_was_never_split(show):
    orbit = {"axis": AXIS, "speed": 1.3}
    split = (0.7, {**cloud(show), "Orbit": {**orbit, "carryOn": True}})
    show.timeline((1, {**cloud(show), "Orbit": orbit}), split, split)
    for tick in (59, 60, 61, 102, 143):
        assert_close(targets(show, tick), turned(10 * POINTS, AXIS, 1.3 * tick * DT), 1e-3)


def test_a_turn_carries_on_about_another_axis_and_stays_where_it_ends(show):
    def turning(**orbit):
        return {**cloud(show), "Orbit": {"carryOn": True, **orbit}}

    show.timeline((1, turning(axis=AXIS)), (1, turning(speed=2, duration=0.5)), (1, turning(speed=0)))
    once = turned(turned(10 * POINTS, AXIS, 1), [0, 1, 0], 1)
    for tick in (89, 119, 179):
        assert_close(targets(show, tick), once, 1e-3)
    assert_close(targets(show, 239), turned(once, AXIS, 1), 1e-3)
