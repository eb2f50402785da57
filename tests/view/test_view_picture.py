"""What `droneshow render --at` draws, against answers worked out here."""

import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from sim_support import SCATTER, unit
from view_support import BLUE, GREEN, HEIGHT, NIGHT, RED, SNAP, WHITE, WIDTH, ball, near, project, sees_markers, spot

PIXELS_PER_UNIT = project((1, 0, 0))[0] - WIDTH / 2


def fly_formation(stage, source_dir, *arguments):
    """Returns the picture, cut to what is lit."""
    tool = [source_dir / "tools/droneshow-formation", *arguments, "--points", "6000", "-o", "made.json"]
    subprocess.run(tool, cwd=stage.root, check=True, capture_output=True)
    stage.timeline((1, {**ball(4), "FormationComponentPointCloud": {"file": "made.json"}, "Steering": SNAP}))
    picture = stage.picture(1, "--drones", 6000, "--no-glow")
    rows, columns = np.nonzero(picture.max(axis=2) > 128)
    return picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def assert_matches(picture, source, least):
    """The share of lit pixels that agree is high, and far lower for either mirror image."""
    source = source.crop(source.getbbox())
    assert picture.shape[1] / picture.shape[0] == pytest.approx(source.width / source.height, rel=0.06)
    expected = np.asarray(source.resize(picture.shape[1::-1], Image.NEAREST).convert("RGB"), dtype=int)

    def agreement(image):
        lit = (image.max(axis=2) > 128) | (picture.max(axis=2) > 128)
        return (np.abs(image - picture).max(axis=2) < 100)[lit].mean()

    assert agreement(expected) > least
    assert max(agreement(expected[:, ::-1]), agreement(expected[::-1])) < 0.55


def test_picture_matches_its_source(stage, source_dir):
    source = Image.new("RGBA", (200, 150))
    pen = ImageDraw.Draw(source)
    pen.rectangle((0, 0, 50, 149), RED)
    pen.rectangle((51, 0, 199, 40), GREEN)
    pen.ellipse((120, 80, 189, 149), BLUE)
    source.save(stage.root / "logo.png")
    assert_matches(fly_formation(stage, source_dir, "image", "logo.png"), source, 0.9)


def test_word_matches_its_source(stage, source_dir):
    try:
        font = ImageFont.truetype("DejaVuSans-Bold.ttf", 100)
    except OSError:
        pytest.skip("DejaVu Sans is not installed")
    source = Image.new("RGB", (400, 150))
    ImageDraw.Draw(source).text((10, 10), "Fly7", WHITE, font)
    assert_matches(fly_formation(stage, source_dir, "text", "Fly7"), source, 0.8)


def trace_ball(shader, base, light, eye, radius):
    """The formulas of docs/rendering.md, by ray tracing. Returns the colours, and where they are clear of the edge."""
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    rays = unit(np.dstack([x - WIDTH / 2, HEIGHT / 2 - y, np.full(x.shape, -HEIGHT / 2 / np.tan(np.pi / 8))]))
    along = -rays @ eye
    inside = radius**2 - (eye @ eye - along**2)
    normal = (eye + rays * (along - np.sqrt(np.maximum(inside, 0)))[..., None]) / radius

    def dot(a, b):
        return (a * b).sum(axis=-1, keepdims=True)

    to_light = -unit(light["direction"])
    main, fill, base = (np.divide(color, 255) for color in (light["lightColor"], light["fillColor"], base))
    facing = dot(normal, to_light)
    half, shine, edge = (facing + 1) / 2, np.maximum(dot(normal, unit(to_light - rays)), 0), 1 - dot(normal, -rays)
    indirect = light["ambient"] + fill * np.maximum(-facing, 0)
    band = np.where(half > 0.75, 1, np.where(half > 0.35, 0.6, 0.25))
    colors = {
        "Lit": base * (main * half**2 + indirect) + 0.15 * main * shine**64,
        "UnLit": base + 0 * half,
        "Toon": base * (main * band + indirect) + main * (0.3 * (edge > 0.7) + 0.5 * (shine**64 > 0.5)),
        "Hologram": base * (main * np.sqrt(np.maximum(facing, 0)) + indirect)
        + 6 * main * shine**256
        + 4 * fill * edge**3,
    }
    return 255 * np.clip(colors[shader], 0, 1), inside > 0.06 * radius**2


@pytest.mark.parametrize("shader", ["Lit", "UnLit", "Toon", "Hologram"])
def test_shader_matches_a_ray_tracer(stage, shader):
    light = {"direction": [-1, -2, -1], "ambient": 0.15, "lightColor": [255, 230, 200], "fillColor": [20, 40, 120]}
    base, eye = (200, 120, 60), (0, 0, 150)
    stage.config(drones=1, eye=eye)
    stage.timeline((1, {**ball(50), "MaterialRequest": {"shaderType": shader, "color": base}, "SceneLighting": light}))
    expected, inside = trace_ball(shader, base, light, np.array(eye), 50)
    error = np.abs(stage.picture(0, "--no-glow") - expected).max(axis=2)[inside]
    assert error.mean() < 2.5
    assert (error > 12).mean() < 0.04  # along the edges of bands


def test_cube_has_its_scale_and_rotation(stage):
    spin = {"axis": [0, 0, 1], "minSpeed": np.pi / 4, "maxSpeed": np.pi / 4}
    stage.config(drones=1)
    stage.timeline((2, {"PrimitiveMesh": {"scale": [200, 10, 1]}, "SpinAnimationRequest": spin}))
    cover = (stage.picture(1, "--no-glow")[..., 0] - NIGHT[0]) / (255 - NIGHT[0])
    assert cover.sum() == pytest.approx(400 * 20 * PIXELS_PER_UNIT**2, rel=0.05)
    for corner, expected in [((120, 120, 0), True), ((-120, -120, 0), True), ((-120, 120, 0), False)]:
        x, y = project(corner).astype(int)
        assert cover[y, x] == expected


