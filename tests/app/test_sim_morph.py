"""Morph: which places the drones take, and how they get there."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from shapes import (
    CUT,
    assert_on_places,
    clumps,
    cube,
    eight,
    grid,
    helix,
    random,
    ring,
    shuffled,
    sphere,
    square,
    three,
    two,
    waste,
)
from sim_support import DT, SCATTER, assert_close, length, turned

SECOND = {"Morph": {"duration": 1}}
PAIRS = [(three, two), (eight, three), (ring, square), (sphere, cube), (helix, grid), (clumps, eight), (ring, grid)]


def morph(show, start, end, duration=1):
    """The drones stand on `start` for one tick. Returns the option that gives their count."""
    flight = {**show.cloud("end", shuffled(end)), "Morph": {"duration": duration}}
    show.timeline((DT, {**show.cloud("start", start), **CUT}), (duration + 1, flight))
    return "--drones", len(start)


@pytest.mark.parametrize(
    ("pair", "count"),
    [
        *zip(PAIRS, (2000, 500, 530, 1100, 777, 1300, 513), strict=True),
        *(pytest.param(pair, 1600, marks=pytest.mark.exhaustive) for pair in PAIRS[1:]),
    ],
    ids=lambda value: str(value) if isinstance(value, int) else "-".join(each.__name__ for each in value),
)
def test_the_paths_are_nearly_the_shortest(show, pair, count):
    start, end = (shape(count) for shape in pair)
    drones = morph(show, start, end)
    arrived = show.after(61, *drones).position
    assert_on_places(arrived, end)
    assert waste(show.after(1, *drones).position, arrived) < 1.1


@pytest.mark.parametrize("count", [500, 520])
def test_fine_detail_in_a_wide_picture_is_matched_as_well(show, count):
    start, end = (np.concatenate([ring(count // 2) * 1.5, shape(count // 2) / 20]) for shape in (ring, square))
    drones = morph(show, start, end)
    assert waste(show.after(1, *drones).position, show.after(61, *drones).position) < 1.1


def test_drones_keep_their_distance_on_the_way(show):
    """The best matching keeps them 1/√2 as far apart as they are at the ends."""
    start, end = grid(500), turned(grid(500) * [2, 1, 1], [1, 2, 3], 0.7)
    drones = morph(show, start, end)
    for tick in (20, 30, 40):
        assert pdist(show.after(tick, *drones).position).min() > 0.7 * pdist(start).min()


@pytest.mark.parametrize("count", [9000, pytest.param(100_000, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("shape", [grid, cube])
def test_a_shuffled_copy_moves_no_drone(show, shape, count):
    drones = morph(show, shape(count), shape(count))
    assert_close(show.after(50, *drones).position, show.after(1, *drones).position, 0)


@pytest.mark.parametrize("count", [1, 2, 3, 31, 33, 129, 512, 1024, 2049, 4100])
def test_any_count_fills_the_places_from_one_spot(show, count):
    show.timeline((1, {**show.cloud("end", cube(count)), **SECOND}))
    assert_on_places(show.after(60, "--drones", count).position, cube(count))


def test_drones_that_outnumber_the_points_share_them_evenly(show):
    show.timeline((1, SCATTER), (1, {**show.cloud("end", cube(7)), **SECOND}))
    places, counts = np.unique(show.after(120, "--drones", 2100).position, axis=0, return_counts=True)
    assert_on_places(places, cube(7))
    assert list(counts) == [300] * 7


def test_drones_that_are_nowhere_come_back(show):
    show.timeline((1, {**SCATTER, "Steering": {"stiffness": 1e9}}), (1, {**show.cloud("end", cube(700)), **SECOND}))
    assert not np.isfinite(show.after(60, "--drones", 700).position).any()
    assert_on_places(show.after(120, "--drones", 700).position, cube(700))


@pytest.mark.parametrize("count", [40, 3000])
def test_they_ease_in_step_along_straight_lines_and_rest_on_time(show, count):
    colors = random(1).integers(0, 256, (2, count, 3))
    end = sphere(count)
    show.timeline(
        (DT, {**show.cloud("start", cube(count), colors[0]), **CUT}),
        (3, {**show.cloud("end", end, colors[1]), "Morph": {"duration": 2}}),
    )
    first, last, held = (show.after(tick, "--drones", count) for tick in (1, 121, 180))
    assert_close(last.color, colors[1][assert_on_places(last.position, end)], 0)
    assert_close(last.velocity, 0, 0)
    assert_close(held.position, last.position, 0)

    shares = []
    for tick in (2, 13, 61, 109, 119):
        now, way = show.after(tick, "--drones", count), last.position - first.position
        shares.append(np.sum((now.position - first.position) * way) / np.sum(way * way))
        assert_close(now.position, first.position + shares[-1] * way, 1e-3)
        assert_close(now.color, first.color + shares[-1] * (last.color - first.color), 1e-2)
    assert 0 <= shares[0] < shares[1] < 0.05 and 0.4 < shares[2] < 0.6 and 0.95 < shares[3] < shares[4] < 1


def test_moving_drones_do_not_jerk(show):
    show.timeline((1, SCATTER), (2, {**show.cloud("end", sphere(203)), "Morph": {"duration": 2}}))
    before, after = show.across(60)
    assert length(before.velocity).mean() > 100 and length(after.velocity - before.velocity).max() < 10
    old, new = show.across(100)
    assert_close(new.velocity, (new.position - old.position) / DT, 1e-2)
    assert_on_places(show.after(180).position, sphere(203))


def test_a_sequence_that_rounding_shortens_still_ends_at_rest(show):
    flight = {**show.cloud("end", sphere(203)), "Morph": {"duration": 0.51}}
    show.timeline((0.51, SCATTER), (0.51, flight), (1, {}))
    assert_on_places(show.after(120).position, sphere(203))


def test_they_keep_their_places_under_steering(show):
    end = show.cloud("end", sphere(203))
    show.timeline((1, SCATTER), (1, {**end, **SECOND}), (1, {**end, "Steering": {}}))
    assert_close(show.after(180).position, show.after(120).position, 0)


def test_a_morph_in_the_prefab_serves_every_sequence(show):
    show.prefab(**SECOND)
    show.timeline((1, show.cloud("start", three(203))), (1, show.cloud("end", shuffled(two(203)))))
    assert_on_places(show.after(120).position, two(203))
    assert waste(show.after(60).position, show.after(120).position) < 1.001


def test_beside_a_wireframe_a_requested_color_is_blended_to(show):
    path = {"FormationComponentWireframe": {"file": show.formation(ring(9))}}
    show.timeline(
        (1, {**path, **SECOND, "MaterialRequest": {"color": [55, 255, 155]}}),
        (1, {"MaterialRequest": {"color": [1, 2, 3]}}),
    )
    half, arrived = show.after(30), show.after(60)
    flown = length(half.position) / length(arrived.position)
    assert_close(half.color, 255 - flown * [200, 0, 100], 1e-3)
    assert_close(arrived.color, [55, 255, 155], 0)
    assert_close(show.after(70).color, [1, 2, 3], 0)


def test_a_turning_shape_morphs_as_a_still_one_does(show):
    def play(orbit):
        show.timeline(
            (1, {**show.cloud("start", three(203)), **CUT, **orbit}),
            (1, {**show.cloud("end", shuffled(two(203))), **SECOND, **orbit}),
        )
        return [show.after(tick).position for tick in (60, 61, 90, 120)]

    still, turning = play({}), play({"Orbit": {"speed": 2, "carryOn": True}})
    for tick, plain, seen in zip((60, 61, 90, 120), still, turning, strict=True):
        assert_close(seen, turned(plain, [0, 1, 0], 2 * tick * DT), 0.02)


def test_a_turning_picture_that_is_listed_again_goes_on_as_one(show):
    colors = random(1).integers(0, 256, (3000, 3))
    turning = (1, {**show.cloud("word", eight(3000), colors), **SECOND, "Orbit": {"carryOn": True}})
    show.timeline(turning, turning)
    first, later = (show.after(tick, "--drones", 3000) for tick in (60, 80))
    assert_close(later.position, turned(first.position, [0, 1, 0], 20 * DT), 0.01)
    assert_close(later.color, first.color, 0)


@pytest.fixture
def long_matching(show):
    """The matching takes several ticks from tick 30, and again from 90 in two groups."""
    groups = [{"components": show.cloud(shape.__name__, shape(900))} for shape in (ring, helix)]
    show.timeline((0.5, SCATTER), (1, {**show.cloud("end", eight(900)), **SECOND}), (1, SECOND, groups))
    return show


def test_threads_and_instruction_sets_give_one_result(long_matching):
    choices = (("--threads", 1), ("--threads", 3, "--isa", "baseline"), ("--threads", 2))
    assert len({long_matching.report("--drones", 5000, *options)["hash"] for options in choices}) == 1


@pytest.mark.parametrize("tick", [30, 31, 32, 35, 36, 37, 38, 60, 91, 95, 99, 120])
def test_a_save_at_any_moment_changes_nothing(long_matching, tick):
    long_matching.run("sim", "--drones", 5000, "--until", tick / 60, "--save", "state")
    assert long_matching.report("--load", "state")["hash"] == long_matching.report("--drones", 5000)["hash"]
