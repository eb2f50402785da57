"""Rollback of the show, against a memcpy of the snapshot's size."""

from __future__ import annotations

import statistics
from collections import defaultdict
from pathlib import Path

from common import ROOT, Result, output, result

_DRONES = 100_000


def measure(build: Path, runs: int) -> list[Result]:
    """For taking and for restoring: the sequence with the largest snapshot, and that with the worst ratio."""
    sizes: dict[str, float] = {}
    times: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in ("take", "restore", "memcpy")}
    for line in output(build / "bench/snapshot", ROOT, _DRONES, 3 * runs).splitlines():
        sequence, size, *row = line.split()
        sizes[sequence] = int(size)
        for samples, ms in zip(times.values(), row, strict=True):
            samples[sequence].append(float(ms))

    copies = times.pop("memcpy")
    results = []
    for name, ours in times.items():
        ratios = {each: statistics.median(ours[each]) / statistics.median(copies[each]) for each in sizes}
        for label, scores in (("largest", sizes), ("worst", ratios)):
            chosen = max(scores, key=scores.__getitem__)
            peer = f"memcpy of {sizes[chosen] / 1e6:.1f} MB"
            results.append(result(f"snapshot-{name}-{label}", ours[chosen], peer, copies[chosen]))
    return results
