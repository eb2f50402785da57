"""The windowed examples: their command line, their pictures, and that their checks can fail."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from time_limit import TIME_LIMIT

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "bench"))
import storages as compare  # noqa: E402

QUICK_BUILD = ("-O0", "-DVY_NO_DISPATCH")
SMALL = {"balls": (600, 150), "nbody": (600, 30), "hierarchy": (1400, 20), "fleet": (15, 2000)}
NO_DISPLAY = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


@pytest.fixture
def programs(build_dir):
    if not (build_dir / "examples").exists():
        pytest.skip("built without the examples")
    return build_dir / "examples"


@pytest.fixture
def drawing_programs(build_dir, programs):
    if not (build_dir / "app/render").exists():
        pytest.skip("built without the app")
    return programs


def run(*command, env=NO_DISPLAY):
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=TIME_LIMIT, check=False)


def test_hello_is_under_60_lines():
    assert sum(len((ROOT / "examples/hello" / name).read_text().splitlines()) for name in ("hello.ecs", "main.c")) < 60


def test_the_manual_lists_every_example():
    manual = (ROOT / "docs/examples.md").read_text()
    folders = {main.parent.relative_to(ROOT) for main in (ROOT / "examples").rglob("main.c*")}
    assert len(folders) > 4
    assert [folder for folder in folders if f"(../{folder})" not in manual] == []


def test_balls_collide_and_gain_and_lose_components(programs):
    figures = compare.figures([programs / "balls", "--headless"])
    assert all(int(figures[name]) > 0 for name in ("collisions", "heated", "cooled", "hot", "ghosts"))


def test_ships_are_killed_and_stations_fall(programs):
    figures = compare.figures(compare.headless(programs / "fleet", 15, 3000))
    assert int(figures["launched"]) > 15 * 100, "only bounties can pay for so many"
    assert int(figures["kills"]) > 0
    assert 0 < int(figures["stations"]) < 15


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_smallest_worlds_pass(programs, name, count):
    assert compare.figures(compare.headless(programs / name, count, 600))["check"] == "passed"


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("balls", "2 * other.ball.mass / (in->ball.mass + other.ball.mass)", "1"),
        ("balls", "out->remove_hot(out, in->entity);", ""),
        ("nbody", "(squared * vy_sqrt(squared))", "(squared * vy_sqrt(squared) * 1.01F)"),
        ("nbody", "item < vy_space_count(in->masses)", "item < vy_space_count(in->masses) && item < 100"),
        ("hierarchy", "(parent.rotation, in->local.rotation)", "(in->local.rotation, parent.rotation)"),
        ("fleet", "(uint32_t)in->station.ships * SHIP_BOUNTY", "SHIP_BOUNTY"),
    ],
)
def test_a_wrong_system_fails_the_check(build_dir, tmp_path, name, right, wrong):
    source = compare.copy_example(name, tmp_path)
    systems = (source / "systems.c").read_text()
    assert systems.count(right) == 1
    (source / "systems.c").write_text(systems.replace(right, wrong))
    result = run(*compare.headless(compare.build_headless(build_dir, source, QUICK_BUILD), *SMALL[name]))
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "check: FAILED")


@pytest.mark.parametrize("name", ["balls", "nbody", "hierarchy"])
@pytest.mark.parametrize("variant", ["table", "sparse", "map"])
def test_storage_changes_no_result(build_dir, programs, tmp_path, name, variant):
    program = compare.build_variant(build_dir, tmp_path, name, variant, QUICK_BUILD)
    assert (program.parent / f"{name}.ecs").read_text() != (ROOT / f"examples/{name}/{name}.ecs").read_text()
    ours, usual = (compare.figures(compare.headless(each, *SMALL[name], 4)) for each in (program, programs / name))
    assert ours["hash"] == usual["hash"]


def test_only_tags_go_in_a_bitset():
    schema = "component A : Storage(Map) { x: f32; }\ncomponent B : Storage(Map) {}"
    assert compare.with_storage(schema, "bitset") == schema.replace("Map", "Table", 1).replace("Map", "Bitset")


def test_the_plain_loop_fights_the_same_battle(programs, tmp_path):
    plain = compare.figures([compare.build_plain_fleet(tmp_path, ["-O1"]), "200", "600"])
    compare.require_like_battles(compare.figures(compare.headless(programs / "fleet", 200, 600)), plain)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--count", "0"], "--count takes a whole number"),
        (["--count", "99999999999"], "--count takes a whole number"),
        (["--ticks", "-1"], "--ticks takes a whole number"),
        (["--threads", "2x"], "--threads takes a whole number"),
        (["--threads"], "--threads takes a whole number"),
        (["--isa", "mmx"], "baseline, avx2 or avx512"),
        (["--picture"], "the name of a file"),
        (["--fast"], "unknown argument `--fast`"),
    ],
)
def test_bad_usage(programs, arguments, cause):
    result = run(programs / "balls", "--headless", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_with_no_display_it_names_the_way_out(programs):
    result = run(programs / "balls")
    assert result.returncode == 1
    assert "--headless" in result.stderr


@pytest.mark.parametrize("name", SMALL)
def test_picture(drawing_programs, tmp_path, name):
    path = tmp_path / "picture.png"
    assert run(drawing_programs / name, "--ticks", "60", "--picture", path).returncode == 0
    lit = np.asarray(Image.open(path).convert("RGB")).max(axis=2) > 100
    assert 0.002 < lit.mean() < 0.5


def test_a_picture_that_cannot_be_written_is_an_error(drawing_programs, tmp_path):
    result = run(drawing_programs / "fleet", "--ticks", "1", "--picture", tmp_path / "missing/picture.png")
    assert result.returncode == 1
    assert "missing/picture.png" in result.stderr


def test_the_window_runs_the_same_world(drawing_programs, xvfb):
    result = run(drawing_programs / "fleet", "--ticks", "21", env={**NO_DISPLAY, "DISPLAY": xvfb})
    assert result.returncode == 0
    headless = compare.figures([drawing_programs / "fleet", "--headless", "--ticks", "21"])
    assert f"hash: {headless['hash']}" in result.stdout


def test_bots_play_survivors_to_one_hash(programs):
    command = [programs / "survivors", "--headless", "--ticks", "900"]
    usual, other = compare.figures(command), compare.figures([*command, "--threads", "3", "--isa", "baseline"])
    assert (usual["check"], usual["hash"]) == ("passed", other["hash"])
    assert all(int(usual[name]) > 0 for name in ("kills", "sounds", "rollbacks"))


def test_survivors_draws(drawing_programs, tmp_path, xvfb):
    program, path = drawing_programs / "survivors", tmp_path / "picture.png"
    assert run(program, "--ticks", "5", "--count", "300", "--picture", path).returncode == 0
    red, green, _ = np.asarray(Image.open(path).convert("RGB")).astype(int).transpose(2, 0, 1)
    assert (green > red + 80).mean() > 0.01, "the slimes"
    assert run(program, "--ticks", "5", env={**NO_DISPLAY, "DISPLAY": xvfb}).returncode == 0
    result = run(program)
    assert result.returncode == 1
    assert "--headless" in result.stderr
