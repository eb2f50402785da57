"""Tint, Wipe and Sparkle."""

import numpy as np
import pytest
from shapes import CUT, grid, random
from sim_support import assert_close

COUNT = 400
PLACES = grid(COUNT)
COLORS = random(0).integers(20, 200, (COUNT, 3))


@pytest.fixture
def play(show):
    """Takes durations and effects. The drones stand on one cloud throughout."""

    def write(*sequences):
        cloud = {**show.cloud("cloud", PLACES, COLORS), **CUT}
        show.timeline(*((duration, {**cloud, **effects}) for duration, effects in sequences))
        return lambda tick: show.after(tick, "--drones", COUNT).color

    return write


@pytest.mark.parametrize(
    ("tint", "expected"),
    [
        ({"brightness": 0}, 0),
        ({"brightness": 0.25}, COLORS / 4),
        ({"brightness": 2}, np.minimum(2 * COLORS, 255)),
        ({"color": [255, 51, 0]}, COLORS * [1, 0.2, 0]),
        ({"color": [9, 99, 199], "opacity": 1}, [9, 99, 199]),
        ({"opacity": 0.5, "brightness": 0.5}, (COLORS + 255) / 4),
    ],
)
def test_a_tint_fades_in_stays_and_is_lifted(play, tint, expected):
    colors = play((2, {"Tint": {**tint, "duration": 1, "delayTime": 0.5}}), (1, {}), (1, {"Tint": {}}))
    assert_close(colors(30), COLORS, 0)
    if tint != {"brightness": 2}:
        assert_close(colors(45), COLORS + (expected - COLORS) / 4, 1e-3)
    for tick in (90, 120, 180):
        assert_close(colors(tick), expected, 1e-3)
    assert_close(colors(181), COLORS, 0)


def test_a_tint_outlasts_its_sequence_and_the_next_starts_where_it_got_to(play):
    colors = play((1, {"Tint": {"brightness": 0, "duration": 4}}), (1, {}), (2, {"Tint": {"duration": 1}}))
    assert_close(colors(120), COLORS * 0.5, 1e-3)
    assert_close(colors(150), COLORS * 0.75, 1e-3)


def test_a_tint_does_not_wear_away_a_color_that_nothing_sets_again(show):
    show.timeline(
        (1, {"MaterialRequest": {"color": [200, 100, 0]}, "Tint": {"brightness": 0.5}}),
        (1, {"ColorFadeRequest": {"targetColor": [0, 100, 200], "duration": 0.5}}),
        (1, {"Tint": {}}),
    )
    for tick, expected in ((60, [100, 50, 0]), (76, [50, 50, 50]), (120, [0, 50, 100]), (121, [0, 100, 200])):
        assert_close(show.after(tick).color, expected, 1e-3)


def test_a_morph_in_the_dark_stays_dark(show):
    dark = {**show.cloud("a", PLACES, COLORS), **CUT, "Tint": {"brightness": 0}}
    flight = {**show.cloud("b", 2 * PLACES, COLORS), "Morph": {"duration": 1}, "Tint": {"delayTime": 1}}
    show.timeline((1, dark), (2, flight))
    assert_close(show.after(90, "--drones", COUNT).color, 0, 0)
    assert_close(show.after(121, "--drones", COUNT).color, COLORS, 0)


def passed(direction, progress, softness):
    along = PLACES @ direction
    share = (along - along.min()) / np.ptp(along)
    return np.clip((progress * (1 + softness) - share) / softness, 0, 1)[:, None]


@pytest.mark.parametrize(("direction", "softness"), [([1, 0, 0], 0.15), ([-1, 2, 0], 0.6)])
def test_a_wipe_reveals_from_one_side_to_the_other(play, direction, softness):
    wipe = {"direction": direction, "softness": softness, "delayTime": 0.5}
    colors = play((1, {"Tint": {"brightness": 0.1}}), (2, {"Wipe": wipe}))
    for tick, progress in ((61, 0), (90, 0), (105, 0.25), (135, 0.75), (150, 1), (180, 1)):
        assert_close(colors(tick), COLORS * passed(direction, progress, softness), 0.01)


def test_a_wipe_paints_and_stays_until_a_tint(play):
    colors = play((1, {"Wipe": {"color": [0, 0, 240], "softness": 0}}), (1, {}), (1, {"Tint": {"duration": 1}}))
    assert_close(colors(30), np.where(PLACES[:, :1] < 0, [0, 0, 240], COLORS), 0)
    for tick in (60, 120):
        assert_close(colors(tick), [0, 0, 240], 0)
    assert_close(colors(150), (COLORS + np.array([0, 0, 240])) / 2, 1e-3)


def test_a_wipe_reveals_under_a_tint_beside_it(play):
    colors = play((1, {"Wipe": {}, "Tint": {"brightness": 0.5}}))
    assert_close(colors(30), COLORS / 2 * passed([1, 0, 0], 0.5, 0.15), 0.01)


def test_a_sequences_wipe_crosses_its_groups_as_one_picture(show):
    groups = [{"components": show.cloud(f"at{x}", PLACES / 10, position=[x, 0, 0])} for x in (-100, 100)]
    show.timeline((1, {**CUT, "Wipe": {}}, groups))
    swarm = show.after(30, "--drones", 2 * COUNT)
    assert_close(swarm.color, np.where(swarm.position[:, :1] < 0, 255, 0), 0)


def test_each_drone_glints_at_its_rate_and_then_is_as_it_was(show):
    grey = {"MaterialRequest": {"color": [100, 100, 100]}}
    show.timeline((9, {**grey, "Sparkle": {"rate": 2, "duration": 0.1, "color": [100, 100, 255]}}), (1, {}))
    seen = np.array([show.after(tick, "--drones", 3000).color for tick in (100, 200, 300)])
    assert_close((seen[..., 2] > 100).mean(axis=1), 0.1, 0.025)
    assert_close((seen[..., 2] < 100).mean(axis=1), 0.1, 0.025)
    assert 250 < seen[..., 2].max() <= 255 and seen[..., 0].max() < 100.001
    assert (seen[..., 2] != 100).all(axis=0).mean() < 0.03
    assert_close(show.after(541).color, 100, 0)


def test_a_sparkle_fades_out_with_the_picture(play):
    assert_close(play((1, {"Sparkle": {"rate": 5}, "Tint": {"brightness": 0, "duration": 0.5}}))(40), 0, 0)


def test_a_wipe_runs_on_until_a_later_tint_starts(play):
    colors = play((1, {"Wipe": {"color": [0, 0, 0], "duration": 4}}), (4, {"Tint": {"delayTime": 1}}))
    assert_close(colors(120), COLORS * (1 - passed([1, 0, 0], 0.5, 0.15)), 0.01)
    assert_close(colors(200), COLORS, 0)
