"""The workloads in bench/workloads: the same work in Volery and in plain C.

A folder NAME holds NAME.ecs, whose schema is `game`, volery.c, plain.c and the model.h that they share. One that lacks
plain.c takes it and model.h from the folder named by what precedes its last hyphen.
"""

from __future__ import annotations

import json
import math
import os
import shlex
import statistics
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from common import ROOT, Failed, Result, output, result

SUITE = ROOT / "bench/workloads"
NAMES = tuple(sorted(path.parent.name for path in SUITE.glob("*/volery.c")))

_THREADED = ("springs", "particles", "states", "tree", "targets", "circles", "wolves")
_COMPILER = shlex.split(os.environ.get("CC", "cc"))
_MATH = ("-fno-math-errno", "-fno-trapping-math")
_TOLERANCE = 1e-4  # the plain side may fuse multiplies and adds, and sums in another order

Command = Sequence[str | Path | int]
Run = dict[str, float]  # ms, cpu_ms and check


@cache
def programs(name: str, build: Path, folder: Path | None = None, flags: tuple[str, ...] = ()) -> tuple[Path, Path]:
    """Builds Volery's side and plain C's, by default under `build`, which must have runtime/libvolery.a."""
    source, folder = SUITE / name, folder or build / "bench/programs" / name
    model = source if (source / "plain.c").is_file() else SUITE / name.rpartition("-")[0]
    compiler = (*_COMPILER, "-O3", *_MATH, *flags, f"-I{SUITE}", f"-I{model}")
    output(build / "codegen/volery", "gen", source / f"{name}.ecs", "-o", folder)
    ours = (
        "-ffp-contract=off",
        "-DVY_CONTRACT_OFF",
        f"-I{ROOT / 'runtime/include'}",
        f"-I{folder}",
        source / "volery.c",
        folder / "game.c",
    )
    output(*compiler, *ours, build / "runtime/libvolery.a", "-lm", "-pthread", "-o", folder / "volery")
    output(*compiler, "-march=native", model / "plain.c", "-lm", "-o", folder / "plain")
    return folder / "volery", folder / "plain"


def in_turn(name: str, ours: Command, theirs: Command, runs: int) -> tuple[list[Run], list[Run]]:
    """Runs two commands, whose results must agree."""
    done = [json.loads(output(*command)) for _ in range(runs) for command in (ours, theirs)]
    checks = [run["check"] for run in done]
    if not all(check and math.isclose(check, checks[0], rel_tol=_TOLERANCE) for check in checks):
        raise Failed(f"{name}: our results are {checks[::2]}, and the peer's are {checks[1::2]}")
    return done[::2], done[1::2]


def _row(name: str, peer: str, clock: str, sides: tuple[list[Run], list[Run]]) -> Result:
    return result(name, [run[clock] for run in sides[0]], peer, [run[clock] for run in sides[1]])


def measure(name: str, build: Path, runs: int) -> list[Result]:
    """On one thread, in processor time, which other programs disturb less."""
    volery, plain = programs(name, build)
    return [_row(name, "plain C", "cpu_ms", in_turn(name, [volery, 1], [plain], runs))]


def two_threads(build: Path, runs: int) -> list[Result]:
    """In elapsed time. The last row holds the geometric means of each round."""
    peer, rows = "plain C on one thread", []
    for name in _THREADED:
        volery, plain = programs(name, build)
        rows.append(_row(f"{name}-two-threads", peer, "ms", in_turn(name, [volery, 2], [plain], runs)))

    def means(side: str) -> list[float]:
        return [statistics.geometric_mean(times) for times in zip(*(row[side] for row in rows), strict=True)]

    return [*rows, result("two-threads", means("ours_runs"), f"{peer}; geometric means", means("peer_runs"))]


def small_threads(build: Path, runs: int) -> list[Result]:
    """What the default number of threads costs a world too small to gain from them."""
    volery, _ = programs("small", build)
    return [_row("small-threads", "ours on one thread", "ms", in_turn("small", [volery, 0], [volery, 1], runs))]
