"""A text as points in the plane z = 0."""

import unicodedata

from PIL import Image, ImageDraw, ImageFont

from .errors import InputError, quote
from .fonts import family_with, find_font
from .picture import picture_cloud
from .points import Formation

_MARGIN = 1
_MOST_CHARACTERS = 1000


def text_cloud(text: str, font_name: str | None, count: int, letter_height: float | None) -> Formation:
    """Fit the text like any formation, or else make its capitals `letter_height` tall, with their middle at y = 0."""
    text = unicodedata.normalize("NFC", text).replace("\\n", "\n")
    text = "\n".join(text.expandtabs(4).splitlines())
    if not text.strip():
        raise InputError("the text is blank")
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"the text is longer than {_MOST_CHARACTERS} characters")
    font = find_font(font_name)
    _check_glyphs(text, font)
    coverage = _render(text, font)
    image = Image.new("RGBA", coverage.size, "white")
    image.putalpha(coverage)
    positions = picture_cloud(image, count).positions
    if letter_height is None:
        return Formation(positions).fitted()
    # Measure the font and not the ink, which accents and tails would move.
    _, top, _, baseline = _box("H", font)
    last_baseline = _box("\n".join("H" * len(text.split("\n"))), font)[3]
    if baseline == top:
        raise InputError("the font has no capitals to measure; leave out --letter-height")
    left, _, right, _ = coverage.getbbox() or (0, 0, 0, 0)
    middle = (top + last_baseline) / 2 - _box(text, font)[1] + _MARGIN
    return Formation((positions - [(left + right) / 2, -middle, 0]) * letter_height / (baseline - top))


def _check_glyphs(text: str, font: ImageFont.FreeTypeFont) -> None:
    def glyph(character: str) -> bytes:
        return _render(character, font).tobytes()

    absent = glyph("\U0010ffff")
    visible = "".join(character for character in dict.fromkeys(text) if unicodedata.category(character)[0] in "LNPS")
    for character in visible:
        if glyph(character) == absent:
            family = family_with(visible)
            remedy = f'--font "{family}" has the whole text' if family else "name one that has with --font"
            raise InputError(f"the font has no {quote(character)}; {remedy}")


def _box(text: str, font: ImageFont.FreeTypeFont) -> tuple[float, float, float, float]:
    return ImageDraw.Draw(Image.new("L", (1, 1))).multiline_textbbox((0, 0), text, font, align="center")


def _render(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    left, top, right, bottom = _box(text, font)
    image = Image.new("L", (int(right - left) + 2 * _MARGIN, int(bottom - top) + 2 * _MARGIN))
    ImageDraw.Draw(image).multiline_text((_MARGIN - left, _MARGIN - top), text, 255, font, align="center")
    return image
