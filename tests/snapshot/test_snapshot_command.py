"""`volery snapshot`. Its reader shares no code with the library's, so it also checks what the library writes."""

import contextlib
import re
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from snapshot_support import DATA, FIRST, field, framed, made_up, put, run, sample, section, volery_snapshot, write

from volery.tools.snapshot.difference import differences
from volery.tools.snapshot.ids import parse_id
from volery.tools.snapshot.listing import world_lines
from volery.tools.snapshot.reader import read_snapshot
from volery.tools.snapshot.types import VERSION, Unreadable

ADA, BO, CY = 2 << 32, FIRST + 1, FIRST + 2
STORED = DATA / "version-1.snap"


@pytest.mark.parametrize("suffix", ["snap", "json"])
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_it_prints_each_version(version, suffix):
    done = volery_snapshot(DATA / f"version-{version}.{suffix}")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (DATA / "listing.txt").read_text()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, FIRST + 5) for text in ("5v1", "4294967301", "0x100000005")),
        ("5", 5),
        ("010", 10),
        ("0XFFFFFFFFffffffff", (1 << 64) - 1),
        *((text, None) for text in ("", "-5", "5v", "0x", "1_0", "\u0665", "5\n", "4294967296v1", str(1 << 64))),
    ],
)
def test_the_ways_to_write_an_id(text, expected):
    assert parse_id(text) == expected


def test_it_prints_one_entity():
    listed = (DATA / "listing.txt").read_text().split("\n\n")[3]
    stale = f"{STORED}: warning: 2v3 is not alive, and 2v1 has its index\n"
    for entity, warning in (2, ""), (CY, ""), ("2v3", stale):
        done = volery_snapshot(STORED, "--entity", entity)
        assert (done.returncode, done.stdout, done.stderr) == (0, listed, warning)
    gone = volery_snapshot(STORED, "--entity", 3)
    assert (gone.returncode, gone.stderr) == (1, f"{STORED}: error: no living entity has the index 3\n")


@pytest.mark.parametrize("seed", range(5))
def test_both_spellings_hold_the_same(build_dir, tmp_path, seed):
    files = [tmp_path / "a.snap", tmp_path / "a.json"]
    assert run(build_dir / "tests/snapshot/probe", "play", seed, 50 * seed, *files).returncode == 0
    saved, exported = (read_snapshot(str(each)) for each in files)
    assert saved.entities
    assert differences(saved, exported) == []


def test_exit_status_and_words_of_a_comparison(tmp_path):
    write(tmp_path / "a", sample())
    write(tmp_path / "b", put(sample(), "stores.Debt.0.amount", 8))
    same, other = volery_snapshot("a", STORED, cwd=tmp_path), volery_snapshot("a", "b", cwd=tmp_path)
    assert (same.returncode, same.stdout) == (0, f"a and {STORED} hold the same world\n")
    assert (other.returncode, other.stdout) == (1, "entity 2v1: Debt.amount is -7 in a and 8 in b\n")


