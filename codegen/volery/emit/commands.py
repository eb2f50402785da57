"""The functions of `out` through which a body gives commands and sends events."""

from __future__ import annotations

from .. import model
from ..lang.clauses import BARE_COMMANDS
from ..model import Form, names
from .loop_builder import LoopBuilder

# The result and the parameters of `out->KEYWORD`, which passes them on to the runtime's `vy_command_KEYWORD`.
_BARE_SIGNATURES = {
    "spawn": ("vy_entity", {"components": "vy_components"}),
    "destroy": ("void", {"entity": "vy_entity"}),
    "reparent": ("void", {"child": "vy_entity", "parent": "vy_entity"}),
}


def _command(builder: LoopBuilder, verb: str, subject: model.Declaration) -> tuple[list[str], str]:
    """The parameters of the function for a clause that names a declaration, and the runtime call that it makes."""
    name = names.c_name(subject)
    if verb == "assign":
        return ["vy_components next", "vy_components previous"], f"assign(out->block_, &{name}, next, previous)"
    if verb == "send":
        event_id = builder.layout.declaration_ids[subject]
        return ["vy_entity target", f"const {name} *event"], f"send(out->block_, {event_id}, target, event)"
    parameters, entity = ([], "0") if builder.system.form is Form.TABLE else (["vy_entity entity"], "entity")
    if verb == "remove":
        return parameters, f"remove(out->block_, {entity}, &{name}_component)"
    return [*parameters, f"const {name} *value"], f"{verb}(out->block_, {entity}, &{name}_component, value)"


def add_commands(builder: LoopBuilder) -> None:
    system = builder.system
    for verb in BARE_COMMANDS:
        if verb in system.bare_commands:
            result, c_types = _BARE_SIGNATURES[verb]
            call = f"vy_command_{verb}({', '.join(['out->block_', *c_types])});"
            declared = [f"{c_type} {name}" for name, c_type in c_types.items()]
            builder.add_function(verb, verb, result, declared, [call if result == "void" else f"return {call}"])
    for verb, subject in system.named_outputs:
        parameters, call = _command(builder, verb, subject)
        member = f"{verb}_{names.snake(subject.name)}"
        builder.add_function(member, f"{verb}_{subject.name}", "void", parameters, [f"vy_command_{call};"])
