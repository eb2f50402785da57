"""The golden hashes, from builds other than Meson's: a bare compiler, with none of our flags."""

import os
import platform
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import golden
import pytest

ROOT = golden.ROOT
EXAMPLES = [name for name in golden.ARGUMENTS if name != "droneshow"]
FEWER = [("baseline", 2), ("avx2", 3)]

# The compiler and its flags, and what runs its programs. On AArch64, gcc fuses a multiply and an add unless stopped.
BUILDS = {
    "gcc-O0": (["gcc", "-O0"], []),
    "clang-O0": (["clang", "-O0"], []),
    "aarch64-O3": (["aarch64-linux-gnu-gcc", "-O3", "-static"], ["qemu-aarch64"]),
}


def sources_of(name, generated, build_dir):
    if name == "droneshow":
        folders = [ROOT / "app" / folder for folder in ("cli", "match", "os/posix", "show", "systems")]
        starter = build_dir / "app/starter/starter_files.c"
        return [generated / "show.c", starter, *(path for folder in folders for path in folder.glob("*.c"))]
    sources = (ROOT / "examples" / name).rglob("*.c")
    headless = [path for path in sources if path.parent.name != "view" or path.name == "none.c"]
    return [generated / f"{name}.c", ROOT / "examples/common/example.c", *headless]


@pytest.fixture(scope="module")
def generated(build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    for schema in [ROOT / "schema/show.ecs", *(ROOT / f"examples/{name}/{name}.ecs" for name in EXAMPLES)]:
        subprocess.run([build_dir / "codegen/volery", "gen", schema, "-o", folder], check=True)
    return folder


@pytest.fixture(scope="module", params=BUILDS)
def commands(request, generated, build_dir, tmp_path_factory):
    """How to run each program."""
    compiler, runner = BUILDS[request.param]
    if missing := [tool for tool in (compiler[0], *runner) if not shutil.which(tool)]:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{missing[0]} is not installed")
    folder = tmp_path_factory.mktemp(request.param)
    flags = ["-D_GNU_SOURCE", '-DDS_INSTALLED_ROOT="."', '-DDS_SOURCE_ROOT="."']
    flags += [f'-DSURVIVORS_DATA="{ROOT}/examples/survivors/data"', f"-I{ROOT}/examples/survivors"]
    flags += [f"-I{path}" for path in (ROOT / "runtime/include", ROOT / "runtime/src", ROOT / "app", generated)]
    runtime = [*ROOT.glob("runtime/src/*/*.c"), *ROOT.glob("runtime/src/os/posix/*.c")]
    sources = {name: [*sources_of(name, generated, build_dir), *runtime] for name in golden.ARGUMENTS}
    objects = {source: folder / f"{k}.o" for k, source in enumerate(sorted(set().union(*sources.values())))}

    def compile_one(source):
        subprocess.run([*compiler, *flags, "-c", source, "-o", objects[source]], check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_one, objects))
    for name, parts in sources.items():
        subprocess.run([*compiler, *map(objects.get, parts), "-pthread", "-lm", "-o", folder / name], check=True)
    return {name: [*runner, folder / name] for name in sources}


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", golden.ARGUMENTS)
def test_golden_hash(commands, name):
    golden.check(name, commands[name], FEWER)


@pytest.mark.exhaustive
def test_nothing_is_fused(commands):
    """A hash only sees the code that it runs."""
    if commands["droneshow"][0] != "qemu-aarch64":
        pytest.skip("the compiler was not offered fused instructions")
    objects = commands["droneshow"][-1].parent.glob("*.o")
    code = subprocess.check_output(["aarch64-linux-gnu-objdump", "-d", *objects], text=True)
    assert "\tfmul\t" in code
    assert not re.findall(r"\t(?:fn?madd|fn?msub|fml[as])\t.*", code)


def test_another_seed_is_caught(build_dir, monkeypatch):
    monkeypatch.setitem(golden.ARGUMENTS, "droneshow", [*golden.ARGUMENTS["droneshow"], "--seed", "2"])
    with pytest.raises(AssertionError, match="droneshow ends on"):
        golden.check("droneshow", [build_dir / "app/droneshow"])


@pytest.mark.parametrize(("isa", "flag"), [("avx2", "avx2"), ("avx512", "avx512vl")])
def test_no_instruction_set_of_this_processor_is_skipped(build_dir, isa, flag):
    if platform.system() != "Linux" or flag not in Path("/proc/cpuinfo").read_text().split():
        pytest.skip(f"this processor has no {isa}")
    assert golden.hash_of("droneshow", [build_dir / "app/droneshow"], isa, 2) == golden.GOLDEN["droneshow"]
