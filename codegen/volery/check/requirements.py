"""The trait `Requires`."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..model import Storage
from .scope import Scope

MAX_BROUGHT = 32


def check_requirements(scope: Scope) -> None:
    """Call it once every component has its other traits."""
    nodes = {each: node for each, node in scope.nodes.items() if isinstance(each, model.Component) and node.required}
    for component, node in nodes.items():
        component.requires = _resolve(scope, component, node)
    for component, node in nodes.items():
        reached = [component]
        for each in reached:  # it grows
            reached += [other for other in each.requires if other not in reached and not other.core]
            if len(reached) > MAX_BROUGHT + 1:
                message = f"`{component.name}` requires more than {MAX_BROUGHT} components, counting what those require"
                scope.error("E030", node.required[0].span, message, "give them in a prefab instead")
                break
        component.brings = reached[1:]


def _resolve(scope: Scope, component: model.Component, node: syntax.Declaration) -> list[model.Component]:
    found = []
    for name in scope.distinct(node.required, "requirement"):
        required = scope.find(name, model.Component)
        if required is component:
            scope.error("E030", name.span, f"`{name.text}` requires itself", "remove this")
        elif required and required.storage is Storage.SCENE:
            message = f"`{name.text}` is a Scene component, which no entity can have"
            scope.error("E030", name.span, message, "remove this: the scene always has it")
        elif required and component.cosmetic and not (required.cosmetic or required.core):
            message = f"the Cosmetic `{component.name}` would bring `{name.text}`, which the hash covers"
            scope.error("E030", name.span, message, f"make `{name.text}` Cosmetic too, or remove this")
        elif required and component.storage is not Storage.SCENE:
            found.append(required)
    return found
