"""What a tick copies must not grow with the size of an array of which bodies touch one item."""

import pytest
from c_support import Project, output_of
from front_support import HEADER

# Each is the declarations beside `Sum`, and the body of the system `S`. N is the array's length.
WALK = "out->a.cells[in->tick]++;"
READ = "out->sum.x += in->a.cells[in->tick];"
CASES = {
    "write": ("component A { at: u32; cells: f32[N]; x: f32; } system S in Logic.Update { write A; }", WALK),
    "read": ("component A { at: u32; cells: f32[N]; } system S in Logic.Update { read A; write Sum; }", READ),
    "in a struct": (
        "struct B { at: u8; cells: u8[N]; } component A { b: B; } system S in Logic.Update { write A; destroy; }",
        "out->a.b.cells[in->tick]++;",
    ),
    "packed": ("component A : Packed { cells: f32[N]; more: f32[N]; } system S in Logic.Update { write A; }", WALK),
    "part of packed": (
        "component A : Packed { at: u64; cells: f32[N]; } system S in Logic.Update { read A.cells; write Sum; }",
        READ,
    ),
    "sparse": ("component A : Storage(Sparse) { cells: f32[N]; } system S in Logic.Update { write A, Sum; }", WALK),
    "map": ("component A : Storage(Map) { cells: f32[N]; } system S in Logic.Update { write A; }", WALK),
    "timer": ("component A { due: tick; cells: f32[N]; } system S in Logic.Update { write A; when A.due; }", WALK),
    "sliced": ("component A { cells: f32[N]; } system S in Logic.Update { read A; write Sum; sliced 2; }", READ),
    "optional": ("component A { cells: f32[N]; } system S in Logic.Update { write A?, Sum; }", WALK),
    "shared": ("component A { at: u8; shared cells: f32[N]; } system S in Logic.Update { read A; write Sum; }", READ),
    "scene": (
        "component A : Target(Scene) { at: u8; cells: f32[N]; } system S in Logic.Update { read A.cells; write Sum; }",
        READ,
    ),
    "scene, written": (
        "component A : Target(Scene) { cells: f32[N]; } system S once in Logic.Update { write A; }",
        WALK,
    ),
    "scene, per block": (
        "component A : Target(Scene) { cells: f32[N]; } system S per block in Logic.Update { read A; write Sum; }",
        "out->sum.x[0] += in->a.cells[in->tick];",
    ),
}
TWO_SCENES = """component A : Target(Scene) { cells: f32[N]; } component B : Target(Scene) { cells: f32[N]; }
system S in Logic.Update { read A, B; write Sum; }"""

MAIN = """#include <stdio.h>
#include "game/systems.h"
static _Atomic size_t moved;
void *__real_memcpy(void *to, const void *from, size_t size);
void *__real_memset(void *to, int byte, size_t size);
void *__wrap_memcpy(void *to, const void *from, size_t size) { return moved += size, __real_memcpy(to, from, size); }
void *__wrap_memset(void *to, int byte, size_t size) { return moved += size, __real_memset(to, byte, size); }
GAME_SYSTEM(S) { BODY }
int main(void) {
    vy_world *world;
    if (vy_world_create(&game_schema, &(vy_world_options){.threads = THREADS}, &world)) return 1;
    for (uint32_t table = 0; table < 10; table++) {
        vy_components all = VY_COMPONENTS(VY_WITH(game_Sum, .table = table), VY_DEFAULT(game_A));
        if (vy_spawn_many(world, all, ROWS, NULL)) return 1;
    }
    if (vy_world_step(world)) return 1;
    moved = 0;
    for (int tick = 0; tick < TICKS; tick++) (void)vy_world_step(world);
    printf("%zu", moved);
    vy_world_destroy(world);
}
"""
SHORT, LONG, TICKS = 1024, 4096, 10


def arrays_copied(folder, build_dir, text, body, threads=1, rows=64):
    """In a tick, as a count of arrays of floats. clang makes every copy that is this large a call, even of a struct."""
    moved = []
    for length in (SHORT, LONG):
        schema = f"{HEADER}component Sum {{ x: f32; shared table: u32; }} {text.replace('[N]', f'[{length}]')}"
        project = Project(folder / str(length), build_dir, schema, main=MAIN.replace("BODY", body))
        options = [f"-DTHREADS={threads}", f"-DROWS={rows}", f"-DTICKS={TICKS}", "-Wl,--wrap=memcpy,--wrap=memset"]
        moved.append(int(output_of(project.link("clang", *options, "main.c", "game.c"))))
    return (moved[1] - moved[0]) / (TICKS * 4 * (LONG - SHORT))


@pytest.mark.parametrize("case", CASES)
def test_one_thread_copies_nothing(case, tmp_path, build_dir):
    assert arrays_copied(tmp_path, build_dir, *CASES[case]) == 0


def test_two_scene_components_are_copied_once_in_a_tick(tmp_path, build_dir):
    assert arrays_copied(tmp_path, build_dir, TWO_SCENES, READ) == 2


@pytest.mark.parametrize("case", ["write", "timer"])
def test_threads_copy_only_the_rows_where_they_meet(case, tmp_path, build_dir):
    # Each table is two jobs, and the row on each side of their border is copied in and out.
    assert arrays_copied(tmp_path, build_dir, *CASES[case], threads=2, rows=600) <= 10 * 2 * 2
