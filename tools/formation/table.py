"""Reading points from CSV, as spreadsheets, scripts and people write it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .errors import InputError, quote, warn
from .files import decode, read_bytes
from .points import Floats, Formation
from .values import parse_color, plain_numbers, to_levels

ROLES = ("x", "y", "z", "r", "g", "b", "color")
_SYNONYMS = {"red": "r", "green": "g", "blue": "b"} | dict.fromkeys(("colour", "hex", "rgb"), "color")
_QUALIFIERS = {"pos", "position", "coord", "coordinate", "point", "axis", "value", "color"}
_UNITS = {"m", "cm", "mm", "km", "ft", "px"}
_DELIMITERS = ("\t", ";", "|", ",", " ")  # those that numbers never hold come first
_SAMPLE_LINES = 200
_NUMBER_LIKE = re.compile(r"[-+]?[.,]?\d[\d.,' ]*(e[-+]?\d+)?", re.IGNORECASE)
_SPACED_DECIMAL_COMMAS = re.compile(r"\s*-?\d+(,\d+)?(\s+-?\d+(,\d+)?){2,}\s*")
# A row may start with `#` too: a heading, a colour such as #ff0000, or an error such as #N/A or #DIV/0!.
_COMMENT = re.compile(
    r"^[ \t]*(//|#(?!([0-9a-fA-F]{3}|[0-9a-fA-F]{6})?[,;\t|]|N/[AD]\b|NV\b|[^\sa-z]+[!?]|##+[,;\t]))", re.M
)
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|average|mean)\W*", re.IGNORECASE)
_HEX_COLOR = re.compile("#[0-9a-fA-F]{6}")
_NAME_THEM = "add a header such as x,y,z,r,g,b, or give --columns"

Row = tuple[int, list[str]]  # the line's number and its cells


@dataclass(frozen=True)
class _Table:
    path: Path
    lines: list[int]
    rows: list[list[str]]

    def error(self, row: int, cause: str) -> InputError:
        return InputError(cause, self.path, self.lines[row])

    def column(self, index: int) -> list[str]:
        return [row[index] if index < len(row) else "" for row in self.rows]


def read_table(path: Path, names: Sequence[str] | None = None) -> Formation:
    """Give the rows in the file's order. `names` says what each column holds."""
    data = read_bytes(path)
    text = decode(data)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or "\0" in text:
        raise InputError("this is not a text file; save the sheet as CSV", path)
    text = _COMMENT.sub("\0", text)  # a mark that no text holds
    delimiter = _find_delimiter(text, path)
    header, table = _split(_rows(text, delimiter, path), path)
    if names:
        columns = {name: index for index, name in enumerate(names) if name in ROLES}
    elif header and _names_axes(header[1]):
        columns = _columns_by_header(header, path)
        if "r" not in columns:
            columns = _hex_column(table, len(header[1])) | columns
    else:
        columns = _columns_by_position(table)
    _check_widths(table, header, delimiter)
    if "z" not in columns and not names:
        warn(f"{path} has no z column, so the formation is flat")
    values = _numbers(table, {role: k for role, k in columns.items() if role != "color"}, delimiter)
    positions = np.stack([values.get(axis, np.zeros(len(table.rows))) for axis in "xyz"], axis=1)
    return Formation(positions, _colors(table, columns, values), is_path=True)


def _rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    """Give the rows that hold something. A comment counts only if it is the header."""
    if "\0" in text:

        def keep_header(match: re.Match[str]) -> str:
            cells = match[1].split(None if delimiter == " " else delimiter)
            roles = [_role(cell) for cell in cells]
            return match[1] if _names_axes(cells) and roles.count(None) <= len(cells) / 3 else ""

        text = re.sub("\0(.*)", keep_header, text)
    if delimiter == " ":
        text = re.sub(r"(?m)^ +| +$", "", text.replace("\t", " "))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells and not cells[0].startswith("```"):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{error}; is a quote left open?", path, reader.line_num) from error


def _tidy(cell: str) -> str:
    """Undo typography: odd spaces and minus signs, and the marks that make a cell text."""
    cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").replace("\u2013", "-")
    return re.sub("[\u200b-\u200f]", "", cell).replace("\u2019", "'").strip().strip("='\"")


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(_NUMBER_LIKE.fullmatch(_tidy(cell))) for cell in cells)


