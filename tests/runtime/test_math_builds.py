"""The maths headers under each compiler: loops vectorise, and every build gives the same bits."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

INCLUDE = Path(__file__).resolve().parents[2] / "runtime" / "include"
FAST = ["-O3", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off"]
TARGETS = {"baseline": ""}
if platform.machine() == "x86_64":
    TARGETS |= {"avx2": "VY_TARGET_AVX2", "avx512": "VY_TARGET_AVX512"}
x86_only = pytest.mark.skipif(len(TARGETS) == 1, reason="reads x86-64 assembly")

# A change here alters the course of every saved simulation.
DIGEST = "773a5570"

# Each is a loop body that sets `r` from a row's `v`, `q`, `key` and arbitrary float `any`, and a shared `t`.
KERNELS = [
    "r = vy_v4(vy_floor(any), (float)vy_to_i32(any), vy_snap(any), vy_turns(v.x * 1e7))",
    "r = vy_v4(vy_sin(v.x * 99), vy_cos(v.y), vy_sin_turns(v.z * 99), vy_cos_turns(any))",
    "r = vy_v4(vy_atan2(any, v.x), vy_acos(v.y), vy_exp(v.z * 90), vy_log(any))",
    "r = vy_v4(vy_sqrt(vy_max(0, v.x)), vy_sqrt(1 - vy_clamp(any, 0, 1)), vy_min(vy_length(v), t), 0)",
    "r = from_vec3(vy_select3(v.x > t, vy_normalize(v), vy_limit_length(v, t)))",
    "r = from_vec3(vy_quat_rotate(q, v))",
    "r = from_quat(vy_quat_slerp(vy_quat_normalize(q), vy_quat_look(vy_normalize(v)), t))",
    "r = from_quat(vy_quat_face(q, v, t))",
    "r = from_quat(vy_quat_mul(q, vy_quat_axis_angle(v, q.w)))",
    "r = from_vec3(vy_random_direction(key, 1))",
    "r = vy_v4(vy_random_range(key, 0, t, 9), (float)(int)vy_random_below(key, 1, 7), vy_noise(key, 2, t * 1e6), 0)",
    "r = vy_v4(vy_limit_length2(vy_random_direction2(key, 0), t).x, vy_noise(key, 1, v.x * 1e6), v.x * v.y + t, 0)",
]

PRELUDE = """
#include <volery/random.h>
enum { ROWS = 4096 };
float in[8][ROWS], out[4][ROWS];
uint32_t ids[ROWS];
VY_INLINE vy_vec4 from_vec3(vy_vec3 v) { return vy_v4(v.x, v.y, v.z, 0); }
VY_INLINE vy_vec4 from_quat(vy_quat q) { return vy_v4(q.x, q.y, q.z, q.w); }
"""

LOOP = """
{target} __attribute__((noinline)) void kernel_{isa}_{number}(float t) {{
    for (int i = 0; i < ROWS; i++) {{
        vy_vec3 v = {{in[0][i], in[1][i], in[2][i]}};
        vy_quat q = {{in[3][i], in[4][i], in[5][i], in[6][i]}};
        float any = in[7][i];
        uint32_t key = vy_hash2(5, ids[i]);
        vy_vec4 {body};
        out[0][i] = r.x, out[1][i] = r.y, out[2][i] = r.z, out[3][i] = r.w;
    }}
}}
"""

MAIN = """
#include <stdio.h>
#include <string.h>
static uint32_t absorb(uint32_t digest) {
    for (int i = 0; i < 4 * ROWS; i++) {
        float x = out[i % 4][i / 4];
        uint32_t bits = 1;
        if (x == x) memcpy(&bits, &x, sizeof bits);
        digest = vy_hash2(digest, bits);
    }
    return digest;
}
int main(void) {
    for (uint32_t i = 0; i < ROWS; i++) {
        uint32_t bits = vy_hash(ids[i] = i);
        memcpy(&in[7][i], &bits, sizeof bits);
        for (uint32_t column = 0; column < 7; column++) in[column][i] = i ? vy_random_range(i, column, -1, 1) : 0;
    }
"""


def loops():
    return PRELUDE + "".join(
        LOOP.format(target=target, isa=isa, number=number, body=body)
        for isa, target in TARGETS.items()
        for number, body in enumerate(KERNELS)
    )


def program():
    """Prints a digest of the kernels' results for each instruction set that this processor has."""
    text = loops() + MAIN
    for isa in TARGETS:
        feature = {"avx2": "avx2", "avx512": "avx512vl"}.get(isa)
        text += f'if (__builtin_cpu_supports("{feature}")) {{' if feature else "{"
        text += "uint32_t digest = 0;"
        text += "".join(f"kernel_{isa}_{n}(0.3F); digest = absorb(digest);" for n in range(len(KERNELS)))
        text += 'printf("%08x\\n", digest); }'
    return text + "}"


@pytest.fixture(params=["gcc", "clang"])
def compile_text(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")

    def run(text, *flags, language="c", check=True):
        command = [request.param, f"-I{INCLUDE}", "-x", language, "-", *flags]
        result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        assert not check or result.returncode == 0, result.stderr
        return result

    return run


@pytest.mark.parametrize("flags", [["-O0"], ["-O2", "-march=native"], FAST], ids=["O0", "native", "fast"])
def test_every_build_gives_the_same_bits(compile_text, flags, tmp_path):
    compile_text(program(), *flags, "-lm", "-o", tmp_path / "digest")
    printed = subprocess.run([tmp_path / "digest"], capture_output=True, text=True, check=True).stdout
    assert set(printed.split()) == {DIGEST}


@x86_only
def test_loops_vectorise_at_full_width(compile_text):
    assembly = compile_text(loops(), *FAST, "-S", "-o", "-").stdout
    functions = re.findall(r"^kernel_(\w+)_(\d+):(.*?)\.cfi_endproc", assembly, re.MULTILINE | re.DOTALL)
    assert len(functions) == len(TARGETS) * len(KERNELS)
    for isa, number, code in functions:
        register = {"baseline": "xmm", "avx2": "ymm", "avx512": "zmm"}[isa]
        assert re.search(rf"(add|sub|mul)ps\s.*%{register}", code), (isa, KERNELS[int(number)])
        assert not re.search(r"\b(call|v?sqrtss|v?divss)", code), (isa, KERNELS[int(number)])


@x86_only
def test_a_plain_build_fuses_no_multiply_add(compile_text):
    assembly = compile_text(loops(), "-O2", "-S", "-o", "-").stdout
    assert "vmul" in assembly
    assert not re.search(r"vfn?m(add|sub)", assembly)


@pytest.mark.parametrize("flag", ["-ffast-math", "-Ofast", "-ffinite-math-only"])
def test_fast_math_is_refused(compile_text, flag):
    result = compile_text(PRELUDE, flag, "-fsyntax-only", check=False)
    assert result.returncode != 0
    assert "needs IEEE arithmetic" in result.stderr


@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++11")])
def test_headers_are_clean_under_strict_warnings(compile_text, language, standard):
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wdouble-promotion"]
    assert compile_text(PRELUDE, f"-std={standard}", *warnings, "-fsyntax-only", language=language).stderr == ""
