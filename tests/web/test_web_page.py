"""droneshow in Chromium, as a viewer meets it."""

import json
import re
import subprocess
import threading

import numpy as np
import pytest
from browser import QuietHandler, chromium, console_problems, serve
from time_limit import TIME_LIMIT
from web_support import HEIGHT, WIDTH, Page, read_picture

BIRD, DRONES = 8, 4000  # a second at which the bird stands, and enough to draw it
ABOVE_BAR = np.s_[: HEIGHT - 60]
ESCAPE, RIGHT = "\ue00c", "\ue014"

# A browser that lacks one thing.
NO_FLOAT_TARGETS = """{
  const real = WebGL2RenderingContext.prototype.getExtension;
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    return name.startsWith("EXT_color_buffer") ? null : real.call(this, name);
  };
}"""
NO_SIMD = "WebAssembly.validate = (bytes) => !bytes.includes(0xfd);"  # the prefix of SIMD instructions
NO_MEMORY = "WebAssembly.instantiate = async () => { throw new RangeError('Out of memory: wasm memory'); };"


@pytest.fixture
def native(page, build_dir, tmp_path):
    """Draws a moment with the native program."""

    def draw(seconds, drones, *options):
        command = [build_dir / "app/droneshow", "render", f"--at={seconds}", f"--drones={drones}", *options]
        command += [f"--size={WIDTH}x{HEIGHT}", "-o", "native.png"]
        subprocess.run(command, cwd=tmp_path, check=True, timeout=TIME_LIMIT)
        return read_picture(tmp_path / "native.png")

    return draw


