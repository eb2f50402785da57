#!/usr/bin/python3
"""Times the examples in each storage, and `fleet` against a plain loop. Times are milliseconds a tick."""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import ROOT, Failed, Result, output, result

EXAMPLES = ROOT / "examples"

COMPILER = shlex.split(os.environ.get("CC", "cc"))
FLAGS = ("-std=c11", "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=off", f"-I{ROOT / 'runtime/include'}")
RELEASE = ("-O3",)

# The storage of components with fields, and of tags.
VARIANTS = {
    "table": ("Table", "Table"),
    "bitset": ("Table", "Bitset"),
    "sparse": ("Sparse", "Sparse"),
    "map": ("Map", "Map"),
}

# The count and the ticks.
WORK = {"balls": (50_000, 120), "nbody": (50_000, 30), "hierarchy": (200_000, 60), "fleet": (1000, 600)}
STORED = ("balls", "nbody", "hierarchy")

Figures = dict[str, str]


def with_storage(schema: str, variant: str) -> str:
    """The schema with each Storage word changed, and nothing else."""
    data, tags = VARIANTS[variant]
    return re.sub(r"(?<=Storage\()\w+(?=\)(\s*\{\s*\})?)", lambda found: tags if found[1] else data, schema)


def copy_example(name: str, folder: Path) -> Path:
    """Copies an example into `folder`, where it can be edited, and returns the copy."""
    for part in ("common", name):
        shutil.copytree(EXAMPLES / part, folder / part, dirs_exist_ok=True)
    return folder / name


def build_headless(build_dir: Path, source: Path, flags: Sequence[str] = RELEASE) -> Path:
    generated, program = source / "generated", source / "headless"
    output(build_dir / "codegen/volery", "gen", source / f"{source.name}.ecs", "-o", generated)
    sources = [*sorted(source.glob("*.c")), generated / f"{source.name}.c", source.parent / "common/example.c"]
    libraries = [str(build_dir / "runtime/libvolery.a"), "-pthread", "-lm"]
    output(*COMPILER, *FLAGS, *flags, f"-I{generated}", *sources, *libraries, "-o", program)
    return program


def build_variant(build_dir: Path, work_dir: Path, name: str, variant: str, flags: Sequence[str] = RELEASE) -> Path:
    source = copy_example(name, work_dir / f"{name}-{variant}")
    schema = source / f"{name}.ecs"
    schema.write_text(with_storage(schema.read_text(), variant))
    return build_headless(build_dir, source, flags)


def build_plain_fleet(work_dir: Path, flags: Sequence[str] = (*RELEASE, "-march=native")) -> Path:
    program = work_dir / "fleet_plain"
    output(*COMPILER, *FLAGS, *flags, ROOT / "bench/storage/fleet_plain.c", "-lm", "-o", program)
    return program


def figures(command: Sequence[str | Path]) -> Figures:
    """Runs a program, which must pass its check, and reads its `name: value` lines."""
    return dict(line.split(": ", 1) for line in output(*command).splitlines())


def headless(program: Path, count: int, ticks: int, threads: int | None = 1) -> list[str | Path]:
    choice = ["--threads", str(threads)] if threads else []
    return [program, "--headless", "--count", str(count), "--ticks", str(ticks), *choice]


def in_turn(commands: dict[str, list[str | Path]], runs: int) -> dict[str, list[Figures]]:
    rounds = [{key: figures(command) for key, command in commands.items()} for _ in range(runs)]
    return {key: [results[key] for results in rounds] for key in commands}


def row(name: str, ours: list[Figures], peer: str, theirs: list[Figures]) -> Result:
    ours_runs, peer_runs = ([float(run["ms per tick"]) for run in side] for side in (ours, theirs))
    return result(name, ours_runs, peer, peer_runs)


def require_same_hash(name: str, results: list[list[Figures]]) -> None:
    if len({run["hash"] for runs in results for run in runs}) != 1:
        raise Failed(f"the runs of {name} ended with different hashes")


def require_like_battles(ours: Figures, plain: Figures) -> None:
    for figure in ("stations", "ships", "launched", "kills"):
        if abs(int(ours[figure]) - int(plain[figure])) > 0.1 * int(plain[figure]):
            raise Failed(f"fleet has {ours[figure]} {figure}, but the plain loop has {plain[figure]}")


def measure_storages(build_dir: Path, work_dir: Path, name: str, runs: int) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = {variant: pool.submit(build_variant, build_dir, work_dir, name, variant) for variant in VARIANTS}
    results = in_turn({variant: headless(build.result(), *WORK[name]) for variant, build in builds.items()}, runs)
    require_same_hash(name, list(results.values()))
    table = results.pop("table")
    return [row(f"{name}-{variant}", ours, "Table storage", table) for variant, ours in results.items()]


def measure_fleet(build_dir: Path, work_dir: Path, runs: int) -> list[Result]:
    program = build_headless(build_dir, copy_example("fleet", work_dir / "fleet"))
    commands: dict[str, list[str | Path]] = {
        "plain": [build_plain_fleet(work_dir), *map(str, WORK["fleet"])],
        "fleet": headless(program, *WORK["fleet"]),
        "fleet-all-threads": headless(program, *WORK["fleet"], threads=None),
    }
    results = in_turn(commands, runs)
    plain = results.pop("plain")
    require_same_hash("fleet", list(results.values()))
    require_like_battles(results["fleet"][0], plain[0])
    return [row(name, ours, "plain loop", plain) for name, ours in results.items()]


def measure(build_dir: Path, work_dir: Path, runs: int, names: Sequence[str] = STORED) -> list[Result]:
    """`build_dir` is a release build that has runtime/libvolery.a. The programs are built under `work_dir`."""
    build_dir, work_dir = build_dir.resolve(), work_dir.resolve()
    rows = []
    for name in names:
        if name == "fleet":
            rows += measure_fleet(build_dir, work_dir, runs)
        else:
            rows += measure_storages(build_dir, work_dir, name, runs)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(WORK)} (default: all)")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a finished release build (default: build)")
    parser.add_argument("--runs", type=int, default=5, help="of each program (default: 5)")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(WORK):
        parser.error(f"no example is named {min(unknown)}")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as work_dir:
            rows = measure(arguments.build, Path(work_dir), arguments.runs, arguments.names or tuple(WORK))
    except (Failed, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    for each in rows:
        ours, peer = each["ours_ms"], each["peer_ms"]
        print(f"{each['name']:18} {ours:8.3f} ms   {each['peer']:13} {peer:8.3f} ms   ratio {ours / peer:.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
