"""`sim --save` and `--load`."""

from pathlib import Path

import pytest
from sim_support import BUSY, SCATTER, TIMELINE


@pytest.fixture
def busy(show):
    show.formation([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    show.timeline(*BUSY)
    return show


# The start, either side of each switch, mid-flock, the end, and the second time round.
@pytest.mark.parametrize("tick", [0, 1, 59, 60, 61, 97, 120, 121, 139, 150, 151, 180, 181, 260])
def test_a_resumed_run_ends_as_an_unbroken_one(busy, tick):
    unbroken = busy.report("--until", 5, "--seed", 9)
    saved = busy.report("--until", tick / 60, "--seed", 9, "--threads", 1, "--save", "state")
    assert busy.report("--load", "state", "--until", tick / 60)["hash"] == saved["hash"]
    resumed = busy.report("--load", "state", "--until", 5, "--threads", 3, "--isa", "baseline")
    assert (resumed["hash"], resumed["drones"]) == (unbroken["hash"], 203)
    assert sum(each["steps"] for each in resumed["sequences"]) == 300 - tick


@pytest.mark.parametrize("start", [("--drones", 12), ("--load", Path(__file__).parent / "data/released.snap")])
def test_a_show_and_its_snapshot_play_as_in_the_first_release(busy, start):
    """Commit 92702d4 saved this show at 2.9 s, and dumped it at 5 s."""
    assert not busy.run("sim", *start, "--until", 5, "--dump", "end.csv").stderr
    assert (busy.root / "end.csv").read_text() == (Path(__file__).parent / "data/released.csv").read_text()


def test_a_large_show_is_resumed_many_times_into_one_file(own_show, tmp_path):
    state, common = tmp_path / "state", ("--drones", 3000)
    own_show.report(*common, "--until", 0.5, "--save", state)
    for until in range(7, 60, 13):
        own_show.report(*common, "--load", state, "--until", until, "--save", state)
    assert own_show.report(*common, "--load", state)["hash"] == own_show.report(*common)["hash"]


def test_only_sequences_that_have_not_begun_may_change(show):
    show.timeline((1, SCATTER), (1, {"Gravity": {}}), (1, {}))
    show.run("sim", "--until", 1.5, "--save", "state")
    show.timeline((1, SCATTER), (1, {"Gravity": {"strength": 100}}), (2, {"Lift": {}}), (1, {}))
    show.write(TIMELINE, "// a comment\n" + (show.root / TIMELINE).read_text())
    assert show.report("--load", "state")["hash"] == show.report()["hash"]
    for changed in ([(1, SCATTER), (1, {"Gravity": {"strength": 5}}), (1, {})], [(3, SCATTER)]):
        show.timeline(*changed)
        assert "was saved from another timeline" in show.run("sim", "--load", "state", status=1).stderr


def test_options_that_disagree_with_a_snapshot_are_told(show):
    show.run("sim", "--until", 2, "--save", "state")
    assert "saved at 2.00 s, and this run ends at 1.00 s" in show.run("sim", "--load", "state", status=1).stderr
    assert "--drones has no effect" in show.run("sim", "--load", "state", "--until", 3, "--drones", 5).stderr


def test_a_file_that_is_no_whole_snapshot_is_refused(busy):
    busy.run("sim", "--until", 2.2, "--save", "state")
    good = (busy.root / "state").read_bytes()
    for content in (b"", b"{}", good[:-1], good[:500] + bytes([good[500] ^ 4]) + good[501:]):
        done = busy.run("sim", "--load", busy.write("bad", content), "--save", "state", status=1)
        assert done.stderr.startswith("bad:") and done.stderr.count("error") == 1 and not done.stdout
    assert "nothing" in busy.run("sim", "--load", "nothing", status=1).stderr
    assert (busy.root / "state").read_bytes() == good
