"""Awkward schemas, which must work or get a located error, and mistakes in C, which must stop the build."""

import re
import sys

import pytest
from c_support import Project, output_of, run
from front_support import HEADER, ROOT, analyze_text
from random_programs import program

sys.path.append(str(ROOT / "bench"))
from generator import large_program, large_schema

REFUSED = {
    "two declarations, one C name": "enum A_b { c }\nenum A { b_c }",
    "a type and a function": "component A {}\nstruct A_get {}",
    "two fields, one C name": "struct S { class: f32;\nclass_: f32; }",
    "two members of `in`": "component FooBar { x: f32; } component foo_bar { x: f32; }\n"
    "system S in Logic.Update { read FooBar, foo_bar; }",
    "an infinite default": "\nstruct S { x: f32 = inf; }",
    "a default past f32": "\nstruct S { x: f32 = 1e39; }",
    "a default past f64": "\nstruct S { x: f64 = 1e999; }",
    "a default past u8": "\nstruct S { x: u8 = 256; }",
    "a range above every float": "\nstruct S { x: vec2 @above(3.4028234e38) @required; }",
    "a recursive struct": "\nstruct S { next: S[2]; }",
    "an import cycle": '\nimport "main.ecs";',
    "a fault after a block comment": "/* one\ntwo */ struct S { x: Missing; }",
    "a string that a backslash leaves open": '\nstruct S { x: string = "a\\"; }',
}

LONG = "long " * 1000

# Each with a C condition that must then hold.
WORKING = [
    (
        "component Keywords : DataDriven { int: i32 = 1; class: i32 = 2; errno: i32 = 3; NULL: i32 = 4; linux: i32 = 5;"
        " EOF: i32 = 6; assert: i32 = 7; bool: bool; restrict: f32; }"
        "component Default { register: f32; } component Errno { stdin: f32; } enum Words { int, NULL, EOF, true }"
        "system if in Logic.Update { read Keywords, Errno; write Default; }",
        "game_Keywords_defaults.class_ == 2 && game_Keywords_defaults.errno_ == 3 && game_Words_EOF == 2",
    ),
    (
        "struct Empty {} event Ping {} document Blank {} component Hollow : DataDriven { one: Empty; few: Empty[2]; }"
        "system Idle in Logic.Update {} system Poke in Logic.Update { write Hollow; send Ping; }",
        "sizeof(game_Empty) > 0",
    ),
    (
        "component Huge : DataDriven { a: f32 = 3.4028234e38; b: f64 = 1.7976931348623157e308; c: f32 = 1e-45;"
        " d: i64 = -9223372036854775808; e: u64 = 18446744073709551615; f: i32 = -2147483648; }",
        "game_Huge_defaults.a == FLT_MAX && game_Huge_defaults.b == DBL_MAX && game_Huge_defaults.c == FLT_TRUE_MIN"
        " && game_Huge_defaults.d == INT64_MIN && game_Huge_defaults.e == UINT64_MAX",
    ),
    (
        "component Early : DataDriven { next: Late; } struct Late { last: Last? = Z; } enum Last { Y, Z }",
        "game_Early_defaults.next.last.value == game_Last_Z",
    ),
    (
        "component Prefixes : DataDriven { a: i32 = 1; ab: i32 = 2; abc: i32 = 3; } component Prefix : DataDriven {}"
        "document Set { all: components; }",
        "game_Prefixes_defaults.ab == 2",
    ),
    (
        '/// */ "x" /* ??/\n/// ends in \\\ncomponent Text : DataDriven {\n/// \\\n'
        r'text: string = "*/ \" ??/ %s é\n\\" @json("a\"*/\\"); }',
        r'!strcmp(game_Text_defaults.text, "*/ \" ?" "?/ %s é\n\\")',
    ),
    (
        f'/// {LONG}\ncomponent Long : DataDriven {{ text: string = "{LONG}"; cells: f32[4000]; }}'
        "system Scan in Logic.Update { write Long; }",
        f"strlen(game_Long_defaults.text) == {len(LONG)}",
    ),
    (
        "component Block_ { block_: f32; empty_: f32; } component Body { row: f32; } component Rows { x: f32; }"
        "component Memcpy { x: f32[2]; } system Locals in Logic.Update { read Body, Rows, Memcpy; write Block_; }",
        "sizeof(game_Block_) == 8",
    ),
    (
        "component Id { x: vec2; x_y: f32; VY_game_COLUMN_Id: f32; } component Id_x { y: f32; } component Id_ {}"
        "component entities {} struct COMPONENT_Id {} system Ids in Logic.Update { write Id, Id_x; }",
        "VY_game_COLUMN_Id_x_y == VY_game_COLUMN_Id + 2 && VY_game_COLUMN_entities == 0",
    ),
]


