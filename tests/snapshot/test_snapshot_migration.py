"""Each rule for a schema that has changed. The old schemas are made up here; the new one is later.ecs."""

import ctypes
import json

import pytest
from snapshot_support import DATA, FIRST, field, made_up, put, run, section, volery_snapshot, write

from volery.tools.snapshot.difference import differences
from volery.tools.snapshot.reader import read_snapshot
from volery.tools.snapshot.types import VERSION

INTEGERS = {
    f"{letter}{bits}": (-(1 << bits - 1), (1 << bits - 1) - 1) if letter == "i" else (0, (1 << bits) - 1)
    for letter in "iu"
    for bits in (8, 16, 32, 64)
}
# Two values of each type; for a number, two that only a wider type holds.
VALUES = {
    **INTEGERS,
    "f32": (0.5, 2.0**127),
    "f64": (0.1, 1e300),
    "bool": (False, True),
    "vec2": ([1, 2],) * 2,
    "vec3": ([1, 2, 3],) * 2,
    **{kind: ([1, 2, 3, 4],) * 2 for kind in ("vec4", "quat", "color")},
    "entity": (0, FIRST),
    "tick": (0, 7),
    "string": ("", "text"),
    "enum": ("Baker", "Smith"),
}


def as_f32(value):
    return ctypes.c_float(value).value


def holds(kind, value):
    if kind in INTEGERS:
        return isinstance(value, int) and INTEGERS[kind][0] <= value <= INTEGERS[kind][1]
    return (float(value) if kind == "f64" else as_f32(value)) == value


def widens(old, new):
    numbers = [*INTEGERS, "f32", "f64"]
    return old == new or (old in numbers and new in numbers and all(holds(new, value) for value in VALUES[old]))


@pytest.fixture
def load(build_dir, tmp_path):
    """Returns the world as it is afterwards, or None, and the messages."""

    def load(tree):
        done = run(
            build_dir / "tests/snapshot/probe", "later", write(tmp_path / "old.json", tree), tmp_path / "new.json"
        )
        assert done.returncode in (0, 1), done.stderr
        return None if done.returncode else json.loads((tmp_path / "new.json").read_text()), done.stderr

    return load


def entity(world):
    return world["tables"][0]["entities"][0]


def shared(world, name):
    return next(each for each in world["tables"][0]["components"] if each["$name"] == name)


@pytest.mark.parametrize("old", VALUES)
def test_a_type_changes_only_to_one_that_holds_all_its_values(load, old):
    for new in VALUES:
        described = field(f"a_{new}", old, **({"values": VALUES[old]} if old == "enum" else {}))
        for value in VALUES[old] if widens(old, new) else VALUES[old][:1]:
            world, messages = load(made_up(section("Kinds", fields=[described]), {f"a_{new}": value}))
            if not widens(old, new):
                assert world is None
                assert f"error: Kinds.a_{new}: the snapshot holds {old}, which cannot become " in messages
                continue
            found = entity(world)["Kinds"][f"a_{new}"]
            assert messages == ""
            assert (as_f32(found) if new == "f32" else found) == value, new


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_stored_file_has_every_type_and_a_retired_id(build_dir, tmp_path, version):
    stored, exported = DATA / f"version-{version}-kinds.snap", tmp_path / "kinds.json"
    assert run(build_dir / "tests/snapshot/probe", "later", stored, exported).returncode == 0
    world = json.loads(exported.read_text())
    found = {kind: entity(world)["Kinds"][f"a_{kind}"] for kind in VALUES}
    assert found | {"f32": as_f32(found["f32"])} == {kind: values[1] for kind, values in VALUES.items()}
    assert world["ids"] == {"count": 2, "free": [], "retired": [1]}
    changed = [each.path for each in differences(read_snapshot(str(stored)), read_snapshot(str(exported)))]
    assert changed == ([] if version >= 3 else ["Kinds.marks"])  # the first field that is newer than the file
    assert entity(world)["Kinds"]["notes"] == ["a", "b"]


def test_new_fields_and_core_components_take_their_defaults(load):
    world, messages = load(made_up(section("Job", fields=[field("due", "tick")]), {"due": 4}))
    assert messages == ""
    assert entity(world)["Job"] == {"$created": 0, "due": 4, "pay": 0}
    assert shared(world, "Job") == {"$name": "Job", "song": "", "trade": "Mason", "hours": 8}
    assert entity(world)["Soul"] == {"karma": 3, "alias": "anon"}
    assert world["stores"]["Weather"] == {"motto": "", "warmth": 0, "wind": [1, 2]}


TIMES = [3, 5, 3, 0, 5, 3]


