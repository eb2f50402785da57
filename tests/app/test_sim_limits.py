"""Bad arguments, stated limits, and shows that are valid but extreme."""

import numpy as np
import pytest
from sim_support import BUSY, CONFIG, SCATTER, TIMELINE

GIGABYTE = 10**9


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("sim --drones 99999999999", "--drones takes a whole number from 0 to 30000000"),
        ("sim --drones -1", "--drones takes"),
        ("sim --drones 1e3", "--drones takes"),
        ("sim --drones", "--drones needs a value"),
        ("sim --threads 0", "--threads takes a whole number from 1 to 256"),
        ("sim --threads=257", "--threads takes"),
        ("sim --seed 18446744073709551616", "--seed takes"),
        ("sim --until nan", "--until takes"),
        ("sim --until 1e999", "--until takes"),
        ("sim --until -1", "--until takes"),
        ("sim --until 1,5", "--until takes"),
        ("sim --isa neon", "baseline, avx2 or avx512"),
        ("sim --log-level loud", "debug, info, warning or error"),
        ("sim --json=1", "takes no value"),
        ("sim --dornes 5", "did you mean `--drones`?"),
        ("chek", "did you mean `check`?"),
        ("check --json", "does not take --json"),
        ("sim show.json", "did not expect `show.json`"),
    ],
)
def test_bad_usage(show, arguments, told):
    done = show.run(*arguments.split(), status=2, memory=GIGABYTE)
    assert told in done.stderr and not done.stdout


@pytest.mark.parametrize("drones", [30_000_000, 12_000_000])
def test_more_drones_than_fit_are_refused(show, drones):
    assert "try fewer" in show.run("sim", "--drones", drones, status=1, memory=GIGABYTE).stderr


def test_the_most_threads_run_unless_their_stacks_do_not_fit(show):
    assert show.report("--threads", 256, "--until", 0.1)["threads"] == 256
    assert "try fewer threads" in show.run("sim", "--threads", 256, status=1, memory=GIGABYTE // 10).stderr


def test_files_past_a_limit_are_refused(show):
    def refusal():
        return show.run("check", "--timeline", TIMELINE, status=1, memory=GIGABYTE).stderr

    with (show.root / TIMELINE).open("wb") as file:
        file.truncate(3 * GIGABYTE)
    assert "512 MiB" in refusal()
    show.write(TIMELINE, "[" * 1_000_000)
    assert "128" in refusal()
    show.write(TIMELINE, {"name": "T" * 2**21, "sequences": []})
    assert "1 MiB" in refusal()
    show.timeline((1e300, {}))
    assert "828 days" in refusal()
    show.timeline((1, {"FormationComponentWireframe": {"file": "/dev/zero"}}))
    assert "/dev/zero" in refusal()
    show.write(CONFIG, {"spawn": {"initialSpawnCount": 99999999999}})
    assert "spawn.initialSpawnCount" in refusal()


def test_a_formation_of_a_million_points(show):
    """Any step that was quadratic would take hours."""

    def peak_with(count):
        points = ",".join(f'{{"position":[{k},0.25,0],"color":[{k % 256},0,0]}}' for k in range(count))
        show.write("big.json", f'{{"points":[{points}]}}')
        report = show.report("--drones", 2, "--threads", 1, memory=GIGABYTE)
        assert report["sequences"][0]["samples"][-1]["color"][0] == count // 2 % 256 / 2
        return report["peak_rss_mb"]

    show.timeline((0.1, {"FormationComponentPointCloud": {"file": "big.json"}}))
    assert peak_with(1_000_000) < min(11 * peak_with(100_000), 400)


def test_a_timeline_of_many_sequences(show):
    show.timeline(*[(0.001, {"Gravity": {"strength": k}}) for k in range(20_000)])
    assert len(show.report("--drones", 1)["sequences"]) == 20_000


@pytest.mark.parametrize("drones", [0, 1, 2])
@pytest.mark.parametrize("scale", [1, 1e-9])
def test_few_drones_one_point_and_sequences_shorter_than_a_tick(show, drones, scale):
    show.formation([[1, 2, 3]])
    show.timeline(*[(duration * scale, components) for duration, components in BUSY])
    done = show.run("sim", "--drones", drones, "--until", 7, "--dump", "out.csv")
    rows = (show.root / "out.csv").read_text().splitlines()[1:]
    assert len(rows) == drones and not done.stderr
    assert all(np.isfinite(float(value)) for row in rows for value in row.split(","))


@pytest.mark.parametrize("neighbors", ["FirstFound", "Nearest"])
@pytest.mark.parametrize("radius", [0, 100, 3e38])
def test_a_flock_on_one_point_stays_there(show, neighbors, radius):
    """Each drone looks in every tick and finds nobody: 10^11 pairs, if it tried them all."""
    show.timeline((0.5, {"Boids": {"neighbors": neighbors, "visionRadius": radius}, "SpatialPartition": {}}))
    assert show.report("--drones", 60_000)["sequences"][0]["samples"][-1]["radius"] == 0


def test_a_position_that_is_no_longer_finite_is_told_once_with_its_sequence(show):
    flock = {"Boids": {}, "SpatialPartition": {}, "VelocityRotation": {}}
    show.timeline((1, SCATTER), (1, {"Steering": {"stiffness": 1e9}}), (1, flock))
    done = show.run("sim", "--json", "--until", 6)
    (line,) = done.stderr.splitlines()
    assert line.startswith(f"{TIMELINE}:") and "in sequence `s1`" in line and "203 of 203" in line
    assert "nan" not in done.stdout.lower() and "null" in done.stdout


def swollen(value, size):
    if isinstance(value, dict):
        return {key: swollen(each, size) for key, each in value.items()}
    return size if isinstance(value, float) else value


@pytest.mark.parametrize("size", [3e38, 1e-40])
def test_huge_and_tiny_numbers_everywhere(show, size):
    field = {"strength": 1.0, "maxForce": 1.0, "profile": {"radius": 1.0, "innerScale": 1.0, "falloff": "Quadratic"}}
    components = {
        "RandomVelocityRequest": {"maxSpeed": 1.0},
        "SpinAnimationRequest": {"isRandomAxis": True, "maxSpeed": 1.0, "duration": 1.0},
        "Boids": {"visionRadius": 1.0, "maxForce": 1.0, "cohesionWeight": 1.0, "updateInterval": 0},
        "Wander": {"strength": 1.0, "frequency": 1.0, "updateInterval": 1.0},
        "Dart": {"strength": 1.0, "intervalMin": 0, "intervalMax": 1.0},
        "Gravity": {"strength": 1.0},
        "ColorBlink": {"speed": 1.0},
        "RandomSwirlAxisRequest": {"axisCount": 2**31 - 1, "noiseStrength": 1.0},
        "VelocityRotation": {"rotateSpeed": 1.0},
        "SpatialPartition": {},
        **dict.fromkeys(["Attraction", "Lift", "Swirl"], field),
    }
    show.timeline((0.2, SCATTER), (1, swollen(components, size)), (0.5, BUSY[1][1]))
    choices = [("--threads", 1), ("--threads", 3, "--isa", "baseline")]
    assert len({show.report("--drones", 3000, *options)["hash"] for options in choices}) == 1
