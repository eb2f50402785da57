"""Drives droneshow's page."""

import base64
import io
import time

import numpy as np
from browser import console_problems
from PIL import Image
from time_limit import TIME_LIMIT

WIDTH, HEIGHT = 480, 300  # of the canvas
BUTTONS_HEIGHT = 48  # below it


def read_picture(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGB"), dtype=int)


class Page:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address
        console_problems(browser)
        self.resize(WIDTH, HEIGHT)

    def devtools(self, command, **parameters):
        return self.browser.execute_cdp_cmd(command, parameters)

    def resize(self, width, height, scale=1):
        size = {"width": width, "height": height + BUTTONS_HEIGHT}
        self.devtools("Emulation.setDeviceMetricsOverride", **size, deviceScaleFactor=scale, mobile=False)

    def inject(self, script):
        """Runs before the page's own scripts."""
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=script)

    def value(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def shows(self, selector):
        return self.find(selector).is_displayed()

    def problem(self):
        return self.find("#problem").text

    def wait(self, condition):
        """Fails at once if the page reports a problem instead."""
        deadline = time.monotonic() + TIME_LIMIT
        while not condition():
            assert not self.problem() or condition(), self.problem()
            assert time.monotonic() < deadline, (self.browser.title, console_problems(self.browser))
            time.sleep(0.02)

    def expect(self, text):
        """Waits for a text in the title, which changes once its frame is drawn."""
        self.wait(lambda: text in self.browser.title)

    def open(self, query=""):
        self.browser.get(f"{self.address}?{query}")

    def accept(self):
        self.wait(lambda: self.shows("#start"))
        self.find("#start").click()

    def pause_at(self, seconds, drones, option=""):
        self.open(f"at={seconds}&drones={drones}&{option}")
        self.accept()
        self.expect(f"paused at {seconds:.2f} s")

    def settle(self):
        """Returns once the frame that answers all input so far has been drawn."""
        self.browser.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def picture(self):
        """The canvas, as it is on screen."""
        self.settle()
        width, height = self.value("[canvas.width, canvas.height]")
        png = base64.b64decode(self.devtools("Page.captureScreenshot")["data"])
        return read_picture(io.BytesIO(png))[:height, :width]

    def press(self, keys):
        self.browser.switch_to.active_element.send_keys(keys)

    def drag(self, start, end, button="left"):
        for kind, (x, y) in [
            ("mouseMoved", start),
            ("mousePressed", start),
            ("mouseMoved", end),
            ("mouseReleased", end),
        ]:
            held = "none" if (kind, (x, y)) == ("mouseMoved", start) else button
            self.devtools("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=held, clickCount=1)

    def touch(self, *moments):
        """Each moment lists where the fingers are."""
        for k, fingers in enumerate(moments):
            points = [{"x": x, "y": y} for x, y in fingers]
            self.devtools("Input.dispatchTouchEvent", type="touchMove" if k else "touchStart", touchPoints=points)
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
