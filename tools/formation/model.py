"""Reading OBJ and STL files, and choosing the reader for a model."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .errors import InputError, quote
from .files import decode, read_bytes
from .gltf import read_gltf
from .mesh import Mesh
from .mtl import with_materials
from .ply import read_ply
from .points import Floats, Ints
from .values import parse_numbers, to_levels

_STL_HEADER = 84
_STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_REMEDY = "export the model as glTF, OBJ, STL or PLY"


def read_model(path: Path) -> Mesh:
    """Choose the format by content first, since names mislead."""
    data = read_bytes(path)
    opening = decode(data[:512]).lstrip().lower()
    facets = int.from_bytes(data[80:_STL_HEADER], "little")
    suffix = path.suffix.lower()
    # A binary STL may start with anything, even `solid`, so its size decides.
    if len(data) == _STL_HEADER + facets * _STL_FACET.itemsize:
        mesh = _read_binary_stl(data, facets, path)
    elif data.startswith(b"glTF") or re.match(r'{\s*["}]', opening):
        mesh = read_gltf(data, path)
    elif re.match(r"ply\s", opening) or suffix == ".ply":
        mesh = read_ply(data, path)
    elif "\0" in opening:
        if suffix != ".stl":
            raise InputError(f"this is not a model that can be read; {_REMEDY}", path)
        mesh = _read_binary_stl(data, facets, path)
    elif opening.startswith("solid") or suffix == ".stl":
        mesh = _read_text_stl(decode(data), path)
    else:
        mesh = _read_obj(decode(data), path)
    if not len(mesh.vertices):
        raise InputError(f"found no vertices; {_REMEDY}", path)
    if not np.isfinite(mesh.vertices).all():
        vertex = int(np.isfinite(mesh.vertices).all(axis=1).argmin())
        raise InputError(f"vertex {vertex + 1} is infinite or not a number", path)
    return mesh


def _triangle_soup(vertices: Floats) -> Mesh:
    return Mesh(vertices, np.arange(len(vertices)), np.full(len(vertices) // 3, 3))


def _read_binary_stl(data: bytes, facets: int, path: Path) -> Mesh:
    held = max(0, len(data) - _STL_HEADER) // _STL_FACET.itemsize
    if held < facets or not held:
        raise InputError(f"the file is cut short: it holds {held} of {facets} triangles", path)
    corners = np.frombuffer(data, _STL_FACET, facets or held, _STL_HEADER)["corners"]
    with np.errstate(invalid="ignore"):
        return _triangle_soup(corners.reshape(-1, 3).astype(np.float64))


def _read_text_stl(text: str, path: Path) -> Mesh:
    words: list[str] = []
    places: list[int] = []
    is_open = False
    for number, line in enumerate(text.lower().split("\n"), 1):
        parts = line.partition("#")[0].split()
        if not parts:
            continue
        if parts[0] == "vertex":
            if len(parts) != 4:
                raise InputError("a vertex needs x, y and z", path, number)
            words += parts[1:]
            places.append(number)
        elif parts[0] == "endloop" and len(places) % 3:
            raise InputError("a facet needs three vertices", path, number)
        is_open = parts[0] != "endsolid" and (is_open or parts[0] == "vertex")
    if is_open or len(places) % 3:
        raise InputError("the file is cut short: `endsolid` is missing", path, places[-1])
    return _triangle_soup(parse_numbers(words, path, lambda k: places[k // 3]).reshape(-1, 3))


class _Elements:
    """The `f` or the `l` statements of an OBJ file, gathered to be converted at once."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.rows: list[int] = []  # for each: its size, its line, the vertices before it

    def resolve(self, vertex_count: int, path: Path) -> tuple[Ints, Ints]:
        sizes, lines, before = np.array(self.rows, np.int64).reshape(-1, 3).T

        def line_of(word: int) -> int:
            return int(np.repeat(lines, sizes)[word])

        given = parse_numbers(self.words, path, line_of)
        index = np.where(given < 0, given + np.repeat(before, sizes), given - 1)
        wrong = np.flatnonzero((index < 0) | (index >= vertex_count) | (index % 1 != 0))
        if len(wrong):
            cause = f"there is no vertex {quote(self.words[wrong[0]])}"
            raise InputError(f"{cause}; they run from 1 to {vertex_count}", path, line_of(wrong[0]))
        return index.astype(np.int64), sizes


def _read_obj(text: str, path: Path) -> Mesh:
    coordinates: list[str] = []
    colors: list[str] = []
    places: list[int] = []
    faces, lines = _Elements(), _Elements()
    carried = ""
    for number, line in enumerate(re.sub(r"/\S*", "", re.sub("#.*", "", text)).split("\n"), 1):
        parts = (carried + line).split()
        carried = ""
        if not parts:
            continue
        keyword = parts[0].lower()
        if keyword in ("v", "f", "l") and parts[-1].endswith("\\"):
            carried = " ".join(parts)[:-1] + " "
        elif keyword == "v":
            if len(parts) < 4:
                raise InputError("a vertex needs x, y and z", path, number)
            coordinates += parts[1:4]
            if len(parts) >= 7:
                colors += ["1"] * (3 * len(places) - len(colors)) + parts[4:7]
            places.append(number)
        elif keyword in ("f", "l"):
            if len(parts) < 3:
                raise InputError(f"`{keyword}` needs more vertices", path, number)
            elements = faces if keyword == "f" and len(parts) > 3 else lines
            elements.words += parts[1:]
            elements.rows += (len(parts) - 1, number, len(places))
    mesh = _obj_mesh(coordinates, colors, faces, lines, path, lambda word: places[word // 3])
    if mesh.colors is not None and mesh.colors.min() < 255:  # scanners add a grey material that means nothing
        return mesh
    return with_materials(mesh, text, np.array(faces.rows[1::3], np.int64), path)


def _obj_mesh(
    coordinates: list[str],
    colors: list[str],
    faces: _Elements,
    lines: _Elements,
    path: Path,
    line_of: Callable[[int], int],
) -> Mesh:
    vertices = parse_numbers(coordinates, path, line_of).reshape(-1, 3)
    levels = None
    if colors:
        padded = colors + ["1"] * (len(coordinates) - len(colors))
        levels = to_levels(parse_numbers(padded, path, line_of).reshape(-1, 3))
    stops, sizes = lines.resolve(len(vertices), path)
    starts = np.delete(np.arange(len(stops)), np.cumsum(sizes) - 1)
    segments = np.stack([stops[starts], stops[starts + 1]], axis=1)
    return Mesh(vertices, *faces.resolve(len(vertices), path), segments, levels)
