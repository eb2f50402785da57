"""What one system saves, each other plays on to the same end.

$VOLERY_WINDOWS_BUILD and $VOLERY_WEB_BUILD name the builds to try.
"""

import itertools
import os
import re
import subprocess

import golden
import pytest

RUNNERS = {"windows": (["wine"], ".exe"), "web": (["node", "--no-experimental-fetch"], ".js")}
OTHERS = [system for system in RUNNERS if f"VOLERY_{system.upper()}_BUILD" in os.environ]
PAIRS = list(itertools.permutations(["linux", *OTHERS], 2))
SHOW = ["app/droneshow", "sim", "--root", golden.ROOT]
TOWN = "tests/snapshot/probe"


@pytest.fixture(scope="module")
def run(build_dir):
    def run(system, program, *arguments):
        runner, suffix = RUNNERS.get(system, ([], ""))
        build = golden.ROOT / os.environ.get(f"VOLERY_{system.upper()}_BUILD", build_dir)
        command = [*runner, f"{build / program}{suffix}", *map(str, arguments)]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    return run


def hash_in(report):
    return re.search(r"hash:? ([0-9a-f]{16})", report)[1]


@pytest.mark.parametrize(("saver", "loader"), PAIRS)
def test_a_show_plays_on(run, saver, loader, tmp_path):
    unbroken = run("linux", *SHOW, "--drones", 700, "--until", 30)
    halfway = run(saver, *SHOW, "--drones", 700, "--until", 14, "--save", tmp_path / "show.snap")
    resumed = run(loader, *SHOW, "--load", tmp_path / "show.snap", "--until", 30)
    assert hash_in(resumed) == hash_in(unbroken) != hash_in(halfway)


@pytest.mark.parametrize("suffix", ["snap", "json"])
@pytest.mark.parametrize(("saver", "loader"), PAIRS)
def test_a_town_plays_on_to_the_same_bytes(run, saver, loader, suffix, tmp_path):
    """It has every storage and kind of field, with strings, whose pointers are half as wide on the web."""
    unbroken, halfway, resumed = (tmp_path / f"{name}.{suffix}" for name in ("unbroken", "halfway", "resumed"))
    run("linux", TOWN, "play", 5, 200, unbroken)
    run(saver, TOWN, "play", 5, 100, halfway)
    run(loader, TOWN, "resume", 100, halfway, resumed)
    assert resumed.read_bytes() == unbroken.read_bytes() != halfway.read_bytes()


@pytest.mark.parametrize("system", OTHERS)
def test_a_million_drones_fly_as_on_linux(run, system, tmp_path):
    start = [*SHOW, "--drones", 1_000_000, "--until", 0.1]
    here = run("linux", *start)
    assert hash_in(run(system, *start, "--save", tmp_path / "show.snap")) == hash_in(here)
    resume = [*SHOW, "--load", tmp_path / "show.snap", "--until", 0.2]
    assert hash_in(run(system, *resume)) == hash_in(run("linux", *resume))


@pytest.mark.skipif("windows" not in OTHERS, reason="there is no Windows build")
def test_the_dll_exports_just_what_the_shared_library_does(build_dir):
    (dll,) = (golden.ROOT / os.environ["VOLERY_WINDOWS_BUILD"]).glob("runtime/*.dll")
    table = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", dll], text=True)
    exported = re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.MULTILINE)
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", build_dir / "runtime/libvolery.so"], text=True)
    assert sorted(exported) == sorted(symbols.split())
    assert {name[:3] for name in exported} == {"vy_"}
    assert set(re.findall(r"DLL Name: (.+)", table)) == {"ADVAPI32.dll", "KERNEL32.dll", "msvcrt.dll"}
