"""The boids rule, against a search of every pair."""

import numpy as np
import pytest
from sim_support import DT, SCATTER, assert_close, length

WEIGHTS = {"separationWeight": 300, "alignmentWeight": 2, "cohesionWeight": 5}
DEFAULTS = dict.fromkeys(WEIGHTS, 1) | {"visionRadius": 100, "maxForce": 5, "neighbors": "FirstFound"}


def flock(show, boids, scatter=SCATTER):
    """Boids start in tick 60."""
    show.timeline((1, scatter), (9, {"SpatialPartition": {}, "Boids": boids}))


def neighbors(positions, boids):
    """For each drone, in the order of the rule. Distances are floats, so that the edge of sight falls where it does."""
    positions = positions.astype(np.float32)
    cells = np.clip(np.floor(positions / np.float32(100)), -10, 9)
    scan = np.lexsort(cells.T)
    for own in positions:
        x, y, z = ((positions - own) ** 2).T
        squares = (x + y) + z
        order = scan if boids["neighbors"] == "FirstFound" else np.argsort(squares, kind="stable")
        seen = (squares >= np.float32(0.001)) & (squares <= np.float32(boids["visionRadius"]) ** 2)
        yield order[seen[order]][:16]


def expected_forces(swarm, boids):
    boids = DEFAULTS | boids
    forces = np.zeros_like(swarm.position)
    for own, others in enumerate(neighbors(swarm.position, boids)):
        if not len(others):
            continue
        away = swarm.position[own] - swarm.position[others]
        force = (
            boids["separationWeight"] * (away / (length(away) ** 2 + 1e-4)).mean(axis=0)
            + boids["alignmentWeight"] * (swarm.velocity[others].mean(axis=0) - swarm.velocity[own])
            - boids["cohesionWeight"] * away.mean(axis=0)
        )
        forces[own] = force * min(1, boids["maxForce"] / length(force)[0])
    return forces


@pytest.mark.parametrize("kind", ["FirstFound", "Nearest"])
@pytest.mark.parametrize(
    ("speed", "values"),
    [
        pytest.param(300, {}, id="defaults"),
        pytest.param(300, WEIGHTS | {"maxForce": 1e4}, id="crowded"),
        pytest.param(700, WEIGHTS | {"visionRadius": 50, "maxForce": 200}, id="few in sight"),
        pytest.param(2500, WEIGHTS | {"visionRadius": 330, "maxForce": 1e4}, id="past the grid's edge"),
        pytest.param(1.1, WEIGHTS | {"maxForce": 1e4}, id="some too near"),
    ],
)
def test_forces_follow_the_rule(show, kind, speed, values):
    boids = values | {"neighbors": kind, "updateInterval": 0}
    flock(show, boids, {"RandomVelocityRequest": {"minSpeed": 1, "maxSpeed": speed}})
    before, after = show.across(61, "--drones", 1500)
    expected = expected_forces(before, boids)
    assert (length(expected) > 1).mean() > 0.3
    assert_close((after.velocity - before.velocity) / DT, expected, 0.05)


def test_a_force_is_held_between_refreshes_that_come_at_each_drones_pace(show):
    boids = {"visionRadius": 2000, "maxForce": 1e4}
    flock(show, boids)
    swarms = [show.after(tick) for tick in range(60, 92)]
    forces = np.diff([each.velocity for each in swarms], axis=0) / DT
    changed = length(np.diff(forces, axis=0, prepend=0))[..., 0] > 0.05
    for tick in (3, 20):
        assert_close(forces[tick][changed[tick]], expected_forces(swarms[tick], boids)[changed[tick]], 0.05)
    changes = [np.flatnonzero(each) for each in changed.T]
    assert {each[0] for each in changes} <= set(range(13))
    assert np.bincount([each[0] for each in changes]).max() < 40
    assert {gap for each in changes for gap in np.diff(each)} == {10, 11, 12, 13, 14, 15}


def test_a_drone_that_sees_nobody_looks_again_in_every_tick(show):
    def searches(seconds):
        return show.report("--until", seconds)["sequences"][1]["searches"]

    flock(show, {}, scatter={})  # all stay at the origin, too near to see each other
    assert searches(3) - searches(2) == 60 * 203
    assert not show.after(180).velocity.any()


def test_boids_need_the_grid(show):
    show.timeline((1, SCATTER), (9, {"Boids": {"updateInterval": 0}}))
    assert not show.forces(61, 62).any()


@pytest.mark.parametrize("kind", ["FirstFound", "Nearest"])
def test_threads_and_instruction_sets_change_no_bit(show, kind):
    flock(show, WEIGHTS | {"maxForce": 300, "neighbors": kind})
    common = ("--drones", 9000, "--until", 1.5)
    best = show.report(*common, "--threads", 1)
    sets = ["baseline", "avx2", "avx512"]
    for isa in sets[: sets.index(best["isa"]) + 1]:
        other = show.report(*common, "--threads", 3, "--isa", isa)
        assert other["hash"] == best["hash"]
        assert other["sequences"][1]["searches"] == best["sequences"][1]["searches"] > 9000
