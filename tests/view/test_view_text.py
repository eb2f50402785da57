"""Names on the bar and on sheets, in any script, and the camera in the overlay."""

import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from view_support import HEIGHT, read_picture

JAPANESE = Path("/usr/share/fonts/truetype/motoya-l-cedar/MTLc3m.ttf")
LATIN = Path("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf")
pytestmark = pytest.mark.skipif(
    not (JAPANESE.exists() and LATIN.exists()), reason="fonts-motoya-l-cedar or fonts-dejavu-core is not installed"
)


def collection(*files):
    """The fonts as one .ttc, in which each table's offset counts from the start of the whole."""
    starts, body = [], bytearray()
    for file in files:
        font = bytearray(file.read_bytes())
        starts.append(12 + 4 * len(files) + len(body))
        for at in range(20, 20 + 16 * struct.unpack_from(">H", font, 4)[0], 16):
            struct.pack_into(">I", font, at, struct.unpack_from(">I", font, at)[0] + starts[-1])
        body += font + bytes(-len(font) % 4)
    return struct.pack(f">4s2I{len(files)}I", b"ttcf", 0x10000, len(files), *starts) + body


@pytest.fixture
def fonts(tmp_path, monkeypatch):
    """The folder of all the fonts that the system has."""
    folder = tmp_path / "fonts"
    folder.mkdir()
    settings = f"<fontconfig><dir>{folder}</dir><cachedir>{tmp_path / 'cache'}</cachedir></fontconfig>"
    (tmp_path / "fonts.conf").write_text(settings)
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    return folder


def label(stage, name):
    """Its ink on a sheet, after the time. The line is 20 pixels high, and a column is 10 wide."""
    stage.named(name)
    stage.run("render", "--sheet", "--size", "480x8", "--no-glow", "-o", "sheet.png")
    return read_picture(stage.root / "sheet.png")[20:40, 8 + 1 + 60 :, 0] - 22


def likeness(ink, character):
    """To Pillow's drawing of it, where the two fit best."""
    drawn = Image.new("L", (24, 24))
    ImageDraw.Draw(drawn).text((12, 12), character, 255, ImageFont.truetype(str(JAPANESE), 17), anchor="mm")
    places = np.lib.stride_tricks.sliding_window_view(np.asarray(drawn), ink.shape).reshape(-1, ink.size)
    return np.corrcoef(ink.ravel(), places)[0, 1:].max()


def test_sheet_finds_japanese_in_a_collection(stage, fonts):
    (fonts / "both.ttc").write_bytes(collection(LATIN, JAPANESE))
    name = "花火ショー"
    ink = label(stage, name)
    for k, character in enumerate(name):
        scores = {other: likeness(ink[:, 20 * k : 20 * k + 20], other) for other in name}
        assert max(scores, key=scores.get) == character and scores[character] > 0.7, scores
    assert not ink[:, 20 * len(name) :].any()


def test_with_no_font_each_character_is_a_box(stage, fonts):
    (fonts / "broken.ttf").write_bytes(JAPANESE.read_bytes()[:5000])
    ink = label(stage, "花火") > 0
    assert np.array_equal(ink[:, :10], ink[:, 10:20]) and not ink[:, 20:].any()
    box = ink[:, :10][np.ix_(ink.any(axis=1), ink[:, :10].any(axis=0))]
    assert box[[0, -1]].all() and box[:, [0, -1]].all() and box.size > 40 and not box[1:-1, 1:-1].any()


def ink_of(picture):
    return picture[..., 2] > 130


def test_bar_cuts_names_to_their_tabs_and_gives_the_pointed_one_in_full(stage, play):
    """Each tab is 74 points wide, and has room for nine columns."""
    stage.named("", "Murmuration at dusk", "Murmurat…", "花火大会の夜" * 5, "花火大会…", "Murmurati", "Murmurat")
    width = 7 * 74 + 24
    window = play("--at", 0.5, "--size", f"{width}x{HEIGHT}")
    window.do("mousemove 0 0")
    window.expect("paused at 0.50 s")

    def has_names(picture):
        tabs = [tab.tobytes() for tab in np.hsplit(ink_of(picture[-34:-18, 12:-12]), 7)]
        return not any(tabs[0]) and tabs[1] == tabs[2] and tabs[3] == tabs[4] and len(set(tabs)) == 5

    window.sees(has_names)

    def has_two_lines(picture):
        """After the time's nine columns, 27 of the 30 characters fit on the first."""
        lines = np.vsplit(ink_of(picture[-72:-40, 18 + 72 :]), 2)
        return [np.flatnonzero(line.any(axis=0)).max(initial=0) // 16 + 1 for line in lines] == [27, 3]

    window.do(f"mousemove {12 + 3 * 74 + 30} {HEIGHT - 25}")
    window.sees(has_two_lines)


def test_overlay_follows_the_camera(stage, play):
    """Its second line is ` "position": [0, 0, 800],`, and two notches of the wheel make that 619.5."""
    stage.named("a")
    window = play("--at", 0.5, "--size", "700x240")

    def position_has(columns):
        window.sees(lambda p: np.flatnonzero(ink_of(p[40:56, 364:]).any(axis=0)).max(initial=0) // 8 + 1 == columns)

    window.do("key 3")
    position_has(25)
    window.do("mousemove 330 100 click --repeat 2 --delay 1 4")
    position_has(27)


def test_long_name_is_cut_between_characters_in_the_title(stage, play):
    stage.named("花" * 40)
    play("--at", 0.5).expect(f"T - {'花' * 33} - 0 drones")
