"""Shapes with a common centre, and the best that any matching of two can do."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sim_support import assert_close, unit

# Puts the drones on a formation's places at once.
CUT = {"Morph": {"duration": 0}}


def random(count):
    return np.random.default_rng(count)


def ring(count):
    angles = np.arange(count) * 2 * np.pi / count
    return 200 * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])


def square(count):
    return 170 * ring(count) / np.abs(ring(count)).max(axis=1, keepdims=True)


def grid(count):
    side = int(np.ceil(np.sqrt(count)))
    places = np.column_stack([*np.divmod(np.arange(count), side), np.zeros(count)]) * 300 / side
    return places - places.mean(axis=0)


def sphere(count):
    return 200 * unit(random(count).normal(size=(count, 3)))


def cube(count):
    return random(count + 1).uniform(-150, 150, (count, 3))


def helix(count):
    along = np.linspace(-1, 1, count)
    return np.column_stack([120 * np.cos(13 * along), 200 * along, 120 * np.sin(13 * along)])


def clumps(count):
    centers = 200 * np.array([[1, 0, 0], [-1, 0, 0], [0, 1, 0.3], [0, -1, -0.3], [0, 0, 0]])
    return centers[np.arange(count) % 5] + random(count).normal(0, 12, (count, 3))


def _digit(count, bars):
    """Of seven bars, as on a clock: top, upper right, lower right, bottom, lower left, upper left and middle."""
    middles = np.array([[0, 2], [1, 1], [1, -1], [0, -2], [-1, -1], [-1, 1], [0, 0]])[bars][
        np.arange(count) % len(bars)
    ]
    extents = np.where(middles[:, :1] == 0, [1, 0.25], [0.25, 1])
    flat = middles + extents * random(count + len(bars)).uniform(-1, 1, (count, 2))
    return 80 * np.column_stack([flat, np.zeros(count)])


def eight(count):
    return _digit(count, [0, 1, 2, 3, 4, 5, 6])


def three(count):
    return _digit(count, [0, 1, 2, 3, 6])


def two(count):
    return _digit(count, [0, 1, 6, 4, 3])


def shuffled(places):
    return random(7).permutation(places)


def waste(start, end):
    """The sum of squared paths, over the least that takes the drones to the same places."""
    costs = cdist(start, end, "sqeuclidean")
    return costs.trace() / costs[linear_sum_assignment(costs)].sum()


def assert_on_places(positions, places, tolerance=1e-3):
    """One on each. Returns which place each has."""
    distances, taken = KDTree(places).query(positions)
    assert_close(distances, 0, tolerance)
    assert sorted(taken) == list(range(len(places)))
    return taken
