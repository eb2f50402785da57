#!/usr/bin/env python3
"""Plays a show on the hand-written loop in yardstick.c, and prints step times and swarm figures as JSON.

It trusts its input, assumes the DroneCube prefab (damping 0.95), and does not time sequence switches.
"""

import argparse
import ctypes as C
import json
import math
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
FLAGS = "-O3 -march=native -mprefer-vector-width=512 -fno-math-errno -fno-trapping-math -ffp-contract=off -fopenmp"
AXES = {"Sphere": "XYZ", "Cylinder": "XZ", "AxisX": "X", "AxisY": "Y", "AxisZ": "Z"}
F = C.c_float
UP, ORIGIN, WHITE = [0, 1, 0], [0, 0, 0], [255, 255, 255]

Json = dict[str, Any]


class V3(C.Structure):
    _fields_ = (("x", F), ("y", F), ("z", F))


def build() -> C.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/yardstick.so"
        subprocess.run(
            ["gcc", *FLAGS.split(), "-shared", "-fPIC", HERE / "yardstick.c", "-o", library, "-lm"], check=True
        )
        return C.CDLL(library)


def unit(v: Sequence[float]) -> list[float]:
    length = math.hypot(*v)
    return [a / length if length else 0 for a in v]


def mask(letters: str) -> list[float]:
    return [float(axis in letters) for axis in "XYZ"]


def field(c: Json, axis: Sequence[float]) -> list[float]:
    p = c.get("profile", {})
    curve = ["Constant", "Linear", "Quadratic"].index(p.get("falloff", "Constant"))
    return [
        *c.get("center", ORIGIN),
        *axis,
        *mask(AXES[p.get("distance", "Sphere")]),
        curve,
        p.get("radius", 100),
        p.get("innerScale", 1),
        p.get("outerScale", 0),
        c.get("strength", 100),
        c.get("maxForce", 500),
    ]


def pick(c: Json, **defaults: float) -> list[float]:
    return [c.get(name, value) for name, value in defaults.items()]


