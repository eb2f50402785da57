"""What the comparisons share."""

from __future__ import annotations

import statistics
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# name, ours_ms, peer, peer_ms, and the samples in ours_runs and peer_runs
Result = dict[str, Any]


class Skipped(Exception):
    """A comparison lacks its peer."""


class Failed(Exception):
    """A program failed, or the two sides disagree."""


def output(*command: str | Path | int, stdin: str | None = None) -> str:
    done = subprocess.run([str(each) for each in command], input=stdin, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failed(f"{command[0]} exited with status {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def result(name: str, ours: list[float], peer: str, theirs: list[float]) -> Result:
    return {
        "name": name,
        "ours_ms": statistics.median(ours),
        "peer": peer,
        "peer_ms": statistics.median(theirs),
        "ours_runs": ours,
        "peer_runs": theirs,
    }
