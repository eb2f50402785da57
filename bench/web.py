"""The show in WebAssembly, under node, against the native build, both on one thread."""

from __future__ import annotations

import json
from pathlib import Path

import show
from common import ROOT, Failed, Result, Skipped, output, result

DRONES = 20_000  # what the page offers
PROGRAM = ROOT / "build-web/app/droneshow.js"


def measure(root: Path, build: Path, runs: int) -> list[Result]:
    if not PROGRAM.exists():
        raise Skipped("run `tools/cross.sh web && ninja -C build-web app/droneshow.js` first")
    command = ("node", "--no-experimental-fetch", PROGRAM, "sim", "--json", "--root", root, "--drones", DRONES)
    reports: dict[str, list[show.Report]] = {"web": [], "baseline": [], "best": []}
    for _ in range(runs):
        reports["web"].append(json.loads(output(*command)))
        reports["baseline"].append(show.ours(root, build, DRONES, 1, "--isa", "baseline"))
        reports["best"].append(show.ours(root, build, DRONES, 1))
    if len({report["hash"] for side in reports.values() for report in side}) != 1:
        raise Failed("the web build and the native one end on different hashes")
    times = {name: [report["total_ms"] for report in side] for name, side in reports.items()}
    return [
        result(f"web-{name}", times["web"], f"native, {reports[name][0]['isa']}", times[name])
        for name in ("baseline", "best")
    ]
