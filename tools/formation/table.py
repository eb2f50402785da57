"""Reading points from CSV, as spreadsheets, scripts and people write it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .columns import (
    ROLES,
    Choice,
    Columns,
    by_header,
    has_word,
    is_chosen,
    listed,
    names_x_and_y,
    other_axes,
    readings,
    role_of,
)
from .errors import InputError, note, quote, warn
from .files import decode, read_bytes
from .geography import in_metres, note_if_lying, warn_if_a_line
from .points import Floats, Formation
from .values import parse_color, plain_numbers, tidy, to_levels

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
_UNIT = re.compile(r"[(\[]?([kcm]?m|ft|m?s|sec|deg|rad|°|%|\w+/\w+\^?\d?|[-:=]*)[)\]]?", re.IGNORECASE)
_PROSE = re.compile(r" (by|of|the|from|with|for|and|in|my|to|is|are) |: ")
_COUNTERS = "t|time|timestamp|frame|id|idx|index|no|nr"
_NOISE = 0.001  # how far rounding may take a colour out of its range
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

    def sample(self) -> "_Table":
        return _Table(self.path, self.lines, self.rows[:_SAMPLE_LINES])

    def width(self) -> int:
        return max(map(len, self.sample().rows))


def read_table(path: Path, choice: Choice | None, knows_up: bool) -> Formation:
    """Give the rows in the file's order."""
    data = read_bytes(path)
    text = decode(data)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or "\0" in text:
        raise InputError("this is not a text file; save the sheet as CSV", path)
    text = _COMMENT.sub("\0", text)  # a mark that no text holds
    delimiter = _find_delimiter(text, path)
    header, table = _split(_rows(text, delimiter, path), delimiter, path, choice)
    header = header or _commented_header(text, delimiter, table)
    columns = _find_columns(table, header, choice, delimiter)
    _check_widths(table, header, delimiter)
    if "z" not in columns and not choice:
        warn(f"{path} has no z column, so the formation is flat")
    values = _numbers(table, {role: k for role, k in columns.items() if role != "color"}, delimiter)
    positions = np.stack([values.get(axis, np.zeros(len(table.rows))) for axis in "xyz"], axis=1)
    headings = dict(enumerate(header[1] if header else []))
    names = [tidy(headings.get(columns.get(axis, -1), "")) for axis in "xyz"]
    positions = in_metres(positions, names, path)
    colors = _colors(table, columns, values)
    warn_if_a_line(positions, names, path)
    if not knows_up:
        note_if_lying(names[2])
    return Formation(positions, colors, is_path=True)


def _rows(text: str, delimiter: str, path: Path) -> Iterator[Row]:
    """Give the rows that hold something. A comment counts only if it is the header."""
    if "\0" in text:

        def keep_header(match: re.Match[str]) -> str:
            cells = match[1].split(None if delimiter == " " else delimiter)
            roles = [role_of(cell) for cell in cells]
            return match[1] if names_x_and_y(cells) and roles.count(None) <= len(cells) / 3 else ""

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


def _count_numbers(cells: list[str]) -> int:
    return sum(bool(_NUMBER_LIKE.fullmatch(tidy(cell))) for cell in cells)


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


def _split(rows: Iterator[Row], delimiter: str, path: Path, choice: Choice | None) -> tuple[Row | None, _Table]:
    """Separate the header from the data, and drop any title above them."""
    opening = [row for _, row in zip(range(_SAMPLE_LINES), rows, strict=False)]
    start = next((k for k, (_, cells) in enumerate(opening) if _count_numbers(cells) >= 2), None)
    if start is None:
        raise InputError("found no row of numbers; each row needs x, y and z", path)
    named = next((k for k, (_, cells) in enumerate(opening) if names_x_and_y(cells)), None)
    if named is None:
        is_numbered = _is_counting([cells[0] for _, cells in opening[start:]])
        for k, (_, cells) in enumerate(opening[:start]):
            is_wide = len(cells) + is_numbered >= len(opening[start][1])  # unlike a title that says "north" and "east"
            if (is_wide and other_axes(cells)) or (choice and is_chosen(choice, cells)):
                named = k
    header = None
    if named is not None and (named < start or not _is_data(opening[start:named], opening[named])):
        header, start = opening[named], named + 1
        if start < len(opening) and (_is_units(opening[start][1]) or not re.search(r"\d", "".join(opening[start][1]))):
            start += 1  # units, or a rule under the header
    elif start:
        width = len(opening[start][1])
        has_units = start > 1 and _is_units(opening[start - 1][1]) and len(opening[start - 2][1]) >= width
        line, cells = above = opening[start - 1 - has_units]
        if len(cells) == width and _count_numbers(cells):  # a first row with a slip in it, to be reported
            start -= 1 + has_units
        elif delimiter == " " and _PROSE.search(" ".join(cells)):
            pass  # a title
        elif len(cells) >= width and not _count_numbers(cells):
            header = above
        elif len(cells) > 2 and not choice:
            warn(f"{path}:{line}: took this for a title, since it has {len(cells)} cells and the rows have {width}")
    table = _Table(path, [], [])
    repeated = header[1] if header else None
    for source in (opening[start:], rows):
        for line, cells in source:
            if cells != repeated:
                table.lines.append(line)
                table.rows.append(cells)
    while table.rows and _SUMMARY.fullmatch(tidy(next(filter(str.strip, table.rows[-1])))):
        table.rows.pop()
        warn(f"{path}:{table.lines.pop()}: left out a row that sums up the others")
    if not table.rows:
        raise InputError("there are no rows under the header", path)
    if header and len(table.rows) > 1 and table.width() == len(header[1]) + 1 and _is_counting(table.column(0)):
        header = header[0], ["", *header[1]]  # R gives its row numbers no heading
    return header, table