def _find_delimiter(text: str, path: Path) -> str:
    """Choose the delimiter under which the most lines hold two numbers or more."""
    if declared := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):
        return declared[1]
    sample = "\n".join(re.findall("(?m)^[^\0\n].*", text[: 1 << 20])[:_SAMPLE_LINES])

    def score(delimiter: str) -> int:
        rows = [cells for _, cells in _rows(sample, delimiter, path)]
        return sum(_count_numbers(row) >= 2 for row in rows)

    # In `1,5 2,5` the commas are decimal.
    lines = sample.split("\n")
    if sum(bool(_SPACED_DECIMAL_COMMAS.fullmatch(line)) for line in lines) > len(lines) / 2:
        return "\t" if "\t" in sample else " "
    return max(_DELIMITERS, key=score)


def _role(cell: str) -> str | None:
    """Recognise `X`, `x (m)`, `pos_x`, `PositionX`, `Red` and the like."""
    name = re.sub(r"\(.*\)|\[.*\]", "", _tidy(cell))
    words = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    words = [_SYNONYMS.get(word, word) for word in words if word not in _UNITS]
    core = {word for word in words if word not in _QUALIFIERS} or set(words) & {"color"}
    return core.pop() if len(core) == 1 and core <= set(ROLES) else None


def _names_axes(cells: list[str]) -> bool:
    return {"x", "y"} <= {_role(cell) for cell in cells}


def _split(rows: Iterator[Row], path: Path) -> tuple[Row | None, _Table]:
    """Separate the header from the data, and drop any title above them."""
    opening = [row for _, row in zip(range(_SAMPLE_LINES), rows, strict=False)]
    named = next((k for k, (_, cells) in enumerate(opening) if _names_axes(cells)), None)
    start = next((k for k, (_, cells) in enumerate(opening) if _count_numbers(cells) >= 2), None)
    if start is None:
        raise InputError("found no row of numbers; each row needs x, y and z", path)
    header = None
    if named is not None and (named < start or not _is_data(opening[start:named], opening[named])):
        header, start = opening[named], named + 1
        if start < len(opening) and not re.search(r"\d", "".join(opening[start][1])):
            start += 1  # units, or a rule under the header
    elif start and len(opening[start - 1][1]) == len(opening[start][1]):
        header = opening[start - 1]
        if _count_numbers(header[1]):  # a first row with a slip in it, to be reported
            header, start = None, start - 1
    table = _Table(path, [], [])
    repeated = header[1] if header else None
    for source in (opening[start:], rows):
        for line, cells in source:
            if cells != repeated:
                table.lines.append(line)
                table.rows.append(cells)
    while table.rows and _SUMMARY.fullmatch(_tidy(next(filter(str.strip, table.rows[-1])))):
        table.rows.pop()
        warn(f"{path}:{table.lines.pop()}: left out a row that sums up the others")
    if not table.rows:
        raise InputError("there are no rows under the header", path)
    return header, table


def _is_data(rows: list[Row], header: Row) -> bool:
    """Tell points above a stray header from a title that holds numbers."""
    return any(_count_numbers(cells) == len(header[1]) for _, cells in rows)


def _columns_by_header(header: Row, path: Path) -> dict[str, int]:
    line, cells = header
    columns: dict[str, int] = {}
    for index, cell in enumerate(cells):
        if role := _role(cell):
            if role in columns:
                cause = f"two columns could be {role}; rename one, or give --columns"
                raise InputError(cause, path, line)
            columns[role] = index
    after_y = columns["y"] + 1
    if "z" not in columns and after_y < len(cells) and after_y not in columns.values():
        cause = f"no column is named z; rename {quote(cells[after_y])}, or give --columns"
        raise InputError(cause, path, line)
    channels = set("rgb") & set(columns)
    if len(channels) == 2:
        raise InputError(f"the colour has no {(set('rgb') - channels).pop()} column", path, line)
    return {role: k for role, k in columns.items() if len(channels) == 3 or role not in channels}


def _hex_column(table: _Table, width: int) -> dict[str, int]:
    """Find the one column of `#rrggbb`, whatever language its heading is in."""
    found = [k for k in range(width) if all(_HEX_COLOR.fullmatch(cell.strip()) for cell in table.column(k))]
    return {"color": found[0]} if len(found) == 1 else {}


