"""What each column of a table holds, going by its header's names and by --columns."""

import csv
import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import InputError, quote
from .values import tidy

Columns = dict[str, int]  # the index of the column that plays each role

ROLES = ("x", "y", "z", "r", "g", "b", "color")
_COMPLETE = re.compile("(b,g,r,|color,)?x,y(,z)?")
_SYNONYMS = {"red": "r", "green": "g", "blue": "b"} | dict.fromkeys(("colour", "hex", "rgb"), "color")
_QUALIFIERS = {"pos", "position", "coord", "coordinate", "point", "axis", "value", "color"}
_UNITS = {"m", "cm", "mm", "km", "ft", "px"}
_POSITION_STEMS = {"p", "loc", "location", "translate", "translation"}
# Vectors that a log or a scan keeps beside its positions.
_OTHER_STEMS = re.compile(
    r"[vanqrswfgmd]|.*(vel|speed|acc|norm|rot|orient|quat|gyr|mag|scale|size|force|dir|ang|err|wind|rate).*"
)
HEIGHT = "up|upward|down|alt|altitude|height|elevation|ele|elev"
LONGITUDE, LATITUDE = "lon|long|lng|longitude", "lat|latitude"
_CHANNELS = ("rot|rouge|rojo|rosso|rood|vermelho|赤", "grün|gruen|vert|verde|groen|緑", "blau|bleu|azul|blu|blauw|青")


@dataclass(frozen=True)
class Choice:
    """The value of --columns. A list such as x,z,y can be read both ways."""

    places: Columns  # as a list of what each column holds
    names: dict[str, str]  # as the header's name for each role


def parse_choice(text: str) -> Choice:
    """Read `_,x,y,z`, `px,py,pz` or `x=px,y=py,color=led`. Raise ValueError if it is none of them."""
    items = [item.strip() for item in next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])]
    roles = [item.lower().replace("colour", "color") for item in items]
    if _is_complete([role for role in roles if role not in ("", "_")]):
        places = {role: index for index, role in enumerate(roles) if role in ROLES}
        if len(places) < len(roles):
            return Choice(places, {})
        axes = [role for role in roles if role in ("x", "y", "z")]
        return Choice(places, {role: role for role in roles} | dict(zip("xyz", axes, strict=False)))
    pairs, bare = [], []
    for item, lowered in zip(items, roles, strict=True):
        role, equals, _ = lowered.partition("=")
        if equals:
            pairs.append((role.strip(), item.partition("=")[2].strip()))
        else:
            bare.append(item)
    order = {4: ["x", "y", "z", "color"], 5: list("xyrgb")}.get(len(items), list("xyzrgb"))
    pairs += zip((role for role in order if role not in dict(pairs)), bare, strict=False)
    if len(pairs) < len(items) or not _is_complete([role for role, _ in pairs]) or {"", "_"} & {n for _, n in pairs}:
        raise ValueError(text)
    return Choice({}, dict(pairs))


def _is_complete(roles: list[str]) -> bool:
    return bool(_COMPLETE.fullmatch(",".join(sorted(roles))))


def readings(choice: Choice, header: Sequence[str]) -> list[Columns]:
    """Give the columns that the choice means, and then any others that it might mean.

    A list of roles goes by place, unless the header has those names and they are not just its first columns.
    """
    found = {role: _matches(name, header) for role, name in choice.names.items()}
    if choice.places:
        named = {role: matches[0] for role, matches in found.items() if len(matches) == 1}
        if len(named) < len(choice.places) or named == choice.places:
            return [choice.places]
        return [named, choice.places] if max(named.values()) >= len(named) else [choice.places, named]
    for role, name in choice.names.items():
        if len(found[role]) > 1:
            numbers = " or ".join(str(index + 1) for index in found[role])
            raise InputError(f"several columns are named {quote(name)}; give its number instead, {numbers}")
        if not found[role] and name.isdecimal() and int(name):
            found[role] = [int(name) - 1]
        if not found[role] and not header:
            raise InputError(f"found no header with {quote(name)}; give the columns' numbers, as in --columns 2,3,4")
        if not found[role]:
            known = {tidy(cell).casefold(): tidy(cell) for cell in header}
            near = difflib.get_close_matches(name.casefold(), known, 1)
            hint = f"did you mean {quote(known[near[0]])}? The" if near else "the"
            raise InputError(f"no column is named {quote(name)}; {hint} header has {listed(header)}")
    return [{role: matches[0] for role, matches in found.items()}]


def is_chosen(choice: Choice, cells: Sequence[str]) -> bool:
    """Say whether a row is the header that the choice speaks of."""
    names = [name for name in choice.names.values() if not name.isdecimal()]
    return bool(names) and all(_matches(name, cells) for name in names)


def _matches(name: str, header: Sequence[str]) -> list[int]:
    """Find the columns of a name: as it is spelt, else in any case and without a unit."""
    exact = [index for index, cell in enumerate(header) if tidy(cell) == tidy(name)]
    folded = [index for index, cell in enumerate(header) if tidy(cell).casefold() == tidy(name).casefold()]
    loose = [index for index, cell in enumerate(header) if _words(name) and _words(cell) == _words(name)]
    return exact or folded or loose or [index for index, cell in enumerate(header) if role_of(cell) == name]


