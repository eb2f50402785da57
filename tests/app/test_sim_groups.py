"""Groups: how a sequence's drones are divided, and what each part gets."""

import numpy as np
import pytest
from shapes import CUT, assert_on_places, eight, grid, ring, shuffled, sphere, three, two, waste
from sim_support import DT, assert_close, turned

SECOND = {"Morph": {"duration": 1}}


def painted(name, share, red, **components):
    return {"name": name, "share": share, "components": {"MaterialRequest": {"color": [red, 0, 0]}, **components}}


def reds(show, tick, drones):
    return show.after(tick, "--drones", drones).color[:, 0].astype(int)


@pytest.mark.parametrize(
    ("shares", "drones", "sizes"),
    [
        ([3, 1], 500, [375, 125]),
        ([0.75, 0.25], 500, [375, 125]),
        ([1, 2, 4], 100, [14, 29, 57]),
        ([1, 1000], 20, [0, 20]),
        ([1e308, 1e308, 1e-300], 50, [25, 25, 0]),
        ([1] * 16, 1600, [100] * 16),
    ],
)
def test_groups_with_no_formation_take_their_shares_in_order_of_spawning(show, shares, drones, sizes):
    show.timeline((1, {}, [painted("", share, k) for k, share in enumerate(shares)]))
    assert list(reds(show, 1, drones)) == list(np.repeat(range(len(sizes)), sizes))


def test_a_groups_components_win_and_go_with_its_sequence(show):
    fall = {"Gravity": {"strength": 60}}
    groups = [{"components": {"Gravity": {"strength": 120}, "Lift": {"axis": [1, 0, 0], "strength": 60}}}, {}]
    show.timeline((1, fall, groups), (1, fall), (1, {}))
    assert_close(show.after(60, "--drones", 2).velocity, [[60, -120, 0], [0, -60, 0]], 1e-3)
    assert_close(show.after(180, "--drones", 2).velocity, [[60, -180, 0], [0, -120, 0]], 1e-3)


def test_a_group_keeps_its_drones_by_name_while_the_others_are_divided_anew(show):
    show.timeline(
        (1, {}, [painted("a", 0.4, 1), painted("kept", 0.6, 2)]),
        (1, {}, [{"name": "kept", "share": 3}, painted("b", 1, 3), painted("c", 1, 4)]),
    )
    before, after = reds(show, 60, 101), reds(show, 61, 101)
    assert list(after == 2) == list(before == 2) and list(np.bincount(after)) == [0, 0, 61, 20, 20]


@pytest.mark.parametrize("count", [500, 4000])
def test_a_logo_holds_while_the_text_below_it_changes(show, count):
    def scene(text, x):
        logo = show.cloud("logo", ring(count * 3 // 4), position=[0, 50, 0])
        below = show.cloud(text.__name__, text(count // 4), position=[x, -300, 0])
        return 1, SECOND, [{"name": "logo", "share": 3, "components": logo}, {"name": "text", "components": below}]

    show.timeline(scene(three, -400), scene(two, 400))
    first = show.after(60, "--drones", count).position
    in_logo = np.abs(np.linalg.norm(first - [0, 50, 0], axis=1) - 200) < 1e-3
    assert_on_places(first[in_logo] - [0, 50, 0], ring(count * 3 // 4))
    for tick in (61, 90, 120):
        now = show.after(tick, "--drones", count).position
        assert_close(now[in_logo], first[in_logo], 0)
    assert_on_places(now[~in_logo] - [400, -300, 0], two(count // 4))


@pytest.mark.parametrize("count", [400, 1200])
@pytest.mark.parametrize("offset", [0, 150])
def test_one_picture_parts_into_groups_and_back_by_short_paths(show, count, offset):
    whole, parts = eight(count), (grid(count // 2) / 2 + [0, offset, 0], ring(count // 2) - [0, offset, 0])
    groups = [{"components": show.cloud(f"part{k}", shuffled(part))} for k, part in enumerate(parts)]
    show.timeline(
        (DT, {**show.cloud("whole", whole), **CUT}), (1, SECOND, groups), (1, {**show.cloud("end", whole), **SECOND})
    )
    start, parted, joined = (show.after(tick, "--drones", count).position for tick in (1, 61, 121))
    assert_on_places(parted, np.concatenate(parts))
    assert_on_places(joined, whole)
    assert waste(start, parted) < 1.1 and waste(parted, joined) < 1.1


def test_groups_fly_their_formations_by_steering_too(show):
    parts = (sphere(30), ring(70))
    groups = [{"share": len(part), "components": show.cloud(f"part{len(part)}", part)} for part in parts]
    show.timeline((4, {"Steering": {"stiffness": 40}}, groups))
    assert_on_places(show.after(240, "--drones", 100).position, np.concatenate(parts), 0.01)


def test_each_group_carries_its_own_turn_on(show):
    def group(name, height, speed):
        orbit = {"speed": speed, "carryOn": True}
        return {"name": name, "components": {**show.cloud(name, [[100, height, 0]]), "Orbit": orbit}}

    show.timeline((1, CUT, [group("a", 9, 1), group("b", -9, -2)]), (1, CUT, [group("b", -9, 0), group("a", 9, 0.5)]))
    expected = [turned(np.array([[100, y, 0]]), [0, 1, 0], angle)[0] for y, angle in ((9, 1.5), (-9, -2))]
    assert_on_places(show.after(120, "--drones", 2).position, expected)
