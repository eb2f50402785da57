"""Numbers and colours in text files."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import ImageColor

from .errors import InputError, quote
from .points import Floats

Color = tuple[int, int, int]


def tidy(cell: str) -> str:
    """Undo typography: odd spaces and minus signs, and the marks that make a cell text."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").replace("\u2013", "-")
    return re.sub("[\u200b-\u200f]", "", cell).replace("\u2019", "'").strip().strip("='\"")


def plain_numbers(words: Sequence[str]) -> Floats | None:
    """The quick way, for words that are all finite numbers as programs write them."""
    try:
        values = np.fromiter(map(float, words), np.float64, len(words))
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def parse_numbers(words: Sequence[str], path: Path, line_of: Callable[[int], int]) -> Floats:
    """Read the numbers of a model, whose exporter may have used decimal commas."""
    values = plain_numbers(words)
    if values is None:
        values = np.empty(len(words))
        for index, word in enumerate(words):
            try:
                values[index] = float(word.replace(",", ".").replace("\u2212", "-"))
            except ValueError:
                values[index] = math.nan
            if not math.isfinite(values[index]):
                raise InputError(f"expected a number, found {quote(word)}", path, line_of(index))
    return values


def to_levels(colors: Floats) -> Floats:
    """Give colours from 0 to 255. If none is above 1, they are taken to run from 0 to 1."""
    return (colors * (255 if colors.max() <= 1.001 else 1)).clip(0, 255)


def parse_color(text: str) -> Color | None:
    """Read `#ff8800`, `ff8800`, `orange`, `255,136,0` or a CSS function."""
    text = text.strip().lower()
    for spelling in (text, "#" + text.removeprefix("0x"), f"rgb({text.replace(' ', '')})"):
        if spelling != text and spelling[0] == "#" and len(spelling) not in (7, 9):
            continue
        try:
            red, green, blue = ImageColor.getrgb(spelling)[:3]
        except ValueError:
            continue
        return (red, green, blue) if max(red, green, blue) <= 255 else None
    return None
