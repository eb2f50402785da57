"""inspect.h, and the description of the schema that it holds."""

import json

import pytest
from c_support import Project, output_of
from front_support import checked

from volery.emit.generate import render

COMMENT = '*/ "quoted" ??/ %s \\u00e9 \\ 群れ 🐦 {"name":"a","doc":"' + "\\" * 301 + "long" * 1200 + "\\"
SCHEMA = f"""schema game;
phase Tick fixed 60 {{ First = 0, Second = 1 }}
enum Mood {{ Calm, Wild }}
struct Item {{ count: u8 @max(9); }}
/// {COMMENT}
component Beast {{
    /// Metres a second.
    speed: f32 = 1 @above(0);
    mood: Mood;
    bag: Item[..3];
}}
component inspect {{}}
system Zoom in Tick.First {{ write Beast.speed; without inspect; }}
system Calm in Tick.Second {{ read Beast.speed; write Beast.mood; }}
system Born on add Beast {{ write Beast.mood; }}
"""
# In place of the library's, whose vy_inspect would open a socket.
HEADER = """#include <volery/internal/generated.h>
typedef struct vy_inspect_options vy_inspect_options;
vy_status vy_inspect(vy_world *world, const char *description, const vy_inspect_options *options);
"""
PROGRAM = """#include <stdio.h>
#include "game/inspect.h"
vy_status vy_inspect(vy_world *world, const char *description, const vy_inspect_options *options) {
    return !world && !options && puts(description) >= 0 ? VY_OK : VY_ERROR_ARGUMENT;
}
int main(void) { return game_inspect_(NULL, NULL) != VY_OK; }
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang++"])
def test_a_program_gets_the_description_with_comments_as_they_were_written(tmp_path, build_dir, compiler):
    project = Project(tmp_path, build_dir, SCHEMA, main=PROGRAM)
    (tmp_path / "volery").mkdir()
    (tmp_path / "volery/inspect.h").write_text(HEADER)
    language = "-xc++" if compiler.endswith("++") else "-xc"
    project.compile(compiler, language, "main.c", "-O1", "-o", "program")
    (line,) = output_of(tmp_path / "program").splitlines()
    described = json.loads(line)
    beast = described["components"][0]
    assert beast["doc"] == COMMENT
    assert beast["fields"] == [
        {"name": "speed", "doc": "Metres a second.", "type": {"kind": "f32"}, "above": 0},
        {"name": "mood", "doc": "", "type": {"kind": "enum", "name": "Mood"}},
        {"name": "bag", "doc": "", "type": {"kind": "list", "element": {"kind": "struct", "name": "Item"}, "count": 3}},
    ]
    assert [each["name"] for each in described["types"]["Mood"]["values"]] == ["Calm", "Wild"]
    assert [(each["name"], each["phase"], each["without"], each["writes"]) for each in described["systems"]] == [
        ("Zoom", "Tick", ["inspect"], ["Beast.speed"]),
        ("Calm", "Tick", [], ["Beast.mood"]),
        ("Born", None, [], ["Beast.mood"]),
    ]


def test_plain_comments_do_not_reach_it_and_no_other_file_includes_it():
    files = render(checked(SCHEMA))
    shifted = render(checked("// One.\n\n" + SCHEMA.replace("system", "/* Two. */\nsystem")))
    assert shifted["game/inspect.h"] == files.pop("game/inspect.h")
    assert not any("inspect.h" in text for text in files.values())