@pytest.mark.parametrize("components", [{}, {"PrimitiveMesh": {"scale": [0, 0, 0]}}])
def test_drone_with_no_shape_is_not_drawn(stage, components):
    stage.prefab(**components)
    assert near(stage.picture(0.5), NIGHT, 0).all()


def test_drones_that_a_tint_leaves_dark_hide_nothing(stage):
    def group(z, share, **more):
        return {"share": share, "components": {**stage.cloud(f"at{z}", [[0, 0, z]]), **more}}

    def picture(*others):
        stage.timeline((1, {**ball(30), "Morph": {"duration": 0}}, [group(0, 1), *others]))
        return stage.picture(0.5, "--drones", 1 + 1500 * len(others))

    alone = picture()
    assert (picture(group(100, 1500, Tint={"brightness": 0})) == alone).all()
    assert (picture(group(100, 1500, Tint={"brightness": 0.1})) != alone).any()


@pytest.mark.parametrize("mesh", ["Cube", "Sphere"])
def test_culling_and_threads_change_no_pixel(stage, mesh):
    """The camera is inside a swarm of several spans."""
    stage.config(drones=5000, eye=(20, 30, 150))
    spin = {"isRandomAxis": True, "maxSpeed": 5}
    stage.prefab(PrimitiveMesh={"type": mesh, "scale": [1, 2, 3]}, SpinAnimationRequest=spin)
    stage.timeline((2, SCATTER))
    picture = stage.picture(1, "--threads", 3)
    assert 0.1 < near(picture, NIGHT, 40).mean() < 0.9
    assert np.array_equal(picture, stage.picture(1, "--threads", 1, "--no-culling"))


def test_glow_surrounds_a_drone_unless_it_is_off(stage):
    stage.prefab(**ball(40), MaterialRequest={"shaderType": "UnLit"})
    beside = np.s_[HEIGHT // 2, WIDTH // 2 + 18]
    assert tuple(stage.picture(0, "--drones", 1, "--no-glow")[beside]) == NIGHT
    assert stage.picture(0, "--drones", 1)[beside].min() > 12


def test_moment_between_ticks_is_interpolated(stage):
    stage.config(drones=1)
    stage.timeline((1, {"Gravity": {"direction": [1, 0, 0], "strength": 1e6}, "SpeedConstraint": {"max": 3000}}))
    for ticks in (4, 4.25, 4.5):
        assert spot(stage.picture(ticks / 60, "--no-glow"), WHITE) == pytest.approx(
            project((50 * ticks, 0, 0)), abs=0.6
        )


def test_debug_view_draws_a_tenth_of_each_force_in_its_colour(stage):
    strong = {"strength": 2000, "maxForce": 2000}
    forces = {
        "Attraction": {"center": [1e4, 0, 0], **strong},
        "Lift": {"axis": [0, 1, 0], **strong},
        "Swirl": {"center": [0, 0, 1e4], "axis": [0, 1, 0], **strong},
        "Boundary": {"center": [0, -2100, 0], "force": 1},
    }
    stage.config(drones=1, size=(640, 360))
    stage.timeline((1, {**ball(0.1), **forces}))
    picture = stage.picture(0, "--debug-view", "--no-glow")[:, :500]
    for color, middle in [
        (RED, (100, 0, 0)),
        (GREEN, (0, 100, 0)),
        ((0, 255, 255), (-100, 0, 0)),
        (WHITE, (0, -100, 0)),
    ]:
        assert spot(picture, color) == pytest.approx(project(middle, size=(640, 360)), abs=2)
    assert not near(picture[:100, :200], NIGHT, 4).all(), "no grid"


@pytest.mark.parametrize(
    ("components", "color"),
    [
        ({"Wander": {"strength": 1500}}, (255, 255, 0)),
        ({"Dart": {"strength": 1500, "intervalMin": 0.01, "intervalMax": 0.02}}, (255, 0, 255)),
        ({"SpatialPartition": {}, "Boids": {"cohesionWeight": 1e5, "maxForce": 1500}}, BLUE),
    ],
)
def test_debug_view_draws_the_forces_that_drones_hold(stage, components, color):
    """Damping keeps the drones near the origin, so lines lie within a tenth of the force from there."""
    stage.config(drones=3000, size=(640, 360))
    stage.timeline((0.05, SCATTER), (1, {**ball(0.1), "Damping": {"factor": 0}, **components}))
    rows, columns = np.nonzero(near(stage.picture(0.5, "--debug-view", "--no-glow")[:, :500], color))
    reach = np.hypot(columns - 320, rows - 180).max() / (project((1, 0, 0), size=(640, 360))[0] - 320)
    assert 60 < reach < 190


def test_files_as_people_save_them_give_the_same_picture(stage):
    stage.timeline((1, stage.markers()))
    clean = stage.picture(1)
    for path in stage.root.glob("data/*/*.json"):
        text = "// Été\n" + path.read_text().replace("shape.json", "l'été 1.json")
        path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (stage.root / "data/formation/shape.json").rename(stage.root / "data/formation/l'été 1.json")
    stage.root = stage.root.rename(stage.root.with_name("mon spectacle é"))
    assert np.array_equal(stage.picture(1, "--root", stage.root), clean)


def test_camera_starts_where_the_config_says(stage):
    stage.config(eye=(-400, 300, -500))
    stage.timeline((1, stage.markers()))
    assert sees_markers(stage.picture(1, "--no-glow"), eye=(-400, 300, -500))
