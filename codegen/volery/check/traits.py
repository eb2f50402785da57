"""The traits of components and events."""

from __future__ import annotations

from .. import model
from ..lang import syntax
from ..lang.lexer import Token
from ..lang.suggest import choose, one_of
from ..model import SeedPolicy, Storage
from .scope import Scope

_FLAGS = {
    "Core": "core",
    "DataDriven": "data_driven",
    "OneShot": "one_shot",
    "SyncOnCatchUp": "sync_on_catch_up",
    "HasCreationTime": "has_creation_time",
    "HasInitializer": "has_initializer",
    "Packed": "packed",
    "Cosmetic": "cosmetic",
    "OwnsHandles": "owns_handles",
}
TRAIT_ARGUMENTS = {
    "SeedPolicy": tuple(policy.value for policy in SeedPolicy),
    "Target": ("System", "Scene"),
    "Storage": ("Table", "Sparse", "Map", "Bitset"),
}
TRAITS = (*_FLAGS, *TRAIT_ARGUMENTS, "Requires")
EVENT_TRAITS = ("Outgoing",)

_DEFAULTS = (("SeedPolicy", "None"), ("Target", "System"), ("Storage", "Table"))
_NOT_FOR_SCENE = ("Core", "OneShot", "SyncOnCatchUp", "SeedPolicy", "Storage", "Packed", "Requires", "OwnsHandles")


def apply_traits(scope: Scope, component: model.Component, node: syntax.Declaration) -> None:
    traits = _read_traits(scope, node)
    if "Target" in traits:
        component.storage = Storage.SCENE
        for name in _NOT_FOR_SCENE:
            if name in traits:
                hint = "remove it: a Scene component belongs to the world, not to entities"
                scope.error("E030", traits.pop(name)[0].span, f"`{name}` does not combine with `Target(Scene)`", hint)
    if "Core" in traits and "OneShot" in traits:
        hint = "keep one: a Core component is never removed"
        scope.error("E030", traits.pop("OneShot")[0].span, "`OneShot` does not combine with `Core`", hint)
    for name, (_, argument) in traits.items():
        if name in _FLAGS:
            setattr(component, _FLAGS[name], True)
        elif name == "SeedPolicy":
            component.seed_policy = SeedPolicy(argument)
        elif name == "Storage":
            component.storage = Storage(argument)
    component.has_creation_time |= component.seed_policy is SeedPolicy.ENTITY_AND_CREATION_TIME
    if "Storage" in traits:
        _check_storage(scope, component, node, traits["Storage"][0])


def apply_event_traits(scope: Scope, event: model.Event, node: syntax.Declaration) -> None:
    scope.distinct([trait.name for trait in node.traits], "trait")
    for name, argument in node.traits:
        if name.text not in EVENT_TRAITS:
            scope.error("E030", name.span, f"an event has no trait `{name.text}`", "its only trait is `Outgoing`")
        elif argument:
            scope.error("E030", argument.span, f"`{name.text}` takes no argument", f"write `{name.text}` alone")
        else:
            event.outgoing = True


def _trait_hint(scope: Scope, word: str) -> str:
    if word in EVENT_TRAITS:
        return f"`{word}` is for events: declare this as an `event`"
    argument = "Scene" if word in ("Singleton", "Global", "Unique") else word
    for trait, arguments in TRAIT_ARGUMENTS.items():
        if argument in arguments:
            return f"did you mean `{trait}({argument})`?"
    if isinstance(scope.names.get(word), model.Record):
        return f"components do not inherit: write `Requires({word})`, or put what they share in a `struct`"
    return choose(word, TRAITS)


def _read_traits(scope: Scope, node: syntax.Declaration) -> dict[str, tuple[Token, str]]:
    """The valid ones that say more than the default, each with its argument."""
    traits = {}
    scope.distinct([trait.name for trait in node.traits], "trait")
    for name, argument in node.traits:
        choices = TRAIT_ARGUMENTS.get(name.text, ())
        if name.text not in TRAITS:
            scope.error("E030", name.span, f"no trait named `{name.text}`", _trait_hint(scope, name.text))
        elif argument and not choices:
            scope.error("E030", argument.span, f"`{name.text}` takes no argument", f"write `{name.text}` alone")
        elif not argument and choices:
            scope.error("E030", name.span, f"`{name.text}` needs an argument", f"give {one_of(choices)} in brackets")
        elif argument and argument.text not in choices:
            message = f"`{name.text}` cannot be `{argument.text}`"
            scope.error("E030", argument.span, message, choose(argument.text, choices))
        elif not argument or (name.text, argument.text) not in _DEFAULTS:
            traits[name.text] = (name, argument.text if argument else "")
    return traits


def _check_storage(scope: Scope, component: model.Component, node: syntax.Declaration, trait: Token) -> None:
    storage = f"`Storage({component.storage.value})`"
    if component.core:
        scope.error("E031", trait.span, "a Core component needs Table storage", f"remove {storage} or `Core`")
    if component.has_creation_time:
        message = f"the creation time of `{component.name}` needs Table storage"
        scope.error("E031", trait.span, message, f"remove {storage}, or the trait that asks for a creation time")
    if component.storage is Storage.BITSET and node.fields:
        message = f"`{component.name}` has fields, but Bitset storage holds only tags"
        scope.error("E031", trait.span, message, "use `Storage(Sparse)`, or remove the fields")
        return
    for field in node.fields:
        for mark in field.marks:
            if mark.text == "shared":
                message = f"the shared field `{field.name.text}` needs Table storage"
                scope.error("E031", mark.span, message, f"remove `shared` or {storage}")
