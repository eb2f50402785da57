"""The `image` and `text` kinds."""

import colorsys
import re
import struct
import subprocess
import zlib

import numpy as np
import pytest
from formation_support import distances, invoke, make, messages, needs, refusal, save
from PIL import Image, ImageDraw, ImageFont

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
# By the signs of x and y. The bottom right is clear.
QUARTERS = {(-1, 1): RED, (1, 1): GREEN, (-1, -1): BLUE}


def flag(background=(255, 255, 255, 0)):
    image = Image.new("RGBA", (128, 64), background)
    for (left, top), color in (((0, 0), RED), ((64, 0), GREEN), ((0, 32), BLUE)):
        image.paste(color, (left, top, left + 64, top + 32))
    return image


def quarters(path, *options):
    """The colour of each quarter that has points."""
    positions, colors = make("image", path, "--points", 1500, *options)
    assert len(positions) == 1500
    assert positions.max(0) == pytest.approx([1, 0.5, 0], abs=0.03)
    inner = (np.abs(positions[:, :2]) > 0.15).all(1)
    signs = np.sign(positions[inner, :2]).astype(int)
    return {key: tuple(np.median(colors[inner][(signs == key).all(1)], 0)) for key in set(map(tuple, signs))}


@pytest.mark.parametrize("suffix", ["png", "tiff", "tga"])
def test_picture_is_the_right_way_round_and_clear_pixels_are_left_out(tmp_path, suffix):
    flag().save(tmp_path / f"drapeau é.{suffix}")
    assert quarters(tmp_path / f"drapeau é.{suffix}") == QUARTERS


@pytest.mark.parametrize(("suffix", "transparency"), [("png", 3), ("png", b"\xff\xff\xfe\x10"), ("gif", 3)])
def test_palette_transparency(tmp_path, suffix, transparency):
    image = Image.fromarray(np.kron([[0, 1], [2, 3]], np.ones((32, 64))).astype(np.uint8))
    image.putpalette([*RED, *GREEN, *BLUE, 9, 9, 9])
    image.save(tmp_path / f"a.{suffix}", transparency=transparency)
    assert quarters(tmp_path / f"a.{suffix}") == QUARTERS


def test_colour_key_transparency(tmp_path):
    flag().convert("RGB").save(tmp_path / "a.png", transparency=(255, 255, 255))
    assert quarters(tmp_path / "a.png") == QUARTERS


# How a camera stores the upright picture, for each EXIF orientation.
STORED = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.mark.parametrize("orientation", STORED)
def test_exif_rotation(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED[orientation](np.array(flag().convert("RGB")))).save(tmp_path / "a.jpg", exif=exif)
    found = quarters(tmp_path / "a.jpg")
    for key, color in QUARTERS.items():
        assert found[key] == pytest.approx(color, abs=4)


def test_sixteen_bit_grey_is_scaled(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / "a.png")
    assert (make("image", tmp_path / "a.png", "--points", 9)[1] == 100).all()


def test_background_can_be_left_out(tmp_path):
    page = Image.new("RGB", (200, 100), "white")
    page.paste(flag("white"), (30, 20))
    page.save(tmp_path / "a.png")
    assert quarters(tmp_path / "a.png", "--background", "auto") == QUARTERS
    assert quarters(tmp_path / "a.png", "--background", "#fafafa") == QUARTERS


def test_a_background_that_removes_nothing_draws_a_warning(tmp_path):
    page = Image.new("RGBA", (220, 120))
    ImageDraw.Draw(page).rounded_rectangle((9, 9, 210, 110), 9, "#f0f0f0")
    page.paste(flag("#f0f0f0"), (30, 20))
    page.save(path := tmp_path / "a.png")
    for background in ("auto", "magenta"):
        warning = messages("image", path, "--background", background, "--points", 9)
        assert "removed nothing" in warning and "--background '#f0f0f0'" in warning
    assert messages("image", path, "--background", "#f0f0f0", "--points", 9) == ""
    assert quarters(path, "--background", "#f0f0f0") == QUARTERS


@pytest.mark.parametrize("size", [(1, 1), (300, 1), (1, 300)])
def test_tiny_pictures_still_give_distinct_points(tmp_path, size):
    Image.new("RGB", size, RED).save(tmp_path / "a.png")
    assert len(np.unique(make("image", tmp_path / "a.png", "--points", 50)[0], axis=0)) == 50