def _columns_by_position(table: _Table) -> dict[str, int]:
    """Take x, y, z and a colour in that order, after any labels or row numbers."""
    width = len(table.rows[0])
    sample = _Table(table.path, table.lines, table.rows[:_SAMPLE_LINES])
    used = [k for k in range(width) if any(cell.strip() for cell in sample.column(k))]
    while len(used) > 2 and not _count_numbers(sample.column(used[0])):
        del used[0]
    roles = ["x", "y", "z", "r", "g", "b", "alpha"]
    last = [cell for cell in sample.column(used[-1]) if cell.strip()]
    if _count_numbers(last) < len(last) and len(used) > 2 and all(map(parse_color, last)):
        roles = [*"xyz"[: len(used) - 1], "color"]
    numbers = len(used) - ("color" in roles)
    counting = [_tidy(cell) for cell in sample.column(used[0])]
    if numbers in (4, 7) and any(counting == [str(k + n) for n in range(len(counting))] for k in (0, 1)):
        del used[0]
    if len(used) != len(roles) and ("color" in roles or len(used) not in (2, 3, 6)):
        raise table.error(0, f"cannot tell what {len(used)} columns hold; {_NAME_THEM}")
    return {role: k for role, k in zip(roles, used, strict=False) if role in ROLES}


def _check_widths(table: _Table, header: Row | None, delimiter: str) -> None:
    """A row that is too long has shifted its cells, and would be misread."""
    width = len(header[1] if header else table.rows[0])
    for row, cells in enumerate(table.rows):
        if len(cells) > width:
            hint = "; with decimal commas, separate cells by semicolons" if delimiter == "," else ""
            raise table.error(row, f"expected {width} cells, found {len(cells)}{hint}")


def _numbers(table: _Table, columns: dict[str, int], delimiter: str) -> dict[str, Floats]:
    cells = {role: table.column(index) for role, index in columns.items()}
    plain = {role: plain_numbers(column) for role, column in cells.items()}
    if all(values is not None for values in plain.values()):
        return {role: values for role, values in plain.items() if values is not None}
    cells = {role: [_tidy(cell) for cell in column] for role, column in cells.items()}
    point = _decimal_mark(table, list(cells.values()), delimiter)
    group = "[' " + ("." if point == "," else ",") + "]"
    form = re.compile(rf"[-+]?(\d{{1,3}}({group}\d{{3}})+|\d*)([{point}]\d*)?([eE][-+]?\d+)?")
    grouping = str.maketrans(point, ".", group[1:-1])
    result = {}
    for role, column in cells.items():
        words = [cell.translate(grouping) if form.fullmatch(cell) else "" for cell in column]
        if (values := plain_numbers(words)) is None:
            row = next(k for k, word in enumerate(words) if plain_numbers([word]) is None)
            found = quote(column[row]) if column[row] else "nothing"
            if _NUMBER_LIKE.fullmatch(column[row]):
                found += f" (other rows have '{point}' as their decimal mark)"
            raise table.error(row, f"expected a number for {role}, found {found}; mend or delete the row")
        result[role] = values
    return result


def _decimal_mark(table: _Table, columns: list[list[str]], delimiter: str) -> str:
    """Find a number that settles it. `1,234` alone might be either."""
    doubt = None
    for row, cells in enumerate(zip(*columns, strict=True)):
        for cell in cells:
            marks = re.findall("[.,]", cell) if _NUMBER_LIKE.fullmatch(cell) else []
            if not marks:
                continue
            if len(marks) > 1 and len(set(marks)) == 1:
                return "." if marks[0] == "," else ","
            if not re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell):
                return str(marks[-1])
            if marks == [","]:
                doubt = doubt or (row, cell)
    if doubt and delimiter != ";":
        cause = f"{quote(doubt[1])} could be a fraction or thousands; write it with a point or no mark"
        raise table.error(doubt[0], cause)
    return "," if doubt else "."


def _colors(table: _Table, columns: dict[str, int], values: dict[str, Floats]) -> Floats | None:
    if "r" in values:
        colors = np.stack([values[channel] for channel in "rgb"], axis=1)
        wrong = np.argwhere((colors < 0) | (colors > 255))
        if len(wrong):
            raise table.error(wrong[0][0], f"colours run from 0 to 255, not {colors[tuple(wrong[0])]:g}")
        return to_levels(colors)
    if "color" not in columns:
        return None
    cells = table.column(columns["color"])
    known = {cell: parse_color(_tidy(cell) or "white") for cell in dict.fromkeys(cells)}
    for cell, color in known.items():
        if color is None:
            cause = f"{quote(cell)} is not a colour; write it like #ff8800 or orange"
            raise table.error(cells.index(cell), cause)
    return np.array([known[cell] for cell in cells], np.float64)
