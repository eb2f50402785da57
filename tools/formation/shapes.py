"""Formations that come from a formula."""

import itertools
import math

import numpy as np

from .errors import InputError
from .mesh import Mesh, edge_stroke, surface_cloud
from .points import GOLDEN, Floats, Formation
from .stroke import resample_curve

_FINE = 200_000  # samples of a curve before it is cut to even lengths


def cube(count: int, surface: bool) -> Formation:
    corners = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
    faces = [0, 1, 3, 2, 4, 6, 7, 5, 0, 4, 5, 1, 2, 3, 7, 6, 0, 2, 6, 4, 1, 5, 7, 3]
    mesh = Mesh(corners, np.array(faces), np.full(6, 4))
    return surface_cloud(mesh, count) if surface else edge_stroke(mesh, count)


def sphere(count: int, turns: int) -> Formation:
    """A spiral from pole to pole."""
    t = np.linspace(-0.5, 0.5, _FINE)
    return _path(_spherical(t * turns * math.tau, t * math.pi), count)


def sphere_surface(count: int) -> Formation:
    index = np.arange(count)
    latitude = np.arcsin((2 * index + 1) / count - 1)
    return Formation(_spherical(index * GOLDEN * math.tau, latitude)).as_cloud()


def lorenz(count: int, duration: float) -> Formation:
    """The attractor, with its two wings facing the camera."""
    step, settling = 0.001, 2000
    x, y, z = -8.0, 8.0, 27.0
    curve = []
    # Only + and * on doubles, so that chaos unfolds alike on every machine.
    for _ in range(settling + round(duration / step)):
        u = x + step / 2 * (10 * (y - x))
        v = y + step / 2 * (x * (28 - z) - y)
        w = z + step / 2 * (x * y - 8 / 3 * z)
        x += step * (10 * (v - u))
        y += step * (u * (28 - w) - v)
        z += step * (u * v - 8 / 3 * w)
        curve.append((0.8 * x + 0.6 * y, z, 0.6 * x - 0.8 * y))
    return _path(np.array(curve[settling:]), count)


def torus_knot(count: int, p: int, q: int) -> Formation:
    """A closed curve that winds `p` times round the Z axis and `q` times through the hole."""
    t = np.linspace(0, math.tau / math.gcd(p, q), _FINE)
    radius = 2 + np.cos(q * t)
    return _path(np.stack([radius * np.sin(p * t), radius * np.cos(p * t), np.sin(q * t)], 1), count)


def superformula(count: int, turns: int, m: float, n1: float, n2: float, n3: float) -> Formation:
    """A spiral from pole to pole over Gielis's supershape."""

    def radius(angle: Floats) -> Floats:
        base = np.abs(np.cos(m * angle / 4)) ** n2 + np.abs(np.sin(m * angle / 4)) ** n3
        result: Floats = (base / base.min()) ** (-1 / n1)
        return result

    t = np.linspace(-0.5, 0.5, _FINE)
    longitude, latitude = (t * turns + 0.5) % 1 * math.tau - math.pi, t * math.pi
    with np.errstate(all="ignore"):
        curve = _spherical(longitude, latitude) * radius(latitude)[:, None]
        curve[:, ::2] *= radius(longitude)[:, None]
    if not np.isfinite(curve).all():
        raise InputError("the superformula has no finite shape; try a smaller --n2 and --n3")
    return _path(curve, count)


def _spherical(longitude: Floats, latitude: Floats) -> Floats:
    ring = np.cos(latitude)
    return np.stack([ring * np.sin(longitude), np.sin(latitude), ring * np.cos(longitude)], axis=1)


def _path(curve: Floats, count: int) -> Formation:
    return Formation(resample_curve(curve, count), is_path=True)
