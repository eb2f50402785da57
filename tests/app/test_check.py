"""What `check` says of a show's files, and how it is logged."""

import re

import pytest
from sim_support import BUSY, CONFIG, PREFAB, SHAPE, TIMELINE

PROBLEM = re.compile(r"(.+):(\d+):(\d+): (error|warning): (.*)")
MORPHED = {"FormationComponentPointCloud": SHAPE, "Morph": {"duration": 1}}


def problems(show, *arguments, status):
    """Each is its file, its severity, the text at its place, and its message."""
    found = []
    for line in show.run("check", *arguments, status=status).stderr.splitlines():
        match = PROBLEM.fullmatch(line)
        assert match, line
        file, row, column, severity, message = match.groups()
        text = (show.root / file).read_text(errors="replace").split("\n")[int(row) - 1][int(column) - 1 :]
        found.append((file, severity, text, message))
    return found


def assert_told(found, *expected):
    assert len(found) == len(expected), found
    for file, severity, text, words in expected:
        assert any(each[:2] == (file, severity) and each[2].startswith(text) and words in each[3] for each in found), (
            (text, words),
            found,
        )


def test_a_good_show_draws_no_word(own_show):
    done = own_show.run("check")
    assert not done.stderr and done.stdout.endswith("0 errors, 0 warnings\n")


def test_one_run_finds_every_problem_of_every_file(show):
    show.write(CONFIG, {"windw": {}, "prefab": {"spawnName": "P"}, "timeline": {"playName": "T"}})
    show.prefab(PrimitiveMesh={"type": "Spehre"})
    show.write("shape.json", {"points": [{"position": [1, 2]}, {"position": [0, 0, 0], "color": [0, 0, 256]}]})
    show.timeline(
        (0, {"Gravty": {}, "Damping": {"factor": 1.5}}),
        (1, {"BoundaryComponent": {"raduis": 1, "force": "7"}, "FormationComponentWireframe": {"file": "shape.json"}}),
        (1, {"FormationComponentPointCloud": {"file": "lost.json"}}),
    )
    assert_told(
        problems(show, status=1),
        (CONFIG, "warning", '"windw"', "did you mean `window`?"),
        (PREFAB, "error", '"Spehre"', "did you mean `Sphere`?"),
        (TIMELINE, "error", "0,", "sequences[0].duration"),
        (TIMELINE, "error", '"Gravty"', "did you mean `Gravity"),
        (TIMELINE, "error", "1.5", "sequences[0].components.Damping.factor"),
        (TIMELINE, "warning", '"raduis"', "did you mean `radius`?"),
        (TIMELINE, "error", '"7"', "remove the quotes"),
        (TIMELINE, "error", '"lost.json"', "lost.json"),
        ("shape.json", "error", "[", "points[0].position"),
        ("shape.json", "error", "256", "points[1].color"),
    )
    done = show.run("sim", status=1)
    assert done.stderr == show.run("check", status=1).stderr and not done.stdout


def test_a_component_that_is_not_data_driven_is_not_called_unknown(show):
    show.timeline((1, {"Force": {}}))
    assert_told(problems(show, status=1), (TIMELINE, "error", '"Force"', "`Force` cannot be written in JSON"))


def test_an_error_does_not_hide_the_advice_on_other_sequences(show):
    show.timeline((1, {"Boids": {}, "SpatialPartiton": {}}), (1, {"Boids": {}}))
    assert_told(
        problems(show, status=1),
        (TIMELINE, "error", '"SpatialPartiton"', "did you mean"),
        (TIMELINE, "warning", '"Boids"', "sequences[1]"),
    )


