"""Each force against its rule, worked out here in double precision."""

import itertools

import numpy as np
import pytest
from sim_support import DT, SCATTER, assert_close, length, unit

MEASURED = {"Sphere": "XYZ", "Cylinder": "XZ", "AxisX": "X", "AxisY": "Y", "AxisZ": "Z"}
POWERS = {"Linear": 1, "Quadratic": 2}
CENTER = [40, -25, 10]
SHAPED = {
    "center": CENTER,
    "strength": -170,
    "maxForce": 300,
    "profile": {"falloff": "Quadratic", "radius": 220, "innerScale": -0.5, "outerScale": 2.5},
}


def mask(letters):
    return np.array([axis in letters for axis in "XYZ"], dtype=float)


def to_center(p, c):
    return np.array(c.get("center", [0, 0, 0])) - p


def magnitude(p, c):
    profile = c.get("profile", {})
    distance = length(to_center(p, c) * mask(MEASURED[profile.get("distance", "Sphere")]))
    t = np.minimum(1, distance / profile.get("radius", 100))
    share = t ** POWERS[profile["falloff"]] if profile.get("falloff") in POWERS else 0 * t
    scale = profile.get("innerScale", 1) * (1 - share) + profile.get("outerScale", 0) * share
    return np.clip(c.get("strength", 100) * scale, -c.get("maxForce", 500), c.get("maxForce", 500))


def boundary(p, c):
    excess = np.maximum(length(to_center(p, c)) - c.get("radius", 100), 0)
    return unit(to_center(p, c)) * excess * c.get("force", 10)


RULES = {
    "Attraction": lambda p, c: unit(to_center(p, c) * mask(c.get("plane", "XYZ"))) * magnitude(p, c),
    "Lift": lambda p, c: unit(c.get("axis", [0, 1, 0])) * magnitude(p, c),
    "Swirl": lambda p, c: np.cross(unit(to_center(p, c)), unit(c.get("axis", [0, 1, 0]))) * magnitude(p, c),
    "Gravity": lambda p, c: unit(c.get("direction", [0, -1, 0])) * c.get("strength", 100),
    "Boundary": boundary,
}
CUSTOM = {
    "Attraction": SHAPED,
    "Lift": {**SHAPED, "axis": [3, 0, -4]},
    "Swirl": {**SHAPED, "axis": [1, 2, -2]},
    "Gravity": {"direction": [5, 0, 12], "strength": 26},
    "Boundary": {"center": CENTER, "radius": 150, "force": 3},
}


def check(show, components, before=SCATTER):
    show.timeline((1, before), (1, components))
    old, new = show.across(60)
    expected = sum(RULES[name](old.position, values) for name, values in components.items())
    assert_close((new.velocity - old.velocity) / DT, expected, 0.004)
    assert_close(new.position, old.position + new.velocity * DT, 1e-4)


@pytest.mark.parametrize("name", RULES)
def test_defaults_and_every_field(show, name):
    check(show, {name: {}})
    check(show, {name: CUSTOM[name]})


@pytest.mark.parametrize("name", ["Attraction", "Lift", "Swirl"])
def test_profiles(show, name):
    for distance, falloff in itertools.product(MEASURED, ["Constant", *POWERS]):
        check(
            show, {name: {**CUSTOM[name], "profile": {**SHAPED["profile"], "distance": distance, "falloff": falloff}}}
        )
    check(show, {name: {"profile": {"falloff": "Linear"}}})
    check(show, {name: {"strength": 900}})


def test_attraction_keeps_to_its_plane(show):
    for plane in ["XYZ", "XY", "XZ", "YZ", "X", "Y", "Z"]:
        check(show, {"Attraction": {**SHAPED, "plane": plane}})


def test_forces_add_up_and_last_one_tick(show):
    check(show, CUSTOM)
    check(show, {"Lift": {}}, before={**SCATTER, "Gravity": {}})


def test_a_drone_on_the_center_is_not_pulled(show):
    check(show, {"Attraction": {}, "Swirl": {}, "Boundary": {"radius": 0}}, before={})


def swirl_axes(show, request):
    """From one point two swirls, round different centres, give two cross products, and those give the axis."""
    seen = []
    for center in ([1, 0, 0], [0, 1, 0]):
        show.timeline((1, {"Swirl": {"center": center, "strength": 60}, "RandomSwirlAxisRequest": request}))
        seen.append(show.after(1, "--drones", 2000).velocity)
    return np.stack([-seen[1][:, 2], seen[0][:, 2], -seen[0][:, 1]], axis=1)


def test_random_swirl_axes_lie_on_a_golden_spiral(show):
    k = np.arange(7)
    y, angle = 1 - 2 * k / 7, k * np.pi * (3 - np.sqrt(5))
    spiral = np.stack([np.sqrt(1 - y * y) * np.cos(angle), y, np.sqrt(1 - y * y) * np.sin(angle)], axis=1)
    distances = length(swirl_axes(show, {"axisCount": 7, "noiseStrength": 0})[:, None] - spiral)[..., 0]
    assert distances.min(axis=1).max() < 1e-5
    assert_close(np.bincount(distances.argmin(axis=1)), 2000 / 7, 70)


def test_random_swirl_axes_stray_by_the_noise(show):
    axes = swirl_axes(show, {})
    assert_close(length(axes), 1, 1e-5)
    pair = [[0, 1, 0], [np.cos(np.pi * (3 - np.sqrt(5))), 0, np.sin(np.pi * (3 - np.sqrt(5)))]]
    strays = np.arccos(np.minimum((axes @ np.transpose(pair)).max(axis=1), 1))
    assert strays.max() == pytest.approx(np.arcsin(0.15), abs=1e-3)
