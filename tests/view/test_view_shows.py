"""The shows that come with the program: our own, and the one that `droneshow new` makes."""

import json
import re
import subprocess

import jsonschema
import pytest
from view_support import NIGHT, Stage, near, read_picture


@pytest.fixture
def nowhere(droneshow, tmp_path):
    """An empty folder."""
    return Stage(droneshow, tmp_path)


def test_own_show_is_long_and_uses_every_component(nowhere, source_dir):
    schemas = "".join(path.read_text() for path in (source_dir / "schema").glob("*.ecs"))
    authored = set(re.findall(r"^component (\w+) :[^{]*DataDriven", schemas, re.MULTILINE))
    sequences = json.loads((source_dir / "data/timeline/volery.json").read_text())["sequences"]
    prefab = json.loads((source_dir / "data/prefab/drone_cube.json").read_text())
    groups = [group for each in sequences for group in each.get("groups", [])]
    used = {name.removesuffix("Component") for each in (prefab, *sequences, *groups) for name in each["components"]}
    assert used == authored
    assert sum(each["duration"] for each in sequences) >= 60
    assert "0 errors, 0 warnings" in nowhere.run("check").stdout


@pytest.mark.parametrize("timeline", ["Volery", "Pictures"])
def test_own_shows_stay_in_view(nowhere, timeline):
    small = ("--drones", 1000, "--size", "96x54", "--no-glow")
    done = nowhere.run("render", "--timeline", timeline, *small, "--fps", 1, "--from", 1, "-o", "frames/")
    assert "warning" not in done.stderr
    frames = sorted((nowhere.root / "frames").iterdir())
    assert len(frames) > 40
    for path in frames:
        lit = ~near(read_picture(path), NIGHT, 4)
        assert lit[7:-7, 12:-12].sum() > 0.5 * lit.sum(), path.name


def test_own_show_opens_a_window_of_50000_drones_from_any_folder(stage, play):
    stage.root = stage.root.parent
    window = play("--size", "160x90", "--at", 2)
    window.expect("Volery - Spark - 50000 drones")
    assert len(window.quit().splitlines()) == 1 + 50000


def test_new_show_is_sound_and_fits_its_json_schemas(nowhere):
    printed = nowhere.run("new", "l'été 1/show").stdout
    root = nowhere.root / "l'été 1/show"
    step = next(line for line in printed.splitlines() if line.strip().startswith("cd "))
    arrived = subprocess.run(["sh", "-c", f"{step} && pwd"], cwd=nowhere.root, capture_output=True, text=True)
    assert arrived.stdout == f"{root}\n"
    assert "0 errors, 0 warnings" in nowhere.run("check", "--root", root).stdout

    files = sorted((root / "data").glob("*/*.json"))
    assert len(files) == 4
    for path in files:
        document = json.loads(path.read_text())
        validator = jsonschema.Draft7Validator(json.loads((path.parent / document["$schema"]).read_text()))
        validator.validate(document)
        assert not validator.is_valid({**document, "misspelt": 1})
    assert "orbitSpeed" in (root / "schemas/components.md").read_text()


def test_new_show_gives_a_picture_its_own_colours_in_any_timeline(nowhere):
    nowhere.run("new", ".")
    cloud = {"file": nowhere.formation([(0, 0, 0)], [(255, 140, 0)])}
    nowhere.timeline((1, {"FormationComponentPointCloud": cloud, "Steering": {}, "Camera": {"position": [0, 0, 20]}}))
    picture = nowhere.picture(1, "--timeline", "T", "--drones", 1, "--size", "64x64")
    assert near(picture, (255, 140, 0), 2)[30:34, 30:34].all()


def test_new_fills_a_folder_but_replaces_nothing(nowhere):
    nowhere.write("logo.png", "mine")
    nowhere.run("new", ".")
    assert (nowhere.root / "logo.png").read_text() == "mine"

    nowhere.write("other/data/timeline/show.json", "mine")
    assert "show.json`: it is already there" in nowhere.run("new", "other", status=1).stderr
    assert [path.name for path in (nowhere.root / "other").glob("**/*")] == ["data", "timeline", "show.json"]
    assert (nowhere.root / "other/data/timeline/show.json").read_text() == "mine"
    assert "Not a directory" in nowhere.run("new", "logo.png", status=1).stderr
