"""Fills the templates."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import jinja2

from ..plan.ids import IdSpace


def _enum(space: IdSpace, comment: str) -> str:
    """With a blank line after it. C has no empty enums."""
    enumerators = "".join(f"    {each.name} = {each.number},\n" for each in space.ids)
    return f"/* {comment} */\nenum {{\n{enumerators}}};\n\n" if enumerators else ""


def _lines(lines: list[str], depth: int = 0) -> str:
    margin = "    " * depth
    return margin + f"\n{margin}".join(lines) + "\n" if lines else ""


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,
    )
    environment.filters["lines"] = _lines
    environment.filters["enum"] = _enum
    return environment


def fill(template: str, /, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values).rstrip("\n") + "\n"
