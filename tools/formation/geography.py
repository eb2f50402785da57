"""Positions that a table gives as on a map: in degrees, or with a height for z."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .columns import HEIGHT, LATITUDE, LONGITUDE, has_word
from .errors import note, quote, warn
from .points import Floats

_DEGREE = 111_195  # metres
_METRES = {"ft": 0.3048, "feet": 0.3048, "mm": 0.001, "cm": 0.01, "km": 1000}
_LINE_RATIO = 1000


def in_metres(positions: Floats, names: Sequence[str], path: Path) -> Floats:
    """If two of the axes are named longitude and latitude, lay them out as on a map of the site."""
    east, north = ([k for k, name in enumerate(names) if has_word(name, word)] for word in (LONGITUDE, LATITUDE))
    if len(east) != 1 or len(north) != 1 or east == north:
        return positions
    longitude, latitude = positions[:, east[0]], positions[:, north[0]]
    if np.abs(latitude).max() > 90 or np.abs(longitude).max() > 360:
        warn(f"{path}: took {quote(names[east[0]])} and {quote(names[north[0]])} as they are; they cannot be degrees")
        return positions
    unit = re.search(f"(?<![a-z])({'|'.join(_METRES)})(?![a-z])", names[3 - east[0] - north[0]].lower())
    metres = positions * (_METRES[unit[1]] if unit else 1)
    metres[:, east[0]] = ((longitude - longitude[0] + 180) % 360 - 180) * np.cos(np.radians(latitude.mean())) * _DEGREE
    metres[:, north[0]] = latitude * _DEGREE
    return metres


def note_if_lying(z_name: str) -> None:
    if has_word(z_name, "down"):
        note(f"{quote(z_name)} is z, which points at the camera; negate it, and --up z stands the formation upright")
    elif has_word(z_name, HEIGHT):
        note(f"{quote(z_name)} is z, which points at the camera; --up z stands the formation upright")


def warn_if_a_line(positions: Floats, names: Sequence[str], path: Path) -> None:
    """Degrees beside metres, or a time taken for an axis, give little more than a line."""
    extents = np.ptp(positions / 2, axis=0)  # halves cannot overflow
    _, second, longest = np.argsort(extents)
    if extents[longest] / _LINE_RATIO > extents[second]:
        warn(
            f"{path}: the formation is a line, over {_LINE_RATIO:,} times longer along "
            f"{quote(names[longest] or 'xyz'[longest])} than across; give the axes one unit, head degrees with "
            "`lat` and `lon`, or choose other columns with --columns"
        )