def _is_units(cells: list[str]) -> bool:
    return all(_UNIT.fullmatch(tidy(cell)) for cell in cells)


def _is_data(rows: list[Row], header: Row) -> bool:
    """Tell points above a stray header from a title that holds numbers."""
    return any(_count_numbers(cells) == len(header[1]) for _, cells in rows)


def _commented_header(text: str, delimiter: str, table: _Table) -> Row | None:
    """Find a comment above the data that has a name for each column, as NumPy writes it."""
    above = list(enumerate(text.split("\n", table.lines[0] - 1)[:-1], 1))
    for number, line in reversed(above):
        cells = line[1:].split(None if delimiter == " " else delimiter)
        is_prose = delimiter == " " and _PROSE.search(line)
        is_names = all(re.search(r"[^\W\d_]", cell) for cell in cells) and not _count_numbers(cells)
        if line.startswith("\0") and len(cells) == table.width() and is_names and not is_prose:
            return number, cells
    return None


def _find_columns(table: _Table, header: Row | None, choice: Choice | None, delimiter: str) -> Columns:
    line, cells = header or (None, [])
    try:
        columns, *others = readings(choice, cells) if choice else [by_header(cells)]
    except InputError as error:
        raise InputError(str(error), table.path, line) from error
    if not header:
        return columns or _columns_by_position(table)
    is_guess = False
    if not choice:
        if _only_seem_colors(table, cells, columns, delimiter):
            columns, is_guess = {role: k for role, k in columns.items() if role in ("x", "y", "z")}, True
        if not {"r", "color"} & set(columns):
            columns |= _hex_column(table, len(cells))
        if "z" not in columns and not names_x_and_y(cells):
            guess = (_with_third if "x" in columns else _with_unnamed_axes)(table, header, columns)
            columns, is_guess = guess, is_guess or guess != columns
    names = {role: tidy(cells[index]) if index < len(cells) else "" for role, index in columns.items()}
    is_misnamed = any(role_of(name) != role for role, name in names.items())
    if others or is_guess or (is_misnamed and (not choice or choice.places)):
        taken = ", ".join(f"{role}={quote(names[role])}" for role in ROLES if role in names)
        left = listed([cell for index, cell in enumerate(cells) if index not in columns.values()])
        message = f"{table.path}:{line}: took {taken}" + (f", and left out {left}" if left else "")
        if others:
            numbers = ",".join(f"{role}={others[0][role] + 1}" for role in ROLES if role in others[0])
            reading = "by their places" if choice and others[0] == choice.places else "by the header's names"
            note(f"{message}; to take the columns {reading}, give --columns {numbers}")
        else:
            (warn if is_guess else note)(f"{message}; --columns x=NAME,y=NAME,... chooses others")
    return columns


def _only_seem_colors(table: _Table, cells: list[str], columns: Columns, delimiter: str) -> bool:
    """Find columns whose names suggest colours and whose numbers are none, such as `dr,dg,db` or a palette's index."""
    channels = {role: columns[role] for role in "rgb" if role in columns}
    is_doubtful = bool(channels) and role_of(cells[channels["r"]]) != "r"
    if "color" in columns and not names_x_and_y(cells):
        sample = table.sample().column(columns["color"])
        is_doubtful = _count_numbers(sample) == len(sample)
    if is_doubtful:
        try:
            _colors(table, columns, _numbers(table, channels, delimiter))
        except InputError:
            return True
    return False


