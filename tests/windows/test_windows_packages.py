"""The project that `volery new` writes, built for Windows with each build system and run under wine."""

import re

import pytest
from windows_support import CROSS_FILES, FLIGHT, LIBRARIES, MINGW, ROOT, run, windows_path


def from_the_manual(path):
    return re.search(rf"^```\w* file={path}\n(.*?)^```$", (ROOT / "docs/integration.md").read_text(), re.M | re.S)[1]


def dlls_of(program):
    return set(re.findall(r"dll name: (\S+)", run(f"{MINGW}objdump", "-p", program).decode().lower()))


def check(starter, prefix, *, uses_dll):
    program = starter / "build/game.exe"
    assert dlls_of(program) - {"kernel32.dll", "advapi32.dll", "msvcrt.dll"} == (
        {"libvolery-0.1.dll"} if uses_dll else set()
    )
    assert run("wine", program, WINEPATH=windows_path(prefix / "bin")) == FLIGHT


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def meson_setup(starter, prefix, *options, **variables):
    """The installation has moved, so pkg-config must work out its prefix."""
    (starter / "moved.ini").write_text("[binaries]\npkgconfig = ['pkg-config', '--define-prefix']\n")
    moved = ["--cross-file=moved.ini", f"--pkg-config-path={prefix}/lib/pkgconfig"]
    run("meson", "setup", "build", "-Dwerror=true", *options, *moved, cwd=starter, **variables)


@pytest.mark.parametrize("uses_dll", [False, True])
def test_meson(uses_dll, starter, prefix):
    edit(starter / "meson.build", "static: true", f"static: {str(not uses_dll).lower()}")
    meson_setup(starter, prefix, *CROSS_FILES, "-Dbuildtype=plain")
    run("ninja", "-C", "build", cwd=starter)
    check(starter, prefix, uses_dll=uses_dll)
    if not uses_dll:
        (temporary := starter / "一時").mkdir()
        script = f"set TEMP={windows_path(temporary)}&& build\\game_tests.exe"
        assert b"Test: round trip ...passed" in run("wine", "cmd", "/c", script, cwd=starter)
        assert not list(temporary.iterdir())


def test_a_meson_subproject(starter, prefix):
    (starter / "subprojects").mkdir()
    (starter / "subprojects/volery").symlink_to(ROOT)
    run("meson", "setup", "build", *CROSS_FILES, "-Dbuildtype=plain", cwd=starter)
    run("ninja", "-C", "build", "game.exe", cwd=starter)
    check(starter, prefix, uses_dll=False)


@pytest.mark.parametrize("uses_dll", [False, True])
def test_cmake(uses_dll, starter, prefix):
    lines = from_the_manual("CMakeLists.txt").replace("game_tests)", f"game_tests{' SHARED_RUNTIME' * uses_dll})")
    (starter / "CMakeLists.txt").write_text(lines)
    (starter / "mingw.cmake").write_text(from_the_manual("mingw.cmake"))
    options = ["-GNinja", "-DCMAKE_TOOLCHAIN_FILE=mingw.cmake", f"-DCMAKE_PREFIX_PATH={prefix}"]
    run("cmake", "-B", "build", *options, cwd=starter, PKG_CONFIG_LIBDIR=LIBRARIES / "lib/pkgconfig")
    run("ninja", "-C", "build", cwd=starter)
    assert b"0 tests failed out of 1" in run("ctest", "--test-dir", "build", cwd=starter)
    check(starter, prefix, uses_dll=uses_dll)


def check_vectors(starter, prefix, sdk):
    before = (starter / "build").rglob("*.obj")
    times = {path: path.stat().st_mtime_ns for path in before}
    run(prefix / "bin/volery", "vectors", "schema/game.ecs", "--require", "Move", cwd=starter, **sdk)
    assert times and times == {path: path.stat().st_mtime_ns for path in (starter / "build").rglob("*.obj")}


def test_cmake_with_clang_cl(starter, prefix, sdk):
    (starter / "CMakeLists.txt").write_text(from_the_manual("CMakeLists.txt").replace(" TESTS game_tests", ""))
    settings = ["SYSTEM_NAME=Windows", "C_COMPILER=clang-cl", "C_FLAGS=/W4 /WX", f"PREFIX_PATH={prefix}"]
    settings += ["BUILD_TYPE=Release", "TRY_COMPILE_CONFIGURATION=Release", "EXE_LINKER_FLAGS=/manifest:no"]
    settings += ["EXPORT_COMPILE_COMMANDS=ON"]
    run("cmake", "-B", "build", "-GNinja", *(f"-DCMAKE_{each}" for each in settings), cwd=starter, **sdk)
    assert b"/clang:-fno-math-errno" in run("ninja", "-v", "-C", "build", cwd=starter, **sdk)
    check(starter, prefix, uses_dll=True)
    check_vectors(starter, prefix, sdk)


def test_meson_with_clang_cl(starter, prefix, sdk):
    edit(starter / "meson.build", "dependency('volery',", "dependency('volery-clang-cl',")
    tools = "c = ['clang-cl', '-fuse-ld=lld', '-Qunused-arguments']\nc_ld = 'lld-link'\nar = 'llvm-lib'"
    (starter / "clang.ini").write_text(f"[binaries]\n{tools}\n[built-in options]\nc_link_args = []\n")
    meson_setup(starter, prefix, *CROSS_FILES, "--cross-file=clang.ini", **sdk)
    run("ninja", "-C", "build", "game.exe", cwd=starter, **sdk)
    check(starter, prefix, uses_dll=True)
    check_vectors(starter, prefix, sdk)
