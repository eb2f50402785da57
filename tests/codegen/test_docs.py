"""`volery docs`: the reference page, and how the command treats its folder."""

import os
import subprocess
import sys

import pytest
from front_support import ROOT, volery

SCHEMA = r"""
schema game;
json_suffix "Component";
phase Logic fixed 60 { Forces = 0, Move = 1 }
enum Falloff { Constant, Linear }
struct Profile { falloff: Falloff; radius: f32 = 100 @above(0); }
component Body : Core { position: vec3; transient force: vec3; }
/// Pulls <b>hard</b> | *inward*; see `Profile`.
component Pull : DataDriven, OneShot {
  shared profile: Profile = { radius: 0.1 };
  /// - The most | the least.
  most: u8 = 5 @min(1) @max(9) @json("max|Force");
}
document Level { name: string @required; parts: components; }
system Attract in Logic.Forces { read Pull, Body.position; accumulate Body.force; }
system Move in Logic.Move { read Body.force; write Body.position; remove Pull; }
"""


@pytest.fixture
def docs(source_dir, tmp_path):
    def run(*options, schema=SCHEMA):
        (tmp_path / "game.ecs").write_text(schema)
        command = [sys.executable, "-m", "volery", "docs", "game.ecs", "-o", "out", *options]
        environment = {**os.environ, "PYTHONPATH": str(source_dir / "codegen")}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)

    return run


def test_the_reference_gives_fields_traits_and_users(docs, tmp_path):
    assert docs().returncode == 0
    lines = (tmp_path / "out/components.md").read_text().splitlines()
    for expected in [
        "| `position` | `vec3` | `[0, 0, 0]` |  | `Attract` | `Move` |",
        "| `force` | `vec3` | zero | transient | `Move` | `Attract` |",
        r"Pulls \<b\>hard\</b\> \| \*inward\*; see `Profile`.",
        "- Traits: `DataDriven`, `OneShot`",
        '- Key in JSON: `"Pull"` or `"PullComponent"`',
        "- Removed by: `Move`",
        "| `profile` | [`Profile`](#profile) | `{radius: 0.1}` |  | shared |  | `Attract` |",
        r'| `most` | `u8` | `5` | ≥ 1, ≤ 9 | `"max\|Force"` in JSON | \- The most \| the least. | `Attract` |',
        "| `name` | `string` | required |",
        "One of `Constant`, `Linear`.",
    ]:
        assert expected in lines


def test_check_fails_on_a_stale_folder_and_writes_nothing(docs, tmp_path):
    assert docs("--check").returncode == 1
    assert not (tmp_path / "out").exists()
    assert docs().returncode == 0
    assert docs("--check").returncode == 0
    stale = docs("--check", schema=SCHEMA.replace("= 5", "= 6"))
    assert stale.returncode == 1
    assert "out/components.md: error: out of date" in stale.stderr
    assert docs("--check").returncode == 0


def test_only_its_own_files_are_replaced_or_removed(docs, tmp_path):
    out = tmp_path / "out"
    assert docs().returncode == 0
    (out / "mine.schema.json").write_text("{}")
    assert docs(schema=SCHEMA.replace("Level", "Stage")).returncode == 0
    assert sorted(path.name for path in out.iterdir()) == ["Stage.schema.json", "components.md", "mine.schema.json"]
    (out / "components.md").write_text("My notes")
    assert docs().returncode == 1
    assert (out / "components.md").read_text() == "My notes"
    assert (out / "Stage.schema.json").exists()


def test_a_broken_schema_writes_nothing(docs, tmp_path):
    assert docs(schema=SCHEMA + "component {").returncode == 1
    assert not (tmp_path / "out").exists()


def test_the_reference_of_the_show_is_fresh():
    command = ["docs", "schema/show.ecs", "-o", "docs/reference"]
    done = volery(*command, "--check", cwd=ROOT)
    assert done.returncode == 0, f"{done.stderr}Run: build/codegen/volery {' '.join(command)}"