def dated_world(name, kept):
    """Entities that were created at TIMES, whose field `due` numbers them. The times are `kept` by row or by table."""
    by_row, by_table = kept == "row", kept == "table"
    fields = [field("$created", "tick")] * by_row + [field("due", "tick")]
    world = made_up(section(name, fields=fields, dated=by_table))
    tables = {}
    for number, time in enumerate(TIMES):
        head = {"$name": name, **({"$created": time} if by_table else {})}
        table = tables.setdefault(str(head), world["tables"][0] | {"components": [head], "entities": []})
        table["entities"].append(
            {"$id": FIRST + number, name: {"due": number, **({"$created": time} if by_row else {})}}
        )
    world["ids"]["count"] = len(TIMES)
    world["sights"] = world.pop("counts")
    return world | {"volery_snapshot": VERSION, "inits": [], "tables": list(tables.values())}


@pytest.mark.parametrize("kept", ["row", "table", "nowhere"])
@pytest.mark.parametrize("name", ["Job", "Lamp"])
def test_creation_times_move_between_rows_and_tables(load, tmp_path, name, kept):
    world, messages = load(dated_world(name, kept))
    assert messages == ""
    found = [each.tree(False)[name] for _, each in sorted(read_snapshot(str(tmp_path / "new.json")).entities.items())]
    times = [0] * len(TIMES) if kept == "nowhere" else TIMES
    assert [(each["due"], each["$created"]) for each in found] == list(enumerate(times))
    if name == "Lamp" and kept != "nowhere":
        assert [[each[name]["due"] for each in table["entities"]] for table in world["tables"]] == [
            [0, 2, 5],
            [1, 4],
            [3],
        ]


@pytest.mark.parametrize("kept", ["row", "table"])
def test_creation_times_that_are_no_longer_kept_are_dropped_with_a_warning(load, kept):
    world, messages = load(dated_world("Place", kept))
    assert sum(len(table["entities"]) for table in world["tables"]) == len(TIMES)
    assert [line for line in messages.splitlines() if "Place.due" not in line] == [
        "warning: Place: the schema no longer keeps its creation time, so that is dropped"
    ]


def test_a_removed_field_is_dropped_with_a_warning(load):
    coat = field("spare", "optional", of={"type": "struct", "fields": [field("pin", "string"), field("size", "u8")]})
    fields = [field("lid", "array", length=2, of={"type": "string"}), coat, field("small", "i8")]
    own = {"lid": ["a", "b"], "spare": {"pin": "c", "size": 2}, "small": 9}
    world, messages = load(made_up(section("Chest", fields=fields), own))
    assert (entity(world)["Chest"]["small"], entity(world)["Chest"]["spare"]["size"]) == (9, 2)
    assert sorted(line.split(": ")[:2] for line in messages.splitlines()) == [
        ["warning", "Chest.lid"],
        ["warning", "Chest.spare.pin"],
    ]


@pytest.mark.parametrize("kind", ["Table", "Sparse", "Map", "Scene"])
def test_a_removed_component_is_dropped_with_a_warning(load, kind):
    world, messages = load(made_up(section("Gone", kind, [field("text", "string")]), {"text": "a"}))
    assert entity(world)["$id"] == FIRST
    assert messages == "warning: Gone: the schema no longer has this component, so it is dropped\n"


def test_events_for_a_removed_receiver_are_dropped_with_a_warning(load):
    world, messages = load(made_up(section("Burn:Letter", "inbox", [field("text", "string")]), {"text": "a"}))
    assert world["stores"]["Read:Letter"] == []
    assert messages.startswith("warning: Burn:Letter: ")


def test_events_migrate_like_components(load):
    world, _ = load(made_up(section("Read:Letter", "inbox", [field("weight", "u8")]), {"weight": 200}))
    assert world["stores"]["Read:Letter"] == [{"$id": FIRST, "text": "", "weight": 200, "from": 0}]


def test_a_present_name_wins_over_a_former_one(load):
    world, messages = load(
        made_up(section("Job", fields=[field("wage", "f64"), field("pay", "f64")]), {"wage": 1, "pay": 2})
    )
    assert entity(world)["Job"]["pay"] == 2
    assert messages.startswith("warning: Job.wage: ")


def test_a_rename_may_widen_too(load):
    world, messages = load(made_up(section("Job", fields=[field("wage", "i32")]), {"wage": -3}))
    assert (entity(world)["Job"]["pay"], messages) == (-3, "")


def test_a_removed_enum_value_matters_only_if_it_is_used(load):
    job = section("Job", shared=[field("trade", "enum", values=["Cooper", "Smith"])])
    world, messages = load(made_up(job, shared={"trade": "Smith"}))
    assert (shared(world, "Job")["trade"], messages) == ("Smith", "")
    world, messages = load(made_up(job, shared={"trade": "Cooper"}))
    assert world is None
    assert "error: Job.trade: the snapshot uses `Cooper`, which Trade no longer has" in messages


