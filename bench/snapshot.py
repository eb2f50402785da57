"""Rollback of the show, against a memcpy of the snapshot's size, and hashing against taking a snapshot."""

from __future__ import annotations

import statistics
from collections import defaultdict
from pathlib import Path

from common import ROOT, Result, output, result

_DRONES = 100_000


def measure(build: Path, runs: int) -> list[Result]:
    """For taking, restoring and hashing: the sequence with the largest snapshot, and that with the worst ratio."""
    sizes: dict[str, float] = {}
    columns = ("take", "restore", "memcpy", "hash")
    times: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in columns}
    for line in output(build / "bench/snapshot", ROOT, _DRONES, 3 * runs).splitlines():
        sequence, size, *row = line.split()
        sizes[sequence] = int(size)
        for samples, ms in zip(times.values(), row, strict=True):
            samples[sequence].append(float(ms))

    results = []
    for name, against in (("take", "memcpy"), ("restore", "memcpy"), ("hash", "take")):
        ours, theirs = times[name], times[against]
        ratios = {each: statistics.median(ours[each]) / statistics.median(theirs[each]) for each in sizes}
        for label, scores in (("largest", sizes), ("worst", ratios)):
            chosen = max(scores, key=scores.__getitem__)
            peer = f"{against} of {sizes[chosen] / 1e6:.1f} MB"
            results.append(result(f"snapshot-{name}-{label}", ours[chosen], peer, theirs[chosen]))
    return results


def hashes(build: Path, runs: int) -> list[Result]:
    """On worlds of other shapes than the show's, which are small enough to stay in the cache."""
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for line in output(build / "bench/hash/hash", 10 * runs).splitlines():
        name, *row = line.split()
        for samples, ms in zip(times[name], row, strict=True):
            samples.append(float(ms))
    return [result(f"hash-{name}", ours, "vy_snapshot_take", theirs) for name, (ours, theirs) in times.items()]