@pytest.mark.parametrize("file", [PREFAB, TIMELINE])
def test_a_chosen_file_that_is_not_json_is_not_blamed_on_the_config(show, file):
    show.timeline((1, {}))
    show.write(file, (show.root / file).read_text().rstrip()[:-1] + ",}")
    assert [each[:2] for each in problems(show, status=1)] == [(file, "error")]
    assert show.run("sim", status=1).stderr.count("error") == 1


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ({"PointCloud": {}}, "did you mean `FormationComponentPointCloud`?"),
        ({"ColorFade": {}}, "did you mean `ColorFadeRequest`?"),
        ({"ColorFadeRequest": {"color": [1, 2, 3], "duration": 0}, "Nil": {}}, "did you mean `targetColor`?"),
    ],
)
def test_part_of_a_name_leads_to_the_whole(show, components, words):
    show.timeline((1, components))
    assert words in show.run("check", status=1).stderr


@pytest.mark.parametrize(("name", "content"), [("logo.png", b"\x89PNG\r\n"), ("gem.obj", b"v 0 0 0\n")])
def test_a_picture_or_a_model_in_place_of_a_formation(show, name, content):
    (show.root / name).write_bytes(content)
    show.timeline((1, {"FormationComponentPointCloud": {"file": name}, "Steering": {}}))
    assert_told(problems(show, status=1), (name, "error", "", "`droneshow-formation` makes one"))


def test_the_show_is_found_from_inside_its_data(show):
    show.timeline((7, {}))
    show.root = show.root / "data/config"
    assert "7.00 s" in show.run("check").stdout


def test_a_name_that_no_file_has(show):
    show.write(CONFIG, {"prefab": {"spawnName": "p"}, "timeline": {"playName": "Finale"}})
    assert_told(
        problems(show, status=1),
        (CONFIG, "error", '"spawnName"', "did you mean `P`?"),
        (CONFIG, "error", '"playName"', "it has `T`"),
    )
    assert "game_config.json" in show.run("check", "--root", "nowhere", status=1).stderr


def test_faults_of_files_that_are_not_chosen_stop_nothing(show):
    other = show.write("data/timeline/other.json", {"name": "Other", "sequences": [{"duration": -1}]})
    torn = show.write("data/prefab/torn.json", '{"name": ?')
    assert_told(problems(show, status=0), (other, "warning", "-1", "duration"), (torn, "warning", "?", ""))
    assert not show.run("sim").stderr
    assert ": error:" in show.run("sim", "--timeline", "Other", status=1).stderr


def test_nothing_to_play_is_an_error(show):
    show.timeline()
    assert_told(problems(show, status=1), (TIMELINE, "error", "", "one sequence at least"))
    show.formation([])
    show.timeline((1, {"FormationComponentWireframe": SHAPE, "Steering": {}}))
    assert_told(problems(show, status=1), (TIMELINE, "error", '"file"', "no points"))


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ({"Boids": {}}, "without SpatialPartition"),
        ({"SpatialPartition": {}}, "without Boids"),
        ({"FormationComponentWireframe": SHAPE}, "without Steering"),
        ({"FormationComponentPointCloud": SHAPE}, "without Steering"),
        ({"FormationComponentWireframe": SHAPE, "FormationComponentPointCloud": SHAPE, "Steering": {}}, "keep one"),
        ({"OrbitComponent": {}, "Steering": {}}, "with no formation"),
        ({"RandomSwirlAxisRequest": {}}, "without Swirl"),
        ({"SpinAnimationRequest": {"maxSpeed": 1}}, "no axis"),
        ({"SpeedConstraint": {"min": 200}}, "above `max`"),
        ({"MaterialRequest": {}}, "give `color`"),
        ({"FormationRotation": {}}, "`rotateSpeed` is 0"),
        ({"ColorBlink": {"delayTime": 1}}, "before its delay"),
        ({"Gravity": {"direction": [0, 0, 0]}}, "too short"),
        ({"Drone": {}}, "lose Drone"),
        ({"Morph": {"duration": 1}}, "with no formation"),
        ({**MORPHED, "Morph": {"duration": 2}}, "before the drones arrive"),
        ({**MORPHED, "Steering": {}}, "beside Morph"),
        ({**MORPHED, "Wander": {}}, "beside Morph"),
        ({**MORPHED, "MaterialRequest": {"color": [1, 2, 3]}}, "cloud's own colours override"),
        ({**MORPHED, "ColorFadeRequest": {"duration": 0.5}}, "as soon as the fade ends"),
        ({"Wipe": {"color": [9, 9, 9]}, "Tint": {}}, "overrides the Wipe"),
        ({**MORPHED, "Orbit": {}}, "flings them apart"),
    ],
)
def test_what_can_have_no_effect_is_a_warning(show, components, words):
    show.formation([[0, 0, 0]])
    show.timeline((1, {}), (1, components))
    ((file, severity, _, message),) = problems(show, status=0)
    assert (file, severity) == (TIMELINE, "warning") and message.startswith("sequences[1].") and words in message


