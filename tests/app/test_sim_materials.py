"""Colours. Shaders and lighting are not in a dump, so tests/app/director.c has those."""

import numpy as np
import pytest
from sim_support import DT, assert_close

RED, TEAL, WHITE = np.array([200, 10, 0]), np.array([0, 130, 90]), np.array([255, 255, 255])
PAINT = {"MaterialRequest": {"color": RED.tolist()}}


def fade(duration):
    return {"ColorFadeRequest": {"targetColor": TEAL.tolist(), "duration": duration}}


def blink(**values):
    return {"ColorBlink": {"color1": RED.tolist(), "color2": TEAL.tolist(), **values}}


def assert_color(show, tick, color):
    assert_close(show.after(tick + 1).color, color, 1e-3)


def test_a_request_sets_only_what_it_gives(show):
    show.timeline((1, PAINT), (1, {"MaterialRequest": {"shaderType": "Toon"}}))
    assert_color(show, 0, RED)
    assert_color(show, 100, RED)


def test_a_fade_is_linear_from_each_drones_color_and_outlives_its_sequence(show):
    colors = np.random.default_rng(1).integers(0, 256, (203, 3))
    cloud = {"FormationComponentPointCloud": {"file": show.formation(np.zeros((203, 3)), colors)}}
    show.timeline((1, cloud), (1, fade(2)), (9, {}))
    for age in (0, 1, 59, 100, 120):
        assert_color(show, 60 + age, colors + (TEAL - colors) * age / 120)
    assert (show.after(400).color == TEAL).all()


def test_a_fade_with_no_duration_is_at_once_and_by_default_to_white(show):
    show.timeline((1, fade(0)), (1, {"ColorFadeRequest": {}}))
    assert_color(show, 0, TEAL)
    assert_color(show, 60, WHITE)


def test_a_fade_starts_from_the_color_that_its_sequence_asks_for(show):
    show.timeline((9, {**fade(1), **PAINT}))
    assert_color(show, 15, RED + (TEAL - RED) / 4)


def test_a_new_fade_starts_from_where_a_running_one_is(show):
    show.timeline((1, fade(4)), (9, fade(4)))
    reached = WHITE + (TEAL - WHITE) * 59 / 240
    assert_color(show, 180, (reached + TEAL) / 2)


def test_a_fade_that_has_ended_lets_go(show):
    show.timeline((1, fade(0.5)), (1, PAINT))
    assert_color(show, 70, RED)


@pytest.mark.parametrize("values", [{}, {"speed": 2.7, "delayTime": 0.405}])
def test_a_blink_is_a_triangle_wave_after_its_delay(show, values):
    show.timeline((1, {}), (9, blink(**values)))
    speed, delay = values.get("speed", 1), values.get("delayTime", 0)
    for age in (0, 1, 24, 25, 60, 77, 120, 333):
        share = np.interp((age * DT - delay) * speed % 2, [0, 1, 2], [0, 1, 0])
        assert_color(show, 60 + age, RED + (TEAL - RED) * share if age * DT > delay else WHITE)


def test_a_blink_ends_with_its_sequence(show):
    show.timeline((0.5, blink()), (9, {}))
    assert_color(show, 100, RED + (TEAL - RED) * 29 / 60)


def test_a_running_fade_hides_a_blink(show):
    show.timeline((9, {**fade(1), **blink()}))
    assert_color(show, 30, (WHITE + TEAL) / 2)
    assert_color(show, 105, RED + (TEAL - RED) / 4)
