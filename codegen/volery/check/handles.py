"""Components that own handles. A load or a rollback runs their hooks, which must therefore change no result."""

from __future__ import annotations

from .. import model
from ..model import Mode, Trigger
from ..model.types import builtin_name, holds
from .scope import Scope


def check_handles(scope: Scope, schema: model.Schema) -> None:
    for component in schema.components:
        if component.owns_handles:
            _check_owner(scope, component, [hook for hook in schema.hooks if hook.handle_owner is component])
    for index in schema.indexes:
        for held in index.carried:
            if held.component.owns_handles and holds(held.field.type, "opaque"):
                message = f"`{index.name}` would keep `{held.component.name}.{held.field.name}` after its release"
                scope.error("E032", index.span, message, "carry the other fields, and `lookup` the handle")


def _is_handle(type_: model.Type) -> bool:
    """Whether all of it is opaque, so that neither the hash nor a snapshot sees it."""
    if isinstance(type_, model.ArrayOf):
        return _is_handle(type_.element)
    if isinstance(type_, model.Record):
        return bool(type_.fields) and all(_is_handle(field.type) for field in type_.fields)
    return builtin_name(type_) == "opaque"


def _check_owner(scope: Scope, component: model.Component, hooks: list[model.System]) -> None:
    name = component.name
    holders = [field for field in component.fields if holds(field.type, "opaque")]
    if not holders:
        scope.error(
            "E032", component.span, f"`{name}` holds no handle", "add an `opaque` field, or remove `OwnsHandles`"
        )
    elif not any(hook.trigger is Trigger.REMOVE for hook in hooks):
        hint = f"release them in a system `on remove {name}`"
        scope.error("E032", component.span, f"nothing releases the handles of `{name}`", hint)
    for field in holders:
        if field.shared or field.transient:
            mark = "shared" if field.shared else "transient"
            scope.error("E032", field.span, f"an entity cannot own the {mark} handle `{field.name}`", "remove the mark")
    for hook in hooks:
        _check_hook(scope, hook, component)


def _check_hook(scope: Scope, hook: model.System, owner: model.Component) -> None:
    cause = f"loads and rollbacks run `{hook.name}`, so it cannot"
    hint = f"change only resources and the `opaque` fields of `{owner.name}`, and do the rest in another system"
    for keyword in sorted(hook.output_keywords):
        scope.error("E032", hook.span, f"{cause} `{keyword}`", hint)
    terms = [each for each in (*hook.required, *hook.excluded) if each is not owner and not each.core]
    if terms and hook.trigger is Trigger.REMOVE:
        message = f"`{hook.name}` matches on `{terms[0].name}`, so some handles of `{owner.name}` would leak"
        scope.error("E032", hook.span, message, f"make it optional, as in `read {terms[0].name}?;`")
    for access in hook.accesses:
        changed = [] if access.mode in (Mode.READ, Mode.LOOKUP) else access.fields
        if field := next(
            (each for each in changed if access.component is not owner or not _is_handle(each.type)), None
        ):
            scope.error("E032", access.span, f"{cause} change `{access.component.name}.{field.name}`", hint)