def test_thin_lines_are_not_missed(tmp_path):
    pixels = np.zeros((400, 400, 4), np.uint8)
    pixels[[0, 133, 270, 399]] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    assert len(set(make("image", tmp_path / "a.png", "--points", 40)[0][:, 1])) == 4


def test_a_stride_covers_the_picture(tmp_path):
    Image.new("RGB", (64, 64), RED).save(tmp_path / "a.png")
    positions, _ = make("image", tmp_path / "a.png", "--points", 4096)
    # In row order, this stride would take a single column.
    assert distances(positions, positions[::64]).min(1).max() < 0.35


@pytest.mark.parametrize(
    ("depth", "clear", "solid", "level"),
    [
        (1, [1], [0], 0),
        (1, [0], [1], 255),
        (2, [2], [1], 85),
        (4, [15], [8], 136),
        (8, [15], [255], 255),
        (16, [0x8080], [0x8081], 128),
        (16, [0xFFFF] * 3, [0x8080] * 3, 128),
        (16, [0x0080] * 3, [0x8080] * 3, 128),
        (16, [0x8081] * 3, [0x8080] * 3, 128),
    ],
)
def test_a_transparent_colour_at_every_depth(tmp_path, depth, clear, solid, level):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    bits = "".join(f"{sample:0{depth}b}" for sample in clear * 6 + solid * 2)
    rows = (b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")) * 8
    chunks = [
        chunk(b"IHDR", struct.pack(">IIBB3x", 8, 8, depth, len(clear) - 1)),
        chunk(b"tRNS", struct.pack(f">{len(clear)}H", *clear)),
        chunk(b"IDAT", zlib.compress(rows)),
        chunk(b"IEND", b""),
    ]
    path = save(tmp_path / "a.png", b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    positions, colors = make("image", path, "--points", 400)
    assert positions[:, 0].max() == pytest.approx(0.25, abs=0.03)
    assert (colors == level).all()


def stripes(path, *colors):
    Image.fromarray(np.array([colors], np.uint8)).save(path)
    return path


def test_dark_parts_draw_a_warning(tmp_path):
    assert messages("image", stripes(tmp_path / "a.png", BLUE, RED, (0, 128, 0), (128, 128, 128)), "--points", 99) == ""
    warning = messages("image", stripes(tmp_path / "a.png", *[RED] * 8, (35, 31, 32), (0, 33, 71)), "--points", 1000)
    assert "20% of the points are too dark" in warning and "--lighten" in warning and "--color white" in warning


def test_lighten_keeps_hues_and_bright_colours(tmp_path):
    before = [(255, 136, 0), (0, 0, 0), (3, 1, 0), (0, 33, 71), (60, 0, 0)]
    path = stripes(tmp_path / "a.png", *before)
    assert messages("image", path, "--lighten", "--points", 99) == ""
    positions, colors = make("image", path, "--lighten", "--points", 500)
    orange, black, noise, navy, _ = (colors[np.abs(positions[:, 0] - x).argmin()] for x in np.linspace(-0.8, 0.8, 5))
    assert tuple(orange) == before[0] and colors.max(1).min() > 180
    assert np.ptp(black) == 0 and np.ptp(noise) < 5
    assert colorsys.rgb_to_hsv(*navy)[:2] == pytest.approx(colorsys.rgb_to_hsv(*before[3])[:2], abs=0.01)
    assert (make("image", stripes(path, (0, 0, 0)), "--lighten", "--points", 9)[1] == 255).all()


def test_lighten_leaves_what_can_be_seen(tmp_path):
    seen = {(0, 132, 61), (200, 16, 46), (0, 82, 180), (128, 128, 128)}
    colors = make("image", stripes(tmp_path / "a.png", (0, 0, 0), *seen), "--lighten", "--points", 500)[1]
    assert seen < set(map(tuple, colors.tolist())) and colors.max(1).min() > 100


def test_faults_are_named(tmp_path):
    Image.new("RGBA", (8, 8)).save(tmp_path / "clear.png")
    assert "clear.png: error: nothing is left to show" in refusal("image", tmp_path / "clear.png")
    assert "export it as PNG" in refusal("image", save(tmp_path / "logo.pdf", "%PDF-1.7"))
    flag().save(tmp_path / "a.png")
    assert "damaged" in refusal("image", save(tmp_path / "cut.png", (tmp_path / "a.png").read_bytes()[:90]))


@pytest.fixture
def _font():
    if "found no font" in invoke("text", "a", "--points", 9, "-o", "-")[2]:
        pytest.skip("no font is installed")


@pytest.mark.usefixtures("_font")
def test_text_reads_the_right_way_round():
    x, y, _ = make("text", "L", "--points", 2000)[0].T
    assert np.mean(x) < -0.1
    assert np.mean(y) < -0.1
    assert not ((x > 0.2) & (y > 0)).any()


@pytest.mark.usefixtures("_font")
def test_text_has_lines_and_accents():
    _, y, _ = make("text", "WWW\\n.", "--points", 2000)[0].T
    assert np.mean(y > 0) > 0.9
    assert make("text", "e\u0301", "--points", 99)[0].tolist() == make("text", "é", "--points", 99)[0].tolist()


@pytest.mark.usefixtures("_font")
def test_text_faults_are_named():
    assert "the text is blank" in refusal("text", " ")
    assert "the font has no '\U00020000'" in refusal("text", "a\U00020000")
    assert "absent.ttf: error: cannot load this font" in refusal("text", "a", "--font", "absent.ttf")


@needs("fc-list")
def test_a_font_that_has_the_text_is_named():
    if (
        "DejaVu Serif"
        not in subprocess.run(["fc-list", ":", "family"], capture_output=True, text=True, check=True).stdout
    ):
        pytest.skip("DejaVu is not installed")
    family = re.search('--font "(.+)" has the whole text', refusal("text", "a ☃", "--font", "DejaVu Serif"))[1]
    assert messages("text", "a ☃", "--font", family, "--points", 9) == ""


@pytest.mark.usefixtures("_font")
def test_texts_share_a_letter_height_and_a_baseline(tmp_path):
    def box(text, *options):
        positions, _ = make("text", text, "--letter-height", 1.5, "--points", 4000, *options)
        return *positions.min(0)[:2], *positions.max(0)[:2]

    for text in ("10", "1", "GO", "LIFT"):
        left, bottom, right, top = box(text)
        assert (bottom, top, left + right) == pytest.approx((-0.75, 0.75, 0), abs=0.03)
    assert box("É")[1] == pytest.approx(-0.75, abs=0.02) and box("É")[3] > 1
    assert box("Ty")[3] == pytest.approx(0.75, abs=0.02) and box("Ty")[1] < -1
    _, bottom, _, top = box("E\\nE", "--preview", tmp_path / "a.png")
    assert top > 1.5 and bottom == pytest.approx(-top, abs=0.03)


def letters(font):
    return make("text", "Ra", "--font", font, "--points", 99)[0].tolist()


def font_file(name):
    try:
        return ImageFont.truetype(name).path
    except OSError:
        pytest.skip(f"{name} is not installed")


@needs("fc-list")
def test_a_font_by_its_name():
    regular, bold = font_file("DejaVuSerif.ttf"), font_file("DejaVuSerif-Bold.ttf")
    assert letters("DejaVu Serif") == letters("dejavu serif regular") == letters(regular)
    assert letters("DejaVu Serif Bold") == letters(bold) != letters(regular)
    assert "did you mean 'DejaVu Serif'" in refusal("text", "a", "--font", "DejaVu Sherif")


@needs("fc-list")
def test_a_font_in_a_collection(tmp_path, monkeypatch):
    files = [font_file("DejaVuSerif.ttf"), font_file("DejaVuSansMono-Bold.ttf")]
    starts, body = [], b""
    for file in files:
        with open(file, "rb") as stream:
            font = bytearray(stream.read())
        starts.append(20 + len(body))
        for place in range(20, 20 + 16 * font[5], 16):  # each table's offset counts from the collection's start
            struct.pack_into(">I", font, place, struct.unpack_from(">I", font, place)[0] + starts[-1])
        body += font + bytes(-len(font) % 4)
    collection = save(tmp_path / "both.ttc", b"ttcf" + struct.pack(">4I", 0x10000, 2, *starts) + body)
    settings = f"<fontconfig><dir>{tmp_path}</dir><cachedir>{tmp_path}/cache</cachedir></fontconfig>"
    monkeypatch.setenv("FONTCONFIG_FILE", str(save(tmp_path / "fonts.conf", settings)))
    assert letters("DejaVu Sans Mono") == letters(f"{collection}#1") == letters(files[1]) != letters(collection)