def grid(outer, inner, kind):
    return field("grid", "array", length=outer, of={"type": "array", "length": inner, "of": {"type": kind}})


def test_elements_widen(load):
    world, _ = load(made_up(section("Kinds", fields=[grid(2, 3, "i8")]), {"grid": [[1, 2, 3], [-4, -5, -6]]}))
    assert entity(world)["Kinds"]["grid"] == [[1, 2, 3], [-4, -5, -6]]


def test_an_array_that_has_grown_takes_the_rest_from_its_default(load):
    fields = [field("marks", "array", length=2, of={"type": "i8"}), grid(1, 2, "i16")]
    world, messages = load(made_up(section("Kinds", fields=fields), {"marks": [1, 2], "grid": [[3, 4]]}))
    kinds = entity(world)["Kinds"]
    assert (kinds["marks"], kinds["grid"], messages) == ([1, 2, 9], [[3, 4, 0], [0, 0, 0]], "")


def rack(count):
    described = field("rack", "list", of={"type": "struct", "fields": [field("size", "u8")]})
    old = made_up(section("Kinds", fields=[described]), {"rack": [{"size": size} for size in range(count)]})
    return dated_now(old)


def dated_now(world):
    """In the present version, since the first has no lists."""
    del world["counts"]
    return world | {"volery_snapshot": VERSION, "inits": [], "sights": []}


@pytest.mark.parametrize("count", range(4))
def test_a_list_opens_under_any_bound_that_holds_its_items(load, tmp_path, count):
    world, messages = load(rack(count))
    found = [(coat["size"], coat["lined"]) for coat in entity(world)["Kinds"]["rack"]]
    assert (found, messages) == ([(size, True) for size in range(count)], "")
    listing = volery_snapshot(tmp_path / "old.json").stdout
    assert f"[{', '.join(f'{{ size: {size} }}' for size in range(count))}]" in listing


def test_a_list_loses_no_item_to_a_lower_bound(load):
    world, messages = load(rack(4))
    assert world is None
    assert "error: Kinds.rack: the snapshot holds a list of 4 items, but `Coat[..3]` holds at most 3" in messages


def coats(size_type):
    return field("coats", "array", length=2, of={"type": "struct", "fields": [field("size", size_type)]})


REFUSALS = [
    (
        section("Kinds", fields=[grid(3, 2, "i16")]),
        "Kinds.grid: the snapshot holds i16[3][2], which cannot become i16[2][3]",
    ),
    (section("Kinds", fields=[grid(2, 3, "i32")]), "Kinds.grid: the snapshot holds i32[2][3]"),
    (
        section("Kinds", fields=[field("marks", "array", length=4, of={"type": "i16"})]),
        "Kinds.marks: the snapshot holds i16[4], which cannot become i16[3]",
    ),
    (section("Kinds", fields=[field("grid", "i16")]), "Kinds.grid: the snapshot holds i16,"),
    (section("Kinds", fields=[field("a_u8", "optional", of={"type": "u8"})]), "Kinds.a_u8: the snapshot holds u8?"),
    (
        section("Chest", fields=[field("spare", "struct", fields=[field("size", "u8")])]),
        "Chest.spare: the snapshot holds struct",
    ),
    (section("Chest", fields=[coats("string")]), "Chest.coats.size: the snapshot holds string"),
    (
        section("Job", fields=[field("wage", "string")]),
        "Job.wage: the snapshot holds string, which cannot become f64 as the field pay",
    ),
    (section("Job", shared=[field("song", "string")]), "Job.song: the snapshot holds string"),
    (section("Job", fields=[field("hours", "u8")]), "Job.hours: the field has become `shared`"),
    (section("Job", shared=[field("due", "tick")]), "Job.due: the field is no longer `shared`"),
    (section("Lamp", fields=[field("$created", "u64")]), "Lamp.$created: a creation time must be a tick"),
    (section("Name", fields=[field("text", "u8")]), "Name.text: the snapshot holds u8"),
    (section("Friend", "Map"), "Friend: its storage was Map and is now Sparse"),
    (section("Weather", "Table"), "Weather: its storage was Table and is now Scene"),
    (section("Read:Letter", "inbox", [field("weight", "u32")]), "Read:Letter.weight: the snapshot holds u32"),
]


@pytest.mark.parametrize(("old", "message"), REFUSALS, ids=[message.split(": ")[0] for _, message in REFUSALS])
def test_any_other_change_is_refused_naming_the_field(load, old, message):
    world, messages = load(made_up(old))
    assert world is None
    assert messages.startswith(f"error: {message}")


def test_another_tick_rate_is_refused(load):
    world, messages = load(put(made_up(section("Place")), "clock.rate", 30))
    assert world is None
    assert "counts 30 ticks a second and the schema 60" in messages
