"""What compilers and their flags do to kernels, and what our headers do to the code round them."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
INCLUDE = f"-I{HERE.parents[1] / 'runtime/include'}"
PACKAGE = "-fno-math-errno -fno-trapping-math -ffp-contract=off -DVY_CONTRACT_OFF"
FUSED = re.compile(r"\t(vfn?m(add|sub)\w+|fn?madd|fn?msub|fml[as]|fcmla|fn?mad|fn?msb)\s")

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="names the flags of x86-64")


def run(command, *arguments, text=None, check=True):
    words = [*command.split(), *map(str, arguments)]
    if not shutil.which(words[0]):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{words[0]} is not installed")
    done = subprocess.run(words, input=text, capture_output=True, text=True, check=False)
    assert not check or done.returncode == 0, done.stderr
    return done


def functions_of(assembly):
    _, *parts = re.split(r"^([A-Za-z_][\w.]*):", assembly, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.fixture(scope="module")
def generated(build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rotations")
    subprocess.run([build_dir / "codegen/volery", "gen", HERE / "rotations.ecs", "-o", folder], check=True)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "gcc -O2",
        f"gcc -O3 {PACKAGE}",
        f"gcc -O3 {PACKAGE} -march=skylake-avx512",
        "gcc -O3 -march=haswell",
        "gcc -O2 -march=haswell -include game.h",
        "gcc -O3 -std=c11 -march=native -ffp-contract=fast",
        "gcc-11 -O3",
        f"gcc-11 -O3 {PACKAGE} -march=haswell",
        "clang -O3 -march=skylake-avx512",
        f"clang -O3 {PACKAGE}",
        "aarch64-linux-gnu-gcc -O3",
        "aarch64-linux-gnu-gcc -O3 -march=armv8.3-a",
        f"aarch64-linux-gnu-gcc -O3 {PACKAGE} -march=armv8.2-a+sve",
        "clang -O3 --target=aarch64-linux-gnu -march=armv8.3-a",
    ],
)
def test_no_rotation_is_fused(command, generated, tmp_path):
    objdump = "aarch64-linux-gnu-objdump" if "aarch64" in command else "objdump"
    run(objdump, "--version")
    flags = ["-Wall", "-Wextra", "-Wpedantic", INCLUDE, f"-I{generated}"]
    assert run(command, *flags, "-c", HERE / "rotations.c", "-o", tmp_path / "bodies.o").stderr == ""
    code = run(objdump, "-d", tmp_path / "bodies.o").stdout
    assert re.search(r"\t(fmul|vmulps)\s", code)
    assert not FUSED.findall(code)


@pytest.mark.parametrize("compiler", ["gcc", "gcc-11", "clang"])
def test_columns_keep_the_widest_vectors(compiler, generated):
    assembly = run(f"{compiler} -O3 {PACKAGE} -S -o -", INCLUDE, f"-I{generated}", HERE / "rotations.c").stdout
    assert re.search(r"vmulps.*%zmm", functions_of(assembly)["game_TurnPlain_avx512"])


def test_a_loop_over_a_local_array_is_not_fused_in_silence(generated, tmp_path):
    body = """#include "game/systems.h"
        void fill(vy_vec2 *z, vy_vec2 *w);
        GAME_SYSTEM(TurnPlain) {
            vy_vec2 z[64], w[64];
            fill(z, w);
            for (int k = 0; k < 64; k++)
                z[k] = vy_v2(z[k].x * w[k].x - z[k].y * w[k].y, z[k].x * w[k].y + z[k].y * w[k].x);
            fill(z, w);
        }"""
    said = run("gcc -O3 -c -xc - -o", tmp_path / "body.o", INCLUDE, f"-I{generated}", text=body).stderr
    assert ("Volery needs" in said) == bool(FUSED.search(run("objdump -d", tmp_path / "body.o").stdout))


MAIN = """#include <fenv.h>
#include <stdio.h>
#include "game.h"
static void say(void *user, vy_log_level level, const char *message) { fputs(message, stderr); }
int main(int argc, char **argv) {
    vy_world *world;
    if (argc > 1) fesetround(FE_UPWARD);
    return vy_world_create(&game_schema, &(vy_world_options){.threads = 1, .log = say}, &world);
}"""


@pytest.fixture(scope="module")
def complaint(build_dir, tmp_path_factory):
    """Builds a program with one command for its body's file, and returns what the compiler or the world objects to."""
    folder = tmp_path_factory.mktemp("flags")
    (folder / "game.ecs").write_text("schema game; phase P fixed 60 { S = 0 } system Idle in P.S {}")
    subprocess.run([build_dir / "codegen/volery", "gen", folder / "game.ecs", "-o", folder], check=True)
    run("gcc -c -xc - -o", folder / "main.o", INCLUDE, f"-I{folder}", text=MAIN)
    run("gcc -c -o", folder / "game.o", INCLUDE, folder / "game.c")
    parts = [folder / "main.o", folder / "game.o", folder / "body.o", build_dir / "runtime/libvolery.a"]

    def find(command, linker="gcc", *arguments):
        body = '#include "game/systems.h"\nGAME_SYSTEM(Idle) {}'
        done = run(f"{command} -O2 -c -xc - -o", parts[2], INCLUDE, f"-I{folder}", text=body, check=False)
        if not done.returncode:
            run(linker, *parts, "-lm", "-pthread", "-o", folder / "program")
            done = run(str(folder / "program"), *arguments, check=False)
        assert bool(done.returncode) == bool(done.stderr)
        return done.stderr

    return find