def _with_unnamed_axes(table: _Table, header: Row, colors: Columns) -> Columns:
    """Where the names do not say, take the only columns of numbers, or else those that no header would give."""
    line, cells = header
    sample = table.sample()
    free = [k for k in range(len(cells)) if k not in colors.values()]
    numeric = [k for k in free if _count_numbers(sample.column(k))]
    if len(numeric) == 4 and _is_counting(sample.column(numeric[0])):
        del numeric[0]
    if len(numeric) in (2, 3):
        last = [cell for cell in sample.column(free[-1]) if cell.strip()]
        if not colors and free[-1] > numeric[-1] and last and all(map(parse_color, last)):
            colors = {"color": free[-1]}
        return colors | dict(zip("xyz", numeric, strict=False))
    if placed := _axes_by_position(table):
        return placed if set(colors.values()) & set(placed.values()) else colors | placed
    cause = f"cannot tell which of {listed(cells)} are x, y and z; name them, as in --columns x=NAME,y=NAME,z=NAME"
    raise InputError(cause, table.path, line)


def _with_third(table: _Table, header: Row, columns: Columns) -> Columns:
    """Complete two named axes, as in `east,north,depth`, if with no header they would be axes too."""
    placed = _axes_by_position(table)
    named = {columns["x"], columns["y"]}
    axes = {k for role, k in placed.items() if role != "color"}
    if not named <= axes or (axes - named) & set(columns.values()):
        return columns
    first = header[1][placed["x"]]
    if not first.strip() or has_word(first, _COUNTERS):
        return columns
    if not all(_count_numbers(table.sample().column(k)) for k in axes):
        return columns
    if named == {placed["x"], placed["y"]}:  # then their names say which is which
        placed |= {"x": columns["x"], "y": columns["y"]}
    return columns | placed


def _axes_by_position(table: _Table) -> Columns:
    """Under a header, numbers are never colours because of their place."""
    try:
        return {role: k for role, k in _columns_by_position(table).items() if role not in ("r", "g", "b")}
    except InputError:
        return {}


def _is_counting(cells: list[str]) -> bool:
    return any([tidy(cell) for cell in cells] == [str(k + n) for n in range(len(cells))] for k in (0, 1))


def _hex_column(table: _Table, width: int) -> Columns:
    """Find the one column of `#rrggbb`, whatever language its heading is in."""
    found = [k for k in range(width) if all(_HEX_COLOR.fullmatch(cell.strip()) for cell in table.column(k))]
    return {"color": found[0]} if len(found) == 1 else {}


def _columns_by_position(table: _Table) -> Columns:
    """Take x, y, z and a colour in that order, after any labels or row numbers."""
    width = len(table.rows[0])
    sample = table.sample()
    used = [k for k in range(width) if any(cell.strip() for cell in sample.column(k))]
    while len(used) > 2 and not _count_numbers(sample.column(used[0])):
        del used[0]
    roles = ["x", "y", "z", "r", "g", "b", "alpha"]
    last = [cell for cell in sample.column(used[-1]) if cell.strip()]
    if _count_numbers(last) < len(last) and len(used) > 2 and all(map(parse_color, last)):
        roles = [*"xyz"[: len(used) - 1], "color"]
    numbers = len(used) - ("color" in roles)
    if numbers in (4, 7) and _is_counting(sample.column(used[0])):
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


def _numbers(table: _Table, columns: Columns, delimiter: str) -> dict[str, Floats]:
    cells = {role: table.column(index) for role, index in columns.items()}
    plain = {role: plain_numbers(column) for role, column in cells.items()}
    if all(values is not None for values in plain.values()):
        return {role: values for role, values in plain.items() if values is not None}
    cells = {role: [tidy(cell) for cell in column] for role, column in cells.items()}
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


def _colors(table: _Table, columns: Columns, values: dict[str, Floats]) -> Floats | None:
    if "r" in values:
        colors = np.stack([values[channel] for channel in "rgb"], axis=1)
        wrong = np.argwhere((colors < -_NOISE) | (colors > 255 + _NOISE))
        if len(wrong):
            raise table.error(wrong[0][0], f"colours run from 0 to 255, not {colors[tuple(wrong[0])]:g}")
        return to_levels(colors)
    if "color" not in columns:
        return None
    cells = table.column(columns["color"])
    known = {cell: parse_color(tidy(cell) or "white") for cell in dict.fromkeys(cells)}
    for cell, color in known.items():
        if color is None:
            cause = f"{quote(cell)} is not a colour; write it like #ff8800 or orange"
            raise table.error(cells.index(cell), cause)
    return np.array([known[cell] for cell in cells], np.float64)
