"""The `image` kind on SVG files."""

import gzip

import numpy as np
import pytest
from formation_support import invoke, make, messages, needs, refusal, save
from PIL import Image

pytestmark = needs("rsvg-convert")

# A ring with radii 4 and 2, whose upper half is red and whose lower half is blue.
HALVES = '<path d="M1 5a4 4 0 0 1 8 0h-2a2 2 0 0 0-4 0z" {}/><path d="M1 5a4 4 0 0 0 8 0h-2a2 2 0 0 1-4 0z" {}/>'
RING = HALVES.format('fill="red"', 'fill="blue"')
NAMESPACE = "http://www.w3.org/2000/svg"


def svg(body=RING, size='viewBox="0 0 10 10"'):
    return f'<svg xmlns="{NAMESPACE}" {size}>{body}</svg>'


def assert_is_the_ring(path, *options, count=1000):
    positions, colors = make("image", path, "--points", count, *options)
    radii, y = np.linalg.norm(positions, axis=1), positions[:, 1]
    assert (radii.min(), radii.max()) == pytest.approx((0.5, 1), abs=1.1 / count**0.5)
    assert np.median(colors[y > 0.1], axis=0).tolist() == [255, 0, 0]
    assert np.median(colors[y < -0.1], axis=0).tolist() == [0, 0, 255]


SPELLINGS = {
    "illustrator.svg": f'<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY ns "{NAMESPACE}">]>'
    + svg("<style>.a{fill:red}.b{fill:blue}</style>" + HALVES.format('class="a"', 'class="b"')).replace(
        NAMESPACE, "&ns;"
    ),
    "masked.svg": svg(
        '<mask id="m"><circle cx="5" cy="5" r="4" fill="#fff"/><circle cx="5" cy="5" r="2"/></mask>'
        '<linearGradient id="g" x2="0" y2="1"><stop offset=".5" stop-color="red"/><stop offset=".5" stop-color="blue"/>'
        '</linearGradient><rect width="10" height="10" fill="url(#g)" mask="url(#m)"/>'
    ),
    "variables and a shadow.svg": svg(
        '<style>:root{--a: red}</style><filter id="f"><feDropShadow flood-opacity=".2"/></filter><g filter="url(#f)">'
        + HALVES.format('fill="var(--a)"', 'fill="var(--b, rgb(0,0,255))"')
        + "</g>"
    ),
    "no size.svg": "\n<?xml version='1.0'?>" + svg(f'<g transform="translate(300 200)">{RING}</g>', 'width="100%"'),
    "degrees.svg": svg(f'<g transform="translate(8 -47) scale(1e-4)">{RING}</g>', 'viewBox="8,-47,.001,.001"'),
    "-compressed utf-16 é.png": gzip.compress(svg().encode("utf-16")),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_drawing(tmp_path, name):
    assert_is_the_ring(save(tmp_path / name, SPELLINGS[name]))


def test_small_art_on_a_large_white_page_is_drawn_finely(tmp_path):
    body = (
        f'<rect width="100%" height="100%" fill="#fff"/><g transform="translate(1500 700)" filter="url(#f)">{RING}</g>'
    )
    body += '<filter id="f"><feOffset/></filter>'
    path = save(tmp_path / "a.svg", svg(body, 'width="210mm" height="297mm" viewBox="0 0 2100 2970"'))
    assert_is_the_ring(path, "--background", "auto", count=40_000)


def test_linked_pictures_are_drawn_or_missed_aloud(tmp_path):
    Image.new("RGB", (4, 4), "lime").save(tmp_path / "é a.png")
    body = '<image href="é a.png" width="10" height="10"/><image href="gone.png" width="5" height="5"/>'
    path = save(tmp_path / "a.svg", svg(body + '<text style="font-family:\'No Such-Bold\'" font-size="1">.</text>'))
    assert np.median(make("image", path, "--points", 99)[1], axis=0).tolist() == [0, 255, 0]
    warnings = messages("image", path, "--points", 9)
    assert "left out the picture 'gone.png'" in warnings and "the font 'No Such-Bold' is not installed" in warnings


@pytest.mark.parametrize(
    ("style", "fill", "is_sure"),
    [
        (":root{--a:var(--b);--b:lime} .x--a:hover{} /* --a:red */ g{--b: lime }", "var( --a, red)", True),
        (":root{--a:lime} @media (prefers-color-scheme:dark){:root{--a:red}}", "var(--a)", False),
        ("@media (prefers-color-scheme:dark){:root{--a:red}}", "var(--a, lime)", False),
        ("rect{--a:lime} .other{--a:red}", "var(--a)", False),
        (".other{--a:red}", "var(--a, lime)", False),
        ("", "var(--a)", False),
    ],
)
def test_only_a_variable_with_one_value_is_filled_in(tmp_path, style, fill, is_sure):
    path = save(tmp_path / "a.svg", svg(f'<style>{style}</style><rect width="10" height=".5" fill="{fill}"/>'))
    status, out, err = invoke("image", path, "--points", 2, "-o", "-")
    assert status == 0 and "[255,0,0]" not in out
    assert ("[0,255,0]" in out and not err) if is_sure else "the CSS variable '--a' has" in err


def test_an_inset_card_is_pointed_out(tmp_path):
    path = save(tmp_path / "a.svg", svg('<rect x=".5" y=".5" width="9" height="9" rx="1" fill="#fff"/>' + RING))
    assert "give --background '#ffffff'" in messages("image", path, "--background", "auto", "--points", 9)


def test_faults_are_named(tmp_path, monkeypatch):
    assert "a.svg:3: error: the SVG is cut short or damaged" in refusal(
        "image", save(tmp_path / "a.svg", svg("\n<g>\n"))
    )
    assert "the page is blank" in refusal("image", save(tmp_path / "a.svg", svg(size='viewBox="20 20 10 10"')))
    assert "cut short" in refusal("image", save(tmp_path / "a.svgz", gzip.compress(svg().encode())[:-20]))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install librsvg2-bin" in refusal("image", save(tmp_path / "a.svg", svg()))
