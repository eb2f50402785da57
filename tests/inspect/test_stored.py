"""The inspector's source for snapshots, against the library's own JSON and worlds that are known."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from time_limit import TIME_LIMIT

from volery.tools.inspect.stored import Failure, Stored
from volery.tools.snapshot.types import VERSION

TOWN = Path(__file__).parent.parent / "snapshot"
SAMPLE = TOWN / "data/version-3.snap"
ADA, BO, CY = (str(each) for each in (2 << 32, (1 << 32) + 1, (1 << 32) + 2))


def ask(source, call, **request):
    reply = source.call({"call": call, **request})
    assert "error" not in reply
    return json.loads(json.dumps(reply, allow_nan=False))


def found(source, **request):
    reply = ask(source, "entities", **request)
    assert reply["total"] == len(reply["items"])
    return [each["id"] for each in reply["items"]]


def named(items):
    return {each["name"]: each for each in items}


def sample():
    return json.loads(SAMPLE.with_suffix(".json").read_text())


def written(path, value):
    path.write_text(value if isinstance(value, str) else json.dumps(value))
    return path


def crowd(rows, name="text", type_="string"):
    """A world whose tables hold these pairs of an index and a value."""
    fields = [{"name": name, "type": type_}]
    section = {"name": "Name", "kind": "Table", "dated": False, "shared": [], "fields": fields}
    head = {"home": True, "grew": True, "seen": [], "components": [{"$name": "Name"}]}
    return sample() | {
        "schema": {"name": "town", "sections": [section], "watchers": []},
        "tables": [head | {"entities": [{"$id": (1 << 32) + k, "Name": {name: v}} for k, v in each]} for each in rows],
        "families": [],
    }


@pytest.fixture(scope="module")
def town():
    return Stored(SAMPLE, schema=TOWN / "town.ecs")


@pytest.mark.parametrize("suffix", ["snap", "json"])
@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_values_of_every_version(version, suffix):
    source = Stored(TOWN / f"data/version-{version}.{suffix}")
    assert ask(source, "status").items() >= {"kind": "snapshot", "schema": "town", "tick": 7, "entities": 3}.items()
    bo = ask(source, "entity", id=BO)
    assert (bo["alive"], bo["parent"], bo["children"]) == (True, ADA, 0)
    assert {each["name"]: each["value"] for each in bo["components"]} == {
        "Asleep": {},
        "Body": {"position": [200, 0.1]},
        "Chest": {
            "small": -5,
            "large": "18446744073709551615",
            "coats": [{"color": [1, 2, 3, 4], "size": 40}, {"color": [5, 6, 7, 8], "size": 255}],
            "spare": {"color": [9, 9, 9, 9], "size": 1},
            "labels": [None, 'été "\ufffd"\n'],
            "open": True,
            "turn": [0, 0, 0.6, 0.8],
            "hollow": None,
        },
        "Friend": {"other": "4294967299"},
        "Name": {"text": "Bo"},
    }
    job = {"trade": "Baker", "guild": "south", "song": None, "wage": 0.1, "due": 21}
    assert {"name": "Job", "value": job, "created": 3} in ask(source, "entity", id="2")["components"]
    assert ask(source, "value", id="0", path="Weather.motto") == {"value": "rain"}
    assert ask(source, "value", id="1v1", path="Chest.coats[1].color.b") == {"value": 7}
    assert ask(source, "entity", id="3v1")["alive"] is False


def test_lists_and_search(town):
    assert found(town, parent="0") == [ADA]
    assert found(town, parent=ADA) == [CY, BO]
    assert found(town, parent=ADA, query="Workers") == [CY]
    words = {"aDA": {ADA}, "smith": {ADA}, "south": {CY}, "rent": {CY}, "frien": {BO, CY}, "frien job": {CY}}
    words |= {"started": set(), "1": {BO}, "1v1": {BO}, BO: {BO}, hex(int(BO)): {BO}, "1v2": set()}
    assert {text: set(found(town, search=text)) for text in words} == words
    labels = {each["id"]: each["label"] for each in ask(town, "entities")["items"]}
    assert (labels[BO], labels[CY]) == ("Bo", "rent")


@pytest.mark.parametrize("seed", [1, 2])
def test_a_played_world_agrees_with_its_export(build_dir, tmp_path, seed):
    files = [tmp_path / "a.snap", tmp_path / "a.json"]
    subprocess.run(
        [build_dir / "tests/snapshot/probe", "play", str(seed), "90", *files], check=True, timeout=TIME_LIMIT
    )
    source, export = Stored(files[0], schema=TOWN / "town.ecs"), json.loads(files[1].read_text())
    rows = {str(row["$id"]): row for table in export["tables"] for row in table["entities"]}
    asleep = {str(each["$id"]) for each in export["stores"]["Asleep"]}
    assert found(source) == list(rows)
    assert found(source, query="Workers") == [entity for entity, row in rows.items() if "Job" in row] != []
    assert found(source, system="Warm") == [entity for entity in rows if entity not in asleep]
    assert [entity for table in ask(source, "groups")["tables"] for entity in found(source, table=table["id"])] == [
        *rows
    ]
    assert [each["id"] for each in ask(source, "entities", offset=2, limit=3)["items"]] == list(rows)[2:5]
    for entity, row in rows.items():
        assert ask(source, "value", id=entity, path="Body.position")["value"] == pytest.approx(row["Body"]["position"])
    assert ask(Stored(*files), "difference") == {"total": 0, "exact": True, "items": []}


def test_why_a_system_skips_an_entity(town):
    bo, cy = (named(ask(town, "systems", id=each)["systems"]) for each in (BO, CY))
    assert [(bo[name]["count"], bo[name]["runs"], bo[name]["why"]) for name in ("Labour", "Warm", "Gossip")] == [
        (2, False, "it lacks Job"),
        (2, False, "it has Asleep, which the system excludes"),
        (2, True, "it matches; its turn comes once in 2 runs"),
    ]
    assert cy["Labour"]["why"] == "its timer Job.due is due in 14 ticks, at the phase's own tick 21"
    assert (bo["Mourn"]["runs"], bo["Mourn"]["why"]) == (False, "the system is a hook, which runs only on remove Name")
    assert cy["Read"]["runs"]
    assert named(ask(town, "systems", id=ADA)["systems"])["Read"]["why"] == "no Letter event waits for it so far"
    assert list(bo) == list(named(ask(town, "describe")["systems"]))


@pytest.mark.parametrize(
    ("phase", "system", "tick", "missed", "why"),
    [
        ("", "", 21, 0, "it matches"),
        ("", "", 20, 0, "its timer Job.due is due in 1 tick, at the phase's own tick 21"),
        ("while Sky.hour == 3", "", 30, 10, "its timer Job.due is due in 1 tick, at the phase's own tick 21"),
        ("while Sky.hour != 3", "", 30, 0, "the phase Day runs only while Sky.hour != 3, and Sky.hour is 3"),
        ("", "while Sky.look == Clear;", 30, 0, "the system runs only while Sky.look == Clear, and Sky.look is Grey"),
        ("", "while Sky.lit;", 30, 0, "it matches"),
    ],
)
def test_conditions_and_timers(tmp_path, phase, system, tick, missed, why):
    schema = f"""schema town; phase Day fixed 60 {phase} {{ Work = 0 }} enum Look {{ Clear, Grey }}
        component Sky : Target(Scene) {{ hour: u8; look: Look; lit: bool = true; }}
        component Job {{ due: tick; }}
        system Labour in Day.Work {{ write Job; when Job.due; {system} }}"""
    world = sample()
    fields = [{"name": "hour", "type": "u8"}, {"name": "look", "type": "enum", "values": ["Grey", "Clear"]}]
    world["schema"]["sections"].append({"name": "Sky", "kind": "Scene", "dated": False, "shared": [], "fields": fields})
    world["stores"]["Sky"] = {"hour": 3, "look": "Grey"}
    world["clock"]["tick"] = tick
    world["turns"] = [{"name": "while(Day)", "cursor": 0, "ticks": missed, "last_ticks": missed, "ends": []}]
    source = Stored(written(tmp_path / "a", world), schema=written(tmp_path / "a.ecs", schema))
    (labour,) = ask(source, "systems", id=CY)["systems"]
    assert (labour["runs"], labour["why"]) == (why == "it matches", why)


def test_a_later_schema_describes_what_the_file_holds(tmp_path):
    more = """/// Seen.
        component Debt : Storage(Map) { note: string; }
        query Titled { with Title, Soul; } query Lit { with Lamp; }"""
    lines = [each for each in (TOWN / "later.ecs").read_text().splitlines() if not each.startswith("component Debt")]
    source = Stored(SAMPLE, schema=written(tmp_path / "later.ecs", "\n".join([*lines, more])))
    described = ask(source, "describe")
    components = named(described["components"])
    job = named(components["Job"]["fields"])
    assert list(job) == ["trade", "guild", "song", "wage", "due"]
    assert (job["wage"]["min"], job["guild"]["shared"], components["Debt"]["doc"]) == (0, True, "Seen.")
    assert list(named(described["types"][job["trade"]["type"]["name"]]["values"])) == ["Baker", "Smith", "Mason"]
    counts = {each["name"]: each["count"] for each in ask(source, "groups")["queries"]}
    assert counts == {"Lit": 0, "Titled": 2, "Workers": 2}


def test_long_arrays_are_paged_and_floats_may_be_no_number(tmp_path):
    world = crowd([[(0, ["NaN:7fc00001", "-Infinity", *range(2, 300)])]], "items", "list")
    world["schema"]["sections"][0]["fields"][0]["of"] = {"type": "f32"}
    source = Stored(written(tmp_path / "a", world))
    first, rest = (ask(source, "value", id="0v1", path="Name.items", offset=each)["value"] for each in (0, 256))
    assert first == {"length": 300, "items": ["nan", "-inf", *range(2, 256)]}
    assert rest == {"length": 300, "items": list(range(256, 300))}


def test_differences_start_as_the_command_does_and_miss_nothing(tmp_path):
    world = sample()
    world["stores"]["Debt"][0] |= {"amount": 8, "note": "tax"}
    world["stores"]["Weather"]["motto"] = "snow"
    world["clock"]["tick"] = 9
    source = Stored(written(tmp_path / "a", sample()), written(tmp_path / "b", world))
    items = ask(source, "difference")["items"]
    assert items[0]["what"] == "entity 2v1: Debt.amount is -7 in a and 8 in b"
    assert [(each["id"], each["path"], each["left"], each["right"]) for each in items] == [
        (CY, "Debt.amount", "-7", "8"),
        ("0", "Weather.motto", '"rain"', '"snow"'),
        (None, None, "7", "9"),
        (CY, "Debt.note", '"rent"', '"tax"'),
    ]
    assert [each["tick"] for each in ask(source, "status")["sides"]] == [7, 9]
    assert [ask(source, "value", id=CY, path="Debt.amount", side=side)["value"] for side in (0, 1)] == [-7, 8]


@pytest.mark.parametrize("seed", range(12))
def test_differences_are_found_wherever_the_rows_lie(tmp_path, seed):
    chance = random.Random(seed)
    type_, values = [("string", ["", "a", "bcd"]), ("i16", [1, 2, 3])][seed % 2]
    size = 1500 if seed == 0 else 30
    left = {k: chance.choice(values) for k in range(size)}
    right = {k: chance.choice([v, *values]) for k, v in left.items() if seed % 3 or chance.random() < 0.9}
    rows = list(right.items())
    if seed % 4 > 1:
        chance.shuffle(rows)
    tables = [rows[:9], rows[9:]] if seed > 5 else [rows]
    a, b = crowd([left.items()], type_=type_), crowd(tables, type_=type_)
    source, items = Stored(written(tmp_path / "a", a), written(tmp_path / "b", b)), []
    assert ask(source, "difference")["exact"] == (size == 30)
    while (reply := ask(source, "difference", offset=len(items)))["items"]:
        items += reply["items"]
    assert [int(each["id"]) - (1 << 32) for each in items] == [k for k in left if left[k] != right.get(k)]
    assert (reply["total"], reply["exact"]) == (len(items), True)


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"call": "set"}, "need a running program"),
        ({"call": "difference"}, "two snapshots"),
        ({"call": "entity"}, "`id` must be a string"),
        ({"call": "entity", "id": "five"}, "an id such as 5v1"),
        ({"call": "entity", "id": BO, "side": 1}, "no side 1"),
        ({"call": "entities", "offset": -1}, "`offset` must be a whole number"),
        ({"call": "entities", "query": "Nobody"}, "no query named Nobody"),
        ({"call": "entities", "table": 99}, "no such table"),
        ({"call": "value", "id": BO, "path": "Chest.coats[2].size"}, "holds no Chest.coats[2].size"),
        ({"call": "value", "id": BO, "path": "Chest..x"}, "is not a path"),
        ({"call": "value", "id": BO, "path": "Job.wage"}, "no component Job"),
    ],
)
def test_a_bad_request_gets_a_sentence(town, request_, words):
    assert words in town.call(request_)["error"]


def test_bad_files_are_named(tmp_path):
    (tmp_path / "bad").write_bytes(SAMPLE.read_bytes().replace(b"Ada", b"Eda"))
    with pytest.raises(Failure, match="bad: error: the snapshot is damaged: its checksum is wrong"):
        Stored(SAMPLE, tmp_path / "bad")
    with pytest.raises(Failure, match="a world of the schema `town`, not of `zoo`"):
        Stored(SAMPLE, schema=written(tmp_path / "zoo.ecs", "schema zoo; component Cage {}"))
    with pytest.raises(Failure, match=r"zoo\.ecs:1:"):
        Stored(SAMPLE, schema=written(tmp_path / "zoo.ecs", "schema zoo; component {"))
