"""A formation in memory: its size, its order and its JSON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from .errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

GOLDEN = (5**0.5 - 1) / 2
_ROWS_PER_CHUNK = 1 << 16


@dataclass(frozen=True)
class Formation:
    positions: Floats
    colors: Floats | None = None  # 0 to 255
    is_path: bool = False

    def take(self, rows: Ints) -> "Formation":
        colors = None if self.colors is None else self.colors[rows]
        return replace(self, positions=self.positions[rows], colors=colors)

    def picked(self, count: int) -> "Formation":
        """Keep `count` points at an even stride; a path keeps both of its ends."""
        total = len(self.positions)
        if self.is_path:
            return self.take(np.arange(count) * (total - 1) // (count - 1))
        return self.take(np.arange(count) * total // count)

    def as_cloud(self) -> "Formation":
        """Order the points so that the show's stride through them covers the shape evenly."""
        return replace(self.take(hilbert_order(self.positions)), is_path=False)

    def fitted(self) -> "Formation":
        return replace(self, positions=fit(self.positions))


def fit(positions: Floats) -> Floats:
    """Centre the bounding box on the origin, and make its largest half-extent 1."""
    low, high = positions.min(axis=0) / 2, positions.max(axis=0) / 2  # halves cannot overflow
    half = float((high - low).max())
    if half == 0:
        raise InputError("all the points are in one place, so the formation has no size")
    fitted: Floats = (positions - (low + high)) / half
    return fitted


def lengths(vectors: Floats) -> Floats:
    result: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return result


def ranks(counts: Ints) -> Ints:
    """Number the members of consecutive groups: counts [2, 3] give [0, 1, 0, 1, 2]."""
    result: Ints = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return result


def share(total: int, weights: Floats) -> Ints:
    """Split `total` in proportion to the weights, passing each rounding error to the next."""
    running = np.cumsum(weights)
    result: Ints = np.diff(np.rint(running / running[-1] * total).astype(np.int64), prepend=0)
    return result


def hilbert_order(positions: Floats) -> Ints:
    """Sort along a Hilbert curve, so that every run of points is a compact patch.

    The key comes from Skilling's transform (Programming the Hilbert curve, 2004).
    """
    bits = 12
    low = positions.min(axis=0) / 2
    extent = positions.max(axis=0) / 2 - low
    axes = [
        ((positions[:, k] / 2 - low[k]) / extent.max() * (2**bits - 1)).astype(np.uint16)
        for k in range(3)
        if extent[k] > 0
    ]
    for bit in range(bits - 1, 0, -1):
        below = np.uint16((1 << bit) - 1)
        for axis in axes:
            flip = ((axis >> bit) & 1) * below
            swap = (axes[0] ^ axis) & below & ~flip
            axes[0] ^= flip | swap
            axis ^= swap
    key = np.zeros(len(positions), np.int64)
    for bit in range(bits - 1, -1, -1):
        for axis in axes:
            key <<= 1
            key |= (axis >> bit) & 1
    for shift in (1, 2, 4, 8, 16, 32):  # from Gray code
        key ^= key >> shift
    return np.argsort(key, kind="stable")


def to_json(formation: Formation, name: str, decimals: int) -> Iterator[bytes]:
    """Give the file in pieces, a point to a line."""
    count = len(formation.positions)
    yield f'{{"name":{json.dumps(name)},"drone_count":{count},"points":[\n'.encode()
    # Rounded coordinates repeat, so each is formatted once.
    unit = 10**decimals
    steps = np.rint(formation.positions * unit).astype(np.int64)
    if np.abs(steps).max() <= unit:  # counting is quicker than sorting
        steps += unit
        values, used = np.arange(-unit, unit + 1), np.flatnonzero(np.bincount(steps.ravel()))
    else:
        values, inverse = np.unique(steps, return_inverse=True)
        steps, used = inverse.reshape(-1, 3), np.arange(len(values))
    words = np.empty(len(values), object)
    words[used] = [f"{v:.{decimals}f}".rstrip("0").rstrip(".") for v in values[used] / unit]
    levels = np.array([str(level) for level in range(256)], object)
    for start in range(0, count, _ROWS_PER_CHUNK):
        rows = slice(start, start + _ROWS_PER_CHUNK)
        cells, form = words[steps[rows]], '{"position":[%s,%s,%s]}'
        if formation.colors is not None:
            colors = np.rint(formation.colors[rows]).astype(np.int64)
            cells, form = np.hstack([cells, levels[colors]]), form[:-1] + ',"color":[%s,%s,%s]}'
        text = ",\n".join([form] * len(cells)) % tuple(cells.ravel())
        yield (text + (",\n" if rows.stop < count else "\n]}\n")).encode()
