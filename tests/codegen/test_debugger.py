"""A session of gdb in a system's body."""

import platform
import re
import subprocess

import pytest
from c_support import Project, output_of
from front_support import HEADER
from time_limit import TIME_LIMIT

IS_X86 = platform.machine() == "x86_64"

SCHEMA = f"""{HEADER}enum Mood {{ Calm, Angry }}
component Mind {{ mood: Mood = Angry; patience: i32 = 41; }}
component Legs {{ speed: f32; }}
system Think in Logic.Update {{ read Mind.mood; write Mind.patience; }}
system ThinkTwice in Logic.Early {{ read Mind; }}
system Walk in Logic.Early {{ write Legs; }}
"""

MAIN = """#include "game/systems.h"
%s
GAME_SYSTEM(ThinkTwice) {}
GAME_SYSTEM(Walk) { out->legs.speed += 1; }
GAME_SYSTEM(Think) {
    out->mind.patience += in->mind.mood == game_Mood_Angry ? 1 : 2;
}
int main(void) {
    vy_world *world = NULL;
    vy_entity entity = 0;
    game_Mind mind = game_Mind_defaults;
    if (vy_world_create(&game_schema, NULL, &world) || vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(game_Mind)), &entity))
        return 2;
    if (vy_world_advance(world, 1.5 / 60) || game_Mind_get(world, entity, &mind)) return 3;
    vy_world_destroy(world);
    return mind.patience != 42;
}
"""


def session(program, *commands):
    commands = ["set debuginfod enabled off", "break game_Think", "run", *commands]
    gdb = ["gdb", "-nx", "-batch", *(word for each in commands for word in ("-ex", each)), program]
    return subprocess.run(gdb, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=TIME_LIMIT).stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "options", ["-O0", "-Og -DVY_DEVELOPMENT", pytest.param("-O2 -DVY_DEVELOPMENT", marks=pytest.mark.exhaustive)]
)
def test_a_breakpoint_by_the_systems_name(compiler, options, tmp_path, build_dir):
    project = Project(tmp_path, build_dir, SCHEMA, main=MAIN % "")
    program = project.link(compiler, "-g", "-UVY_NO_DISPATCH", *options.split(), "main.c", "game.c")
    said = session(
        program,
        "print in->mind",
        "print out->mind",
        'print vy_why(vy_world_here, "Think", in->entity)',
        'print vy_why(vy_world_here, "Walk", in->entity)',
        "call vy_print(vy_world_here, in->entity)",
    )
    assert "at main.c:6\n" in said
    assert "$1 = {mood = game_Mood_Angry}\n$2 = {patience = 41}\n" in said
    assert re.search(r"\$3 = true\n.*Legs.*\$4 = false\n.*Angry", said, re.S), said
    assert ("game_Think_avx2" in output_of("nm", program)) == ("DEVELOPMENT" not in options and IS_X86)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("own", ["typedef int game_Think;", "int game_Think(void) { return 1; }"])
def test_the_systems_name_is_the_programs_to_use(compiler, own, tmp_path, build_dir):
    output_of(Project(tmp_path, build_dir, SCHEMA, main=MAIN % own).link(compiler, "main.c", "game.c"))
