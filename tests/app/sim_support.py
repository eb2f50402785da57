"""Writes shows, plays them with `droneshow`, and reads back the swarm."""

import io
import json
import resource
import subprocess
from typing import NamedTuple

import numpy as np
from time_limit import TIME_LIMIT

DT = 1 / 60
CONFIG = "data/config/game_config.json"
PREFAB = "data/prefab/prefab.json"
TIMELINE = "data/timeline/timeline.json"

# Within a second this leaves drones at all distances up to 300, each moving away from the origin.
SCATTER = {"RandomVelocityRequest": {"minSpeed": 1, "maxSpeed": 300}}

# Three seconds of every kind of work, for a show that has the formation `shape`.
SHAPE = {"file": "data/formation/shape.json", "scale": 50}
BUSY = [
    (1, {**SCATTER, "Wander": {}, "Dart": {"intervalMin": 0.1, "intervalMax": 0.3}, "Swirl": {},
         "RandomSwirlAxisRequest": {}, "ColorFadeRequest": {"targetColor": [9, 9, 9], "duration": 1.5},
         "SpinAnimationRequest": {"isRandomAxis": True, "maxSpeed": 3, "duration": 1.2}}),
    (1, {"Boids": {}, "SpatialPartition": {}, "VelocityRotation": {}, "JitterMovement": {}, "SpeedConstraint": {},
         "Attraction": {}, "Lift": {}, "Boundary": {}, "PlaneConstraint": {}, "ColorBlink": {"color2": [0, 0, 0]}}),
    (0.5, {"FormationComponentWireframe": SHAPE, "Steering": {}, "Orbit": {"duration": 0.3}, "Damping": {}}),
    (0.5, {"FormationComponentPointCloud": SHAPE, "Steering": {}, "Gravity": {}, "Camera": {"fov": 30}}),
]  # fmt: skip


class Swarm(NamedTuple):
    """A row a drone."""

    position: np.ndarray
    velocity: np.ndarray
    rotation: np.ndarray
    color: np.ndarray


def length(vectors):
    return np.linalg.norm(vectors, axis=-1, keepdims=True)


def unit(vectors):
    vectors = np.asarray(vectors, dtype=float)
    return np.where(length(vectors) ** 2 < 1e-5, 0, vectors / np.maximum(length(vectors), 1e-30))


def turned(points, axis, angle):
    k = unit(axis)
    return points * np.cos(angle) + np.cross(k, points) * np.sin(angle) + np.outer(points @ k, k) * (1 - np.cos(angle))


def assert_close(actual, expected, tolerance):
    np.testing.assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), rtol=0, atol=tolerance)


def assert_uniform(values, low, high):
    """Kolmogorov and Smirnov's test, which uniform values fail once in about 100,000 times."""
    shares = np.sort((np.ravel(values) - low) / (high - low))
    assert shares[0] > -1e-3 and shares[-1] < 1 + 1e-3
    assert np.abs(shares - (np.arange(len(shares)) + 0.5) / len(shares)).max() < 2.5 / np.sqrt(len(shares))


def assert_random_directions(vectors):
    """On a sphere, the height along any axis is uniform."""
    assert_close(length(vectors), 1, 1e-3)
    for axis in (*np.eye(3), unit([1, 2, 3])):
        assert_uniform(vectors @ axis, -1, 1)


class Show:
    def __init__(self, program, root):
        self.program, self.root = program, root

    @classmethod
    def create(cls, program, root):
        show = cls(program, root)
        spawn = {"initialSpawnCount": 203}  # whole vectors and a remainder
        show.write(CONFIG, {"spawn": spawn, "prefab": {"spawnName": "P"}, "timeline": {"playName": "T"}})
        show.prefab()
        show.timeline((1, {}))
        return show

    def write(self, path, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def prefab(self, **components):
        self.write(PREFAB, {"name": "P", "components": {"Drone": {}, **components}})

    def timeline(self, *sequences):
        """Each sequence is a duration, components and perhaps groups, and is named s0, s1 and so on."""
        keys = ("duration", "components", "groups")
        listed = [{"name": f"s{k}", **dict(zip(keys, each, strict=False))} for k, each in enumerate(sequences)]
        self.write(TIMELINE, {"name": "T", "sequences": listed})

    def formation(self, positions, colors=None, name="shape"):
        points = [{"position": each} for each in np.asarray(positions).tolist()]
        for point, color in zip(points, [] if colors is None else np.asarray(colors).tolist(), strict=False):
            point["color"] = color
        return self.write(f"data/formation/{name}.json", {"points": points})

    def cloud(self, name, positions, colors=None, **fields):
        """A point cloud on just those positions."""
        return {"FormationComponentPointCloud": {"file": self.formation(positions, colors, name), "scale": 1, **fields}}

    def run(self, *arguments, status=0, memory=None):
        """Runs in the root. `memory` caps the address space, in bytes."""

        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))

        command = [self.program, *map(str, arguments)]
        done = subprocess.run(
            command,
            cwd=self.root,
            capture_output=True,
            text=True,
            timeout=TIME_LIMIT,
            preexec_fn=cap if memory else None,
        )
        assert done.returncode == status, done.stderr
        return done

    def report(self, *arguments, **options):
        return json.loads(self.run("sim", "--json", *arguments, **options).stdout)

    def after(self, ticks, *arguments):
        """The swarm once that many ticks have run."""
        printed = self.run("sim", "--threads", 1, "--until", ticks / 60, "--dump", "/dev/stderr", *arguments).stderr
        rows = np.loadtxt(io.StringIO(printed[printed.index("id,x,y,z") :]), delimiter=",", skiprows=1, ndmin=2)
        return Swarm(rows[:, 1:4], rows[:, 4:7], rows[:, 7:11], rows[:, 11:14])

    def across(self, tick, *arguments):
        """The swarm before and after a tick."""
        return self.after(tick, *arguments), self.after(tick + 1, *arguments)

    def forces(self, first, end, *arguments):
        """By tick, drone and axis: the force that explains each change of velocity."""
        return np.diff([self.after(tick, *arguments).velocity for tick in range(first, end + 1)], axis=0) / DT
