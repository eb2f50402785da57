"""Spins and facing, against quaternions worked out here with the library's trigonometry."""

import numpy as np
import pytest
from sim_support import DT, SCATTER, assert_close, assert_random_directions, assert_uniform, length, unit

TUMBLE = {"SpinAnimationRequest": {"isRandomAxis": True, "minSpeed": 0, "maxSpeed": 6.3, "duration": 1}}


def turn(axis, angle):
    half = np.reshape(angle, (-1, 1)) / 2
    return np.hstack([unit(axis) * np.sin(half), np.cos(half)])


def product(a, b):
    u, s, v, t = a[:, :3], a[:, 3:], b[:, :3], b[:, 3:]
    return np.hstack([s * v + t * u + np.cross(u, v), s * t - (u * v).sum(axis=1, keepdims=True)])


def angle_between(a, b):
    difference = product(a * [-1, -1, -1, 1], b)
    return 2 * np.arctan2(length(difference[:, :3]), np.abs(difference[:, 3:]))


def look(direction):
    x, y, z = direction.T
    return product(turn([0, 1, 0], np.arctan2(x, z)), turn([1, 0, 0], -np.arcsin(y)))


def slerp(a, b, t):
    b = b * np.where((a * b).sum(axis=1, keepdims=True) < 0, -1, 1)
    angle = angle_between(a, b) / 2 + 1e-12
    return (np.sin((1 - t) * angle) * a + np.sin(t * angle) * b) / np.sin(angle)


def assert_same_rotation(actual, expected, tolerance=1e-5):
    assert_close(length(actual), 1, 1e-5)
    assert angle_between(actual, expected).max() < tolerance


def spin(**values):
    return {"SpinAnimationRequest": {"axis": [2, 1, -2], "minSpeed": 1.5, **values}}


@pytest.mark.parametrize("name", ["VelocityRotation", "FormationRotation"])
@pytest.mark.parametrize("speed", [0.1, 1, 2.5, 5, 30])
def test_facing_is_a_slerp_from_any_rotation_to_any_direction(show, name, speed):
    show.timeline((1, {**SCATTER, **TUMBLE}), (9, {name: {"rotateSpeed": speed}, "Gravity": {"strength": 900}}))
    for tick in (60, 75):
        old, new = show.across(tick, "--drones", 2000)
        assert_same_rotation(new.rotation, slerp(old.rotation, look(unit(old.velocity)), DT * speed), 0.004)


def test_default_speeds_of_facing(show):
    show.timeline((1, SCATTER), (1, {"FormationRotation": {}}), (1, {"VelocityRotation": {}}))
    old, new = show.across(120)
    assert_same_rotation(old.rotation, turn([1, 0, 0], 0))
    assert_same_rotation(new.rotation, slerp(old.rotation, look(unit(old.velocity)), DT * 5), 0.004)


def test_a_drone_at_rest_faces_the_way_that_it_last_moved_with_y_up(show):
    show.timeline((1, SCATTER), (1, {"Damping": {"factor": 0}}), (9, {"VelocityRotation": {}}))
    x, y, z, w = show.after(600).rotation.T
    forward = np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], axis=1)
    assert_close(forward, unit(show.after(60).velocity), 1e-3)
    assert_close(2 * (x * y + w * z), 0, 1e-3)  # the height of its +X
    assert (1 - 2 * (x * x + z * z) > 0).all()  # and of its +Y


@pytest.mark.parametrize("way", [[0, 1, 0], [0, -1, 0], [0, 0, -1]])
def test_facing_straight_up_down_or_back(show, way):
    show.timeline((9, {"Gravity": {"direction": way}, "VelocityRotation": {"rotateSpeed": 1000}}))
    assert_same_rotation(show.after(3).rotation, look(np.array([way], dtype=float)), 1e-3)


@pytest.mark.parametrize("reset", [False, True])
def test_a_spin_turns_from_its_base_and_outlives_its_sequence(show, reset):
    show.timeline((1, TUMBLE), (1, spin(resetRotation=reset)), (9, {}))
    base = turn([1, 0, 0], 0) if reset else show.after(60).rotation
    for age in (0, 1, 200):
        assert_same_rotation(show.after(61 + age).rotation, product(base, turn([2, 1, -2], 1.5 * age * DT)))


def test_a_new_spin_starts_from_where_a_running_one_is(show):
    show.timeline((1, spin()), (9, spin()))
    assert_same_rotation(show.after(91).rotation, turn([2, 1, -2], 1.5 * (59 + 30) * DT))


def test_a_spin_stops_after_its_duration(show):
    show.timeline((9, spin(duration=0.5)))
    assert_same_rotation(show.after(300).rotation, turn([2, 1, -2], 1.5 * 29 * DT))


def test_each_drone_has_its_own_axis_and_speed(show):
    show.timeline((9, spin(isRandomAxis=True, minSpeed=1, maxSpeed=3)))
    rotation = show.after(61, "--drones", 1500).rotation
    assert_uniform(2 * np.arccos(rotation[:, 3]), 1, 3)
    assert_random_directions(unit(rotation[:, :3]))


def test_facing_follows_the_spin(show):
    show.timeline((1, SCATTER), (9, {**spin(), "VelocityRotation": {}}))
    old, new = show.across(90)
    spun = np.repeat(turn([2, 1, -2], 1.5 * 30 * DT), 203, axis=0)
    assert_same_rotation(new.rotation, slerp(spun, look(unit(old.velocity)), DT * 5), 0.004)


def test_a_spin_is_as_exact_after_many_turns(show):
    show.timeline((999, spin(minSpeed=1000)))
    assert_same_rotation(show.after(300 * 60 + 1, "--drones", 1).rotation, turn([2, 1, -2], 1000 * 300))
