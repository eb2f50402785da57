"""The headers and generated code under clang-cl, for Microsoft's ABI. See the `sdk` fixture."""

import json
import re
import shlex

import pytest
from windows_support import GCC, ROOT, attempt, run, windows_path

STRICT = ["clang-cl", "/W4", "/WX", "/c"]


@pytest.fixture(scope="module")
def options(prefix):
    """Those that the package gives."""
    listed = run(
        "pkg-config", "--define-prefix", "--cflags", "volery-clang-cl", PKG_CONFIG_PATH=prefix / "lib/pkgconfig"
    )
    return shlex.split(listed.decode())


def test_headers_and_generated_code_give_no_warning(prefix, sdk, options, tmp_path):
    run(prefix / "bin/volery", "gen", ROOT / "tests/codegen/everything.ecs", "-o", tmp_path)
    (tests,) = tmp_path.glob("*_tests.c")
    name = tests.name.removesuffix("_tests.c")
    (tmp_path / "user.h").write_text(f'#include "{name}.h"\n#include "{name}/systems.h"\n')
    cunit = ["-imsvc", ROOT / ".tools/windows/include"]
    run(*STRICT, *options, *cunit, "/Zs", f"{name}.c", tests.name, "/Tcuser.h", "/Tpuser.h", cwd=tmp_path, **sdk)


def test_the_headers_bear_windows_h(prefix):
    """It defines `min`, `max`, `near`, `far`, `small`, `IN` and `OUT`."""
    text = b"#include <windows.h>\n#include <volery/internal/kernel.h>\n#include <volery.h>\n"
    text += b"#include <volery/internal/generated.h>\n"
    for language in ("c", "c++"):
        run(GCC, "-fsyntax-only", "-Wall", "-Werror", f"-I{prefix}/include", f"-x{language}", "-", input=text)


def test_the_first_error_of_msvc_names_clang_cl(prefix, sdk):
    """clang plays MSVC here, which ends at an #error."""
    command = ["clang-cl", "/Zs", "/TC", "/U__clang__", "-Wfatal-errors", f"-I{prefix}/include", "--"]
    for header in [prefix / "include/volery.h", *(prefix / "include/volery").rglob("*.h")]:
        (error,) = re.findall(r"(?:error|warning): .*", attempt(*command, header, **sdk).stderr.decode())
        assert "use clang-cl" in error


@pytest.mark.parametrize(("name", "count", "ticks"), [("balls", "2000", "150"), ("fleet", "24", "1500")])
def test_golden_hash(name, count, ticks, prefix, sdk, options, tmp_path):
    """All of the example but its command line is clang-cl's, and is linked to the DLL by lld-link."""
    example = ROOT / "examples" / name
    run(prefix / "bin/volery", "gen", example / f"{name}.ecs", "-o", tmp_path)
    sources = [f"{name}.c", *example.glob("*.c")]
    run(*STRICT, *options, "/O2", "/Fa", "-I.", "--", *sources, cwd=tmp_path, **sdk)
    common = ["-D__USE_MINGW_ANSI_STDIO=0", f"-I{prefix}/include", ROOT / "examples/common/example.c"]
    run(GCC, "-O1", "-c", *common, "-o", "example.obj", cwd=tmp_path)
    objects = [path.name for path in tmp_path.glob("*.obj")]
    run("lld-link", "/out:game.exe", *objects, prefix / "lib/libvolery.dll.a", cwd=tmp_path, **sdk)

    _, *parts = re.split(r"^(\w+):", (tmp_path / "systems.asm").read_text(), flags=re.M)
    kernels = dict(zip(parts[::2], parts[1::2], strict=True))
    for suffix, register in [("_avx2", "ymm"), ("_avx512", "zmm")]:
        assert any(re.search(rf"vmulps\s+{register}", code) for each, code in kernels.items() if each.endswith(suffix))
    assert not [each for each, code in kernels.items() if re.search(r"\bvfn?m(add|sub)", code)]

    golden = json.loads((ROOT / "tests/determinism/golden.json").read_text())[name]
    for isa in (["--isa", "baseline"], []):
        arguments = ["--headless", "--count", count, "--ticks", ticks, "--threads", "2", *isa]
        assert golden.encode() in run("wine", tmp_path / "game.exe", *arguments, WINEPATH=windows_path(prefix / "bin"))
