"""Snapshots that are well formed but make no sense, and those past a limit."""

import re
import struct

import pytest
from snapshot_support import DATA, FIRST, field, framed, made_up, put, run, sample, section, volery_snapshot, write

ADA, BO, CY, GONE = 2 << 32, FIRST + 1, FIRST + 2, FIRST + 3


@pytest.fixture
def probe(build_dir):
    return build_dir / "tests/snapshot/probe"


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("volery_snapshot", 4, "version 4 of the format"),
        ("volery_snapshot", "one", "not an exported world"),
        ("schema.name", "city", "of the schema `city`, not of `town`"),
        ("clock.lag", 1.5, "out of range"),
        ("clock.tick", "7", "expected"),
        ("clock.tock", 7, "is not in the snapshot's `schema`"),
        ("clock", {}, "`seed` is missing"),
        ("ids.count", 5, "1 of the 5 entity indices are in no table"),
        ("ids.count", 1 << 27, "past the limit"),
        ("ids.retired", [4], "not below `ids.count`"),
        ("ids.retired", [3], "listed twice"),
        ("tables.0.entities.0.$id", 1, "no entity can have the id 1v0"),
        ("tables.0.components.0.$name", "Friend", "which tables do not hold"),
        ("births", [ADA, BO, BO], "1v1 is born twice"),
        ("births", [ADA], "lists 1 entities of 3"),
        ("families.0.children", [BO, BO], "listed twice as a child"),
        ("families.0.children", [ADA], "its own ancestor"),
        ("families.0.parent", GONE, "3v1 is in no table"),
        ("stores.Friend.1.$id", CY, "2v1 has Friend twice"),
        ("stores.Debt.0.note", "a\0b", "zero"),
        ("hooks.0.bytes", ["0g"], "hexadecimal"),
    ],
    ids=str,
)
def test_nonsense_is_refused_with_its_line(probe, tmp_path, path, value, message):
    done = run(probe, "town", write(tmp_path / "bad.json", put(sample(), path, value)))
    assert done.returncode == 1
    assert message in done.stderr
    assert re.match(r"<text>:\d+:\d+: error: ", done.stderr)


def text(value):
    return struct.pack("<I", len(value)) + value


def one_field(description):
    return (
        text(b"town") + struct.pack("<I", 1) + text(b"A") + struct.pack("<IBII", 0, 0, 0, 1) + text(b"a") + description
    )


def sparse(path, size, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)


def header(size):
    return b"\x89VOLERY\n" + struct.pack("<QII", size, 1, 0)


OPTIONAL, ARRAY = struct.pack("<I", 23), struct.pack("<I", 22)
HUGE = {
    "a file past the limit": (lambda path: sparse(path, 17 << 30, header(17 << 30)), "past the limit of 16 GiB"),
    "a file past the cap": (lambda path: sparse(path, 2 << 30, header(2 << 30)), "out of memory"),
    "a huge file of another kind": (lambda path: sparse(path, 8 << 30), "not a snapshot"),
    "a huge file of the wrong size": (lambda path: sparse(path, 8 << 30, header(100)), "should have 100"),
    "a huge count": (lambda path: path.write_bytes(framed(text(b"town") + b"\xff" * 8)), "past its end"),
    "deep types": (lambda path: path.write_bytes(framed(one_field(OPTIONAL * 10**6))), "deeper than the limit of 40"),
    "an optional optional": (lambda path: path.write_bytes(framed(one_field(OPTIONAL * 2 + bytes(4)))), "twice over"),
    "an endless array of nothing": (
        lambda path: path.write_bytes(framed(one_field(ARRAY + b"\xff" * 4 + struct.pack("<II", 21, 0)))),
        "holds nothing",
    ),
}


@pytest.mark.parametrize("case", HUGE)
def test_limits_hold_under_a_memory_cap(probe, tmp_path, case):
    make, message = HUGE[case]
    make(path := tmp_path / "huge.snap")
    for done in run(probe, "town", path, capped=True), volery_snapshot(path, capped=True):
        assert done.returncode == 1
        assert done.stderr.startswith(f"{path}: error: ")
        assert message in done.stderr
    path.unlink()


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("ids.count", 100_000_000, "too short to list 100000000 entities"),
        ("schema.watchers", ["w"] * 65537, "the limit is 65536"),
        ("schema.sections.0.name", "n" * 4097, "the limit is 4096"),
        ("schema.sections.0.fields", [field("a", "u8")] * 4097, "the limit is 4096"),
        ("tables.0.entities.0.Title.text", ["61" * (1 << 18)] * 65, "the limit is 16777216"),
    ],
    ids=["entities", "watchers", "name", "fields", "string"],
)
def test_each_limit_is_named(probe, tmp_path, path, value, message):
    tree = put(made_up(section("Title", fields=[field("text", "string")]), {"text": ""}), path, value)
    done = run(probe, "later", write(tmp_path / "large.json", tree), capped=True)
    assert done.returncode == 1
    assert message in done.stderr


def test_a_missing_asset_is_named(probe, tmp_path):
    (tmp_path / "in.json").write_text((DATA / "version-1.json").read_text().replace("song.json", "lost.json"))
    done = run(probe, "town", tmp_path / "in.json")
    assert done.returncode == 1
    assert "error: Job.song: cannot load" in done.stderr
    assert "lost.json" in done.stderr


def test_the_order_of_keys_does_not_matter(probe, tmp_path):
    def backwards(tree):
        if isinstance(tree, dict):
            return {key: backwards(tree[key]) for key in reversed(tree)}
        return [backwards(item) for item in tree] if isinstance(tree, list) else tree

    assert run(probe, "town", write(tmp_path / "in.json", backwards(sample())), tmp_path / "a").returncode == 0
    assert run(probe, "town", DATA / "version-1.snap", tmp_path / "b").returncode == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