def listed(cells: Sequence[str]) -> str:
    return ", ".join(quote(tidy(cell)) for cell in cells if tidy(cell))


def _words(cell: str) -> list[str]:
    """Split a name into lower-case words, without its unit."""
    name = re.sub(r"\(.*\)|\[.*\]", "", tidy(cell))
    words = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    words = [_SYNONYMS.get(word, word) for word in words]
    return [word for word in words if word not in _UNITS] or words[:1]


def role_of(cell: str) -> str | None:
    """Recognise `X`, `x (m)`, `pos_x`, `PositionX`, `Red` and the like."""
    words = _words(cell)
    core = {word for word in words if word not in _QUALIFIERS} or set(words) & {"color"}
    return core.pop() if len(core) == 1 and core <= set(ROLES) else None


def names_x_and_y(cells: Sequence[str]) -> bool:
    return {"x", "y"} <= {role_of(cell) for cell in cells}


def _families(header: Sequence[str], letters: str) -> dict[str, Columns]:
    """Group columns such as `px`, `py` or `LED red`, `LED green` by what their names share."""
    families: dict[str, Columns] = {}
    for index, cell in enumerate(header):
        words = _words(cell)
        alone = [word for word in words if word in list(letters)]
        if len(alone) == 1:
            letter, stem = alone[0], "".join(word for word in words if word != alone[0])
        elif parts := re.fullmatch(f"(.+?)(red|green|blue|[{letters}])|([{letters}])(.+)", "".join(words)):
            letter, stem = (parts[2] or parts[3])[0], parts[1] or parts[4]
        else:
            continue
        if letter in letters:
            families.setdefault(stem, {}).setdefault(letter, index)
    return families


def has_word(name: str, pattern: str) -> bool:
    """Find `alt` in `relative_alt` or `GPSAlt`, but not in `alt_error`."""
    others = [word for word in _words(name) if not re.fullmatch(f"(gps)?({pattern})", word)]
    return len(others) < len(_words(name)) and not any(map(_OTHER_STEMS.fullmatch, others))


def _named(header: Sequence[str], roles: str, patterns: Sequence[str]) -> Columns:
    """Give each role the first column with its word, or the first that has no other word."""
    return {
        role: min(found, key=lambda index: len(_words(header[index])) > 1)
        for role, pattern in zip(roles, patterns, strict=True)
        if (found := [index for index, cell in enumerate(header) if has_word(cell, pattern)])
    }


def other_axes(header: Sequence[str]) -> Columns:
    """Find positions that go by other names than x, y and z, if only one set of columns can be meant."""
    families = {stem: family for stem, family in _families(header, "xyz").items() if {"x", "y"} <= set(family)}
    sure = [family for stem, family in families.items() if stem in _POSITION_STEMS | _QUALIFIERS]
    local = _named(header, "xyz", ("east|easting", "north|northing", HEIGHT + "|z"))
    globe = _named(header, "xyz", (LONGITUDE, LATITUDE, HEIGHT + "|z"))
    maps = [axes for axes in (local, globe) if {"x", "y"} <= set(axes) and len(set(axes.values())) == len(axes)]
    likely = [family for stem, family in families.items() if not _OTHER_STEMS.fullmatch(stem)]
    candidates = sure or maps[:1] or likely
    if len(candidates) != 1:
        return {}
    # East, north and up do not say which is x, so they keep the file's order.
    return dict(zip("xyz", sorted(local.values()), strict=False)) if candidates[0] is local else candidates[0]


def other_channels(header: Sequence[str]) -> Columns:
    """Find one whole set of red, green and blue, such as `ledr`, `ledg`, `ledb`."""
    sets = [*_families(header, "rgb").values(), _named(header, "rgb", _CHANNELS)]
    whole = [channels for channels in sets if len(channels) == 3]
    return whole[0] if len(whole) == 1 else {}


def by_header(header: Sequence[str]) -> Columns:
    """Give the roles that the names make plain. There may be no x and y among them."""
    if not names_x_and_y(header):  # the axes may be named anything, even a, b and c
        places = {role: index for index, cell in enumerate(header) if (role := role_of(cell))}
        axes = other_axes(header)
        if set("rgb") <= set(places):
            return axes | {role: places[role] for role in "rgb"}
        return axes | ({"color": places["color"]} if "color" in places else other_channels(header))
    columns: Columns = {}
    for index, cell in enumerate(header):
        if role := role_of(cell):
            if role in columns:
                raise InputError(f"two columns could be {role}; rename one, or give --columns")
            columns[role] = index
    channels = set("rgb") & set(columns)
    if len(channels) < 3:
        others = {} if "color" in columns else other_channels(header)
        if len(channels) == 2 and not others:
            raise InputError(f"the colour has no {(set('rgb') - channels).pop()} column")
        columns |= others
    after_y = columns["y"] + 1
    if "z" not in columns and after_y < len(header) and after_y not in columns.values():
        raise InputError(f"no column is named z; rename {quote(header[after_y])}, or give --columns")
    has_channels = set("rgb") <= set(columns)
    return {role: index for role, index in columns.items() if has_channels or role not in channels}