def place(lib: C.CDLL, parts: Json, root: Path, drones: int) -> None:
    for name in ("FormationComponentWireframe", "FormationComponentPointCloud"):
        if name not in parts:
            continue
        points = json.loads((root / parts[name]["file"]).read_text())["points"]
        size = parts[name].get("scale", 300)
        if name.endswith("PointCloud"):
            for i in range(drones):
                point = points[i * len(points) // drones if drones < len(points) else i % len(points)]
                lib.set_home(i, V3(*(a * size for a in point["position"])))
                lib.set_point_color(i, V3(*point.get("color", WHITE)))
            continue
        each, extra = divmod(drones, len(points) - 1)
        i = 0
        for edge, (a, b) in enumerate(pairwise(points)):
            on_edge = each + (edge < extra)
            for k in range(on_edge):
                t = 1 if i == drones - 1 else k / on_edge
                lib.set_home(
                    i, V3(*((p + (q - p) * t) * size for p, q in zip(a["position"], b["position"], strict=True)))
                )
                i += 1


def enter(lib: C.CDLL, parts: Json, now: float, running: Json) -> None:
    """Does the one-off work of a sequence; `running` keeps what outlives it."""

    def has(name: str) -> Any:
        return parts.get(name + "Component")

    if "color" in (has("MaterialRequest") or {}):
        lib.set_color(V3(*has("MaterialRequest")["color"]))
    if (c := has("ColorFadeRequest")) is not None:
        lib.begin_fade()
        running["fade"] = now, c
    if (c := has("SpinAnimationRequest")) is not None:
        low, high = pick(c, minSpeed=0, maxSpeed=0)
        lib.begin_spin(
            V3(*unit(c.get("axis", ORIGIN))),
            *pick(c, isRandomAxis=False, resetRotation=False),
            F(low),
            F(max(low, high)),
        )
        running["spin"] = now, c
    if (c := has("Boids")) is not None:
        lib.begin_boids(F(now), F(c.get("updateInterval", 0.2)))
    if (c := has("Wander")) is not None:
        lib.begin_wander(F(now), F(c.get("updateInterval", 0.2)))
    if (c := has("Dart")) is not None:
        lib.begin_dart(F(c.get("intervalMin", 2)))
    if (c := has("Swirl")) is not None:
        lib.begin_swirl(V3(*unit(c.get("axis", UP))))
    if (c := has("RandomSwirlAxisRequest")) is not None:
        lib.scatter_swirl(c.get("axisCount", 2), F(c.get("noiseStrength", 0.15)))
    if (c := has("RandomVelocityRequest")) is not None:
        lib.scatter_velocity(*map(F, pick(c, minSpeed=100, maxSpeed=200)))
    if has("Damping") is not None:
        running["damping"] = "timeline"
    elif running["damping"] == "timeline":
        running["damping"] = None


def params(parts: Json, elapsed: float, now: float, running: Json) -> "C.Array[F]":
    """Lays out the C struct `params`: per behaviour, a flag and its numbers."""
    out: list[float] = []

    def put(c: Json | None, values: Callable[[Json], list[float]]) -> None:
        out.extend([c is not None, *values(c or {})])

    def has(name: str) -> Any:
        return parts.get(name + "Component")

    def blink(c: Json) -> list[float]:
        t = 1 - abs((elapsed - c.get("delayTime", 0)) * c.get("speed", 1) % 2 - 1)
        return [0, *(a + (b - a) * t for a, b in zip(c.get("color1", WHITE), c.get("color2", WHITE), strict=True))]

    put(has("Attraction"), lambda c: field(c, mask(c.get("plane", "XYZ"))))
    put(has("Swirl"), lambda c: field(c, ORIGIN))
    put(has("Lift"), lambda c: field(c, unit(c.get("axis", UP))))
    put(
        has("Boids"),
        lambda c: pick(
            c, separationWeight=1, alignmentWeight=1, cohesionWeight=1, visionRadius=100, maxForce=5, updateInterval=0.2
        ),
    )
    put(has("Gravity"), lambda c: [a * c.get("strength", 100) for a in unit(c.get("direction", [0, -1, 0]))])
    put(has("Boundary"), lambda c: [*pick(c, radius=100, force=10), *c.get("center", ORIGIN)])
    put(has("JitterMovement"), lambda c: pick(c, strength=100))
    put(has("Wander"), lambda c: pick(c, strength=100, frequency=0.5, updateInterval=0.2))
    put(has("Dart"), lambda c: pick(c, intervalMin=2, intervalMax=5, strength=100))
    put(
        has("Steering"),
        lambda c: [c.get("stiffness", 15), 2 * c.get("dampingRatio", 1) * math.sqrt(c.get("stiffness", 15))],
    )
    put({} if running["damping"] == "prefab" else has("Damping"), lambda c: pick(c, factor=0.95))
    put(has("SpeedConstraint"), lambda c: pick(c, min=0, max=100))
    put(has("PlaneConstraint"), lambda c: [*unit(c.get("normal", UP)), c.get("distance", 0)])
    orbit = has("Orbit")
    put(
        None if orbit and 0 < orbit.get("duration", 0) <= elapsed else orbit,
        lambda c: [*unit(c.get("axis", UP)), c.get("speed", 1) * elapsed],
    )
    put(
        parts.get("VelocityRotationComponent", has("FormationRotation")),
        lambda c: pick(c, rotateSpeed=5 * ("VelocityRotationComponent" in parts)),
    )
    began, spin = running.get("spin", (0, None))
    put(None if spin and 0 < spin.get("duration", 0) <= now - began else spin, lambda c: [now - began])
    flash = has("ColorBlink")
    put(flash if flash is not None and elapsed > flash.get("delayTime", 0) else None, blink)
    began, fade = running.get("fade", (0, None))
    progress = min(1, (now - began) / fade["duration"]) if fade and fade.get("duration", 0) > 0 else 1
    put(fade, lambda c: [progress, *c.get("targetColor", WHITE)])
    if progress == 1:
        running.pop("fade", None)
    return (F * len(out))(*out)


def figures(lib: C.CDLL, drones: int, now: float) -> Json:
    sums = (C.c_double * 13)()
    lib.totals(sums)
    mean = [s / drones for s in sums]
    spread = [math.sqrt(max(0, mean[3 + k] - mean[k] ** 2)) for k in range(3)]
    return {
        "time": round(now, 4),
        "centroid": mean[:3],
        "spread": spread,
        "radius": math.hypot(*spread),
        "speed": mean[6],
        "polarization": math.hypot(*mean[7:10]),
        "color": mean[10:],
    }


def timeline(root: Path) -> Json:
    """The one that the show's config names. Our own show has Morph, which the yardstick lacks, so it has its own."""
    if root.resolve() == HERE.parents[1]:
        own: Json = json.loads((HERE / "timeline.json").read_text())
        return own
    chosen = json.loads((root / "data/config/game_config.json").read_text())["timeline"]
    timelines: list[Json] = [json.loads(path.read_text()) for path in (root / chosen["folderPath"]).glob("*.json")]
    return next(each for each in timelines if each["name"] == chosen["playName"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=HERE.parents[1], help="the folder that holds the show's data/")
    parser.add_argument("--drones", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    lib = build()
    lib.start(args.drones, args.seed)
    tick = 0
    running: Json = {"damping": "prefab"}
    report: list[Json] = []
    for sequence in timeline(args.root)["sequences"]:
        parts, steps, times, samples = sequence["components"], round(sequence["duration"] * 60), [], []
        enter(lib, parts, tick / 60, running)
        place(lib, parts, args.root, args.drones)
        for done in range(1, steps + 1):
            tick += 1
            values = params(parts, (done - 1) / 60, (tick - 1) / 60, running)
            began = time.perf_counter()
            lib.step(values, tick, args.threads)
            times.append(1000 * (time.perf_counter() - began))
            if done in (steps // 2, steps):
                samples.append(figures(lib, args.drones, tick / 60))
        report.append(
            {
                "name": sequence["name"],
                "steps": steps,
                "total_ms": sum(times),
                "median_ms": statistics.median(times),
                "max_ms": max(times),
                "samples": samples,
            }
        )
    print(
        json.dumps(
            {
                "drones": args.drones,
                "threads": args.threads,
                "total_ms": sum(s["total_ms"] for s in report),
                "sequences": report,
            },
            indent=1,
        )
    )


if __name__ == "__main__":
    main()