def row(entity):
    (number,) = [k for k, table in enumerate(sample()["tables"]) if table["entities"][0]["$id"] == entity]
    return f"tables.{number}.entities.0"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({f"{row(BO)}.Body.position.1": 0.10000001}, [("entity 1v1", "Body.position.y", "0.1", "0.10000001")]),
        ({f"{row(BO)}.Chest.turn.1": 0}, [("entity 1v1", "Chest.turn.y", "-0", "0")]),
        ({f"{row(BO)}.Chest.coats.1.color.3": "Infinity"}, [("entity 1v1", "Chest.coats[1].color.a", "8", "Infinity")]),
        ({f"{row(BO)}.Chest.labels.0": "\x1b"}, [("entity 1v1", "Chest.labels[0]", "absent", '"\\u{1b}"')]),
        (
            {f"{row(CY)}.Job.due": 1, f"{row(ADA)}.Job.due": 2, "clock.tick": 9},
            [("entity 0v2", "Job.due", "20", "2"), ("clock", "tick", "7", "9")],
        ),
        ({"stores.Asleep": []}, [("entity 1v1", "Asleep", "{}", "missing")]),
        ({"families.0.children": [BO, CY]}, [("entity 0v2", "$children[0]", "2v1", "1v1")]),
        ({"stores.Weather.motto": "snow"}, [("scene", "Weather.motto", '"rain"', '"snow"')]),
        ({"stores.Read:Letter.1.from": 0}, [("events", "Read:Letter[1].from", "1v1", "null")]),
        ({"hooks.0.bytes": ["0b01"]}, [("hooks", '"diary"[1]', "0", "1")]),
        ({"births": [BO, ADA, CY]}, [("order", "births[0]", "0v2", "1v1")]),
        ({"tables.0.home": False}, [("bookkeeping", "tables[0].home", "true", "false")]),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_the_first_difference_is_named(tmp_path, changes, expected):
    tree = sample()
    for path, value in changes.items():
        put(tree, path, value)
    assert differences(read_snapshot(str(STORED)), read_snapshot(str(write(tmp_path / "b", tree)))) == expected


def test_shared_fields_and_missing_entities_are_differences(tmp_path):
    def world(name, hours, entity=FIRST):
        tree = made_up(section("Job", shared=[field("hours", "u8")]), shared={"hours": hours})
        return read_snapshot(str(write(tmp_path / name, put(tree, "tables.0.entities.0.$id", entity))))

    assert differences(world("a", 1), world("b", 2)) == [("entity 0v1", "Job.hours", "1", "2")]
    assert differences(world("a", 1), world("b", 1, ADA)) == [("entity 0v1", "", "alive", "missing")]


def test_the_hooks_that_have_run_are_a_difference(tmp_path):
    stored = DATA / "version-2.json"
    (tmp_path / "b").write_text(re.sub(r'"inits": \[[^]]*]', '"inits": []', stored.read_text()))
    found = differences(read_snapshot(str(stored)), read_snapshot(str(tmp_path / "b")))
    assert found == [("once on init", '"Begin"', "run", "missing")]


def test_json_floats_are_rounded_once(tmp_path):
    """By way of a double, this one would end on the float next to it."""
    path = write(tmp_path / "a", made_up(section("A", fields=[field("x", "f32")]), {"x": 7.038531e-26}))
    assert read_snapshot(str(path)).entities[FIRST].row[8:] == struct.pack("<I", 0x15AE43FD)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", ": error: it is empty"),
        (b"schema town;", ": error: this is not a snapshot"),
        (STORED.read_bytes()[:-1], ": error: the snapshot is cut short"),
        (STORED.read_bytes().replace(b"Ada", b"Eda"), ": error: the snapshot is damaged: its checksum is wrong"),
        (framed(b"", version=4), ": error: the snapshot has version 4"),
        (b'{\n "a": ?}', ":2:7: error: this is not JSON"),
        (b'{"a": 1}', ": error: this is not an exported world"),
        (b'{"a":' * 100_000, ": error: the JSON nests too deep"),
        (b'{"volery_snapshot": 1e999999999}', ": error: volery_snapshot: this is not a value of its type, u32"),
    ],
    ids=range(9),
)
def test_bad_files_are_refused(tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    done = volery_snapshot(STORED, "bad", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("bad" + message)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, STORED.stat().st_size - 29), st.integers(0, 40)), min_size=1, max_size=3))
def test_damage_under_a_right_checksum_causes_no_traceback(tmp_path_factory, changes):
    body = bytearray(STORED.read_bytes()[24:-4])
    for at, byte in changes:
        body[at] = byte
    path = tmp_path_factory.getbasetemp() / "mended.snap"
    path.write_bytes(framed(body))
    with contextlib.suppress(Unreadable):
        damaged = read_snapshot(str(path))
        differences(read_snapshot(str(STORED)), damaged)
        assert all(line.isprintable() for line in world_lines(damaged))
