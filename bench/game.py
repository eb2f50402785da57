"""examples/survivors with 20,000 monsters: a playing tick against plain C, and a paused one against that."""

from __future__ import annotations

from pathlib import Path

from common import Result, Skipped, output, result


def measure(build: Path, runs: int) -> list[Result]:
    program = build / "bench/survivors/survivors"
    if not program.is_file():
        raise Skipped("built without the examples")
    rows = [line.split() for line in output(program, runs).splitlines()]
    playing, plain, paused = ([float(row[column]) for row in rows] for column in range(3))
    return [
        result("survivors", playing, "its hot systems in plain C", plain),
        result("survivors-paused", paused, "a playing tick", playing),
    ]
