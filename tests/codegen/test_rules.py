"""Which forms of system take which clauses, as docs/schema-language.md says."""

import pytest
from front_support import HEADER, analyze_text, codes

WORLD = (
    HEADER
    + """
component Base : Core { position: vec3; }
component A { x: f32; turn: quat; list: f32[2];
  to: entity; maybe: entity?; due: tick; shared s: f32; transient t: f32; }
component B { y: f32; to: entity; transient gone: entity; }
component Rare : Storage(Sparse) { z: f32; transient t: f32; }
component Tag {}
component Shot : OneShot {}
component Sum : Target(Scene) { n: f32; due: tick; }
component Game : Target(Scene) { on: bool; }
event Hit {}
event Miss {}
resource Audio;
query Q { with A; }
index Space in Logic.Early { key Base.position; cell 1; }
phase Other { Only = 0 }
system Subject in Other.Only { with A; }
"""
)
FORMS = {
    "entity": "in Logic.Update",
    "block": "per block in Logic.Update",
    "table": "per table in Logic.Update",
    "once": "once in Logic.Update",
    "hook": "on set A",
    "init": "on init Subject",
    "start": "once on init Subject",
}
ALL = " ".join(FORMS)

# Each clause, and the only forms that take it.
TAKEN_BY = {
    "read Sum, Audio": ALL,
    "write Audio": ALL,
    "read A.s": "entity block table hook init",
    "read A": "entity block table hook init",
    "read A.x": "entity block hook init",
    "read A.t": "entity block",
    "lookup A.t via B.to": "entity",
    "accumulate A.t via B.to": "entity",
    "read Base": "entity block hook init",
    "write A.x": "entity block hook init",
    "write B": "entity block hook",
    "write B?": "entity hook init",
    "read Rare": "entity hook",
    "with Tag": "entity block table hook",
    "without Rare": "entity hook",
    "read Space": "entity block table once",
    "while Game.on": "entity block table once",
    "read count(Q)": "entity block table once",
    "read Q": "once",
    "read count(Q), Q": "once",
    "read hierarchy": "entity table once hook init start",
    "read rank(Q)": "entity block",
    "write Sum": "once start",
    "accumulate A.x": "entity block hook init",
    "accumulate A.x by max": "entity hook init",
    "accumulate Sum.n": "entity",
    "reduce Sum.n by min": "entity",
    "accumulate B.y via A.to": "entity",
    "lookup B.y via parent": "entity",
    "lookup B": "entity table once hook init start",
    "add Tag; set A, Base; remove B": "entity table once hook init start",
    "add Rare": "entity once hook init start",
    "spawn; destroy; reparent": "entity once hook init start",
    "send Hit": "entity table once hook init start",
    "receive Hit": "entity",
    "assign Q": "table once start",
    "when A.due": "entity",
    "when changed(A, Sum, count(Q))": "entity table",
    "every 3 ticks": "entity block table once",
    "sliced 4": "entity",
    "sliced 1.5 ms": "entity",
    "write A.x; lookup A.x via parent": "entity",
}

