"""The functions of `out` through which a body gives commands and sends events."""

from __future__ import annotations

from .. import model
from ..lang.clauses import BARE_COMMANDS
from ..model import Form, names
from ..model.types import holds
from .ctext import listed
from .loop_builder import LoopBuilder

# The result and the parameters of `out->KEYWORD`, which passes them on to the runtime's `vy_command_KEYWORD`.
_BARE_SIGNATURES = {
    "spawn": ("vy_entity", {"components": "vy_components"}),
    "destroy": ("void", {"entity": "vy_entity"}),
    "reparent": ("void", {"child": "vy_entity", "parent": "vy_entity"}),
}


def _command(builder: LoopBuilder, verb: str, subject: model.Declaration) -> tuple[list[str], list[str]]:
    """The parameters and the body of the function for a clause that names a declaration."""
    name, layout = names.c_name(subject), builder.layout

    def call(function: str, *arguments: object) -> list[str]:
        return listed(f"{function}(", ["out->block_", *map(str, arguments)], ");", margin=4)

    if verb == "assign":
        parameters = ["vy_components next", "vy_components previous"]
        return parameters, call("vy_command_assign", f"&{name}", "next", "previous")
    assert isinstance(subject, model.Record)
    has_strings = holds(subject, "string")
    if verb == "send":
        arguments = [layout.declaration_ids[subject], "target", f"event ? event : &{name}_defaults"]
        body = (
            call("vy_event_put_texts", *arguments) if has_strings else call("vy_event_put", *arguments, "sizeof *event")
        )
        return ["vy_entity target", f"const {name} *event"], body

    assert isinstance(subject, model.Component)
    kind, values = f"VY_COMMAND_{verb.upper()}", [f"const {name} *value"] * (verb != "remove")
    if builder.system.form is Form.TABLE:
        return values, call("vy_command_table", kind, f"&{name}_component", "value" if values else "NULL")
    if values and has_strings:
        body = call("vy_command_put_texts", kind, "entity", f"&{name}_component", "value")
    else:
        value = [f"value ? value : &{name}_defaults", "sizeof *value"] if values else ["NULL", "0"]
        body = call("vy_command_put", kind, "entity", layout.component_ids[subject], *value)
    return ["vy_entity entity", *values], body


def add_commands(builder: LoopBuilder) -> None:
    system = builder.system
    for verb in BARE_COMMANDS:
        if verb in system.bare_commands:
            result, c_types = _BARE_SIGNATURES[verb]
            call = f"vy_command_{verb}({', '.join(['out->block_', *c_types])});"
            declared = [f"{c_type} {name}" for name, c_type in c_types.items()]
            builder.add_function(verb, verb, result, declared, [call if result == "void" else f"return {call}"])
    for verb, subject in system.named_outputs:
        parameters, body = _command(builder, verb, subject)
        member = f"{verb}_{names.snake(subject.name)}"
        builder.add_function(member, f"{verb}_{subject.name}", "void", parameters, body)
