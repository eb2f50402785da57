"""Headless Chromium for tests of pages. A test file, or its conftest.py, imports the fixtures that it uses."""

import contextlib
import functools
import http.server
import os
import shutil
import threading

import pytest
from time_limit import TIME_LIMIT

# SwiftShader gives WebGL 2 with no GPU. The rest keep the browser off the network.
FLAGS = (
    "--headless",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


@contextlib.contextmanager
def chromium(*flags):
    """A Selenium driver of a new browser. Skips the test if there is none, unless CI=true."""
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        driver = None
    if not (program and driver):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("chromium, chromium-driver or python3-selenium is not installed")

    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (*FLAGS, *flags):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # as root it does not start otherwise
    with webdriver.Chrome(service=Service(driver), options=options) as session:
        session.set_script_timeout(TIME_LIMIT)
        yield session


@pytest.fixture(scope="module")
def browser():
    with chromium() as session:
        yield session


def console_problems(browser):
    """The errors and warnings since the last call."""
    return [entry["message"] for entry in browser.get_log("browser") if entry["level"] in ("SEVERE", "WARNING")]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(folder, handler=QuietHandler):
    """The address of a plain static server for a folder."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
