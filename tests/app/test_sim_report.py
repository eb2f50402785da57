"""Whole shows, and what `sim` prints about them."""

import json
import subprocess
import sys

import numpy as np
import pytest
from sim_support import BUSY, SCATTER, assert_close, length, unit


def test_the_reference_show_stays_within_the_originals_figures(reference_show):
    done = reference_show.run("sim", "--json", "--drones", 10000)
    assert not done.stderr
    compare = [sys.executable, reference_show.root.parent / "compare.py"]
    verdict = subprocess.run(compare, input=done.stdout, capture_output=True, text=True, check=False)
    assert verdict.returncode == 0, verdict.stdout


def test_the_reference_shows_missing_pictures_are_only_warnings(reference_show):
    done = reference_show.run("check")
    assert "timeline_picture_show.json" in done.stderr and ": error:" not in done.stderr
    assert ": error:" in reference_show.run("check", "--timeline", "PictureShow", status=1).stderr


def test_the_hash_depends_on_the_seed_and_not_on_threads_or_instructions(show):
    show.formation([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    show.timeline(*BUSY)

    def hash_with(*options):
        return show.report("--drones", 9001, *options)["hash"]

    first = show.report("--drones", 9001, "--threads", 1)
    sets = ["baseline", "avx2", "avx512"]
    others = [hash_with("--threads", 2), hash_with("--threads", 7)]
    others += [hash_with("--isa", isa) for isa in sets[: sets.index(first["isa"])]]
    assert set(others) == {first["hash"]}
    assert len({first["hash"], hash_with("--seed", 2), hash_with("--seed", 2**32 + 1)}) == 3


def test_our_own_show_has_one_hash(own_show):
    choices = [("--threads", 1), ("--threads", 7), ("--isa", "baseline")]
    assert len({own_show.report("--drones", 1100, *options)["hash"] for options in choices}) == 1


def test_the_figures_are_those_of_the_dump(show):
    show.timeline((1, {**SCATTER, "Gravity": {}, "ColorFadeRequest": {"targetColor": [0, 9, 99], "duration": 2}}))
    (sequence,) = show.report()["sequences"]
    for sample, tick in zip(sequence["samples"], (30, 60), strict=True):
        swarm = show.after(tick)
        assert sample["time"] == tick / 60
        assert_close(sample["centroid"], swarm.position.mean(axis=0), 1e-4)
        assert_close(sample["spread"], swarm.position.std(axis=0), 1e-4)
        assert_close(sample["radius"], length(swarm.position.std(axis=0))[0], 1e-4)
        assert_close(sample["speed"], length(swarm.velocity).mean(), 1e-4)
        assert_close(sample["polarization"], length(unit(swarm.velocity).mean(axis=0))[0], 1e-6)
        assert_close(sample["color"], swarm.color.mean(axis=0), 1e-4)


def test_steps_times_and_searches_are_counted_by_sequence(show):
    show.timeline((0.5, SCATTER), (0.001, {}), (1, {"Boids": {"updateInterval": 0}, "SpatialPartition": {}}))
    report = show.report("--until", 1.75)
    rows = [(each["name"], each["steps"], each["searches"]) for each in report["sequences"]]
    assert rows == [("s0", 30, 0), ("s1", 1, 0), ("s2", 59, 59 * 203), ("s0", 15, 0)]
    assert_close(report["total_ms"], sum(each["total_ms"] for each in report["sequences"]), 1e-4)
    for each in report["sequences"]:
        assert 0 < max(each["switch_ms"], each["median_ms"]) <= each["max_ms"] + 1e-5 <= each["total_ms"] + 2e-5


def test_a_sequences_name_stays_text(show):
    name = 'a "b" \\ é\n\x1b[2J%s'
    show.write("t.json", {"name": "T", "sequences": [{"name": name, "duration": 1}]})
    assert show.report("--timeline", "t.json")["sequences"][0]["name"] == name
    done = show.run("sim", "--timeline", "t.json", "--log-level", "info")
    assert "\x1b" not in done.stdout + done.stderr and len(done.stdout.splitlines()) == 3


def test_a_profile_has_time_only_for_the_systems_that_ran(show):
    show.timeline((1, {"Gravity": {}}))
    report = show.report("--profile")
    times = {each["name"]: each["ms"] for each in report["profile"]}
    assert times["ApplyGravity"] > 0 and times["Move"] > 0 and times["ApplyLift"] == 0
    assert sum(times.values()) < report["total_ms"] and report["hash"] == show.report()["hash"]
    table = show.run("sim", "--profile").stdout
    assert "ApplyGravity" in table and "ApplyLift" not in table


def test_a_trace_has_each_stage_of_each_tick_in_order(show):
    report = show.report("--trace", "trace.json", "--threads", 2, "--drones", 20000)
    events = json.loads((show.root / "trace.json").read_text())["traceEvents"]
    assert {each["tid"] for each in events if each["ph"] == "M"} == {1, 2}
    spans = [each for each in events if each["ph"] == "X" and each["tid"] == 1]
    names = [each["name"] for each in spans]
    assert names == names[: len(names) // 60] * 60 and names.count("Direct") == 60
    starts, lengths = np.array([(each["ts"], each["dur"]) for each in spans]).T
    assert (starts[1:] >= (starts + lengths)[:-1] - 1e-3).all()
    assert 0 < lengths.sum() / 1000 < report["total_ms"]


@pytest.mark.parametrize("option", ["--dump", "--trace", "--save", "--log-file"])
def test_an_output_that_cannot_be_written_fails_before_the_run(show, option):
    for path in ("no/such/file", "data"):
        done = show.run("sim", option, path, status=1)
        assert f"cannot write `{path}`" in done.stderr and not done.stdout


def test_a_million_drones_take_300_bytes_each_at_most(show):
    """The heaviest sequence of the reference show, with a spin as well."""
    heavy = {**BUSY[0][1], "Boids": {}, "SpatialPartition": {}}
    show.timeline((0.03, heavy), (0.01, {}))
    assert show.report("--drones", 1_000_000, "--threads", 2)["peak_rss_mb"] * 2**20 <= 300e6
