"""The slowest tick of each kind of transition at 100,000 drones, against a flocking tick of the same run."""

from __future__ import annotations

import json
import math
import random
from pathlib import Path
from typing import Any

import show
from common import ROOT, Failed, Result, result

DRONES = 100_000
Json = dict[str, Any]


def _cloud(file: Path, places: list[list[float]], **fields: object) -> Json:
    file.write_text(json.dumps({"points": [{"position": [round(x, 5) for x in place]} for place in places]}))
    return {"FormationComponentPointCloud": {"file": str(file), "scale": 270, **fields}}


def _sequences(folder: Path) -> list[Json]:
    draw = random.Random(1)
    square = [[draw.uniform(-1, 1), draw.uniform(-1, 1), 0] for _ in range(DRONES)]
    angles = [2 * math.pi * k / DRONES for k in range(DRONES)]
    ring = [[math.cos(angle), math.sin(angle), 0] for angle in angles]
    groups = [
        {"components": _cloud(folder / f"{side}.json", square, scale=100, position=[side, 0, 0])}
        for side in (-150, 150)
    ]
    morphs: dict[str, Json] = {
        "from-flock": _cloud(folder / "square.json", square),
        "shuffled": _cloud(folder / "shuffled.json", draw.sample(square, DRONES)),
        "to-ring": _cloud(folder / "ring.json", ring),
        "into-groups": {},
    }
    sequences: list[Json] = [
        {"name": name, "duration": 2, "components": {**each, "Morph": {"duration": 2}}} for name, each in morphs.items()
    ]
    sequences[-1]["groups"] = groups
    # A burst, a picture and a flock.
    opening: list[Json] = json.loads((ROOT / "bench/yardstick/timeline.json").read_text())["sequences"][:3]
    return opening + sequences


def measure(build: Path, folder: Path, runs: int) -> list[Result]:
    timeline = folder / "timeline.json"
    timeline.write_text(json.dumps({"name": "Morph", "sequences": _sequences(folder)}))
    results = []
    for threads, suffix in ((1, ""), (2, "-2")):
        played = [
            show.ours(ROOT, build, DRONES, threads, "--timeline", str(timeline))["sequences"] for _ in range(runs)
        ]
        _, _, flock, *morphs = zip(*played, strict=True)
        if any(sample["speed"] > 0.01 for sample in morphs[1][0]["samples"]):
            raise Failed("the drones moved on their way to a shuffled copy")
        flocking = [each["median_ms"] for each in flock]
        results += [
            result(f"morph-{each[0]['name']}{suffix}", [run["max_ms"] for run in each], "a flocking tick", flocking)
            for each in morphs
        ]
    return results
