"""How long `volery gen` takes: for the show beside Python's start-up, and for a large schema beside a tenth of it."""

from __future__ import annotations

import shutil
import time
from pathlib import Path

from common import ROOT, Failed, Result, output, result

SYSTEMS = 1000  # of the large schema, which has two components for each

_MAIN = """#include "big/systems.h"
#include <stdio.h>

int main(void) {
    vy_world *world = NULL;
    if (vy_world_create(&big_schema, NULL, &world) != VY_OK) return 1;
    int right = 0;
    static vy_entity entities[COUNT];
#define SPAWN(n) vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(big_Body##n), VY_DEFAULT(big_Drive##n)), &entities[n]);
#define CHECK(n) {big_Body##n body; right += !big_Body##n##_get(world, entities[n], &body) && body.position.x == 2 * n;}
    EACH(SPAWN)
    vy_world_step(world);
    vy_world_step(world);
    EACH(CHECK)
    vy_world_destroy(world);
    return printf("%d", right) < 0;
}
"""


def large_schema(systems: int) -> str:
    slots = ", ".join(f"S{slot} = {slot}" for slot in range(10))
    lines = ["schema big;", f"phase Logic fixed 60 {{ {slots} }}", "document Prefab { components: components; }"]
    for n in range(systems):
        lines += [
            f"component Body{n} : DataDriven {{ position: vec3; mass: f32 = 1 @above(0); }}",
            f"component Drive{n} : DataDriven {{ shared speed: f32 = {n} @min(0); }}",
            f"system Move{n} in Logic.S{n % 10} {{ read Drive{n}; write Body{n}.position; }}",
        ]
    return "\n".join(lines) + "\n"


def large_program(systems: int) -> str:
    """Prints how many of the systems moved their entity as they should."""
    each = " ".join(f"DO({n})" for n in range(systems))
    bodies = (f"BIG_SYSTEM(Move{n}) {{ out->body{n}.position.x += in->drive{n}.speed; }}\n" for n in range(systems))
    return f"#define COUNT {systems}\n#define EACH(DO) {each}\n{_MAIN}{''.join(bodies)}"


def _milliseconds(*command: str | Path) -> float:
    start = time.perf_counter()
    output(*command)
    return (time.perf_counter() - start) * 1000


def measure(build_dir: Path, work_dir: Path, runs: int) -> list[Result]:
    volery, generated = build_dir / "codegen/volery", work_dir / "generated"
    python = volery.read_text().splitlines()[0].removeprefix("#!")

    def generate(schema: Path) -> float:
        shutil.rmtree(generated, ignore_errors=True)
        return _milliseconds(volery, "gen", schema, "-o", generated)

    show, large, tenth = ROOT / "schema/show.ecs", work_dir / "large.ecs", work_dir / "tenth.ecs"
    large.write_text(large_schema(SYSTEMS))
    tenth.write_text(large_schema(SYSTEMS // 10))
    generate(show)  # lets Python cache its bytecode, as an installation does
    rounds = [
        (generate(show), _milliseconds(python, "-c", "import jinja2"), generate(tenth), generate(large))
        for _ in range(runs)
    ]
    show_ms, start_up_ms, tenth_ms, large_ms = ([each[column] for each in rounds] for column in range(4))

    program = work_dir / "large"
    (work_dir / "main.c").write_text(large_program(SYSTEMS))
    options = ["-std=c11", "-DVY_NO_DISPATCH", f"-I{generated}", f"-I{ROOT}/runtime/include"]
    inputs = [work_dir / "main.c", generated / "big.c", build_dir / "runtime/libvolery.a"]
    output("cc", *options, *inputs, "-lm", "-pthread", "-o", program)
    if (right := output(program)) != str(SYSTEMS):
        raise Failed(f"only {right} of the large schema's {SYSTEMS} systems ran as they should")
    return [
        result("generator-show", show_ms, "python3 -c 'import jinja2'", start_up_ms),
        result("generator-2000", large_ms, "a schema a tenth its size", tenth_ms),
    ]