REFUSED = {
    "E011": ["read A; read A.x", "with Tag, Tag", "receive Hit; receive Miss", "every 2 ticks; every 3 ticks"],
    "E013": ["read Hit", "read rank(Space)", "with Audio", "lookup B via A", "assign A; send A", "after A"],
    "E015": ["sliced 0", "sliced 1.5", "sliced 0 ms", "every -1 seconds"],
    "E031": ["when changed(Rare)"],
    "E050": ["accumulate A.x?", "lookup B?", "read B via A.to", "write A.x by min", "with A.x", "receive Hit, Miss"],
    "E051": [
        *("write A.s", "write Tag", "write Space", "read Audio?", "read Sum?", "with Sum", "without Base"),
        *("accumulate A.s", "accumulate A.turn", "accumulate A.list", "accumulate A.to", "accumulate A", "reduce A.x"),
        *("lookup A.t", "lookup Sum", "accumulate Rare.t via B.to", "accumulate Sum.n via A.to"),
        *("read A.x?; write A.due", "read A?; without A", "read A?; lookup B via A.to"),
    ],
    "E052": ["add Base", "remove Base", "add Sum", "set Sum", "remove Sum"],
    "E053": [
        *("lookup B via A.x", "lookup B via A.maybe", "lookup A via B.gone", "lookup Tag via A.to, Rare via B.to"),
        *("write A.x; lookup A.x", "accumulate A.x; lookup A.x via A.to", "write A.x; accumulate A.x via A.to"),
        *("reduce Sum.n; accumulate Sum.n", "accumulate A.x; accumulate A.x via A.to by min"),
    ],
    "E054": [
        *("when A.x", "when Sum.due", "with Shot; sliced 2", "read Shot?; every 2 ticks"),
        *("receive Hit; when A.due", "receive Hit; sliced 2", "receive Hit; lookup A.x via parent"),
        *("when changed(A); sliced 2", "when changed(A); when A.due", "sliced 2 ms; lookup A.x via parent"),
        *("reduce Sum.n; sliced 2", "reduce Sum.n; sliced 2 ms", "reduce Sum.n; when changed(A)"),
    ],
}


def errors(text):
    return {item.code for item in analyze_text(WORLD + text)[1].items if item.severity == "error"}


@pytest.mark.parametrize("clause", TAKEN_BY)
def test_forms(clause):
    taken_by = [form for form, header in FORMS.items() if not errors(f"system S {header} {{ {clause}; }}")]
    assert taken_by == TAKEN_BY[clause].split()


@pytest.mark.parametrize(("code", "clause"), [(code, clause) for code in REFUSED for clause in REFUSED[code]])
def test_refused_clauses(code, clause):
    assert code in errors(f"system S in Logic.Update {{ {clause}; }}")


@pytest.mark.parametrize(
    ("type_", "allowed"),
    [
        *((each, True) for each in ("string", "entity", "i8", "u64", "bool", "tick", "E")),
        *((each, False) for each in ("f32", "opaque", "string?", "u8[2]")),
    ],
)
def test_keys_of_an_index_by_value(type_, allowed):
    text = f"enum E {{ One }} component K {{ k: {type_}; }} index I in Logic.Early {{ key K.k; }}"
    assert errors(text) == (set() if allowed else {"E041"})


def test_a_declaration_named_hierarchy_keeps_its_name():
    assert errors("component hierarchy { x: f32; } system S per block in Logic.Update { read hierarchy.x; }") == set()


@pytest.mark.parametrize(
    "header",
    ["on add Sum", "once on set Sum", "once on add A", "per table on add A", "on init S", "on add A in Other.Only"],
)
def test_refused_hooks(header):
    assert errors(f"system S {header} {{}}") == {"E055"}


@pytest.mark.parametrize(
    ("first", "second", "conflict"),
    [
        ("write Audio; with Tag", "read Audio; without Tag", True),
        ("read Audio", "read Audio", False),
        ("send Hit; with Tag", "receive Hit; without Tag", True),
        ("send Hit", "send Hit", False),
        ("reduce Sum.n; with Tag", "reduce Sum.n; without Tag", True),
        ("accumulate Sum.n", "accumulate Sum.n", False),
        ("write A.x", "when changed(A)", True),
        ("write A.due", "when A.due", True),
        ("write A.to", "lookup B via A.to", True),
        ("write A.x", "write A.due", False),
        ("set A", "read A", False),
    ],
)
def test_conflicts(first, second, conflict):
    text = f"system S in Logic.Update {{ {first}; }} system T in Logic.Update {{ {second}; ORDER }}"
    assert errors(text.replace("ORDER", "")) == ({"E060"} if conflict else set())
    assert errors(text.replace("ORDER", "before S;")) == set()


