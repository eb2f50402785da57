"""The part of a kernel that `read hierarchy` adds: functions by which a body walks parents and children."""

from __future__ import annotations

from ..model import names
from .loop_builder import LoopBuilder


def add_hierarchy(builder: LoopBuilder) -> None:
    """Call it after all that a user names, since its members give way to those."""
    for name, call in names.HIERARCHY_FUNCTIONS.items():
        member, body = names.unused(name, builder.inputs), [f"return {call}(in->block_->world, entity);"]
        builder.add_function(member, name, "vy_entity", ["vy_entity entity"], body, reads=True)
