"""The Camera component, by where three markers appear."""

import numpy as np
import pytest
from view_support import read_picture, sees_markers


def round_y(angle, distance=800):
    return (distance * np.sin(angle), 0, distance * np.cos(angle))


def film(stage, *cameras):
    """A second of stillness, and a second for each camera. Frame k is taken k quarters of a second after the first."""
    still = stage.markers()
    stage.timeline(*((1, still if camera is None else {**still, "Camera": camera}) for camera in (None, *cameras)))
    stage.run(
        "render", "--from", 1, "--to", 1.1 + len(cameras), "--fps", 4, "--no-glow", "--drones", 3, "-o", "frames/"
    )
    return [read_picture(path) for path in sorted((stage.root / "frames").iterdir())]


def test_cut_sets_what_it_names_and_the_rest_stays(stage):
    eye, target = (300, 400, -500), (20, 40, 0)
    frames = film(stage, {"position": eye, "target": target}, {"fov": 60}, None, {"target": [0, 0, 0]})
    assert sees_markers(frames[0])
    assert sees_markers(frames[1], eye=eye, target=target)
    assert sees_markers(frames[5], eye=eye, target=target, fov=60)
    assert sees_markers(frames[9], eye=eye, target=target, fov=60)
    assert sees_markers(frames[13], eye=np.subtract(eye, target), fov=60)


@pytest.mark.parametrize(
    ("easing", "shares"),
    [
        ("Linear", (1 / 4, 1 / 2, 3 / 4, 1)),
        ("In", (1 / 16, 1 / 4, 9 / 16, 1)),
        ("Out", (7 / 16, 3 / 4, 15 / 16, 1)),
        ("InOut", (5 / 32, 1 / 2, 27 / 32, 1)),
    ],
)
def test_move_swings_round_the_target_with_its_easing(stage, easing, shares):
    frames = film(stage, {"position": round_y(-1, 600), "fov": 55, "duration": 1, "easing": easing})
    for frame, share in zip(frames[1:], shares, strict=True):
        assert sees_markers(frame, eye=round_y(-share, 800 - 200 * share), fov=45 + 10 * share)


def test_move_takes_the_short_way_round(stage):
    frames = film(stage, {"position": round_y(2.8)}, {"position": round_y(-2.8), "duration": 1})
    assert sees_markers(frames[6], eye=round_y(np.pi))


def test_orbit_goes_on_until_the_camera_is_set_again(stage):
    frames = film(stage, {"orbitSpeed": 0.3}, None, {})
    for k, frame in enumerate(frames):
        assert sees_markers(frame, eye=round_y(0.3 * min(k / 4, 2))), k


def test_move_into_an_orbit_ends_at_its_position(stage):
    frames = film(stage, {"position": round_y(0.5), "duration": 0.5, "orbitSpeed": -1.2})
    assert sees_markers(frames[2], eye=round_y(0.5))
    assert sees_markers(frames[4], eye=round_y(-0.1))


def test_move_that_is_cut_short_hands_on_its_place(stage):
    frames = film(stage, {"position": round_y(1), "duration": 2, "easing": "Linear"}, {})
    assert sees_markers(frames[8], eye=round_y(0.5))