BREAKING = [
    "-ffast-math",
    "-funsafe-math-optimizations",
    "-fassociative-math -fno-signed-zeros -fno-trapping-math",
    "-freciprocal-math",
    "-ffinite-math-only",
    "-fno-signed-zeros",
]


@pytest.mark.parametrize(
    "command",
    [
        *(f"{compiler} {flags}" for compiler in ("gcc", "gcc-11 -std=c11", "clang") for flags in BREAKING),
        "gcc -fsingle-precision-constant -std=c11",
        "gcc -mfpmath=387",
        "gcc -mfpmath=both",
        "clang -fno-honor-nans",
        "clang -fno-honor-infinities",
    ],
)
def test_a_flag_that_changes_results_is_refused(complaint, command):
    assert "Volery needs" in complaint(command)


@pytest.mark.parametrize("command", ["clang -ffp-contract=fast", f"gcc {PACKAGE} -ffp-contract=fast"])
def test_contraction_that_no_header_can_stop_is_refused(complaint, command):
    if "fma" not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip("this processor cannot fuse")
    assert "the body of Idle" in complaint(command)


def test_a_thread_that_computes_otherwise_is_refused(complaint):
    assert "denormals" in complaint("gcc", "gcc -ffast-math")
    assert "rounding" in complaint("gcc", "gcc", "upward")


@pytest.mark.parametrize("compiler", ["gcc", "gcc-11", "clang"])
@pytest.mark.parametrize("flags", ["", PACKAGE, "-march=native", "-std=c11"])
def test_harmless_flags_are_accepted(complaint, compiler, flags):
    assert complaint(f"{compiler} {flags}") == ""


C_CODE = """
void clear(unsigned char *p, unsigned long n) { for (unsigned long k = 0; k < n; k++) p[k] = 0; }
int pun(int *i, float *f) { *i = 1; *f = 0; return *i; }
"""
CPP_CODE = """
void order(std::vector<float> &v) { std::sort(v.begin(), v.end(), [](float a, float b) { return a > b; }); }
void halve(std::vector<float> &v) { std::transform(v.begin(), v.end(), v.begin(), [](float a) { return a / 2; }); }
"""


@pytest.mark.parametrize("header", ["game.h", "game/systems.h"])
@pytest.mark.parametrize(
    "command",
    [
        "gcc -xc",
        f"gcc -xc {PACKAGE} -march=haswell",
        "gcc-11 -xc",
        f"gcc-11 -xc {PACKAGE} -march=haswell -fno-strict-aliasing",
        "gcc -xc++",
        f"gcc -xc++ {PACKAGE} -march=haswell",
    ],
)
def test_a_header_leaves_the_code_below_it_alone(generated, command, header):
    above, below = ("#include <algorithm>\n#include <vector>\n", CPP_CODE) if "++" in command else ("", C_CODE)

    def instructions(include):
        assembly = run(f"{command} -O2 -S -o - -", INCLUDE, f"-I{generated}", text=above + include + below).stdout
        return re.findall(r"^\t[a-z]\w*", assembly, re.MULTILINE)

    assert instructions(f'#include "{header}"\n') == instructions("")


@pytest.mark.parametrize("compiler", ["gcc", "gcc-11"])
def test_the_pragma_only_stops_contraction(generated, compiler):
    text = f'#include "game.h"\n{C_CODE}float line(float a, float b, float c) {{ return a * b + c; }}'
    command = f"{compiler} -O2 -march=haswell -fno-strict-aliasing -S -o - -xc -"
    functions = functions_of(run(command, INCLUDE, f"-I{generated}", text=text).stdout)
    assert not FUSED.search(functions["line"])
    assert "memset" in functions["clear"]
    assert "(%rdi), %eax" in functions["pun"]
