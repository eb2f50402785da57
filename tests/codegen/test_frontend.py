"""The model that a valid schema gives."""

import itertools
import random
import re

import pytest
from front_support import EVERYTHING, HEADER, analyze_text, checked, codes, named

from volery.check.frontend import analyze
from volery.lang.diagnostics import Diagnostics
from volery.model import ArrayOf, Builtin, Combine, Form, Mode, Parent, Storage, Trigger


@pytest.fixture(scope="module")
def schema():
    assert codes(EVERYTHING) == []
    return checked(EVERYTHING)


def names(items):
    return [item.name for item in items]


def accesses(system):
    return [(each.mode.value, each.component.name, names(each.fields)) for each in system.accesses]


def test_defaults(schema):
    assert {field.name: field.default for field in named(schema.components, "Ship").fields} == {
        "engine": {"side": "Blue", "thrust": 50.0, "axis": (0.0, 1.0, 0.0)},
        "route": None,
        "target": 0,
        "due": 0,
        "team": 255,
        "paint": (1, 2, 3, 255),
        "spare": None,
        "trim": ((1, 2, 3), (4, 5, 6)),
    }
    assert named(schema.components, "Body").fields[1].default == (0, 0, 0, 1)
    assert [field.default for field in schema.documents[0].fields] == ['a "b" */ c\\', (), (), (1, 2)]


def test_data(schema):
    ship, engine = named(schema.components, "Ship"), schema.structs[0]
    assert (ship.was, ship.data_driven, ship.has_creation_time, ship.core) == ("Boat", True, True, False)
    assert (named(ship.fields, "team").json_name, named(ship.fields, "team").was) == ("side", "group")
    assert named(ship.fields, "trim").type == ArrayOf(ArrayOf(Builtin("i16"), 3), 2)
    assert engine.doc == "How a ship is driven.\nGrößer is faster."
    assert (engine.fields[1].minimum, engine.fields[1].above, engine.fields[1].maximum) == (None, 0, 1000)
    assert named(schema.components, "Totals").storage is Storage.SCENE


def test_systems(schema):
    aim, drain, move = (named(schema.systems, name) for name in ("Aim", "Drain", "Move"))
    assert accesses(aim) == [
        ("read", "Shield", ["points"]),
        ("write", "Ship", ["target", "due", "team", "paint", "spare", "trim"]),
        ("lookup", "Body", ["position"]),
        ("read", "Ship", ["engine", "route"]),
        ("read", "Ship", ["target"]),
        ("read", "Ship", ["due"]),
    ]
    assert (names(aim.required), names(aim.excluded), aim.every_ticks) == (["Ship"], ["Docked"], 30)
    assert (names(drain.required), drain.slices, drain.accesses[0].combine) == (["Ship"], 8, Combine.MIN)
    assert [each.via for each in move.accesses if each.mode is Mode.LOOKUP] == [Parent()]
    assert accesses(named(schema.systems, "Retune")) == [("read", "Ship", ["engine", "route"])]
    assert named(schema.systems, "Direct").required == []
    assert named(schema.systems, "Survey").budget_ms == 2


def test_index(schema):
    (space,) = schema.indexes
    assert (space.key.field.name, space.group.field.name, space.cell, space.bounds) == ("position", "team", 100, 20)
    assert ([each.field.name for each in space.carried], space.carries_entity) == (["rotation"], True)
    assert names(space.required) == ["Body", "Ship"]


def test_order(schema):
    assert [names(slot.steps) for slot in schema.phases[1].slots] == [
        ["Direct", "Space", "Survey"],
        ["Aim", "Absorb", "Count", "Thrust"],
        ["Drain", "Move", "Retune"],
    ]
    assert [(hook.name, hook.form, hook.trigger) for hook in schema.hooks] == [
        ("Launch", Form.ENTITY, Trigger.INIT),
        ("Arm", Form.ENTITY, Trigger.SET),
        ("Quit", Form.ONCE, Trigger.DESTROY),
    ]


def test_via_and_by_cover_the_items_before_them():
    text = "component A { a: f32; b: f32; c: f32; d: f32; to: entity; }"
    text += "system S in Logic.Update { accumulate A.a, A.b via A.to, A.c by max, A.d; }"
    found = [(bool(each.via), each.combine.value) for each in checked(HEADER + text).systems[0].accesses[:4]]
    assert found == [(True, "sum"), (True, "sum"), (False, "max"), (False, "sum")]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace(";\n", '; // 日本語 " */ \\\n'),
    ],
    ids=["byte-order-mark", "crlf", "tabs", "comments"],
)
def test_spelling_changes_nothing(change, schema):
    def outline(model):
        return re.sub(r"column=\d+", "", repr([model.structs, model.components, model.documents, model.indexes[0].key]))

    assert outline(checked(change(EVERYTHING))) == outline(schema)