def test_a_fade_as_long_as_its_cloud_is_overridden_only_by_the_next(show):
    show.formation([[0, 0, 0]])
    steered = {"FormationComponentPointCloud": SHAPE, "Steering": {}}
    fading = (1, {**steered, "ColorFadeRequest": {"duration": 1}})
    show.timeline(fading, (1, {}), fading, (1, steered))
    assert_told(problems(show, status=0), (TIMELINE, "warning", '"ColorFadeRequest"', "sequences[2]"))


def test_a_fade_that_ends_in_a_later_cloud_or_in_one_groups_is_overridden(show):
    show.formation([[0, 0, 0]])
    steered = {"FormationComponentPointCloud": SHAPE, "Steering": {}}
    fade = {"ColorFadeRequest": {"duration": 2}}
    show.timeline((1, fade), (3, steered), (2, fade), (3, steered), (3, fade, [{"components": steered}, {}]))
    expected = ((TIMELINE, "warning", '"ColorFadeRequest"', f"sequences[{k}]") for k in (0, 4))
    assert_told(problems(show, status=0), *expected)


def test_a_groups_components_are_judged_with_its_sequences(show):
    show.formation([[0, 0, 0]])
    cloud, path = ({"components": {f"FormationComponent{kind}": SHAPE}} for kind in ("PointCloud", "Wireframe"))
    red = {"MaterialRequest": {"color": [255, 0, 0]}, "Morph": {"duration": 1}}
    show.timeline((1, red, [cloud, path]), (1, red, [cloud, cloud]), (1, {}, [{}, path]))
    assert_told(
        problems(show, status=0),
        (TIMELINE, "warning", '"color"', "sequences[1].components.MaterialRequest.color: the point cloud's own"),
        (TIMELINE, "warning", '"FormationComponentWireframe"', "sequences[2].groups[1].components"),
    )


@pytest.mark.parametrize(
    ("groups", "text", "words"),
    [
        ([{}] * 17, '"groups"', "the limit is 16"),
        ([{"components": {"Camera": {}}}], '"Camera"', "whole scene"),
        ([{"share": 0}], "0", "above 0"),
    ],
)
def test_groups_that_cannot_be_played_are_errors(show, groups, text, words):
    show.timeline((1, {}, groups))
    assert_told(problems(show, status=1), (TIMELINE, "error", text, words))


def test_a_timeline_that_would_loop_in_the_dark_draws_a_warning(show):
    out = (1, {"Wipe": {"color": [0, 0, 0]}})
    show.timeline((1, {}), out, (1, {}))
    assert_told(problems(show, status=0), (TIMELINE, "warning", "", "still dark when it loops"))
    show.timeline((1, {"Tint": {}}), out)
    assert not problems(show, status=0)


def test_groups_of_different_tints_that_are_mixed_draw_a_warning(show):
    plain, dim = {"name": "logo"}, {"name": "text", "components": {"Tint": {"brightness": 0.1}}}
    parted, held = (1, {}, [plain, dim]), (1, {}, [{"name": "text"}, plain])
    show.timeline((1, {"Tint": {}}), parted, held, (1, {}))
    assert_told(problems(show, status=0), (TIMELINE, "warning", "", "sequences[3]: drones keep the tints"))
    show.timeline((1, {"Tint": {}}), parted, (1, {}, [plain, {"share": 0.5}, {"share": 0.5}]))
    assert not problems(show, status=0)


