"""Reading PLY files, in text and in both byte orders."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .errors import InputError, quote
from .files import decode
from .mesh import Mesh
from .points import Floats, Ints
from .values import parse_numbers, to_levels

_SPELLINGS = (
    ("i1", "char int8"),
    ("u1", "uchar uint8"),
    ("i2", "short int16"),
    ("u2", "ushort uint16"),
    ("i4", "int int32"),
    ("u4", "uint uint32"),
    ("i8", "int64"),
    ("u8", "uint64"),
    ("f4", "float float32"),
    ("f8", "double float64"),
)
_TYPES = {name: kind for kind, names in _SPELLINGS for name in names.split()}
_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}

# For each property, all its values, and how many of them each row has.
Columns = dict[str, tuple[Floats, Ints]]


@dataclass(frozen=True)
class _Property:
    name: str
    kind: str
    size_kind: str | None  # for a list


@dataclass
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)


def read_ply(data: bytes, path: Path) -> Mesh:
    if b"\0" in data[:4]:  # UTF-16
        data = decode(data).encode()
    end = re.search(rb"(?im)(?:^|\r)[ \t]*end_header[ \t]*(\r\n|\n|\r)", data)
    if end is None:
        raise InputError("this is not a whole PLY file: `end_header` is missing", path)
    header = decode(data[: end.end()])
    order, elements = _read_header(header, path)
    body = data[end.end() :]
    if not order:
        body = _text_to_doubles(decode(body), header.count("\n") + 1, path)
    tables: dict[str, Columns] = {}
    offset = 0
    for element in elements:
        try:
            tables[element.name], offset = _read_element(body, offset, element, order)
        except (ValueError, OverflowError) as error:
            cause = f"the file is cut short or damaged: it lacks some of its {element.count}"
            raise InputError(f"{cause} {quote(element.name)} rows", path) from error
    if not order and offset < len(body):
        raise InputError("there are more numbers than the header declares; mend its counts", path)
    deep = any(p.name == "red" and p.kind == "u2" for e in elements for p in e.properties)
    return _mesh(tables, 257 if deep else 1, path)


def _read_header(header: str, path: Path) -> tuple[str, list[_Element]]:
    order = None
    elements: list[_Element] = []
    for number, line in enumerate(header.split("\n"), 1):
        try:
            match line.lower().split():
                case ["format", name, *_]:
                    order = _ORDERS[name]
                case ["element", name, count] if count.isdecimal():
                    elements.append(_Element(name, int(count)))
                case ["property", "list", size_kind, kind, name]:
                    elements[-1].properties.append(_Property(name, _TYPES[kind], _TYPES[size_kind]))
                case ["property", kind, name]:
                    elements[-1].properties.append(_Property(name, _TYPES[kind], None))
                case ["element" | "property", *_]:
                    raise ValueError(line)
        except (LookupError, ValueError) as error:
            raise InputError(f"{quote(line)} is not a PLY declaration", path, number) from error
    if order is None:
        raise InputError("the header has no `format` line", path)
    return order, elements


def _text_to_doubles(text: str, first_line: int, path: Path) -> bytes:
    """Turn a text body into a binary one, so that one reader serves both."""
    text = re.sub("#.*", "", text)

    def line_of(word: int) -> int:
        totals = np.cumsum([len(line.split()) for line in text.split("\n")])
        return first_line + int(np.searchsorted(totals, word, "right"))

    return parse_numbers(text.split(), path, line_of).tobytes()


def _read_element(body: bytes, offset: int, element: _Element, order: str) -> tuple[Columns, int]:
    """Read runs of rows whose lists are equally long: in most files, one run."""
    parts: list[list[tuple[Floats, Ints]]] = [[] for _ in element.properties]
    left = element.count if element.properties else 0
    batch = left
    while left:
        layout = _row_layout(body, offset, element, order)
        batch = min(batch, left, max(1, (len(body) - offset) // layout.itemsize))
        rows = np.frombuffer(body, layout, batch, offset)
        for name in layout.names or ():
            if name.startswith("size"):
                changes = np.flatnonzero(rows[name] != rows[name][0])
                rows = rows[: changes[0]] if len(changes) else rows
        for index, part in enumerate(parts):
            values = rows[f"values{index}"]
            with np.errstate(invalid="ignore"):
                part.append((values.astype(np.float64).ravel(), np.full(len(rows), values.shape[1])))
        left, offset, batch = left - len(rows), offset + rows.nbytes, 2 * len(rows) + 16
    return {
        prop.name: (np.concatenate([v for v, _ in part]), np.concatenate([n for _, n in part]))
        for prop, part in zip(element.properties, parts, strict=True)
        if part
    }, offset


def _row_layout(body: bytes, offset: int, element: _Element, order: str) -> "np.dtype[np.void]":
    fields = []
    for index, prop in enumerate(element.properties):
        size = 1
        if prop.size_kind:
            kind = np.dtype(order + prop.size_kind if order else "f8")
            size = int(np.frombuffer(body, kind, 1, offset)[0])
            fields.append((f"size{index}", kind, (1,)))
            offset += kind.itemsize
        kind = np.dtype(order + prop.kind if order else "f8")
        fields.append((f"values{index}", kind, (size,)))
        offset += kind.itemsize * size
    return np.dtype(fields)


def _stack(table: Columns, *choices: str) -> Floats | None:
    """Give the first set of plain properties that the table has, as columns."""
    for names in (choice.split() for choice in choices):
        if all(name in table and (table[name][1] == 1).all() for name in names):
            return np.stack([table[name][0] for name in names], axis=1)
    return None


def _mesh(tables: dict[str, Columns], color_divisor: int, path: Path) -> Mesh:
    vertex, face = tables.get("vertex", {}), tables.get("face", {})
    vertices = _stack(vertex, "x y z")
    if vertices is None:
        raise InputError("found no vertices with x, y and z", path)
    total = len(vertices)

    def indices(values: Floats) -> Ints:
        wrong = values[~((values >= 0) & (values < total) & (values == np.floor(values)))]
        if len(wrong):
            cause = f"a face or an edge names vertex {wrong[0]:g}"
            raise InputError(f"{cause}, but they run from 0 to {total - 1}", path)
        return values.astype(np.int64)

    nothing = (np.empty(0), np.empty(0, np.int64))
    corners, sizes = face.get("vertex_indices") or face.get("vertex_index") or nothing
    if face and not len(sizes):
        raise InputError("the faces have no list named `vertex_indices`", path)
    lines = _stack(tables.get("edge", {}), "vertex1 vertex2")
    channels = ("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
    colors, face_colors = _stack(vertex, *channels), _stack(face, *channels)
    index, is_face = indices(corners), np.repeat(sizes >= 3, sizes)
    segments = indices(np.empty((0, 2)) if lines is None else lines)
    if colors is None and face_colors is not None and len(index) and not len(segments):
        # Each face gets vertices of its own, to carry its colour.
        colors = np.repeat(face_colors, sizes, axis=0)
        vertices, index = vertices[index], np.arange(len(index))
    if colors is not None:
        colors = to_levels(np.nan_to_num(colors) / color_divisor)
    return Mesh(vertices, index[is_face], sizes[sizes >= 3], segments, colors)
