"""The functions of `out` through which a body gives commands and sends events."""

from __future__ import annotations

from .. import model
from ..model import Form, names
from .loop_builder import LoopBuilder


def _command(builder: LoopBuilder, verb: str, subject: model.Declaration) -> tuple[list[str], str]:
    """Its parameters, and the call that records it."""
    name = names.c_name(subject)
    if verb == "assign":
        return ["vy_components next", "vy_components previous"], f"assign(out->block_, &{name}, next, previous)"
    if verb == "send":
        number = builder.layout.positions[subject]
        return ["vy_entity target", f"const {name} *event"], f"send(out->block_, {number}, target, event)"
    parameters, entity = ([], "0") if builder.system.form is Form.TABLE else (["vy_entity entity"], "entity")
    if verb == "remove":
        return parameters, f"remove(out->block_, {entity}, &{name}_component)"
    return [*parameters, f"const {name} *value"], f"{verb}(out->block_, {entity}, &{name}_component, value)"


def add_commands(builder: LoopBuilder) -> None:
    system = builder.system
    if system.spawns:
        body = ["return vy_command_spawn(out->block_, components);"]
        builder.add_function("spawn", "spawn", "vy_entity", ["vy_components components"], body)
    if system.destroys:
        builder.add_function(
            "destroy", "destroy", "void", ["vy_entity entity"], ["vy_command_destroy(out->block_, entity);"]
        )
    if system.reparents:
        body = ["vy_command_reparent(out->block_, child, parent);"]
        builder.add_function("reparent", "reparent", "void", ["vy_entity child", "vy_entity parent"], body)
    for verb, subject in names.commands(system):
        parameters, call = _command(builder, verb, subject)
        member = f"{verb}_{names.snake(subject.name)}"
        builder.add_function(member, f"{verb}_{subject.name}", "void", parameters, [f"vy_command_{call};"])
