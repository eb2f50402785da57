"""The window follows each save."""

import json

import pytest
from sim_support import CONFIG, PREFAB, TIMELINE
from view_support import BLUE, BUSY, GREEN, RED, SNAP, WHITE, ball, near, paint, project, sees_markers, spot, wait_until

ERROR_GROUND = (122, 21, 29)
WARNING_GROUND = (105, 73, 8)


def shows(color):
    return lambda picture: near(picture, color).any()


def has_banner(ground):
    return lambda picture: near(picture[:4], ground, 16).all()  # drones show through it a little


def save_in_place(path, text):
    path.write_text(text)


def save_by_renaming(path, text):
    path.with_suffix(".tmp").write_text(text)
    path.with_suffix(".tmp").replace(path)


def save_after_moving_aside(path, text):
    path.rename(path.with_suffix(".json~"))
    path.write_text(text)


@pytest.mark.parametrize("save", [save_in_place, save_by_renaming, save_after_moving_aside])
def test_each_save_of_a_playing_timeline_shows(stage, play, save):
    stage.timeline((60, paint(RED)))
    window = play()
    window.sees(shows(RED))
    for color in (GREEN, BLUE):
        timeline = {"name": "T", "sequences": [{"duration": 60, "components": paint(color)}]}
        save(stage.root / TIMELINE, json.dumps(timeline))
        window.sees(shows(color))


def test_broken_save_leaves_the_show_running_until_it_is_mended(stage, play):
    stage.timeline((0.2, paint(RED)), (0.2, paint(GREEN)))
    window = play("--size", "560x400", "--no-antialiasing")
    stage.write(TIMELINE, '{"name": "T",\n "sequences": [}')
    window.expect("error")
    assert "timeline.json:2:16: error:" in window.log()
    for color in (RED, GREEN, RED):
        window.sees(lambda picture, color=color: shows(color)(picture) and has_banner(ERROR_GROUND)(picture))

    stage.timeline((60, paint(BLUE)))
    window.sees(lambda picture: shows(BLUE)(picture) and not has_banner(ERROR_GROUND)(picture))
    assert "error" not in window.title()


@pytest.mark.parametrize("file", [CONFIG, PREFAB, "data/formation/shape.json"])
def test_any_file_may_go_and_come_back(stage, play, file):
    stage.timeline((1, stage.markers()))
    window = play("--at", 1)
    (stage.root / file).rename(stage.root / "aside")
    window.sees(has_banner(ERROR_GROUND))
    (stage.root / "aside").rename(stage.root / file)
    window.sees(lambda picture: sees_markers(picture) and not has_banner(ERROR_GROUND)(picture))


def test_formations_prefabs_and_the_config_are_followed(stage, play):
    stage.timeline((1, stage.markers()))
    window = play("--at", 1)
    stage.config(drones=50, eye=(300, 200, 600), size=(400, 300))
    window.expect(" 50 drones")
    window.sees(lambda picture: picture.shape[:2] == (300, 400) and sees_markers(picture, eye=(300, 200, 600)))

    stage.config(drones=50)
    stage.timeline((1, {"FormationComponentPointCloud": {"file": "later.json", "scale": 1}, "Steering": SNAP}))
    window.expect("error")
    for x in (100, -100):
        stage.write("later.json", {"points": [{"position": [x, 0, 0]}]})
        window.sees(lambda picture, x=x: abs(spot(picture[100:140], WHITE)[0] - project((x, 0, 0))[0]) < 1)

    stage.prefab(**ball(40), MaterialRequest={"shaderType": "UnLit"})
    window.sees(lambda picture: near(picture, WHITE).sum() > 500)


def test_reload_keeps_the_place_and_the_count_and_gives_the_state_of_sim(stage, play):
    stage.timeline(*BUSY)
    window = play("--at", 3.5)
    window.do("key 1")
    window.expect("s2 - 230 drones - paused at 3.50 s")
    timeline = json.loads((stage.root / TIMELINE).read_text())
    timeline["sequences"].insert(1, {"name": "new", "duration": 1.5, "components": {"Gravity": {"strenght": 1}}})
    stage.write(TIMELINE, timeline)
    window.expect("s2 - 230 drones - paused at 5.00 s")
    window.sees(has_banner(WARNING_GROUND))
    assert window.quit() == stage.state_after(300, "--drones", 230)


def test_an_editors_own_files_cause_no_reload(stage, play):
    stage.timeline((1, {}), (60, {}))
    window = play("--at", 0.5)
    window.expect("paused at 0.50 s")
    before = window.log().count("reloaded")
    for name in (".timeline.json.swp", ".#timeline.json", "timeline.json~"):
        stage.write(f"data/timeline/{name}", "x")
    window.do("key space")
    window.expect("s1")  # half a second of the show, in which it looks at its files five times
    assert window.log().count("reloaded") == before
    stage.timeline((2, {}))
    wait_until(lambda: window.log().count("reloaded") > before, window.log)
