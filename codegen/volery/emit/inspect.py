"""inspect.h: the schema's description as a C string, and the call that opens a world to `volery inspect`."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from ..check.c_names import global_names
from ..model import names
from ..plan.description import describe
from ..plan.schedule import Schedule
from .ctext import WIDTH

# Where a declaration or a field starts. Inside a JSON string, these quotes would be escaped.
_STARTS = re.compile(
    r'(?=\{"name":"\w+","doc":"|(?<=,)"(?:\w+":\{"kind":"(?:enum|struct)","doc":"|with":\[|reads":\[))'
)
# Of C text: a line's worth, which ends after a comma or a space if it can, and never inside an escape.
_ROOM = WIDTH - 12
_LINE = re.compile(rf".{{1,{_ROOM}}}$|.{{40,{_ROOM}}}[, ]|.{{1,{_ROOM}}}[^\\]|(?:\\.){{1,{_ROOM // 2}}}")


class InspectView(NamedTuple):
    function: str
    lines: list[str]


def inspect_view(schedule: Schedule) -> InspectView:
    schema = schedule.schema
    # Plain ASCII on one line. A `?` could start a trigraph.
    text = json.dumps(describe(schedule), separators=(",", ":"))
    pieces = (each.replace("\\", "\\\\").replace('"', '\\"').replace("?", "\\?") for each in _STARTS.split(text))
    taken = {name for each in names.declarations(schema) for name in global_names(each, schema.name)}
    function = names.unused(f"{schema.name}_inspect", taken)
    return InspectView(function, [f'"{line}"' for piece in pieces for line in _LINE.findall(piece)])
