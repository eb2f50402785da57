"""The materials of an OBJ file: `mtllib` and `usemtl`, and the libraries' `Kd` and `map_Kd`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from .errors import InputError, quote, warn
from .files import decode, find_linked, read_bytes
from .materials import CLAMP, REPEAT, Material, Paint, Texture, to_linear
from .mesh import Mesh
from .points import Floats, Ints
from .values import parse_numbers

_TEXTURE_OPTION = re.compile(r"-(?:(o|s|t|mm|bm|boost|texres)((?:\s+[-+.\d]+(?=\s))+)|(\w+)\s+(on|off|\w)(?=\s))\s*")
_Entry = tuple[Material, Floats]  # with the scale and the offset of its texture
_UNMOVED = np.array([[1.0, 1], [0, 0]])


def with_materials(mesh: Mesh, text: str, face_lines: Ints, path: Path) -> Mesh:
    """Paint each face with the material that was in use on its line."""
    uses = list(_statements(text, "usemtl"))
    if not uses or not len(face_lines):
        return mesh
    library, is_whole = _read_libraries(text, path)
    known = {name.casefold(): name for name in library} | {name: name for name in library}
    names = ["", *(known.get(name) or known.get(name.casefold(), name) for _, _, name in uses)]
    used, faces = np.unique(np.searchsorted([line for line, _, _ in uses], face_lines), return_inverse=True)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names[use] for use in used))}
    if is_whole and (unknown := [name for name in numbers if name not in library and name not in ("", "(null)")]):
        warn(f"{path}: no material library defines {', '.join(map(quote, unknown[:5]))}, so those faces are white")
    if not set(numbers) & set(library):
        return mesh
    entries = [library.get(name, (Material(), _UNMOVED)) for name in numbers]
    materials = [material for material, _ in entries]
    which = np.repeat(np.array([numbers[names[use]] for use in used])[faces], mesh.sizes)
    uvs = np.zeros((len(which), 2))
    if any(material.texture for material in materials):
        moves = np.array([move for _, move in entries])[which]
        uvs = _corner_uvs(text, len(which)) * moves[:, 0] + moves[:, 1]
        for number in np.unique(which[np.isnan(uvs).any(axis=1)]):
            if texture := materials[number].texture:
                warn(f"left out the texture {quote(texture.name)}: faces lack `vt`; export the model with its UVs")
                materials[number] = Material()
    paint = Paint(materials, which, np.broadcast_to(1.0, (len(which), 4)), uvs, is_by_corner=True)
    return replace(mesh, colors=None, paint=paint)


def _statements(text: str, keywords: str) -> Iterator[tuple[int, str, str]]:
    """Give the line, the keyword and the rest. A name may hold `#`, as in `Material #25`."""
    line, place = 1, 0
    for match in re.finditer(rf"(?im)^[ \t]*({keywords})(?!\S)(.*)", text):
        line, place = line + text.count("\n", place, match.start()), match.start()
        yield line, match[1].lower(), re.sub(r"\s#(\s.*)?$", "", match[2]).strip().strip('"')


def _read_libraries(text: str, path: Path) -> tuple[dict[str, _Entry], bool]:
    """Also say whether all of them could be read."""
    library: dict[str, _Entry] = {}
    is_whole = True
    for given, line in {rest: line for line, _, rest in _statements(text, "mtllib")}.items():
        # One name with spaces, or several names.
        for name in [given] if find_linked(given, path.parent) else re.split(r'(?i)(?<=\.mtl)"?\s+"?', given):
            try:
                # An OBJ and its library are often renamed together.
                file = find_linked(name, path.parent) or find_linked(path.stem + ".mtl", path.parent)
                if file is None:
                    cause = f"{quote(name)} is missing, and its colours with it; put it beside the model"
                    raise InputError(cause, path, line)
                library = _read_library(file) | library
            except InputError as error:
                warn(f"{error.path}{f':{error.line}' if error.line else ''}: {error}")
                is_whole = False
    return library, is_whole


def _read_library(path: Path) -> dict[str, _Entry]:
    library: dict[str, _Entry] = {}
    name = ""
    for line, keyword, rest in _statements(decode(read_bytes(path)), "newmtl|kd|map_kd"):
        if keyword == "newmtl":
            name = rest
            library[name] = Material(), _UNMOVED
        elif keyword == "map_kd" and rest and name in library:
            library[name] = _textured(library[name][0], rest, path, line)
        elif keyword == "kd" and name in library and not library[name][0].texture:
            words = rest.partition("#")[0].split()
            color = _numbers(words * 3 if len(words) == 1 else words[:3], path, line)
            if len(color) != 3:
                raise InputError("`Kd` needs red, green and blue", path, line)
            levels = (color * (255 if color.max() < 2 else 1)).round()
            library[name] = Material((*to_linear(levels).tolist(), 1)), _UNMOVED
    return library


def _numbers(words: list[str], path: Path, line: int) -> Floats:
    return parse_numbers(words, path, lambda _: line)


def _textured(plain: Material, rest: str, path: Path, line: int) -> _Entry:
    """The texture takes the place of `Kd`, which exporters leave grey or black beside it."""
    move, wrap = _UNMOVED.copy(), REPEAT
    while option := _TEXTURE_OPTION.match(rest):
        rest = rest[option.end() :]
        if option[1] in ("s", "o"):
            values = _numbers(option[2].split()[:2], path, line)
            move["so".index(option[1]), : len(values)] = values
        elif (option[3], option[4]) == ("clamp", "on"):
            wrap = CLAMP
    file = find_linked(rest.strip('"'), path.parent)
    if file is None:
        warn(f"{path}:{line}: the texture {quote(rest)} is missing, so `Kd` stands in; put it beside the model")
        return plain, _UNMOVED
    return Material(texture=Texture(file.name, file, (wrap, wrap))), move


def _corner_uvs(text: str, count: int) -> Floats:
    """Give the `vt` of every face's corners, or NaN where there is none."""
    text = re.sub(r"\\[ \t]*\n\s*", " ", re.sub("#.*", "", text))
    places: list[float] = []
    corners: list[int] = []
    try:
        for keyword, rest in re.findall(r"(?im)^[ \t]*(vt|f)[ \t](.*)", text):
            words = rest.replace(",", ".").split()
            if keyword.lower() == "vt":
                places += map(float, [*words, "0", "0"][:2])
            elif len(words) > 2:
                given = [int((word + "/").split("/")[1] or 0) for word in words]
                corners += [index + len(places) // 2 + 1 if index < 0 else index for index in given]
        table = np.array([np.nan, np.nan, *places]).reshape(-1, 2)
        uvs: Floats = table[np.array(corners).clip(0).reshape(count)]
    except (ValueError, IndexError):
        return np.full((count, 2), np.nan)
    return uvs
