"""`volery vectors`, and what it says of the show."""

import json
import platform
import shlex

import pytest
from c_support import Project
from front_support import HEADER, ROOT, volery

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the expected verdicts are those for x86-64")

SCHEMA = f"""{HEADER}component A {{ x: f32; }} component B {{ x: f32; }}
system Calls in Logic.Early {{ write A; }}
system Scales in Logic.Early {{ write B; }}
system Copies in Logic.Update {{ read A; write B; }}
system Loops in Logic.Update {{ write B; after Copies; }}
system Block per block in Logic.Update {{ write B; after Loops; }}
system Elsewhere in Logic.Update {{ read A; }}
system Once once in Logic.Update {{}}
component Born : HasCreationTime {{ x: f32; }} component Grid : Target(Scene) {{ scale: f32; cells: f32[999]; }}
component Long {{ x: f32; cells: f32[100]; }}
phase Last fixed 60 {{ All = 0 }}
system Ages in Last.All {{ write Born; }}
system AgesByBlock per block in Last.All {{ write Born; after Ages; }}
system SkipsScene in Last.All {{ read Grid; write A; }}
system ReadsScene in Last.All {{ read Grid; write A; after SkipsScene; }}
system SkipsArray in Last.All {{ read Long; write B; }}
component C {{ x: f32; }} component Hot {{ x: f32; }} event Shout {{ x: f32; }}
system Commands in Last.All {{ write C; add Hot; send Shout; destroy; }}
system Hears in Last.All {{ receive Shout; after Commands; }}
"""

BODIES = """#include "game/systems.h"
float slow(float x);
extern int table[];
GAME_SYSTEM(Calls) { out->a.x = slow(out->a.x); }
GAME_SYSTEM(Scales) { out->b.x *= in->dt; }
GAME_SYSTEM(Copies) { out->b.x = in->a.x; }
GAME_SYSTEM(Loops) {
    int sum = 0;
    for (int i = 0; i < (int)out->b.x; i++) sum += table[i];
    out->b.x = slow((float)sum);
}
GAME_SYSTEM(Block) { for (uint32_t row = 0; row < in->count; row++) out->b.x[row] += 1; }
GAME_SYSTEM(Once) {}
GAME_SYSTEM(Ages) { out->born.x += (float)in->born.age; }
GAME_SYSTEM(AgesByBlock) { for (uint32_t row = 0; row < in->count; row++) out->born.x[row] += (float)in->born.age; }
GAME_SYSTEM(SkipsScene) { out->a.x *= in->grid.scale; }
GAME_SYSTEM(ReadsScene) { out->a.x += in->grid.cells[vy_to_i32(out->a.x) & 511] * in->dt; }
GAME_SYSTEM(SkipsArray) { out->b.x *= in->long_.x; }
GAME_SYSTEM(Commands) {
    out->c.x *= in->dt;
    if (out->c.x > 9) out->add_hot(out, in->entity, &(game_Hot){out->c.x});
    if (out->c.x > 5) out->send_shout(out, in->entity, &(game_Shout){in->dt});
    if (out->c.x < 0) out->destroy(out, in->entity);
}
"""

# These fetch from a formation by index, and run for few ticks.
MAY_BE_SCALAR = {"SpreadAlongWireframe", "SpreadOverPointCloud"}


@pytest.fixture
def vectors(tmp_path, build_dir):
    Project(tmp_path, build_dir, SCHEMA, bodies=BODIES)
    return lambda *options: volery("vectors", "main.ecs", *options, cwd=tmp_path)


def command(compiler, level="-O3"):
    return shlex.join([compiler, level, "-I.", f"-I{ROOT}/runtime/include", "-MD", "-c", "bodies.c", "-o", "bodies.o"])


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_verdicts(compiler, vectors, tmp_path):
    before = set(tmp_path.iterdir())
    done = vectors("--compile", command(compiler), "--json", "--require", "Scales", "Copies", "Calls", "Elsewhere")
    report = {item["system"]: item for item in json.loads(done.stdout)}
    assert report.pop("Commands")["verdicts"]["avx2"] == "vector"
    assert report.pop("ReadsScene")["verdicts"]["avx512"] == "vector"
    assert {name: set(item["verdicts"].values()) for name, item in report.items()} == {
        "Block": {"vector"},
        "Calls": {"scalar"},
        "Copies": {"copy" if compiler == "clang" else "vector"},  # the headers keep gcc from calling memmove
        "Elsewhere": set(),
        "Hears": set(),
        "Loops": {"scalar"},
        "Scales": {"vector"},
        **{name: {"vector"} for name in ("Ages", "AgesByBlock", "SkipsScene", "SkipsArray")},
    }
    assert list(report["Scales"]["verdicts"]) == ["baseline", "avx2", "avx512"]
    assert "call" in report["Calls"]["reason"]
    assert done.returncode == 1
    assert [line.split(" is not")[0] for line in done.stderr.splitlines()] == [
        "main.ecs:3:8: error: `Calls`",
        "main.ecs:8:8: error: `Elsewhere`",
    ]
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--compile", command("gcc", "-O0"), "--require", "Scales"], "is this an -O3 build?"),
        (["--compile", "gcc -c bodies.c"], "does the project build?"),
        (["--compile", "no-such-compiler bodies.c"], "no-such-compiler: No such file"),
        (["--require", "Scale"], "did you mean `Scales`?"),
        (["-C", "."], "compile_commands.json is missing"),
    ],
)
def test_failures(options, message, vectors):
    done = vectors(*options)
    assert done.returncode == 1
    assert message in done.stderr


def test_the_systems_of_the_show_are_vectorised(build_dir):
    options = json.loads((build_dir / "meson-info/intro-buildoptions.json").read_text())
    values = {option["name"]: option["value"] for option in options}
    if (values["optimization"], values["b_sanitize"], values["dispatch"]) != ("3", "none", True):
        pytest.skip("needs a release build with dispatch")
    done = volery("vectors", ROOT / "schema/show.ecs", "-C", build_dir, "--json")
    assert done.returncode == 0, done.stderr
    report = {item["system"]: item for item in json.loads(done.stdout)}
    assert {"Move", "FaceVelocity", *MAY_BE_SCALAR} <= report.keys()
    # SSE2 lacks instructions that some need, so the baseline is left to the compiler.
    slow = {
        name: item["reason"]
        for name, item in report.items()
        if name not in MAY_BE_SCALAR and {item["verdicts"].get(isa) for isa in ("avx2", "avx512")} - {"vector", "copy"}
    }
    assert not slow
