"""`droneshow play` under Xvfb, with real keys and a real pointer."""

import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from view_support import BUSY, HEIGHT, MARKERS, RED, WHITE, WIDTH, near, project, sees_markers, spot, wait_until

ACCENT = (255, 176, 64)


def click_bar(window, share, width=WIDTH, height=HEIGHT, scale=1):
    margin = 12 * scale
    window.do(f"mousemove {margin + round(share * (width - 2 * margin))} {height - 15 * scale} click 1")


def test_keys_add_and_remove_drones(stage, play):
    stage.timeline(*BUSY)
    window = play()
    window.expect(" 200 drones")
    window.do("key 1 1")
    window.expect(" 260 drones")
    window.do("key 2 2 2 2")
    window.expect(" 0 drones")
    window.do("key KP_1")
    window.expect(" 30 drones")
    assert len(window.quit().splitlines()) == 1 + 30


@pytest.mark.parametrize("fps", [7, 45, 60, 144, 1000])
def test_state_is_that_of_sim_at_any_frame_rate(stage, display, fps):
    stage.timeline((0.11, BUSY[0][1]), (0.17, BUSY[1][1]))
    stage.run("play", "--fps", fps, "--until", 0.45, "--dump", "play.csv")
    assert (stage.root / "play.csv").read_text() == stage.state_after(27)


def test_overlay_and_debug_view_leave_the_state_alone(stage, play):
    """One profiles the systems, and the other runs some again."""
    stage.timeline((0.1, BUSY[0][1]), (9, BUSY[1][1]))
    window = play("--at", 0.2, "--until", 1.2, "--no-antialiasing")
    window.do("key 3 4 space")
    assert window.end() == stage.state_after(72)


@pytest.mark.parametrize(
    ("keys", "sequence", "tick"),
    [
        ("period period period", "s1", 123),
        ("comma comma", "s1", 118),
        ("Right Right", "s3", 241),
        ("Right Right Right", "s0", 1),
        ("Left Left", "s3", 241),
        ("r", "s1", 61),
        ("Home comma period", "s0", 2),
    ],
)
def test_keys_seek_to_the_state_that_playing_gives(stage, play, keys, sequence, tick):
    stage.timeline(*BUSY)
    window = play("--at", 2)
    window.expect("paused at 2.00 s")
    window.do(f"key {keys}")
    window.expect(f"T - {sequence} - 200 drones - paused at {tick / 60:.2f} s")
    assert window.quit() == stage.state_after(tick)


def test_bar_seeks_both_ways_and_playing_goes_on_from_there(stage, play):
    stage.timeline(*BUSY)
    window = play("--at", 1, "--until", 5.25)
    for share in (0.625, 0.125, 0.5, 0.625):
        click_bar(window, share)
        window.expect(f"paused at {8 * share:.2f} s")
    window.do("key space")
    assert window.end() == stage.state_after(315)


def test_seeking_resumes_from_what_was_played(stage, play):
    stage.timeline(*BUSY)
    window = play("--at", 0.1)
    for share in (1, 0.1, 0.9, 0.45):
        click_bar(window, share)
        window.expect(f"paused at {round(480 * round(share * 296) / 296) / 60:.2f} s")
    window.do("key comma Home Left comma comma")
    window.expect("paused at 3.98 s")
    assert window.quit() == stage.state_after(239)
    assert window.log().count("sequence `s0` starts") == 1
    assert window.log().count("sequence `s1` starts") == 1


def test_stepping_back_after_playing_gives_the_state_of_sim(stage, play):
    stage.timeline((0.1, BUSY[0][1]), (0.6, BUSY[1][1]), (30, BUSY[1][1]))
    window = play()
    window.expect("s2")
    window.do("key space r comma")
    window.expect("s1 - 200 drones - paused at 0.70 s")
    assert window.quit() == stage.state_after(42)
    assert window.log().count("sequence `s1` starts") == 1


def test_pause_stops_on_a_tick_of_sim(stage, play):
    stage.timeline((0.1, BUSY[0][1]), (1000, BUSY[1][1]))
    window = play()
    window.expect("s1")
    window.do("key space")
    window.expect("paused at")
    tick = round(60 * float(re.search(r"at ([\d.]+) s", window.title())[1]))
    assert window.quit() == stage.state_after(tick)


def test_going_back_replays_with_the_present_count(stage, play):
    stage.timeline(*BUSY)
    window = play("--at", 5)
    window.expect("paused at 5.00 s")
    window.do("key 1")
    click_bar(window, 1)
    window.expect("230 drones - paused at 8.00 s")
    click_bar(window, 0.875)
    window.expect("230 drones - paused at 7.00 s")
    assert window.quit() == stage.state_after(420, "--drones", 230)


def test_keys_switch_the_overlay_the_debug_view_glow_and_antialiasing(stage, play):
    stage.timeline((1, {**stage.markers(), "Attraction": {"center": [900, 0, 0], "strength": 500}}))
    window = play("--at", 1, "--size", "700x400")
    above_bar = np.s_[:340]
    plain = stage.picture(1, "--size", "700x400", "--no-glow")[above_bar]

    def sees_render(*arguments):
        expected = stage.picture(1, "--size", "700x400", *arguments)[above_bar]
        assert np.any(expected != plain)
        window.sees(lambda picture: np.abs(picture[above_bar] - expected).max() <= 1)

    window.do("key 3")
    window.sees(lambda picture: near(picture[12:150, :300], ACCENT).any() and near(picture[:280, 400:], ACCENT).any())
    window.do("key 3 4")
    sees_render("--no-glow", "--debug-view")
    window.do("key 4 g")
    sees_render()
    window.do("key g a")
    sees_render("--no-glow", "--no-antialiasing")


