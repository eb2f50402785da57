"""Preparing an SVG file for librsvg, which gets it as one text and so opens no file and no address."""

import base64
import contextlib
import gzip
import html
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from .css import with_variables
from .errors import InputError, quote, warn
from .files import decode, find_linked, read_bytes
from .fonts import installed_faces
from .picture import decode_picture

REMEDY = "export it again, as plain SVG or as PNG"
_ROOT = re.compile(r"""<!--.*?-->|(<(?:\w+:)?svg)(?=[\s>/])((?:[^>"']|"[^"]*"|'[^']*')*)""", re.DOTALL)
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')""")
_LINK = re.compile(r"""(<(?:\w+:)?image\b[^>]*?[\s:]href\s*=\s*)("[^"]*"|'[^']*')""")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "em": 16}
_SMALLEST_VIEW_BOX = 0.01  # librsvg takes one of less than 1/256 for empty
_UNSIZED_PAGE = 8192  # larger than any window that would show such a file
_GENERIC_FONTS = {"serif", "sans-serif", "sans", "monospace", "cursive", "fantasy", "system-ui", "inherit"}


@dataclass(frozen=True)
class Drawing:
    prolog: str
    root: str
    width: float
    height: float

    def framed(self, left: float, top: float, scale: float, width: int, height: int) -> bytes:
        """Give an SVG that shows a part of the page, in `width` by `height` pixels.

        librsvg can crop too, but then makes each mask and translucent group as large as the whole page.
        """
        return (
            f'{self.prolog}<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width}" height="{height}"><g transform="scale({scale}) translate({-left} {-top})">'
            f"{self.root}</g></svg>"
        ).encode(errors="replace")


def read_drawing(data: bytes, path: Path) -> Drawing | None:
    """Give None if the file is not SVG, whatever its name."""
    text = _decoded(data)
    if not re.match(r"\s*<(?!html|!doctype html)", text, re.IGNORECASE):
        return None
    text = _mended(_LINK.sub(lambda link: f'{link[1]}"{_embedded(link[2][1:-1], path)}"', text))
    root = next((match for match in _ROOT.finditer(text) if match[1]), None)
    if root is None:
        return None
    _warn_of_losses(text)
    prolog, tag, pairs, rest = text[: root.start()], root[1], root[2], text[root.end() :]
    attributes = {name: value[1:-1] for name, value in _ATTRIBUTE.findall(pairs)}
    box = [float(number) for number in re.findall(_NUMBER, attributes.get("viewBox", ""))]
    box = box if len(box) == 4 and min(box[2:]) > 0 else []
    width, height = _page_size(attributes, box)

    def element(**changes: str) -> str:
        changes |= {"x": "", "y": "", "width": str(width), "height": str(height)}
        given = "".join(f' {name}="{value}"' for name, value in changes.items() if value)
        kept = _ATTRIBUTE.sub(lambda pair: "" if pair[1] in changes else pair[0], pairs)
        return f"{tag}{given}{kept}{rest}"

    if box and min(box[2:]) < _SMALLEST_VIEW_BOX:
        transform = f"scale({min(width / box[2], height / box[3])}) translate({-box[0]} {-box[1]})"
        body = f'<g transform="{transform}">{element(viewBox="", overflow="visible")}</g>'
    else:
        body = element()
    return Drawing(prolog, body, width, height)


def _decoded(data: bytes) -> str:
    try:
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the compressed file is cut short or damaged; {REMEDY}") from error
    if declared := re.match(rb"""<\?xml[^>]*encoding=["'](?!(?i:utf))([\w-]+)""", data):
        with contextlib.suppress(LookupError, ValueError):
            data = data.decode(declared[1].decode()).encode()
    return re.sub(r"<\?xml\s[^>]*>", "", decode(data), count=1)


def _page_size(root: dict[str, str], box: list[float]) -> tuple[float, float]:
    def length(name: str) -> float:
        match = re.fullmatch(rf"\s*({_NUMBER})([a-z]*)\s*", root.get(name, ""))
        return float(match[1]) * _PIXELS.get(match[2], 0) if match else 0

    width, height = length("width"), length("height")
    if box:  # then only the page's shape matters
        width, height = (width, height) if min(width, height) > 0 else (box[2], box[3])
        width, height = (1000 * side / max(width, height) for side in (width, height))
    width, height = (side if 1e-9 < side < 1e12 else _UNSIZED_PAGE for side in (width, height))
    return width, height


def _embedded(link: str, path: Path) -> str:
    """Give a picture's link as PNG data, whatever its format and whatever type it claims."""
    if re.match(r"#|data:image/svg", link):
        return link.replace('"', "&quot;")
    name = html.unescape(link)
    try:
        if name.startswith("data:"):
            data = base64.b64decode(unquote(name.partition(",")[2]) + "==")
        elif file := find_linked(name, path.parent) or find_linked(unquote(name).removeprefix("file://"), path.parent):
            data = read_bytes(file)
        else:
            raise InputError("it is not beside the SVG")
        kind = "svg+xml"
        if image := decode_picture(data):
            image.save(stream := io.BytesIO(), "PNG", compress_level=1)
            kind, data = "png", stream.getvalue()
        elif b"<svg" not in data:
            raise InputError("it is not a picture that can be read")
    except (InputError, ValueError) as error:
        warn(f"left out the picture {quote(name)}: {error}; embed it as PNG or JPEG")
        return ""
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _mended(text: str) -> str:
    """Rewrite what browsers show and librsvg 2.54 would silently lose."""
    # It hides whatever has such a shadow. This filter changes nothing.
    return with_variables(re.sub(r"(</?)feDropShadow\b", r"\1feColorMatrix", text))


def _warn_of_losses(text: str) -> None:
    for link in dict.fromkeys(re.findall(r"""<(?:use|\?xml-stylesheet)\b[^>]*?href\s*=\s*["']([^#"']+)""", text)):
        warn(f"left out what is in {quote(link)}; export the drawing as one file")
    if not re.search(r"<(\w+:)?text\b", text):
        return
    try:
        faces = installed_faces()
    except InputError:
        return
    choices = re.findall(r"font-family\s*(?:=\s*\"([^\"]*)|=\s*'([^']*)|:([^;}<>=]*))", text.replace("&quot;", "'"))
    names = (re.split("[,'\"]", "".join(groups).strip("'\" \n\t"))[0].strip() for groups in choices)
    for name in dict.fromkeys(names):
        if name and name.lower() not in _GENERIC_FONTS and not any(face.is_named(name) for face in faces):
            warn(f"the font {quote(name)} is not installed, so another may stand in; turn the text into outlines")
