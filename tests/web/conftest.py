import os

import pytest
from browser import browser, serve  # noqa: F401
from web_support import Page


@pytest.fixture(scope="session")
def site(source_dir):
    """The folder to upload, in the web build that $VOLERY_WEB_BUILD names."""
    if not os.environ.get("VOLERY_WEB_BUILD"):
        pytest.skip("run `tools/web.sh --build`, and set VOLERY_WEB_BUILD=build-web")
    folder = source_dir / os.environ["VOLERY_WEB_BUILD"] / "app/web/site"
    if not (folder / "index.html").exists():
        pytest.fail(f"{folder} has no page: run `tools/web.sh --build`", pytrace=False)
    return folder


@pytest.fixture(scope="session")
def address(site):
    """Of the page, which is not at the top of its server."""
    with serve(site.parent) as server:
        yield f"{server}/{site.name}/"


@pytest.fixture
def page(address, browser):  # noqa: F811
    """A new tab, since what a test emulates or injects stays with its tab."""
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    yield Page(browser, address)
    browser.close()
    browser.switch_to.window(first)
