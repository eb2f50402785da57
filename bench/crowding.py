"""A fair sample against the grid order, in a crowd that converges on a point."""

from __future__ import annotations

from pathlib import Path

from common import Failed, Result, output, result

COUNT = 5000


def measure(build: Path, runs: int) -> list[Result]:
    played = [output(build / "bench/crowd/converge", COUNT).splitlines() for _ in range(runs)]
    grid, fair = ([[float(word) for word in lines[side].split()] for lines in played] for side in (0, 1))
    _, off_centre, lopsided, _ = fair[0]
    if off_centre > 0.1 or lopsided > 0.55:
        raise Failed(f"the crowd ended {off_centre} from its goal, with {lopsided:.0%} on one side")
    return [
        result(name, [row[column] for row in fair], "the grid order", [row[column] for row in grid])
        for name, column in (("crowd-converging", 0), ("crowd-still", 3))
    ]
