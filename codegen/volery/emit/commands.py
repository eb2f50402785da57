"""The functions of `out` through which a body gives commands and sends events."""

from __future__ import annotations

from .. import model
from ..lang.clauses import BARE_COMMANDS
from ..model import Form, names
from ..model.types import holds
from .ctext import listed
from .held import Output, add_held, can_hold
from .loop_builder import LoopBuilder

# The parameters of `out->KEYWORD`, all entities, which it passes on to the runtime's `vy_command_KEYWORD`.
_BARE_PARAMETERS = {"destroy": ["entity"], "reparent": ["child", "parent"]}


def _call(function: str, *arguments: object) -> list[str]:
    return listed(f"{function}(", ["block", *map(str, arguments)], ");", margin=16)


def _sender(builder: LoopBuilder) -> str:
    """How a function of `out` learns the body's entity."""
    if not builder.per_row:
        return "0"
    if "vy_sender_" not in builder.outputs:
        builder.outputs.add("vy_sender_", "vy_entity vy_sender_")
        builder.loads.append(f"out.vy_sender_ = {builder.entities().name}[row];")
    return "out->vy_sender_"


def _output(builder: LoopBuilder, verb: str, subject: model.Record) -> Output:
    name, layout, has_strings = names.c_name(subject), builder.layout, holds(subject, "string")
    called = f"{verb}_{names.snake(subject.name)}", f"{verb}_{subject.name}"
    if verb == "send":
        arguments = [layout.declaration_ids[subject], "target", f"event ? event : &{name}_defaults"]
        outgoing = isinstance(subject, model.Event) and subject.outgoing
        put = "vy_outgoing_put" if outgoing else "vy_event_put"
        arguments[1:1] = ["sender"] * outgoing
        write = _call(f"{put}_texts", *arguments) if has_strings else _call(put, *arguments, "sizeof *event")
        return Output(*called, ["target"], (subject, "event"), write, _sender(builder) if outgoing else "")

    assert isinstance(subject, model.Component)
    kind, value = f"VY_COMMAND_{verb.upper()}", None if verb == "remove" else (subject, "value")
    if builder.system.form is Form.TABLE:
        return Output(
            *called, [], value, _call("vy_command_table", kind, f"&{name}_component", "value" if value else "NULL")
        )
    if value and has_strings:
        write = _call("vy_command_put_texts", kind, "entity", f"&{name}_component", "value")
    else:
        given = [f"value ? value : &{name}_defaults", "sizeof *value"] if value else ["NULL", "0"]
        write = _call("vy_command_put", kind, "entity", layout.component_ids[subject], *given)
    return Output(*called, ["entity"], value, write)


def add_commands(builder: LoopBuilder) -> None:
    system, outputs = builder.system, []
    for verb in BARE_COMMANDS:
        if verb == "spawn" and verb in system.bare_commands:
            body = ["return vy_command_spawn(out->block_, components);"]
            builder.add_function(verb, verb, "vy_entity", ["vy_components components"], body)
        elif verb in system.bare_commands:
            entities = _BARE_PARAMETERS[verb]
            outputs.append(Output(verb, verb, entities, None, _call(f"vy_command_{verb}", *entities)))
    for verb, subject in system.named_outputs:
        if isinstance(subject, model.Record):
            outputs.append(_output(builder, verb, subject))
            continue
        body = [f"vy_command_assign(out->block_, &{names.c_name(subject)}, next, previous);"]
        parameters = ["vy_components next", "vy_components previous"]
        builder.add_function(f"{verb}_{names.snake(subject.name)}", f"{verb}_{subject.name}", "void", parameters, body)
    if can_hold(builder, outputs):
        add_held(builder, outputs)
        return
    for output in outputs:
        body = ["const vy_block *block = out->block_;", *output.opening, *output.write]
        builder.add_function(output.member, output.name, "void", output.parameters, body)
