"""The window under Xvfb, with real keys and a real pointer, and what is said when OpenGL is not to be had."""

import os
import shutil
import subprocess
import threading

import pytest
from PIL import ImageGrab
from time_limit import TIME_LIMIT


@pytest.fixture
def environment():
    return {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


class Window:
    def __init__(self, process, environment):
        self.process = process
        self.environment = environment

    def xdotool(self, command):
        subprocess.run(["xdotool", *command.split()], env=self.environment, check=True, timeout=TIME_LIMIT)

    def expect(self, *words):
        seen = []
        for line in self.process.stdout:
            if set(words) <= set(line.split()):
                return
            seen.append(line)
        pytest.fail(f"no event with {words} among {seen}")

    def next_key(self, action):
        """The next key that prints."""
        events = (line.split() for line in self.process.stdout)
        keys = (int(words[1].removeprefix("key=")) for words in events if words[0] == action)
        return next(chr(key) for key in keys if key < 128)


@pytest.fixture
def window(request, probe, environment, xvfb):
    environment["DISPLAY"] = xvfb
    if dpi := getattr(request, "param", None):
        if not shutil.which("xprop"):
            pytest.skip("xprop is not installed")
        command = ["xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", f"Xft.dpi: {dpi}\n"]
        subprocess.run(command, env=environment, check=True)
    with subprocess.Popen([probe, "window"], env=environment, stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(TIME_LIMIT, process.kill)
        watchdog.start()
        yield Window(process, environment)
        watchdog.cancel()
        process.kill()


def test_window_shows_the_frame_and_reports_events(window, xvfb):
    window.expect("ready")
    screen = ImageGrab.grab(xdisplay=xvfb)
    assert screen.getpixel((5, 5)) == (255, 0, 0)
    assert max(screen.getpixel((5, 195))) < 16

    window.xdotool("mousemove 50 60 search --name probe windowfocus --sync key 1 a Left")
    for key in (ord("1"), ord("A"), 263):
        window.expect("down", f"key={key}")
    window.xdotool("mousedown 3 mousemove 70 55 mouseup 3 click 4")
    window.expect("press", "buttons=2", "at=50,60")
    window.expect("drag", "buttons=2", "at=70,55", "by=20,-5")
    window.expect("wheel", "by=0,1")
    window.xdotool("search --name probe windowsize 401 233")
    window.expect("resize", "size=401x233")
    window.xdotool("key f")
    window.expect("resize", "size=800x600")
    window.xdotool("key f")
    window.expect("resize", "size=401x233")
    window.xdotool("key Escape")
    assert window.process.wait(TIME_LIMIT) == 0


@pytest.mark.parametrize("window", [192], indirect=True)
def test_overlay_and_pointer_use_points_on_hidpi(window, xvfb):
    window.expect("ready", "scale=2")
    screen = ImageGrab.grab(xdisplay=xvfb)
    assert screen.getpixel((79, 39)) == (255, 0, 0) != screen.getpixel((80, 40))
    window.xdotool("mousemove 50 60")
    window.expect("move", "at=25,30", "size=640x400")
    window.xdotool("search --name probe windowfocus --sync key r")
    window.expect("resize", "size=400x200")


# X11's key codes name places: on a US keyboard 10 is `1`, 24 to 26 are `QWE`, 50 is Shift, and 58 to 60 are `M,.`.
@pytest.mark.parametrize(
    ("layout", "keys"),
    [
        ("us", {"59": ",", "60": ".", "50+59": ",", "24": "Q"}),
        ("us -variant dvorak", {"25": ",", "26": ".", "59": "W", "24": "'"}),
        ("fr", {"58": ",", "50+59": ".", "59": ";", "60": ":", "24": "A", "10": "1", "50+10": "1"}),
        ("ru", {"59": ",", "60": ".", "24": "Q"}),
    ],
)
def test_keys_follow_the_layout(request, environment, xvfb, layout, keys):
    subprocess.run(["setxkbmap", "-display", xvfb, *layout.split()], env=environment, check=True)
    window = request.getfixturevalue("window")
    window.expect("ready")
    window.xdotool("search --name probe windowfocus --sync")
    for places, character in keys.items():
        *shift, place = places.split("+")
        window.xdotool(" ".join([*(f"keydown {code}" for code in shift), f"key {place}", "keyup 50"]))
        assert [window.next_key(action) for action in ("down", "up")] == [character, character], places


@pytest.mark.parametrize(("kind", "cause"), [("window", "cannot open a window"), ("offscreen", "no EGL driver")])
def test_absence_is_an_error_and_not_a_crash(probe, environment, tmp_path, kind, cause):
    environment["__EGL_VENDOR_LIBRARY_DIRS"] = str(tmp_path)
    result = subprocess.run([probe, kind], env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert cause in result.stderr
