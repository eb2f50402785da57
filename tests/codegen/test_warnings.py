"""Each way to depend on the frame rate, or on the names of hooks, draws its warning, and its near miss draws none."""

import pytest
from front_support import HEADER, ROOT, analyze_text, codes

from volery.check.frontend import analyze
from volery.lang.diagnostics import Diagnostics

DATA = f"""{HEADER} phase Draw {{ Paint = 0 }}
component A {{ x: f32; y: f32; at: vec2; due: tick; }}
component B : DataDriven {{ x: f32; to: entity; }}
component Tag {{}}
component Flag : Storage(Bitset) {{}}
component Sun : Target(Scene) {{ x: f32; }}
resource R;
query Tagged {{ with Tag; }}
"""
FRAME, FIXED = "in Draw.Paint", "in Logic.Update"


@pytest.mark.parametrize(
    ("frame", "fixed", "warns"),
    [
        ("write A.x;", "read A.x;", True),
        ("write A.x;", "read A.y;", False),
        ("read A;", "write A;", False),
        ("write A.x;", "write A.x;", True),
        ("accumulate A.x;", "lookup A.x;", True),
        ("accumulate A.x via B.to;", "when changed(A);", True),
        ("write B.to;", "lookup A.x via B.to;", True),
        ("write A.due;", "when A.due;", True),
        ("reduce Sun.x; with A;", "read Sun;", True),
        ("write R; with A;", "read R;", True),
        ("read R;", "write R; with A;", False),
        ("set A;", "read A.y;", True),
        ("set A;", "with A;", False),
        ("add Tag;", "without Tag;", True),
        ("remove Tag;", "read count(Tagged);", True),
        ("remove Tag;", "read rank(Tagged);", True),
        ("add A;", "read A.x?;", True),
        ("add Tag;", "read A;", False),
        ("add Tag;", "read A; spawn;", True),
        ("remove Tag;", "read A; reduce Sun.x;", True),
        ("add Flag;", "read A; spawn;", False),
        ("destroy;", "read A;", True),
        ("spawn; with A;", "read B;", True),
        ("reparent;", "lookup A.x via parent;", True),
        ("reparent;", "read A;", False),
        ("write A.x; with Tag;", "read A.x; without Tag;", False),
        ("write A.x; with Tag;", "lookup A.x; without Tag;", True),
    ],
)
def test_a_fixed_system_and_a_frame_system(frame, fixed, warns):
    assert codes(f"{DATA} system F {FRAME} {{ {frame} }} system T {FIXED} {{ {fixed} }}") == ["W007"] * warns
    assert codes(f"{DATA} system F in Logic.Early {{ {frame} }} system T {FIXED} {{ {fixed} }}") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"event E {{}} system F {FRAME} {{ send E; }} system T {FIXED} {{ receive E; }}", "W007"),
        (f"event E {{}} system F {FRAME} {{ receive E; }} system T {FIXED} {{ send E; }}", ""),
        (f"index I {FRAME} {{ key A.at; cell 1; }} system T {FIXED} {{ search 4 in I; }}", "W007"),
        (f"index I {FIXED} {{ key A.at; cell 1; }} system F {FRAME} {{ write A.at; }}", "W007"),
        (f"index I {FIXED} {{ key A.at; cell 1; }} system F {FRAME} {{ read I; }}", ""),
        (f"system F once {FRAME} {{ assign Tagged; }} system T {FIXED} {{ read B; }}", "W007"),
        (f"system F {FRAME} {{ add Tag; }} system H on add Tag {{ write A; }} system T {FIXED} {{ read A; }}", "W007"),
        (f"system F {FRAME} {{ add Tag; }} system H on remove Tag {{ write A; }} system T {FIXED} {{ read A; }}", ""),
        (f"system F {FRAME} {{}} system H on init F {{ write A?; }} system T {FIXED} {{ read A; }}", "W007"),
        (f"system F {FRAME} {{}} system H once on init F {{ write Sun; }} system T {FIXED} {{ read Sun; }}", ""),
        (f"system F {FRAME} {{ write A; }} system H on add Tag {{ read A; }} system T {FIXED} {{ add Tag; }}", "W007"),
        (f"system F {FRAME} {{ write A; }} system H on add A {{ write A; }} system T {FIXED} {{ with B; spawn; }}", ""),
        (f"system M {FIXED} {{}} system H on init M {{ write A?; }} system T {FIXED} {{ read A; }}", "W008"),
        (f"system M {FIXED} {{}} system H on init M {{ read A?; }} system T {FIXED} {{ write A; }}", "W008"),
        (f"system M {FIXED} {{}} system H on init M {{ write A?; }} system T {FIXED} {{ read A; before M; }}", ""),
        (f"system M {FIXED} {{}} system H on init M {{ write A?; }} system T in Logic.Early {{ read A; }}", ""),
        (
            f"system M {FIXED} {{ with B; }} system H on init M {{ write A?; }} "
            f"system T {FIXED} {{ read A; without B; }}",
            "",
        ),
        (
            f"system M {FIXED} {{}} system N {FIXED} {{}} "
            "system G on init M { write R; } system H on init N { read R; }",
            "W008",
        ),
        (f"system M {FIXED} {{}} system G on init M {{ write R; }} system H on init M {{ read R; }}", "W008"),
        (
            f"system M {FIXED} {{}} system G once on init M {{ write Sun; }} system H once on init M {{ read Sun; }}",
            "W008",
        ),
        ("system G on add A { write A.x; } system H on set A { read A.x; }", "W008"),
        ("system G on add A { write A.x; } system H on set A { read A.x; after G; }", ""),
        ("system G on add A { write A.x; } system H on add B { read A.x; }", "W008"),
        ("system G on add A { write A.x; } system H on remove A { read A.x; }", ""),
        ("system G on add A { accumulate A.x; } system H on add A { accumulate A.x; }", ""),
        (f"event E {{}} system T {FIXED} {{ send E; }}", "W009"),
        ("event E {} system H on add A { send E; }", "W009"),
        (f"event E {{}} system T {FIXED} {{ receive E; }}", ""),
    ],
)
def test_hooks_events_and_indexes(text, expected):
    assert codes(DATA + text) == expected.split()


def test_a_warning_names_the_system_that_sets_a_hook_off():
    text = f"system F {FRAME} {{ add Tag; }} system H on add Tag {{ write A; }} system T {FIXED} {{ read A; }}"
    (item,) = analyze_text(DATA + text)[1].items
    assert "set off by `F`" in item.message
    assert item.hint == "move `F` to a fixed phase, or `T` out of one"


def test_a_game_need_not_receive_what_its_engine_sends():
    engine = f"schema engine; phase Logic fixed 60 {{ Update = 0 }} event E {{}} system T {FIXED} {{ send E; }}"
    diagnostics = Diagnostics()
    assert analyze("main.ecs", diagnostics, {"main.ecs": 'schema game; import "engine.ecs";', "engine.ecs": engine})
    assert diagnostics.items == []


def test_the_show_and_the_examples_draw_no_warning():
    roots = [path for path in (ROOT / "examples").rglob("*.ecs") if "\nschema " in f"\n{path.read_text()}"]
    for path in [ROOT / "schema/show.ecs", *roots]:
        diagnostics = Diagnostics()
        analyze(str(path), diagnostics)
        assert diagnostics.render() == ""
