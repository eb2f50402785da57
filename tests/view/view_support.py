"""Draws shows with `droneshow`, and drives its window."""

import os
import subprocess
import time

import numpy as np
from PIL import Image, ImageGrab
from sim_support import CONFIG, TIMELINE, Show, unit
from time_limit import TIME_LIMIT

WIDTH, HEIGHT = 320, 240
EYE = (0, 0, 800)

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
NIGHT = (2, 3, 8)
MARKERS = {RED: (150, 0, 0), GREEN: (0, 120, 0), BLUE: (-90, -60, 110)}

# Drones are on their targets within a quarter of a second.
SNAP = {"stiffness": 1500, "dampingRatio": 0.75}

# Every drone's path depends on all that came before, so only the same ticks give the same state.
FLOCK = {"SpatialPartition": {}, "Boids": {"maxForce": 200}, "Wander": {}, "VelocityRotation": {}, "Boundary": {}}
BUSY = [(1, {"RandomVelocityRequest": {}}), (2, FLOCK), (1, {"JitterMovement": {}, "Dart": {}}), (4, FLOCK)]


def ball(radius):
    return {"PrimitiveMesh": {"type": "Sphere", "scale": [radius] * 3}}


def paint(color):
    return {"MaterialRequest": {"color": color, "shaderType": "UnLit"}}


class Stage(Show):
    """A show of white balls in a small window."""

    @classmethod
    def create(cls, program, root):
        stage = super().create(program, root)
        stage.config()
        stage.prefab(**ball(8), MaterialRequest={"shaderType": "UnLit"})
        return stage

    def config(self, drones=200, eye=EYE, size=(WIDTH, HEIGHT)):
        config = {
            "window": {"width": size[0], "height": size[1]},
            "camera": {"position": eye},
            "spawn": {"initialSpawnCount": drones, "userSpawnNum": 30, "userDestroyNum": 70},
            "prefab": {"spawnName": "P"},
            "timeline": {"playName": "T"},
        }
        self.write(CONFIG, config)

    def named(self, *names):
        """A second for each name, with nothing to see."""
        self.config(drones=0)
        sequences = [{"name": name, "duration": 1, "components": {}} for name in names]
        self.write(TIMELINE, {"name": "T", "sequences": sequences})

    def markers(self):
        """Components that put the drones at MARKERS."""
        file = self.formation(list(MARKERS.values()), list(MARKERS))
        return {"FormationComponentPointCloud": {"file": file, "scale": 1}, "Steering": SNAP}

    def picture(self, seconds, *arguments):
        self.run("render", "--at", seconds, "-o", "picture.png", *arguments)
        return read_picture(self.root / "picture.png")

    def state_after(self, ticks, *arguments):
        self.run("sim", "--until", ticks / 60, "--dump", "sim.csv", *arguments)
        return (self.root / "sim.csv").read_text()


def read_picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"), dtype=int)


def near(picture, color, tolerance=24):
    return np.abs(picture - color).max(axis=2) <= tolerance


def spot(picture, color):
    """The middle of what has a colour, as x and y; NaN if nothing has."""
    rows, columns = np.nonzero(near(picture, color))
    return np.array([columns.mean(), rows.mean()]) + 0.5 if len(rows) else np.full(2, np.nan)


def project(point, eye=EYE, target=(0, 0, 0), fov=45, size=(WIDTH, HEIGHT)):
    """Where a right-handed pinhole camera with Y up sees a point."""
    forward = unit(np.subtract(target, eye))
    right = unit(np.cross(forward, (0, 1, 0)))
    offset = np.subtract(point, eye)
    pixels = size[1] / 2 / np.tan(np.radians(fov) / 2) / (offset @ forward)
    return np.divide(size, 2) + pixels * np.array([offset @ right, offset @ np.cross(forward, right)])


def sees_markers(picture, **camera):
    size = picture.shape[1::-1]
    return all(np.abs(spot(picture, c) - project(at, size=size, **camera)).max() < 0.8 for c, at in MARKERS.items())


def wait_until(condition, explain):
    deadline = time.monotonic() + TIME_LIMIT
    while not condition():
        assert time.monotonic() < deadline, explain()
        time.sleep(0.02)


class Window:
    def __init__(self, stage, folder, *arguments):
        self.log_file, self.dump = folder / "play.log", folder / "play.csv"
        command = [stage.program, "play", "--no-glow", "--log-level", "info", "--dump", self.dump, *map(str, arguments)]
        with self.log_file.open("w") as log:
            self.process = subprocess.Popen(command, cwd=stage.root, stdout=log, stderr=log)

    def log(self):
        return self.log_file.read_text()

    def xdotool(self, *words):
        assert self.process.poll() is None, self.log()
        return subprocess.run(["xdotool", *words], capture_output=True, text=True, timeout=TIME_LIMIT).stdout.strip()

    def find(self):
        search = ("search", "--onlyvisible", "--name", "drones.*droneshow$")
        wait_until(lambda: self.xdotool(*search), self.log)
        self.id = self.xdotool(*search)
        self.do(f"windowfocus --sync {self.id}")
        return self

    def do(self, command):
        self.xdotool(*command.split())

    def title(self):
        return self.xdotool("getwindowname", self.id)

    def expect(self, text):
        """Waits for a text in the title, which changes once its frame is drawn."""
        wait_until(lambda: text in self.title(), lambda: f"no `{text}` in `{self.title()}`\n{self.log()}")

    def picture(self):
        lines = self.xdotool("getwindowgeometry", "--shell", self.id).split()
        box = {name: int(value) for name, value in (line.split("=") for line in lines)}
        screen = np.asarray(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]), dtype=int)
        return screen[box["Y"] :, box["X"] :][: box["HEIGHT"], : box["WIDTH"]]

    def sees(self, condition):
        wait_until(lambda: condition(self.picture()), lambda: f"the picture never came\n{self.log()}")

    def quit(self):
        self.do("key Escape")
        return self.end()

    def end(self):
        """Returns the state that it ended in."""
        assert self.process.wait(TIME_LIMIT) == 0, self.log()
        return self.dump.read_text()
