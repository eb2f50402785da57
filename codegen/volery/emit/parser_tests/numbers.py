"""The numbers that a field admits, worked out apart from the runtime's tables."""

from __future__ import annotations

import math
import struct

from ... import model
from ...check.values import as_stored
from ...model.json_form import REAL_LIMITS
from ...model.types import INTEGER_RANGES

INTEGERS = {**INTEGER_RANGES, "entity": INTEGER_RANGES["u64"]}


def scalar_of(name: str) -> str:
    """The type of a number, or of each part of a vector or colour."""
    return name if name in INTEGERS or name == "f64" else "f32"


def neighbour(number: float, scalar: str, direction: int) -> float:
    """The next value of a type upward (1) or downward (-1). It may be one that the type cannot hold."""
    if scalar in INTEGERS:
        return number + direction
    if scalar == "f64":
        return math.nextafter(number, direction * math.inf)
    if not number:
        return direction * 2.0**-149
    (bits,) = struct.unpack("<I", struct.pack("<f", number))
    return float(struct.unpack("<f", struct.pack("<I", bits + (direction if number > 0 else -direction)))[0])


def admitted(name: str, field: model.Field) -> tuple[float, float]:
    """The least and the greatest."""
    scalar = scalar_of(name)
    low, high = (0.0, 255.0) if name == "color" else INTEGERS.get(name) or (-REAL_LIMITS[scalar], REAL_LIMITS[scalar])
    if field.minimum is not None:
        low = as_stored(field.minimum, scalar)
    if field.above is not None:
        low = neighbour(as_stored(field.above, scalar), scalar, 1)
    return low, high if field.maximum is None else as_stored(field.maximum, scalar)


def spell_number(number: float, scalar: str) -> str:
    """For JSON."""
    if not math.isfinite(number):
        return "1e999" if number > 0 else "-1e999"
    if scalar != "f32":
        return repr(number)
    short = float(f"{number:.6g}")
    return repr(short if as_stored(short, scalar) == number else float(f"{number:.9g}"))


def normalised(parts: list[float], is_quat: bool) -> list[float]:
    square = 0.0
    for part in parts:
        square += part * part
    if square < 1e-5:
        return [0.0, 0.0, 0.0, 1.0] if is_quat else [0.0] * len(parts)
    return parts if abs(square - 1) <= 2.0**-22 else [as_stored(part / math.sqrt(square), "f32") for part in parts]