def difference(picture, expected):
    """As a share of the expected light, so 1 for a black picture. Rasterisers differ, so it compares 4 by 4 pixels."""
    night = (2, 3, 8)
    picture, expected = (
        (p[ABOVE_BAR] - night).reshape(-1, 4, WIDTH // 4, 4, 3).sum((1, 3)) for p in (picture, expected)
    )
    return np.abs(picture - expected).sum() / np.abs(expected).sum()


def lit(picture):
    """The middle of what is lit, and its width."""
    rows, columns = np.nonzero(picture[: len(picture) * 3 // 4].max(axis=2) > 110)
    return np.array([columns.mean(), rows.mean()]), np.ptp(columns)


def test_progress_is_real_and_the_warning_holds_the_show_back(page, site):
    release = threading.Event()

    class Stalling(QuietHandler):
        def copyfile(self, source, output):
            if "show.json" in self.path:
                output.write(source.read(100_000))
                release.wait(TIME_LIMIT)
            super().copyfile(source, output)

    code, show = ((site / name).stat().st_size for name in ("droneshow.wasm", "show.json"))
    with serve(site, Stalling) as server:
        try:
            page.browser.get(f"{server}/?drones=500")
            page.wait(lambda: page.value("progress.value") == code + 100_000)
            assert page.value("progress.max") == code + show
            assert page.shows("#progress") and not page.shows("#start")
        finally:
            release.set()
        page.wait(lambda: page.shows("#start"))
    assert "epilepsy" in page.find("#warning").text
    page.press(" ")
    page.settle()
    assert page.browser.title == "droneshow" and not page.shows("#canvas")

    page.accept()
    page.expect("500 drones")
    assert page.shows("#canvas") and not page.shows("#warning")


def test_show_plays_on_until_escape_and_starts_again(page):
    page.resize(160, 100)
    page.open("drones=100&from=2.8")
    for _ in range(2):
        page.accept()
        page.wait(lambda: re.search(r"- (?!Spark)\w+ - 100 drones - droneshow", page.browser.title))
        page.press(ESCAPE)
        page.wait(lambda: page.shows("#warning"))
    assert not console_problems(page.browser)


@pytest.mark.parametrize(
    ("seconds", "drones", "option", "limit"),
    [
        (BIRD, DRONES, "seed=1", 0.02),
        (BIRD, 40, "no-lod", 0.2),
        (14, 1000, "debug-view", 0.12),
        (27, 300, "no-lod", 0.06),
        (36, 1000, "no-antialiasing", 0.08),
    ],
    ids=["bird", "bird-meshes", "lit-cubes-and-lines", "toon-meshes", "hologram"],
)
def test_picture_is_the_native_one(page, native, seconds, drones, option, limit):
    """Meshes of about a pixel, and lines, depend most on where a rasteriser puts its samples."""
    page.pause_at(seconds, drones, option)
    assert difference(page.picture(), native(seconds, drones, f"--{option}")) < limit
    assert not console_problems(page.browser)


def test_glow_needs_no_float_targets(page, native):
    page.inject(NO_FLOAT_TARGETS)
    page.pause_at(BIRD, DRONES)
    expected = native(BIRD, DRONES)
    assert difference(page.picture(), expected) < 0.02 < difference(native(BIRD, DRONES, "--no-glow"), expected)
    assert not console_problems(page.browser)


def test_keys_and_buttons(page):
    page.pause_at(BIRD, 1000)
    page.press("1")
    page.expect("6000 drones")
    assert page.find("#count").text == "6,000"
    page.find("[title^=Fewer]").click()
    page.expect("1000 drones")
    page.press(".")  # the keys still reach the show
    page.expect("paused at 8.02 s")
    page.press(RIGHT)
    page.expect("Murmuration - 1000 drones - paused")
    page.devtools("Input.dispatchKeyEvent", type="keyDown", key="&", code="Digit1")  # as AZERTY has it
    page.expect("6000 drones")
    page.press("f")
    page.wait(lambda: page.value("document.fullscreenElement"))
    assert not console_problems(page.browser)


def test_bar_draws_japanese_and_the_camera_is_copied(page):
    camera = {"position": [100, 50, 400], "target": [0, 10, 0], "fov": 50}
    sequences = [{"name": name, "duration": 1, "components": {"Camera": camera}} for name in ("", "一一", "口口")]
    page.devtools("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    page.open("timeline=/own.json&drones=0&at=0.5")
    page.wait(lambda: page.shows("#start"))
    page.value(
        f"program.FS.writeFile('/own.json', JSON.stringify({json.dumps({'name': 'T', 'sequences': sequences})}))"
    )
    page.accept()
    page.expect("paused at 0.50 s")
    _, stroke, square = np.hsplit(page.picture()[-34:-18, 12:-12, 2] > 90, 3)
    assert 1 <= stroke.any(axis=1).sum() <= 2 and stroke.any(axis=0).sum() >= 18 and square.any(axis=1).sum() >= 8

    page.resize(200, HEIGHT)  # which widens the view, but not what is copied
    page.press("p")
    page.wait(lambda: page.value("navigator.clipboard.readText()"))
    assert json.loads(f"{{{page.value('navigator.clipboard.readText()')}}}") == {"Camera": camera}
    assert not console_problems(page.browser)


def test_mouse_and_touch_move_the_camera_alike(page):
    page.devtools("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=2)
    page.pause_at(BIRD, DRONES)
    still = page.picture()
    middle, width = lit(still)
    page.value("camera.style.opacity = 0")  # the button that gives the camera back would be in the pictures

    def moved():
        page.wait(lambda: not page.value("camera.hidden"))
        picture = page.picture()
        page.press("c")
        page.wait(lambda: page.value("camera.hidden"))
        assert difference(page.picture(), still) == 0
        return picture

    page.touch([(200, 100)], [(203, 102)])
    assert difference(page.picture(), still) == 0 and page.value("camera.hidden"), "a tap took the camera"

    page.drag((100, 100), (300, 100))
    orbited = moved()
    assert lit(orbited)[1] < 0.8 * width  # the flat bird has turned by a radian
    page.touch([(100, 100)], [(200, 100)], [(300, 100)])
    assert difference(moved(), orbited) < 0.02

    page.drag((100, 100), (160, 100), "right")
    assert lit(moved())[0] - middle == pytest.approx((60, 0), abs=3)
    page.touch([(100, 100), (100, 200)], [(160, 100), (160, 200)])
    assert lit(moved())[0] - middle == pytest.approx((60, 0), abs=5)

    page.touch([(140, 150), (340, 150)], [(180, 150), (300, 150)])
    pinched = moved()
    assert lit(pinched)[1] / width == pytest.approx(0.6, abs=0.05)
    page.devtools("Input.dispatchMouseEvent", type="mouseWheel", x=99, y=99, deltaX=0, deltaY=400)
    assert lit(moved())[1] / width == pytest.approx(0.88**4, abs=0.05)

    page.touch([(12 + (WIDTH - 24) * 0.02, HEIGHT - 15)])
    page.expect("Spark - 4000 drones - paused")
    page.drag((100, HEIGHT - 15), (12 + (WIDTH - 24) * 0.07, HEIGHT - 15))
    page.expect("Bird - 4000 drones - paused")
    assert not console_problems(page.browser)


def test_picture_follows_the_window_and_fits_a_phone(page):
    page.pause_at(BIRD, DRONES)
    page.resize(320, 560, scale=2)
    picture = page.picture()
    assert picture.shape == (1120, 640, 3)
    middle, width = lit(picture)
    assert middle == pytest.approx((320, 560), abs=40) and 350 < width < 500
    for button in page.browser.find_elements("css selector", "#buttons button"):
        assert not button.is_displayed() or 0 <= button.rect["x"] <= 320 - button.rect["width"]
    assert not console_problems(page.browser)


def test_without_webgl_2_the_page_says_so(address):
    with chromium("--disable-webgl2") as browser:
        page = Page(browser, address)
        page.open()
        assert "needs WebGL 2" in page.problem() and not page.shows("#start")


@pytest.mark.parametrize(
    ("lack", "words"), [(NO_SIMD, "SIMD"), (NO_MEMORY, "too little memory")], ids=["simd", "memory"]
)
def test_other_lacks_are_named(page, lack, words):
    page.inject(lack)
    page.open()
    page.wait(page.problem)
    assert words in page.problem() and not page.shows("#start")


@pytest.mark.parametrize("name", ["droneshow.js", "droneshow.wasm", "show.json"])
def test_missing_file_is_named(page, site, tmp_path, name):
    for file in site.iterdir():
        if file.name != name:
            (tmp_path / file.name).symlink_to(file)
    with serve(tmp_path) as server:
        page.browser.get(server)
        page.wait(page.problem)
    assert f"Could not download {name}" in page.problem()
    assert page.shows("#reload") and not page.shows("#start")


def test_lost_context_is_reported(page):
    page.open("drones=100")
    page.accept()
    page.expect("100 drones")
    page.value("canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
    page.wait(lambda: page.shows("#reload") or page.problem())
    page.settle()
    assert "took the graphics away" in page.problem() and page.shows("#reload")


def test_too_many_drones_leave_the_choice_of_fewer(page):
    page.open("drones=30000000")
    page.accept()
    page.wait(page.problem)
    assert "out of memory; try fewer" in page.problem()
    page.find("option[value='5000']").click()
    page.find("#start").click()
    page.expect("5000 drones")


def test_address_stays_text(page):
    page.open("utm_source=x&timeline=<b>Bold</b>")
    page.accept()
    page.wait(page.problem)
    assert "<b>Bold</b>" in page.problem() and "utm_source" not in page.problem()
