"""Finding a font by its file, or by its name through fontconfig."""

import contextlib
import difflib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from PIL import ImageFont

from .errors import InputError, quote
from .programs import run_program

_DEFAULTS = (
    "DejaVuSans-Bold.ttf",
    "LiberationSans-Bold.ttf",
    "NotoSans-Bold.ttf",
    "FreeSansBold.ttf",
    "Arial Bold.ttf",
    "arialbd.ttf",
)
_SIZE = 256
_FILE_NAME = re.compile(r"[/\\]|\.(tt[fc]|ot[fc]|woff2?|pf[ab]|dfont)(#\d+)?$", re.IGNORECASE)
_FIELDS = ("family", "style", "fullname", "postscriptname", "weight", "width", "slant", "index", "file")
_REGULAR = (80, 100, 0)  # fontconfig's weight, width and slant


@dataclass(frozen=True, order=True)
class Face:
    oddness: float  # how far it is from regular
    file: str
    number: int  # in a collection, or of a variable font's instance
    names: list[str]

    def is_named(self, name: str) -> bool:
        return _key(name) in map(_key, self.names)


def find_font(name: str | None) -> ImageFont.FreeTypeFont:
    for candidate in [name] if name else _DEFAULTS:
        with contextlib.suppress(OSError):
            return ImageFont.truetype(candidate, _SIZE)
    if not name:
        raise InputError("found no font; name one with --font, or install fonts-dejavu-core")
    if _FILE_NAME.search(name) or os.path.isfile(name):
        numbered = re.fullmatch(r"(.+)#(\d{1,4})", name)
        file, number = (numbered[1], int(numbered[2])) if numbered else (name, 0)
    else:
        face = _face_named(name)
        file, number = face.file, face.number
    try:
        return ImageFont.truetype(file, _SIZE, number)
    except OSError as error:
        cause = f"cannot load font {number} of this file" if number else "cannot load this font"
        raise InputError(f"{cause}; give a TrueType or OpenType file, or a family's name", Path(file)) from error


def family_with(characters: str) -> str | None:
    """Name an installed family that has them all."""
    charset = " ".join(f"{ord(character):x}" for character in characters)
    with contextlib.suppress(InputError):
        for face in installed_faces(f":color=false:charset={charset}"):
            return face.names[0]
    return None


def installed_faces(pattern: str = "") -> list[Face]:
    """Give those that fit a pattern of fontconfig's, the most regular first."""
    form = "\t".join(f"%{{{field}}}" for field in _FIELDS) + "\n"
    command = ["fc-list", "--format", form, ":scalable=true" + pattern]
    listing = run_program(command, "fontconfig", "finding a font by name")
    faces = []
    for line in os.fsdecode(listing.stdout).splitlines():
        with contextlib.suppress(ValueError):  # a variable font has ranges; its instances have lines of their own
            family, style, full, postscript, *shape, number, file = line.split("\t", len(_FIELDS) - 1)
            names = [f"{first} {second}" for first in family.split(",") for second in style.split(",")]
            names = [*family.split(","), *full.split(","), *names, postscript]
            oddness = sum(abs(float(value) - regular) for value, regular in zip(shape, _REGULAR, strict=True))
            faces.append(Face(oddness, file, int(number), names))
    return sorted(faces)


def _face_named(name: str) -> Face:
    """fontconfig's own matching is not used, since it answers any name with some font."""
    faces = installed_faces()
    for face in faces:
        if face.is_named(name):
            return face
    known = {_key(other): other for face in reversed(faces) for other in reversed(face.names)}
    near = difflib.get_close_matches(_key(name), known, 3)
    near = near or sorted((key for key in known if _key(name) in key), key=len)[:3]
    hint = f"did you mean {' or '.join(quote(known[key]) for key in near)}? " if near else ""
    raise InputError(f"no font is named {quote(name)}; {hint}`fc-list : family` lists them, or give a font's file")


def _key(name: str) -> str:
    """Leave out what people spell in different ways."""
    words = re.sub(r"\b(regular|book|normal)\b|style=", "", name.casefold()).replace("oblique", "italic")
    return re.sub(r"[\W_]", "", words)
