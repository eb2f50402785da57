"""Drawing an SVG with librsvg, as finely as a formation needs."""

import io
import math
import re
from typing import NamedTuple

import numpy as np
from PIL import Image

from .errors import InputError
from .files import decode
from .picture import background_color, without_background
from .programs import run_program
from .svg_markup import REMEDY, Drawing
from .values import Color

_SIDE = 1024  # of the first look at the page, and at least of the art in the end
_PIXELS_A_POINT = 25
_MOST_PIXELS = 25_000_000
# Cairo's limits: on a picture's side, and on a coordinate.
_LONGEST_SIDE = 30_000
_LARGEST_PAGE = 4_000_000
_LARGE_FILE = 5_000_000  # bytes; it may embed a picture that is longer than libxml2 allows by default


class _View(NamedTuple):
    left: float  # on the page
    top: float
    scale: float
    width: int  # in pixels
    height: int


def draw_svg(drawing: Drawing, background: Color | str | None, count: int) -> Image.Image:
    """Give the art without its background, in enough pixels for `count` points, however little of the page it fills."""
    page = max(drawing.width, drawing.height)
    view = _View(0, 0, _SIDE / page, *(max(1, round(side / page * _SIDE)) for side in (drawing.width, drawing.height)))
    image = _draw(drawing.framed(*view))
    color = background_color(image, background)
    while closer := _closer_view(view, page, image, color, count):
        view, image = closer, _draw(drawing.framed(*closer))
    return without_background(image, color)


def _draw(svg: bytes) -> Image.Image:
    command = ["rsvg-convert", *(["--unlimited"] if len(svg) > _LARGE_FILE else [])]
    result = run_program(command, "librsvg2-bin", "reading SVG", svg)
    if result.returncode == 0:
        return Image.open(io.BytesIO(result.stdout)).convert("RGBA")
    message = " ".join(decode(result.stderr).split())
    if place := re.search(r"on line (\d+) column \d+ of [^:]*: (.*)", message):
        raise InputError(f"the SVG is cut short or damaged: {place[2][:200]}; {REMEDY}", line=int(place[1]))
    raise InputError(f"cannot draw the SVG: {message.rpartition(': ')[2][:200] or 'librsvg crashed'}; {REMEDY}")


def _closer_view(view: _View, page: float, image: Image.Image, background: Color | None, count: int) -> _View | None:
    """Frame the art more finely, or give None if the picture is fine enough or can get no finer."""
    box = without_background(image, background, tolerance=0).getchannel("A").getbbox()
    if box is None:
        raise InputError("nothing is left to show: the page is blank; is the art hidden, or beside the page?")
    margin = 2
    left, top = max(0, box[0] - margin), max(0, box[1] - margin)
    width, height = min(image.width, box[2] + margin) - left, min(image.height, box[3] + margin) - top
    longer = max(width, height)
    zoom = _SIDE / longer
    if longer > _SIDE / 8:  # large enough to judge its area
        ink = int(np.asarray(without_background(image.crop(box), background).getchannel("A")).sum()) / 255
        zoom = max(zoom, (_PIXELS_A_POINT * count / max(ink, 1)) ** 0.5)
    zoom = min(
        zoom, (_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / longer, _LARGEST_PAGE / page / view.scale
    )
    if zoom < 1.25:
        return None
    corner = view.left + left / view.scale, view.top + top / view.scale
    return _View(*corner, view.scale * zoom, math.ceil(width * zoom), math.ceil(height * zoom))