def test_overlay_times_the_systems_that_run(stage, play):
    stage.timeline((60, BUSY[1][1]))
    window = play("--size", "330x560", "--no-antialiasing")
    window.do("key 3")
    # Under a heading, each of the eight dearest systems adds a line to the panel.
    window.sees(lambda picture: (picture[440:475, 24:60].min(axis=2) > 200).any())


def test_overlay_and_bar_are_twice_the_size_on_hidpi(stage, play):
    if not shutil.which("xprop"):
        pytest.skip("xprop is not installed")
    resources = ["-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi: 192\n"]
    subprocess.run(["xprop", "-root", *resources], check=True)
    stage.timeline(*BUSY)
    window = play("--at", 1)
    window.sees(lambda picture: near(picture, ACCENT)[:, 30].sum() == 12)
    click_bar(window, 0.5, 2 * WIDTH, 2 * HEIGHT, scale=2)
    window.expect("paused at 4.00 s")


def test_mouse_orbits_pans_and_zooms_until_the_show_gets_its_camera_back(stage, play):
    stage.timeline((1, stage.markers()))
    window = play("--at", 1)
    window.sees(sees_markers)

    window.do("mousemove 200 60 mousedown 1 mousemove 150 60 mousemove 100 60 mouseup 1")
    window.sees(lambda picture: sees_markers(picture, eye=(800 * np.sin(0.5), 0, 800 * np.cos(0.5))))
    window.do("key c")
    window.sees(sees_markers)

    window.do("mousedown 3 mousemove 130 40 mouseup 3")
    window.sees(lambda picture: np.abs(spot(picture, RED) - project(MARKERS[RED]) - (30, -20)).max() < 0.8)
    window.do("key c")
    window.sees(sees_markers)

    window.do("click --repeat 2 --delay 1 4")
    window.sees(lambda picture: sees_markers(picture, eye=(0, 0, 800 * 0.88**2)))
    window.expect("paused at 1.00 s")


def test_copied_camera_gives_the_same_picture_in_a_timeline(stage, play):
    if not shutil.which("xsel"):
        pytest.skip("xsel is not installed")
    moving = {"position": [300, 200, -700], "target": [20, 30, 0], "fov": 57, "duration": 3, "orbitSpeed": 0.4}
    markers = stage.markers()
    stage.timeline((2, {**markers, "Camera": moving}))
    window = play("--at", 1)
    window.expect("paused at 1.00 s")
    views, pasted = np.s_[45:175], []  # between the messages and the bar

    def printed():
        return re.findall(r'^"Camera".*(?=\n)', window.log(), re.MULTILINE)

    def copy():
        window.do("key p")
        wait_until(lambda: len(printed()) > len(pasted), window.log)
        assert subprocess.run(["xsel", "-ob"], capture_output=True, text=True).stdout == printed()[-1]
        sequence = {"name": "a", "duration": 2, "components": markers | json.loads(f"{{{printed()[-1]}}}")}
        stage.write("pasted.json", {"name": "pasted", "sequences": [sequence]})
        pasted.append(stage.picture(1, "--timeline", "pasted.json", "--no-glow")[views])
        assert all(near(pasted[-1], color).any() for color in MARKERS)
        window.sees(lambda picture: np.abs(picture[views] - pasted[-1]).max() <= 64)  # one sample in four

    copy()
    window.do("mousemove 200 60 mousedown 1 mousemove 130 75 mouseup 1 mousedown 3 mousemove 140 80 mouseup 3 click 5")
    copy()
    assert np.abs(pasted[0] - pasted[1]).max() > 200


def test_resizing_and_full_screen_keep_the_picture_in_shape(stage, play):
    stage.timeline((1, stage.markers()))
    window = play("--at", 1)
    for command, size in [
        (f"windowsize {window.id} 501 283", (283, 501)),
        ("key f", (600, 800)),
        ("key F11", (283, 501)),
    ]:
        window.do(command)
        window.sees(lambda picture, size=size: picture.shape[:2] == size and sees_markers(picture))


def test_drones_are_drawn_between_ticks(stage, play):
    """One drone goes right and left at 8 pixels a tick, so without interpolation it is always on a grid."""
    per_tick = 8 / (project((1, 0, 0))[0] - WIDTH / 2)
    speed = {"SpeedConstraint": {"min": 60 * per_tick, "max": 60 * per_tick}}
    right, left = ({**speed, "Gravity": {"direction": [x, 0, 0], "strength": 1e6}} for x in (1, -1))
    stage.config(drones=1)
    stage.timeline((0.25, right), (0.25, left))
    window = play("--fps", 144)
    window.sees(lambda picture: 2 < (spot(picture[50:180], WHITE)[0] - WIDTH / 2) % 8 < 6)
    window.do("key space")
    window.expect("paused")
    assert abs((spot(window.picture()[50:180], WHITE)[0] - WIDTH / 2 + 4) % 8 - 4) < 0.6


def test_broken_show_opens_no_window(stage, display):
    stage.timeline((1, {"Steerin": {}}))
    assert re.search(r"timeline.json:\d+:\d+: error: .*Steering", stage.run("play", status=1).stderr)
