"""What is random is judged by its distribution over the swarm."""

import numpy as np
import pytest
from sim_support import assert_close, assert_random_directions, assert_uniform, length

MANY = ("--drones", 1500)


def ticks_of_change(forces):
    """For each drone."""
    changed = length(np.diff(forces, axis=0, prepend=0))[..., 0] > 0.01
    return [np.flatnonzero(each) for each in changed.T]


def assert_full_or_none(forces, strength):
    sizes = length(forces)
    assert_close(sizes[sizes > 0], strength, 0.01)


@pytest.mark.parametrize(("values", "low", "high"), [({}, 100, 200), ({"minSpeed": 5, "maxSpeed": 9}, 5, 9)])
def test_a_random_velocity_is_given_once(show, values, low, high):
    show.timeline((1, {"Gravity": {}}), (1, {"RandomVelocityRequest": values, "Damping": {"factor": 0.5}}))
    thrown = show.after(61, *MANY).velocity * 2
    assert_uniform(length(thrown), low, high)
    assert_random_directions(thrown / length(thrown))
    assert abs(np.corrcoef(length(thrown)[:, 0], (thrown / length(thrown))[:, 2])[0, 1]) < 0.1
    assert_close(show.after(62, *MANY).velocity, thrown / 4, 1e-5)


@pytest.mark.parametrize(("values", "strength"), [({}, 100), ({"strength": 7}, 7)])
def test_jitter_takes_a_new_direction_in_every_tick(show, values, strength):
    show.timeline((1, {"JitterMovement": values}))
    first, second = show.forces(0, 2, *MANY) / strength
    assert_random_directions(first)
    assert_random_directions(second)
    assert_uniform((first * second).sum(axis=1), -1, 1)


def test_wander_is_held_between_refreshes_that_come_at_each_drones_pace(show):
    show.timeline((1, {}), (9, {"Wander": {}}))
    forces = show.forces(60, 110)
    assert_full_or_none(forces, 100)
    changes = ticks_of_change(forces)
    assert {each[0] for each in changes} <= set(range(13))
    assert np.bincount([each[0] for each in changes]).max() < 40
    gaps = [set(np.diff(each)) for each in changes]
    assert all(len(each) == 1 for each in gaps)
    assert set.union(*gaps) == {10, 11, 12, 13, 14, 15}  # 12 ticks times 0.8 to 1.2, rounded up


def test_wander_drifts_smoothly_at_its_frequency(show):
    def direction(frequency, tick):
        show.timeline((99, {"Wander": {"strength": 600, "frequency": frequency, "updateInterval": 0}}))
        return show.forces(tick, tick + 1, "--drones", 500)[0] / 600

    now = direction(0.5, 120)
    assert_close(length(now), 1, 1e-2)
    assert_close(now.mean(axis=0), 0, 0.12)
    assert_close(np.cov(now.T), np.eye(3) / 3, 0.07)
    assert (now * direction(0.5, 121)).sum(axis=1).mean() > 0.99
    assert abs((now * direction(0.5, 400)).sum(axis=1).mean()) < 0.12
    assert_close(direction(2, 30), now, 1e-2)


def test_darts_wait_for_their_pace_and_are_held_for_a_random_interval(show):
    show.timeline((9, {"Dart": {"strength": 50, "intervalMin": 0.25, "intervalMax": 0.5}}))
    forces = show.forces(0, 52, "--drones", 400)
    assert_full_or_none(forces, 50)
    assert_random_directions(forces[-1] / 50)
    changes = ticks_of_change(forces)
    assert {each[0] for each in changes} == set(range(13, 19))  # 15 ticks times 0.8 to 1.2, rounded up
    assert {each[1] - each[0] for each in changes} == set(range(16, 31))


def test_the_wait_for_the_first_dart_is_in_show_time(show):
    show.timeline((9, {"Dart": {}}))
    assert not show.after(96).velocity.any()
    assert_close(length(show.forces(144, 145)), 100, 0.01)
    show.timeline((3, {}), (9, {"Dart": {}}))
    assert_close(length(show.forces(180, 181)), 100, 0.01)


def test_an_endless_interval_never_comes(show):
    show.timeline((1, {"Dart": {"intervalMin": 3e38, "intervalMax": 3e38}, "Wander": {"updateInterval": 3e38}}))
    assert not show.after(60).velocity.any()
