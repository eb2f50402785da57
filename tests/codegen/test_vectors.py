"""`volery vectors`, and what it says of the show."""

import json
import platform
import re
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

# These fetch from a formation, or fetch or store a seat, by index, and run for few ticks.
MAY_BE_SCALAR = {"SpreadAlongWireframe", "SpreadOverPointCloud"}
MAY_BE_SCALAR |= {"ReportSeats", "TakeSeats", "LoadMatching", "TakeMatchedSeat"}


@pytest.fixture
def vectors(tmp_path, build_dir):
    Project(tmp_path, build_dir, SCHEMA, bodies=BODIES)
    return lambda *options: volery("vectors", "main.ecs", *options, cwd=tmp_path)


def command(compiler, level="-O3"):
    return shlex.join(
        [compiler, *level.split(), "-I.", f"-I{ROOT}/runtime/include", "-MD", "-c", "bodies.c", "-o", "bodies.o"]
    )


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
    assert report["Calls"]["reason"].startswith("bodies.c:4: calls `slow`, which is not inlined; ")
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


# A body, its clauses, and how its reason starts.
MISTAKES = [
    ("if (out->a.x > 3) printf(\"%f\", out->a.x);", "", "prints;"),
    ("out->a.n = rand();", "", "calls `rand`; use `vy_random`"),
    ("out->a.x = tanf(out->a.x);", "", "calls `tanf`; build it from"),
    ("assert(out->a.x > 0); out->a.x += 1;", "", "has an `assert`"),
    ("while (out->a.x > 1) out->a.x *= 0.5F;", "", "has a loop of its own"),
    ("switch (out->a.n) { case 0: out->a.x++; break; case 1: out->a.n = 7; break; case 2: out->a.x *= 3; break; "
     "case 3: out->a.x = 1; }", "", "has a `switch`"),
    ("total += out->a.x;", "", "stores to a global"),
    ("out->a.x += shaky;", "", "uses a volatile"),
    ("out->a.n = 1000 / out->a.n;", "", "divides integers|would be no faster.*division"),
    ("if (out->a.x > 0) out->a.x *= in->r->k;", "read R;", "reads memory in one branch|would be no faster.*one branch"),
    ("out->a.x = in->l.cells[out->a.n & 7];", "read L;", "takes `cells`, an array"),
    ("if (out->a.x > 0) out->spawn(out, VY_COMPONENTS(VY_DEFAULT(game_L)));", "spawn;", "spawns,"),
    ("out->send_say(out, 0, &(game_Say){\"ow\"});", "send Say;", "sends events that cannot wait"),
]  # fmt: skip


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_reasons_name_the_cause_and_its_line(compiler, tmp_path, build_dir):
    schema = f"{HEADER}component A {{ x: f32; n: i32; }} component L {{ cells: f32[8]; }} resource R;"
    schema += "event Say { text: string; }"
    lines = [f"#include <{name}.h>" for name in ("game/systems", "assert", "math", "stdio", "stdlib")]
    lines.append("extern float total; extern volatile float shaky; struct game_R { float k; };")
    expected = {}
    for k, (body, clauses, reason) in enumerate(MISTAKES):
        schema += f"phase P{k} fixed 60 {{ All = 0 }} system S{k} in P{k}.All {{ write A; {clauses} }}\n"
        lines.append(f"GAME_SYSTEM(S{k}) {{ {body} }}")
        expected[f"S{k}"] = rf"bodies\.c:{len(lines)}: ({reason})"
    Project(tmp_path, build_dir, schema, bodies="\n".join(lines))
    done = volery(
        "vectors",
        "main.ecs",
        "--compile",
        command(compiler, "-O3 -DVY_NO_DISPATCH -mavx2 -fno-trapping-math"),
        "--json",
        cwd=tmp_path,
    )
    reasons = {item["system"]: item["reason"] for item in json.loads(done.stdout)}
    assert {name: reasons[name] for name, pattern in expected.items() if not re.match(pattern, reasons[name])} == {}


# What the manual's bodies take for granted, on the pages that show no whole schema.
SURROUNDINGS = {
    "docs/systems.md": """component Gravity { shared strength: f32; } component Body { position: vec3; velocity: vec3; }
        system Fall in Logic.Update { read Gravity; write Body; }""",
    "docs/spatial-index.md": """component Transform { position: vec3; } component Velocity { value: vec3; }
        component Heading { value: vec3; } component Body { position: vec2; move: vec2; }
        index Space in Logic.Early { key Transform.position; carry Velocity, Body.position; cell 100; }
        system Flock in Logic.Update { read Transform.position; search 16 in Space; write Heading; }
        system Push in Logic.Update { read Body.position, Space; write Body.move; }""",
}


@pytest.mark.exhaustive
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("page", ["README.md", "docs/coming-from-flecs-or-entt.md", *SURROUNDINGS])
def test_the_manuals_examples_pass_even_from_a_development_build(page, compiler, tmp_path, build_dir):
    """tests/adoption does the same for the tutorial, which starts from `volery new`."""
    text = (ROOT / page).read_text()
    schema = HEADER + SURROUNDINGS[page] if page in SURROUNDINGS else re.search(r"```ecs\n(.*?)```", text, re.S)[1]
    declared = "|".join(re.findall(r"system (\w+)", schema))
    blocks = [
        each for each in re.findall(r"```c\n(.*?)```", text, re.S) if re.search(rf"_SYSTEM\(({declared})\)", each)
    ]
    bodies = '#include "game/systems.h"\n' + "".join(blocks)
    Project(tmp_path, build_dir, schema, bodies=bodies)
    flags = "-Og -g -DVY_DEVELOPMENT -fno-math-errno -fno-trapping-math -ffp-contract=off -DVY_CONTRACT_OFF"
    done = volery("vectors", "main.ecs", "--compile", command(compiler, flags), "--json", cwd=tmp_path)
    assert "the report is for a release build" in done.stderr
    verdicts = {item["system"]: item["verdicts"] for item in json.loads(done.stdout)}
    if compiler == "clang" and "Flock" in verdicts:
        del verdicts["Flock"]["baseline"]  # it expects no gain from SSE2 where fewer than 16 are found
    shown = re.findall(r"_SYSTEM\((\w+)\)", bodies)
    assert shown
    assert {name: set(verdicts[name].values()) for name in shown} == {name: {"vector"} for name in shown}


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
