"""From saving a body of examples/survivors to the end of its first tick: a development build against a release."""

from __future__ import annotations

import shutil
import time
from pathlib import Path

from common import ROOT, Failed, Result, output, result

DEVELOPMENT, RELEASE = "examples/survivors-dev", "examples/survivors"
EDITED, STATEMENT = "examples/survivors/rules/monsters.c", "out->flash.seconds -= in->dt"


def _milliseconds(*commands: list[str | Path]) -> float:
    start = time.perf_counter()
    for command in commands:
        output(*command)
    return (time.perf_counter() - start) * 1000


def measure(_build: Path, folder: Path, runs: int) -> list[Result]:
    """It edits and builds a copy of the sources."""
    source, build = folder / "source", folder / "build"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "build-*"))
    output("meson", "setup", build, source, "-Dtests=false")
    output("ninja", "-C", build, DEVELOPMENT, RELEASE)
    text = (source / EDITED).read_text()
    if STATEMENT not in text:
        raise Failed(f"{EDITED} lacks the statement that is to be edited: {STATEMENT}")

    def game(program: str, ticks: int) -> list[str | Path]:
        return [build / program, "--headless", "--threads", "1", "--ticks", str(ticks)]

    edits: dict[str, list[float]] = {DEVELOPMENT: [], RELEASE: []}
    plays: dict[str, list[float]] = {DEVELOPMENT: [], RELEASE: []}
    for run in range(runs):
        (source / EDITED).write_text(text.replace(STATEMENT, f"{STATEMENT} * {run + 2}"))
        for program in edits:
            rebuild: list[str | Path] = ["env", "CCACHE_DISABLE=1", "ninja", "-C", build, program]
            edits[program].append(_milliseconds(rebuild, game(program, 1)))
            plays[program].append(_milliseconds(game(program, 3000)))
    hashes = [[line for line in output(*game(each, 3000)).splitlines() if "hash" in line] for each in edits]
    if not hashes[0] or hashes[0] != hashes[1]:
        raise Failed(f"the two builds play different games: {hashes}")
    return [
        result("rebuild", edits[DEVELOPMENT], "a release build", edits[RELEASE]),
        result("rebuild-playing", plays[DEVELOPMENT], "a release build", plays[RELEASE]),
    ]
