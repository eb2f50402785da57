"""A show against the yardstick, a hand-written loop: its own timeline, or the reference show from outside."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from common import ROOT, Failed, Result, Skipped, output, result

Report = dict[str, Any]


def ours(root: Path, build: Path, drones: int, threads: int, *options: str) -> Report:
    command = (build / "app/droneshow", "sim", "--json", "--root", root)
    if root.resolve() == ROOT and "--timeline" not in options:
        options = (*options, "--timeline", str(ROOT / "bench/yardstick/timeline.json"))
    report: Report = json.loads(output(*command, "--drones", drones, "--threads", threads, *options))
    return report


def yardstick(root: Path, drones: int, threads: int) -> Report:
    command = (sys.executable, ROOT / "bench/yardstick/play.py", "--root", root)
    report: Report = json.loads(output(*command, "--drones", drones, "--threads", threads))
    return report


def _check_rules(root: Path, build: Path) -> None:
    """On the binary that is timed. The reference show comes with the ranges that its original program keeps to."""
    if not (root / "figures.json").is_file():
        return
    expected = json.loads((root / "figures.json").read_text())
    for got, want in zip(ours(root, build, expected["drones"], 1)["sequences"], expected["sequences"], strict=True):
        for sample, ranges in zip(got["samples"], want["samples"], strict=True):
            figures = [("speed", sample["speed"], ranges["speed"])]
            for name in ("centroid", "spread", "color"):
                figures += [(name, sample[name][axis], ranges[name][axis]) for axis in range(3)]
            for name, value, (low, high) in figures:
                if not low <= value <= high:
                    raise Failed(f"{want['name']}: our {name} has {value:.1f}, which is outside {low} to {high}")


def _check_agreement(our_report: Report, their_report: Report) -> None:
    """The two draw different random numbers, so only a swarm's figures can agree."""
    for mine, theirs in zip(our_report["sequences"], their_report["sequences"], strict=True):
        radii = [each["samples"][-1]["radius"] for each in (mine, theirs)]
        if mine["steps"] != theirs["steps"] or not 0.67 < radii[0] / radii[1] < 1.5:
            raise Failed(f"{mine['name']}: our swarm's radius is {radii[0]}, and the yardstick's {radii[1]}")


def _column(reports: list[Report], key: str) -> list[float]:
    return [report[key] for report in reports]


def _pairs(root: Path, build: Path, drones: int, threads: int, runs: int) -> tuple[list[Report], list[Report]]:
    _check_rules(root, build)
    pairs = [(ours(root, build, drones, threads), yardstick(root, drones, threads)) for _ in range(runs)]
    _check_agreement(*pairs[0])
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _total(name: str, mine: list[Report], theirs: list[Report]) -> Result:
    total = result(name, _column(mine, "total_ms"), "yardstick", _column(theirs, "total_ms"))
    ticks = sum(_column(mine[0]["sequences"], "steps"))
    size = {"drones": mine[0]["drones"], "threads": mine[0]["threads"], "ticks": ticks}
    return {**total, **size, "peak_rss_mb": max(_column(mine, "peak_rss_mb"))}


def _switch(name: str, reports: list[Report]) -> Result:
    """Of the sequence whose first step takes most of its allowance."""
    candidates = []
    for runs in zip(*(report["sequences"] for report in reports), strict=True):
        allowed = [max(3 * run["median_ms"], reports[0]["drones"] / 50_000) for run in runs]
        candidates.append(result(name, _column(list(runs), "switch_ms"), "3 ticks, or 2 ms per 100,000", allowed))
    return max(candidates, key=lambda each: float(each["ours_ms"] / each["peer_ms"]))


def one_thread(root: Path, build: Path, runs: int) -> list[Result]:
    mine, theirs = _pairs(root, build, 100_000, 1, runs)
    calm = [number for number, sequence in enumerate(mine[0]["sequences"]) if not sequence["searches"]]

    def without_boids(report: Report) -> float:
        return float(
            sum(each["total_ms"] - each.get("switch_ms", 0) for each in (report["sequences"][k] for k in calm))
        )

    def slowest(report: Report) -> float:
        return max(_column(report["sequences"], "max_ms"))

    return [
        _total("show", mine, theirs),
        result("show-without-boids", [*map(without_boids, mine)], "yardstick", [*map(without_boids, theirs)]),
        result("show-slowest-step", [*map(slowest, mine)], "yardstick", [*map(slowest, theirs)]),
        _switch("show-switch", mine),
    ]


def million(root: Path, build: Path, runs: int) -> list[Result]:
    """A pair of runs takes minutes, so there are fewer."""
    mine, theirs = _pairs(root, build, 1_000_000, 2, max(1, runs // 3))
    small, their_small = _pairs(root, build, 100_000, 2, max(1, runs // 3))
    growth = _column(theirs, "total_ms")[0] / _column(their_small, "total_ms")[0]
    grown = [ms * growth for ms in _column(small, "total_ms")]
    return [
        _total("show-million", mine, theirs),
        result("show-growth", _column(mine, "total_ms"), "ours, grown as the yardstick grows", grown),
        _switch("show-million-switch", mine),
    ]


def counts(root: Path, build: Path, runs: int) -> list[Result]:
    """With `million`, the points that plot.py draws."""
    sizes = (1000, 3000, 10_000, 30_000, 100_000, 300_000)
    return [_total(f"show-{drones}", *_pairs(root, build, drones, 2, max(1, runs // 3))) for drones in sizes]


def _against_itself(name: str, peer: str, pairs: list[tuple[Report, Report]]) -> list[Result]:
    if len({report["hash"] for pair in pairs for report in pair}) != 1:
        raise Failed(f"{name}: the hashes differ")
    return [result(name, [pair[0]["total_ms"] for pair in pairs], peer, [pair[1]["total_ms"] for pair in pairs])]


def threads(root: Path, build: Path, runs: int) -> list[Result]:
    pairs = [(ours(root, build, 100_000, 2), ours(root, build, 100_000, 1)) for _ in range(runs)]
    return _against_itself("show-threads", "ours on one thread", pairs)


def avx2(root: Path, build: Path, runs: int) -> list[Result]:
    if ours(root, build, 1, 1)["isa"] != "avx512":
        raise Skipped("this processor has no AVX-512")
    pairs = [(ours(root, build, 100_000, 1, "--isa", "avx2"), ours(root, build, 100_000, 1)) for _ in range(runs)]
    return _against_itself("show-avx2", "ours with AVX-512", pairs)