@pytest.mark.parametrize(
    ("systems", "expected"),
    [
        ("system S in Logic.Update { write Screen; read Totals; }", ["W005"]),
        ("system S per entity in Logic.Update { write Screen; }", []),
        ("system S in Logic.Update { write Screen; read Body.speed?; }", []),
        ("system S in Logic.Update { write Screen; without Body; }", []),
        ("system S in Logic.Update { spawn; reduce Totals.count; }", []),
        ("system Use in Logic.Early { read Body.force; }", []),
        ("system Use in Logic.Early { read Body.force; accumulate Body.force; }", []),
        ("system Use in Logic.Early { read Body; } system Make in Logic.Update { write Body.force; }", ["W004"]),
        (
            "system Make in Logic.Early { write Body.force; } system Use in Logic.Update { read Body.force; }"
            "system Add in Logic.Update { accumulate Body.force; after Use; }",
            [],
        ),
    ],
)
def test_warnings_spare_what_may_be_meant(systems, expected):
    data = "component Body { speed: f32; transient force: f32; } component Totals : Target(Scene) { count: u32; }"
    assert codes(f"{HEADER}{data} resource Screen; {systems}") == expected


PACES = """schema game;
phase Input { S = 0 } phase A fixed 60 { S = 0 } phase B fixed 60 { S = 0 } phase Slow fixed 20 { S = 0 }
phase C fixed 60 { S = 0 } phase Draw { S = 0 }
component Shot : OneShot {} component Force { transient value: f32; } query Shots { with Shot; }
"""


@pytest.mark.parametrize(
    ("first", "second", "allowed"),
    [
        ("with Shot", "with Shot", "Input-Draw A-B"),
        ("with Shot", "without Shot", "Input-Draw A-B"),
        ("with Shot", "read count(Shots)", "Input-Draw A-B"),
        ("accumulate Force", "accumulate Force", "Input-Draw A-B"),
        ("write Force", "read Force", "Input-Draw A-B Input-A A-Draw"),
        ("read Force", "write Force", "Input-Draw A-B Input-A A-Draw"),
    ],
)
def test_what_lives_for_a_tick_stays_among_phases_that_tick_together(first, second, allowed):
    for pair in ("Input-Draw", "A-B", "Input-A", "A-Draw", "A-Slow", "Slow-C", "A-C"):
        early, late = pair.split("-")
        text = f"{PACES} system One in {early}.S {{ {first}; }} system Two in {late}.S {{ {second}; }}"
        found = [item.code for item in analyze_text(text)[1].items if item.severity == "error"]
        assert found == ([] if pair in allowed.split() else ["E054"]), pair


@pytest.mark.parametrize(("length", "expected"), [(32, []), (33, ["E030"])])
def test_a_chain_of_requirements_has_a_limit(length, expected):
    chain = "".join(f"component C{k} : Requires(C{k + 1},) {{}}" for k in range(length))
    assert codes(f"{HEADER}{chain} component C{length} {{}}") == expected


OWNER = "component Voice : OwnsHandles { pitch: u32; handle: opaque; } component Body { at: vec2; }"


@pytest.mark.parametrize(
    ("stop", "carried", "expected"),
    [("Body?", "Voice.pitch", []), ("Body", "Voice.pitch", ["E032"]), ("Body?", "Voice", ["E032"])],
)
def test_no_handle_leaks_or_outlives_its_release(stop, carried, expected):
    hook = f"system Stop on remove Voice {{ read Voice, {stop}; }}"
    index = f"index ByPitch in Logic.Update {{ key Voice.pitch; carry {carried}; }}"
    assert codes(f"{HEADER}{OWNER} {hook} {index}") == expected


@pytest.mark.parametrize(("trait", "expected"), [("Cosmetic", []), ("Packed", ["E030"])])
def test_what_is_cosmetic_brings_nothing_into_the_hash(trait, expected):
    assert codes(f"{HEADER}component Lit : {trait} {{}} component Glow : Cosmetic, Requires(Lit) {{}}") == expected