@pytest.mark.parametrize("fault", REFUSED)
def test_refused_with_a_place(fault):
    schema, diagnostics = analyze_text(HEADER.strip() + REFUSED[fault])
    assert not schema
    assert re.search(r"^main\.ecs:2:\d+: error|main\.ecs:2|line 2", diagnostics.render(), re.M)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_awkward_schemas_work(compiler, tmp_path, build_dir):
    project = Project(tmp_path, build_dir, HEADER + "\n".join(text for text, _ in WORKING))
    checks = "".join(f"MUST(({condition}) ? VY_OK : VY_ERROR_RANGE);" for _, condition in WORKING)
    headers = "".join(f"#include <{name}.h>\n" for name in ("assert", "errno", "float", "math", "stdio", "stdlib"))
    source = program(project.schema).replace("uint32_t h = 1;", f"uint32_t h = 1; {checks}")
    (tmp_path / "main.c").write_text(headers + source, encoding="utf-8")
    output_of(project.link(compiler, "-std=gnu11", "main.c", "game.c"), 1)
    assert project.parser_tests(compiler).returncode == 0
    project.compile_as_cpp({"gcc": "g++", "clang": "clang++"}[compiler])


@pytest.mark.parametrize("text", ["schema game;", HEADER, "schema game; component Lone {}"])
def test_schemas_with_almost_nothing(text, tmp_path, build_dir):
    project = Project(tmp_path, build_dir, text)
    (tmp_path / "main.c").write_text(program(project.schema))
    output_of(project.link("gcc", "main.c", "game.c"), 1)
    assert project.parser_tests("gcc").returncode == 0


def test_more_than_256_components(tmp_path, build_dir):
    text, main = large_schema(140).replace("schema big", "schema game"), large_program(140)
    main = main.replace("big", "game").replace("BIG", "GAME")
    project = Project(tmp_path, build_dir, text, main=main)
    assert len(project.schema.components) == 280
    assert output_of(project.link("clang", "main.c", "game.c")) == "140"


@pytest.mark.parametrize(
    "index", ["", "index Space in Logic.Early { key Body.at; cell 1; }", "index Ids in Logic.Early { key Body.id; }"]
)
def test_a_schema_links_only_the_kinds_of_index_that_it_has(index, tmp_path, build_dir):
    main = """#include "game.h"
int main(void) { vy_world *w; return vy_world_create(&game_schema, NULL, &w) || vy_world_step(w); }
"""
    project = Project(tmp_path, build_dir, f"{HEADER}component Body {{ at: vec2; id: u32; }} {index}", main=main)
    symbols = output_of("nm", project.link("gcc", "main.c", "game.c"))
    assert ("vy_space_" in symbols, "vy_value_kind" in symbols) == ("Space" in index, "Ids" in index)


SMALL = f"""{HEADER}component Ship : DataDriven {{ speed: f32 = 2.5 @max(10); fuel: i32 = 7; }}
component Wind {{ force: f32; }}
system Fly in Logic.Update {{ read Ship.speed; write Ship.fuel; }}
"""


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        (".speed = 2.5F", ".speed = 2.75F", "defaults"),
        ('.json_name = "fuel"', '.json_name = "fule"', "every field"),
        (".high.f = 10.0", ".high.f = 10.000001", "out of range"),
        ("VY_FIELD_MAX", "0", "out of range"),
    ],
)
def test_parser_tests_catch_a_broken_parser(old, new, failing, tmp_path, build_dir):
    project = Project(tmp_path, build_dir, SMALL)
    project.replace("game/types.c", old, new)
    done = project.parser_tests("gcc")
    assert done.returncode == 1
    assert f"Test: {failing} ...FAILED" in done.stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("body", "leads_to_the_schema"),
    [
        ("GAME_SYSTEM(Fly) { out->ship.fuel = (int)in->ship.speed; }", None),
        ("", True),
        ("GAME_SYSTEM(Fly) { out->ship.fuel = (int)in->wind.force; }", True),
        ("GAME_SYSTEM(Fly) { out->ship.speed = 1; }", True),
        ("GAME_SYSTEM(Fly) { in->ship.speed = 1; }", True),
        ("GAME_SYSTEM(Fly) { out->destroy(out, in->entity); }", True),
        ("GAME_SYSTEM(Fly) {} GAME_SYSTEM(Fly) {}", True),
        ("GAME_SYSTEM(Fly) {} GAME_SYSTEM(Flee) {}", False),
    ],
)
def test_a_body_must_match_its_declaration(body, leads_to_the_schema, compiler, tmp_path, build_dir):
    project = Project(tmp_path, build_dir, SMALL, main=f'#include "game/systems.h"\n{body}\nint main(void) {{}}\n')
    done = run(*project.command(compiler, "main.c", "game.c", *project.libraries), cwd=tmp_path)
    assert (done.returncode == 0) == (leads_to_the_schema is None)
    if leads_to_the_schema:
        assert re.search(r"game_Fly_\w*see_main_ecs\b", done.stderr)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_loop_of_reads_makes_no_call(tmp_path, build_dir, compiler):
    """gcc stops inlining across any `#pragma GCC optimize` that comes between two of our headers."""
    reader = """#include "game.h"
        float total(const vy_world *world, const vy_entity *entities, size_t count) {
            float sum = 0;
            game_Mass mass;
            for (size_t k = 0; k < count; k++) sum += game_Mass_get(world, entities[k], &mass) ? 0 : mass.kg;
            return sum;
        }\n"""
    project = Project(tmp_path, build_dir, HEADER + "component Mass { kg: f32; }", reader=reader)
    project.compile(compiler, "-O2", "-c", "reader.c")
    symbols = output_of("nm", "--format=just-symbols", tmp_path / "reader.o").split()
    assert sorted(name for name in symbols if name.startswith(("vy_", "game_", "total"))) == ["game_schema", "total"]