def test_a_lone_group_and_a_key_at_the_wrong_level_are_explained(show):
    sequence = {"duration": 1, "Morph": {}, "groups": [{"share": 0.5, "Tint": {}}]}
    show.write(TIMELINE, {"name": "T", "sequences": [sequence, {"duration": 1, "components": {"groups": []}}]})
    assert_told(
        problems(show, status=1),
        (TIMELINE, "warning", '"Morph"', "move it into `components`"),
        (TIMELINE, "warning", '"Tint"', "move it into `components`"),
        (TIMELINE, "warning", '"share"', "takes all the drones"),
        (TIMELINE, "error", '"groups"', "beside its `components`"),
    )


def test_the_prefab_counts_until_a_sequence_takes_its_component(show):
    show.prefab(SpatialPartition={})
    show.timeline((1, {"Boids": {}}), (1, {"Boids": {}, "SpatialPartition": {}}), (1, {"Boids": {}}))
    assert_told(problems(show, status=0), (TIMELINE, "warning", "", "sequences[2].components.Boids"))


PLAIN = '{"name": "T", "sequences": [\n{"duration": 1, "components": {"Swirl": {}, "Gravity": {"strength": 5},\n'
PLAIN += '"RandomSwirlAxisRequest": {"axisCount": 3}, "Lift": {"axis": [1, 0, 0]}}}\n]}\n'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", " // one\n").replace("5", "/* two */ 5"),
        PLAIN.replace("3", "3.0").replace("5", "0.5e1"),
        PLAIN.replace("[1, 0, 0]", '{"z": 0, "y": 0, "x": 9}'),
        PLAIN.replace("Gravity", "GravityComponent"),
        PLAIN.replace("{", '{"$schema": "Timeline.schema.json", ', 1),
    ],
    ids=["byte order mark", "CRLF", "comments", "numbers", "vector", "suffix", "$schema"],
)
def test_files_as_people_save_them_play_the_same(show, text):
    show.write(TIMELINE, PLAIN)
    clean = show.report()["hash"]
    (show.root / TIMELINE).unlink()
    show.write("data/timeline/Été 2 (copy).JSON", text)
    show.write("data/timeline/.#lock.json", "an editor's")
    assert show.report()["hash"] == clean and not show.run("check").stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PLAIN.encode("utf-16"), "UTF-16"),
        (PLAIN.replace('"T"', '"T", "é": 1').encode("latin-1"), "UTF-8"),
        (PLAIN.replace("5}", "5,}"), "comma"),
        (PLAIN.replace("5}", '5, "strength": 6}'), "duplicate"),
        (PLAIN.replace("Swirl", "GravityComponent", 1), "duplicate"),
        (PLAIN.replace("5", '"5"'), "quotes"),
        (PLAIN.replace("5", "1e999"), "too large"),
        (PLAIN.replace("3", "3.5"), "whole"),
        (PLAIN.replace('"T"', "'T'"), "quotes"),
        (PLAIN.replace('"T"', "“T”"), "quotes"),
        ("", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(show, text, cause):
    show.write(TIMELINE, text)
    first = show.run("sim", status=1).stderr.splitlines()[0]
    assert re.match(rf"{TIMELINE}:\d+:\d+: error: ", first) and cause in first


def test_log_levels_and_the_log_file(show):
    show.formation([[0, 0, 0]])
    show.timeline(*BUSY, (1, {"Boids": {}}))
    for level, heard in [("error", []), ("warning", ["warning"]), ("debug", ["debug", "info", "warning"])]:
        told = show.run("sim", "--log-level", level).stderr
        assert sorted(set(re.findall(r": (debug|info|warning|error): ", told))) == heard
    for _ in range(2):
        lines = show.run("sim", "--log-level", "info", "--log-file", "log").stderr.splitlines()
    assert any("`s2` starts at 2.00 s" in line for line in lines)
    logged = [line.split(" ", 1) for line in (show.root / "log").read_text().splitlines()]
    assert all(re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", stamp) for stamp, _ in logged)
    assert [text for _, text in logged] == [line.removeprefix("droneshow: ") for line in lines] * 2
