"""Runs the comparisons that tools/bench.sh is asked for."""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import crowding
import entt
import finding
import game
import generator
import morph
import rebuild
import show
import snapshot
import storages
import web
import workloads
from common import ROOT, Failed, Result, Skipped


def _in_folder(measure: Callable[[Path, Path, int], list[Result]], build: Path, runs: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        return measure(build, Path(folder), runs)


def _comparisons(show_root: Path) -> dict[str, Callable[[Path, int], list[Result]]]:
    return {
        "show": partial(show.one_thread, show_root),
        "show-threads": partial(show.threads, show_root),
        "show-avx2": partial(show.avx2, show_root),
        "show-counts": partial(show.counts, show_root),
        "show-million": partial(show.million, show_root),
        "morph": partial(_in_folder, morph.measure),
        "web": partial(web.measure, show_root),
        **{name: partial(entt.measure, name) for name in entt.NAMES},
        "snapshot": snapshot.measure,
        "hash": snapshot.hashes,
        "crowd": crowding.measure,
        "find": finding.measure,
        "survivors": game.measure,
        "rebuild": partial(_in_folder, rebuild.measure),
        "generator": partial(_in_folder, generator.measure),
        "storage": partial(_in_folder, storages.measure),
        "fleet": partial(_in_folder, storages.measure_fleet),
        **{name: partial(workloads.measure, name) for name in workloads.NAMES},
        "two-threads": workloads.two_threads,
        "small-threads": workloads.small_threads,
    }


def _time(samples: list[float]) -> str:
    """The median, and half the range."""
    median = statistics.median(samples)
    return f"{median:10.{3 if median < 10 else 1}f} ±{(max(samples) - min(samples)) / 2 / median:4.0%}"


def _row(result: Result) -> str:
    ratio = result["ours_ms"] / result["peer_ms"]
    memory = f"; our peak {result['peak_rss_mb']:.0f} MB" if "peak_rss_mb" in result else ""
    times = f"{_time(result['ours_runs'])} {_time(result['peer_runs'])}"
    return f"{result['name']:24} {times} {ratio:6.2f}  {result['peer']}{memory}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/bench.sh")
    parser.add_argument("names", metavar="NAME", nargs="*")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--runs", type=int, default=5, choices=range(1, 101), metavar="N")
    parser.add_argument("--reference-show", type=Path, default=ROOT, metavar="DIR", help="played in place of our show")
    args = parser.parse_args()
    if not (args.reference_show / "data/config/game_config.json").is_file():
        parser.error(f"{args.reference_show} holds no show: it lacks data/config/game_config.json")
    comparisons = _comparisons(args.reference_show)
    if unknown := [name for name in args.names if name not in comparisons]:
        parser.error(f"no comparison is named {unknown[0]}; choose from {', '.join(comparisons)}")
    if args.list:
        print(*comparisons, sep="\n")
        return 0

    table = sys.stderr if args.json else sys.stdout
    print(f"{'':24} {'ours, ms':>16} {'peer, ms':>16}  ratio  peer", file=table, flush=True)
    results: list[Result] = []
    status = 0
    for name in args.names or comparisons:
        try:
            measured = comparisons[name](args.build, args.runs)
        except (Skipped, Failed) as problem:
            print(f"{name}: {type(problem).__name__.lower()}: {problem}", file=sys.stderr)
            status |= isinstance(problem, Failed)
            continue
        print(*map(_row, measured), sep="\n", file=table, flush=True)
        results += measured
    if args.json:
        print(json.dumps(results, indent=1))
    return status


if __name__ == "__main__":
    sys.exit(main())