@pytest.mark.parametrize(
    "text",
    [
        "struct Later { a: Sooner; } struct Sooner {} component Tag : Storage(Table), Target(System), {};",
        "component C { state: f32; shared shared: f32; state shared index: f32; component: f32; import: f32 }",
        "enum E { A, B, } struct S { e: E[2] = [A, B,]; s: T = { x: 1, }; } struct T { x: f32 @min(0) = .5; }",
        "struct S { a: i64 = -9223372036854775808; b: u64 = 0xffffffffffffffff; c: f32 = 3.4028235e38; d: u32 = 1e3; }",
        "struct S { a: f32 @above(0) @required; b: f32? @above(0); c: f32 = 0.1 @min(0.1) @max(0.1); d: f32 = -0.0; }",
        "component Logic { x: f32; } system S in Logic.Update { read Logic.x,; write Logic.x; every 1 tick; }",
        "phase P { flush = 0 flush, fixed = 1 }",
        "document D { next: asset<D>; }",
    ],
)
def test_accepted(text):
    assert codes(HEADER + text) == []


def test_layers_and_phases(tmp_path):
    files = {
        "game.ecs": 'schema game; phase First { A = 0 } phase Logic { Game = 15 } import "lib/engine.ecs";'
        'import "extra.ecs"; phase Last { A = 0 }',
        "lib/engine.ecs": 'schema engine; import "body.ecs"; phase Logic fixed 60 { Post = 20, Update = 10 }',
        "lib/body.ecs": "component Body {}",
        "extra.ecs": 'import "lib/../lib/body.ecs"; component Extra {}',
    }
    (tmp_path / "lib").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    schema = analyze(str(tmp_path / "game.ecs"), Diagnostics())
    assert schema.files == [str(tmp_path / name) for name in files]
    assert [(each.name, each.layer) for each in schema.components] == [("Body", "engine"), ("Extra", "game")]
    assert [(each.name, each.rate) for each in schema.phases] == [("First", None), ("Logic", 60), ("Last", None)]
    assert names(schema.phases[1].slots) == ["Update", "Game", "Post"]


def test_long_chains_need_no_recursion():
    count = 1500
    files = {f"f{i}.ecs": f'import "f{i + 1}.ecs";' for i in range(count)}
    files["f0.ecs"] += HEADER + "component A { x: f32; }"
    files[f"f{count}.ecs"] = "system S0 in Logic.Update { write A; }" + "".join(
        f"system S{i + 1} in Logic.Update {{ write A; before S{i}; }}" for i in range(count)
    )
    schema = analyze("f0.ecs", Diagnostics(), files)
    assert names(schema.phases[0].slots[1].steps) == [f"S{i}" for i in range(count, -1, -1)]


# A clause, how it uses the field, and whether it stays in its own row.
USES = [
    ("read A.{}", "read", True),
    ("write A.{}", "write", True),
    ("accumulate A.{}", "sum", True),
    ("accumulate A.{} by min", "min", True),
    ("accumulate A.{} via parent", "sum", False),
    ("lookup A.{}", "read", False),
]


def test_conflicts_agree_with_a_comparison_of_every_pair():
    generator = random.Random(1)
    verdicts = set()
    for _ in range(400):
        systems = [(generator.choice(USES), generator.choice("xy"), generator.choice("+- ")) for _ in range(4)]
        pairs = list(itertools.combinations(range(4), 2))
        ordered = {pair for pair in pairs if generator.random() < 0.4}
        label = generator.sample("PQRS", 4)
        text = HEADER + "component A { x: f32; y: f32; } component T {}"
        for i, (use, field, tag) in enumerate(systems):
            clauses = [use[0].format(field), {"+": "with T", "-": "without T", " ": ""}[tag]]
            clauses += [f"after {label[first]}" for first, second in sorted(ordered) if second == i]
            text += f"system {label[i]} in Logic.Update {{ {'; '.join(clauses)}; }}"
        for middle, first, last in itertools.product(range(4), repeat=3):
            if (first, middle) in ordered and (middle, last) in ordered:
                ordered.add((first, last))

        def conflict(one, other):
            apart = {one[2], other[2]} == {"+", "-"} and one[0][2] and other[0][2]
            return one[1] == other[1] and (one[0][1] != other[0][1] or one[0][1] == "write") and not apart

        expected = any(conflict(systems[i], systems[j]) for i, j in pairs if (i, j) not in ordered)
        schema, diagnostics = analyze_text(text)
        assert {item.code for item in diagnostics.items} == ({"E060"} if expected else set()), text
        if schema:
            running = names(schema.phases[0].slots[1].steps)
            assert all(running.index(label[i]) < running.index(label[j]) for i, j in ordered)
        verdicts.add(expected)
    assert verdicts == {True, False}
