"""The files that `volery gen` writes. After changing the generator, refresh golden/ and read the difference:

VOLERY_REFRESH=1 pytest tests/codegen/test_output.py
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from front_support import ENVIRONMENT, EVERYTHING, HEADER, ROOT, VOLERY, volery

from volery import __version__
from volery.emit.generate import ABI

GOLDEN = Path(__file__).parent / "golden"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def generate(folder, text, name="main.ecs"):
    (folder / name).write_bytes(text.encode())
    return volery("gen", name, "-o", "out", cwd=folder)


def test_golden(tmp_path):
    assert volery("gen", GOLDEN / "game.ecs", "-o", tmp_path).returncode == 0
    if os.environ.get("VOLERY_REFRESH"):
        shutil.rmtree(GOLDEN / "game", ignore_errors=True)
        shutil.copytree(tmp_path / "game", GOLDEN / "game")
    made, expected = contents(tmp_path / "game"), contents(GOLDEN / "game")
    assert made.keys() == expected.keys()
    for name, data in made.items():
        assert data.decode() == expected[name].decode(), __doc__


def test_output_is_the_same_in_any_folder_and_with_any_hash_seed(tmp_path):
    results = []
    for seed, name in enumerate(["plain", "a b/é"]):
        folder = tmp_path / name
        shutil.copytree(ROOT / "schema", folder)
        (folder / "everything.ecs").write_text(EVERYTHING, encoding="utf-8")
        environment = {**ENVIRONMENT, "PYTHONHASHSEED": str(seed + 1), "LC_ALL": ["C", "C.UTF-8"][seed]}
        for schema in ("show.ecs", "everything.ecs"):
            command = [*VOLERY, "gen", folder / schema if seed else schema, "-o", folder / "out"]
            subprocess.run(command, cwd=tmp_path if seed else folder, env=environment, check=True)
        results.append(contents(folder / "out"))
    assert {"show/systems.h", "game/systems.h"} <= results[0].keys()
    assert results[0] == results[1]


def test_a_byte_order_mark_crlf_tabs_and_comments_change_nothing(tmp_path):
    generate(tmp_path, EVERYTHING)
    before = contents(tmp_path / "out")
    respelled = "\ufeff" + EVERYTHING.replace("\n  ", "\n\t").replace(";\n", "; /* 群れ */\n").replace("\n", "\r\n")
    assert generate(tmp_path, respelled).returncode == 0
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("root", ["examples/survivors/survivors.ecs", "tests/codegen/everything.ecs"])
def test_comments_and_the_places_of_declarations_change_nothing(root, tmp_path):
    source = ROOT / root
    for path in source.parent.rglob("*.ecs"):
        text = path.read_text(encoding="utf-8")
        # Imports and phases keep their order, which has a meaning.
        movable = r"^(?:///.*\n)*(?:system|component|event|struct|enum|query|index) [^{;]*\{(?:.*\}|(?s:.*?)^\})\n"
        declarations = re.findall(movable, text, re.M)
        text = re.sub(movable, "", text, flags=re.M) + "/* Moved\n   here. */\n\n".join(reversed(declarations))
        copy = tmp_path / "moved" / path.relative_to(source.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text("// A remark.\n\n" + text, encoding="utf-8")
    assert volery("gen", source, "-o", tmp_path / "before").returncode == 0
    done = volery("gen", tmp_path / "moved" / source.name, "-o", tmp_path / "after")
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path / "after") == contents(tmp_path / "before")


def test_only_files_that_change_are_written(tmp_path):
    def rewritten(text):
        paths = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
        for path in paths:
            os.utime(path, (1, 1))
        assert generate(tmp_path, text).returncode == 0
        return {str(path.relative_to(tmp_path / "out")) for path in paths if path.stat().st_mtime != 1}

    generate(tmp_path, EVERYTHING)
    assert rewritten(EVERYTHING) == set()
    assert rewritten(EVERYTHING.replace("cell 100", "cell 50")) == {"game.c", "game/schedule.c"}


def test_files_of_deleted_declarations_go_and_other_files_stay(tmp_path):
    (tmp_path / "engine.ecs").write_text("schema engine; component Wheel {}")
    generate(tmp_path, "schema other;", "other.ecs")
    generate(tmp_path, HEADER + 'import "engine.ecs"; component Doomed { x: f32; }')
    (tmp_path / "out/game/mine.h").write_text("mine")
    assert {"engine.h", "engine/systems.h"} <= contents(tmp_path / "out").keys()

    generate(tmp_path, HEADER)
    left = contents(tmp_path / "out")
    assert not re.search("engine|Wheel|Doomed", str(left))
    assert not (tmp_path / "out/engine").exists()

    generate(tmp_path, "schema renamed;")
    left = contents(tmp_path / "out")
    assert [name for name in left if name.startswith("game")] == ["game/mine.h"]
    assert {"other.h", "renamed.h"} <= left.keys()


def test_a_name_that_the_build_does_not_expect_is_an_error(tmp_path):
    (tmp_path / "main.ecs").write_text(HEADER)
    done = volery("gen", "main.ecs", "--name", "main", "-o", "out", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
    assert done.stderr.startswith("main.ecs:1:8: error: the build expects a schema named `main`, not `game`")


def test_an_error_leaves_the_last_output(tmp_path):
    generate(tmp_path, EVERYTHING)
    before = contents(tmp_path / "out")
    assert generate(tmp_path, EVERYTHING + "component {").returncode == 1
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("name", ["game.c", "game", "game.h/inside"])
def test_what_is_in_the_way_is_named_and_kept(name, tmp_path):
    (tmp_path / "out" / name).parent.mkdir(parents=True)
    (tmp_path / "out" / name).write_text("mine")
    done = generate(tmp_path, HEADER)
    assert done.returncode == 1
    assert done.stderr.startswith(f"out/{name.split('/')[0]}: error: ")
    assert contents(tmp_path / "out") == {name: b"mine"}


def test_two_schemas_cannot_overwrite_each_others_layer(tmp_path):
    (tmp_path / "engine.ecs").write_text("schema engine; component Wheel {}")
    generate(tmp_path, 'schema first; import "engine.ecs";', "first.ecs")
    done = generate(tmp_path, 'schema second; import "engine.ecs";', "second.ecs")
    assert done.returncode == 1
    assert "out/engine.h: error: this belongs to first.ecs" in done.stderr
    assert generate(tmp_path, 'schema first; import "engine.ecs";', "moved.ecs").returncode == 0


def test_tables_name_their_ids(tmp_path):
    assert generate(tmp_path, EVERYTHING).returncode == 0
    text = "".join(path.read_text(encoding="utf-8") for path in sorted((tmp_path / "out/game").iterdir()))
    members = r"\.(?:id|component|column_id|first|inbox) = "
    assert re.findall(rf"(?:{members}|VY_IDS\(|\.place = \{{|columns_?\[|&\w+\[|_schema, )\d.*", text) == []
    assert re.search(r"/\* \d+: Body.position.x via Ship.target \*/", text)


def test_versions_agree():
    base = (ROOT / "runtime/include/volery/base.h").read_text()
    assert f'#define VY_VERSION "{__version__}"' in base
    assert f"#define VY_ABI {ABI}\n" in base
    assert f"version: '{__version__}'" in (ROOT / "meson.build").read_text()
