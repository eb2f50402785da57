"""droneshow-formation as a command: its shapes, its options and its output files."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import sys

import numpy as np
import pytest
from formation_support import ROOT, distances, invoke, make, refusal, save, steps
from PIL import Image

import volery

LAUNCHER = ROOT / "tools/droneshow-formation"
CURVES = ["sphere", "lorenz", "torus-knot", "superformula"]


@pytest.mark.parametrize("count", [2, 7, 501])
@pytest.mark.parametrize("kind", [*CURVES, "cube", "cube --surface", "sphere --surface"])
def test_output_is_centred_of_unit_size_and_has_the_count(kind, count):
    positions, _ = make(*kind.split(), "--points", count)
    assert len(positions) == count
    assert np.abs(positions).max() == 1
    assert positions.min(0) + positions.max(0) == pytest.approx([0, 0, 0], abs=2e-4)


@pytest.mark.parametrize("kind", CURVES)
def test_curves_have_even_segments(kind):
    lengths = steps(make(kind, "--decimals", 6)[0])
    assert lengths.max() < 1.03 * np.median(lengths)
    assert lengths.std() < 0.08 * lengths.mean()


def test_cube_follows_all_twelve_edges_and_no_diagonal():
    positions, _ = make("cube")
    assert steps(positions).tolist() == [2] * 15
    assert len({tuple(middle) for middle in positions[1:] + positions[:-1]}) == 12


def test_sphere_is_round():
    assert np.linalg.norm(make("sphere")[0], axis=1) == pytest.approx(1, abs=0.005)


def test_torus_knot_closes_after_p_turns():
    positions, _ = make("torus-knot", "-p", 3, "-q", 5)
    angle = np.unwrap(np.arctan2(positions[:, 0], positions[:, 1]))
    assert positions[0].tolist() == positions[-1].tolist()
    assert abs(angle[-1] - angle[0]) == pytest.approx(3 * 2 * np.pi)


@pytest.mark.parametrize("drones", [200, 333, 1000])
def test_any_stride_through_a_cloud_is_even(drones):
    positions, _ = make("sphere", "--surface", "--points", 4000)
    stride = np.arange(drones) * 4000 // drones
    at_random = np.random.default_rng(1).permutation(4000)[:drones]
    gaps, random_gaps = (distances(positions[::3], positions[rows]).min(1) for rows in (stride, at_random))
    assert gaps.max() < 1.4 * (4 * np.pi / drones) ** 0.5
    assert gaps.mean() < 0.92 * random_gaps.mean()


def test_name_colour_and_decimals():
    name = 'a "café" \\ $(true)'
    _, out, _ = invoke("sphere", "--points", 9, "--name", name, "--color", "orange", "--decimals", 1, "-o", "-")
    formation = json.loads(out)
    assert (formation["name"], formation["drone_count"]) == (name, 9)
    for point in formation["points"]:
        assert point["color"] == [255, 165, 0]
        assert point["position"] == [round(value, 1) for value in point["position"]]


def test_output_longer_than_one_chunk_is_whole():
    assert len(make("torus-knot", "--points", 70_000)[0]) == 70_000


@pytest.mark.parametrize(
    "arguments",
    ["", "cone", "cube --points 1", "cube --points many", "cube --points 10000001", "cube --color blurple"],
)
def test_bad_usage_exits_with_2(arguments):
    status, _, err = invoke(*arguments.split(), "-o", "-")
    assert status == 2
    assert "error:" in err


def test_missing_input_is_named(tmp_path):
    assert "gone.obj: error: cannot read it: No such file" in refusal("model", tmp_path / "gone.obj")


def test_input_is_never_the_output(tmp_path):
    table = save(tmp_path / "points.csv", "0,0,0\n1,1,1\n")
    assert invoke("csv", table, "-o", table)[0] == 2
    assert table.read_text() == "0,0,0\n1,1,1\n"


def test_preview_shows_the_front_the_right_way_round(tmp_path):
    table = save(tmp_path / "points.csv", "-1,1,0,red\n1,-1,0,blue\n")
    make("csv", table, "--preview", tmp_path / "preview.png")
    with Image.open(tmp_path / "preview.png") as preview:
        assert (preview.getpixel((32, 32)), preview.getpixel((608, 608))) == ((255, 0, 0), (0, 0, 255))


@pytest.mark.parametrize("broken", ["output", "preview"])
def test_if_one_file_cannot_be_written_neither_is(tmp_path, broken):
    good = save(tmp_path / "good", "precious")
    paths = {"output": good, "preview": good, broken: tmp_path / "absent/file"}
    status, _, err = invoke("cube", "-o", paths["output"], "--preview", paths["preview"])
    assert status == 1
    assert "its folder does not exist" in err
    assert (good.read_text(), list(tmp_path.iterdir())) == ("precious", [good])


def test_a_write_that_fails_half_way_keeps_the_old_file(tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    good = save(tmp_path / "good.json", "precious")
    command = [sys.executable, "-B", LAUNCHER, "sphere", "-o", good]
    result = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True)
    assert result.returncode == 1
    assert "good.json: error: cannot write it" in result.stderr
    assert (good.read_text(), list(tmp_path.iterdir())) == ("precious", [good])


def test_replacing_keeps_a_link_and_the_permissions(tmp_path):
    target, link = save(tmp_path / "target.json", "old"), tmp_path / "é; $(link).json"
    target.chmod(0o640)
    link.symlink_to(target)
    assert invoke("cube", "-o", link)[0] == 0
    assert link.is_symlink()
    assert (json.loads(target.read_text())["name"], target.stat().st_mode & 0o777) == ("cube", 0o640)


def test_only_drafts_that_nobody_holds_are_removed(tmp_path):
    held, output = save(tmp_path / ".formation-00000000.tmp", "in use"), tmp_path / "cube.json"
    save(tmp_path / ".formation-11111111.tmp", "left by a kill")
    with held.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert invoke("cube", "-o", output)[0] == 0
    assert sorted(tmp_path.iterdir()) == [held, output]


def test_launchers_run_from_anywhere_and_agree(build_dir, tmp_path):
    for launcher in (LAUNCHER, build_dir / "tools/droneshow-formation"):
        out = subprocess.check_output([launcher, "lorenz", "-o", "-"], cwd=tmp_path, text=True)
        assert out == invoke("lorenz", "-o", "-")[1]


def test_version_is_the_projects():
    assert invoke("--version")[:2] == (0, f"droneshow-formation {volery.__version__}\n")


@pytest.mark.parametrize(("module", "remedy"), [("numpy", "python3-numpy"), ("PIL", "python3-pil")])
def test_a_missing_library_is_named(tmp_path, module, remedy):
    save(tmp_path / "sitecustomize.py", f"import sys\nsys.modules['{module}'] = None\n")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    result = subprocess.run([LAUNCHER, "cube", "-o", "-"], env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert remedy in result.stderr
    assert "Traceback" not in result.stderr


def test_a_picture_is_not_replaced_by_a_formation(tmp_path):
    logo = save(tmp_path / "logo.PNG", "mine")
    status, _, err = invoke("text", "Hi", "-o", logo)
    assert (status, logo.read_text()) == (2, "mine") and "end -o with .json" in err


def test_words_without_quotes_are_explained():
    status, out, err = invoke("text", "Happy", "birthday", "-o", "-")
    assert (status, out) == (2, "") and "birthday; put a text or a name that has spaces in quotes" in err
    assert invoke("text", "Hi", "--bold", "-o", "-")[2].endswith("unrecognized arguments: --bold\n")
