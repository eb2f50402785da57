"""The one definition of each clause of a query, an index or a system.

The parser, and through it the formatter, take a clause's shape from here; the checker what it takes, where it is
allowed and what it excludes; the language server its completions and hover text. A test compares the editors' grammars
with this table. What a clause means is in `check/`, and the C that it makes is in `emit/`.
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple


class Shape(Enum):
    """What follows the keyword."""

    BARE = "nothing: `spawn;`"
    ITEMS = "a list of names or fields: `read A, B.x;`"
    NUMBER = "a number, perhaps with a unit: `every 2 ticks;`"
    COUNT_IN = "a number, `in` and a name: `search 16 in Space;`"
    CONDITION = "a field, perhaps compared with a value: `while Game.mode == Playing;`"


# The forms of a system. A hook also has one of the first four, and may use only what both that and HOOK allow.
ENTITY, BLOCK, TABLE, ONCE, HOOK = "entity", "block", "table", "once", "hook"


class Clause(NamedTuple):
    name: str  # the keyword; a variant of a clause has a second word
    hover: str = ""  # what an editor shows for the keyword
    within: tuple[str, ...] = ("system",)  # the declarations that may hold it
    shape: Shape = Shape.ITEMS
    names: tuple[str, ...] = ()  # the kinds of declaration that completion offers as items
    takes: tuple[str, ...] = ()  # what an item may have besides a name: "field", "?", "via", "by", "function"
    suggests: tuple[str, ...] = ()  # the words that completion offers as items
    units: tuple[str, ...] = ()  # that may follow its number; messages and completion show the first two
    needs_unit: bool = False
    forms: tuple[str, ...] = (ENTITY, BLOCK, TABLE, ONCE, HOOK)  # of the systems that may use it
    excludes: tuple[str, ...] = ()  # what a system may not combine it with. List a pair once: this one gets the error.
    single: bool = False  # a declaration has it once at most, and with one item at most
    required_example: str = ""  # if an index must have it: what the error suggests after the keyword
    is_command: bool = False  # it lets the body change the world at the next flush
    called: str = ""  # its name in messages about forms and exclusions, if that is not the keyword
    form_hint: str = ""  # replaces the usual hint when a system's form does not allow it
    hook_hint: str = ""  # the same, in a hook

    @property
    def in_messages(self) -> str:
        return self.called or f"`{self.name}`"


def _by_name(*clauses: Clause) -> dict[str, Clause]:
    return {clause.name: clause for clause in clauses}


# Messages and completion list the keywords in this order.
CLAUSES = _by_name(
    Clause(
        "read",
        "Reads components, fields, resources, indexes, `rank(Q)`, `count(Q)`, the `hierarchy`, and in `once` a query.",
        names=("component", "resource", "index", "query"),
        takes=("field", "?", "function"),
        suggests=("rank", "count", "hierarchy"),
    ),
    Clause(
        "write",
        "Reads and writes per-entity fields, or a resource.",
        names=("component", "resource"),
        takes=("field", "?"),
    ),
    Clause(
        "accumulate",
        "Adds to a field, or keeps its extreme. Accumulators never conflict with their like.",
        names=("component",),
        takes=("field", "via", "by"),
        forms=(ENTITY, BLOCK, HOOK),
    ),
    Clause(
        "reduce",
        "Sets a Scene field to the sum or extreme over all that match.",
        names=("component",),
        takes=("field", "by"),
        forms=(ENTITY,),
    ),
    Clause(
        "with",
        "Matches only entities that have these components.",
        within=("system", "index", "query"),
        names=("component",),
        forms=(ENTITY, BLOCK, TABLE, HOOK),
    ),
    Clause(
        "without",
        "Matches only entities that lack these components.",
        within=("system", "index", "query"),
        names=("component",),
        forms=(ENTITY, BLOCK, TABLE, HOOK),
    ),
    Clause(
        "lookup",
        "Reads another entity's fields.",
        names=("component",),
        takes=("field", "via"),
        forms=(ENTITY, TABLE, ONCE, HOOK),
    ),
    Clause(
        "add",
        "May add these components; after `on`, runs when one has been gained.",
        names=("component",),
        forms=(ENTITY, TABLE, ONCE, HOOK),
        is_command=True,
    ),
    Clause(
        "set",
        "May set these components; after `on`, runs when one has been gained or set.",
        names=("component",),
        forms=(ENTITY, TABLE, ONCE, HOOK),
        is_command=True,
    ),
    Clause(
        "remove",
        "May remove these components; after `on`, runs when one is about to go.",
        names=("component",),
        forms=(ENTITY, TABLE, ONCE, HOOK),
        is_command=True,
    ),
    Clause("spawn", "May create entities.", shape=Shape.BARE, forms=(ENTITY, ONCE, HOOK), single=True, is_command=True),
    Clause(
        "destroy",
        "May destroy entities; after `on`, runs as an entity stops matching a system.",
        shape=Shape.BARE,
        forms=(ENTITY, ONCE, HOOK),
        single=True,
        is_command=True,
    ),
    Clause(
        "reparent",
        "May change an entity's parent.",
        shape=Shape.BARE,
        forms=(ENTITY, ONCE, HOOK),
        single=True,
        is_command=True,
    ),
    Clause(
        "assign",
        "May apply a `components` value to a whole query, or `per table` to each of its tables.",
        names=("query",),
        forms=(TABLE, ONCE, HOOK),
        is_command=True,
    ),
    Clause("send", "May send these events to entities.", names=("event",), forms=(ENTITY, TABLE, ONCE, HOOK)),
    Clause(
        "receive", "Runs only for entities with these events waiting.", names=("event",), forms=(ENTITY,), single=True
    ),
    Clause(
        "search",
        "`search 16 in Space`: finds up to so many items for each entity, in batches, before the body runs.",
        shape=Shape.COUNT_IN,
        names=("index",),
        forms=(ENTITY,),
        single=True,
        form_hint="`read` the index, and call vy_space_search",
        hook_hint="search from a system in a slot",
    ),
    Clause(
        "when",
        "Runs only where a `tick` field has come, or on tables where something `changed(…)`.",
        names=("component",),
        takes=("field",),
        suggests=("changed",),
        forms=(ENTITY,),
        excludes=("receive", "when changed"),
        single=True,
        called="a timer",
    ),
    Clause(
        "when changed", names=("component",), takes=("function",), forms=(ENTITY, TABLE), excludes=("receive", "reduce")
    ),
    Clause(
        "while",
        "Runs only while a Scene field has a value. It is read at the start of each tick.",
        within=("system", "index"),
        shape=Shape.CONDITION,
        names=("component",),
        takes=("field",),
        forms=(ENTITY, BLOCK, TABLE, ONCE),
        single=True,
    ),
    Clause(
        "key",
        "What the index finds entities by: a per-entity vec2 or vec3, or a string, an integer, an enum or an entity.",
        within=("index",),
        names=("component",),
        takes=("field",),
        single=True,
        required_example="Transform.position",
    ),
    Clause(
        "carry",
        "What a search can see of the items that it finds.",
        within=("index",),
        names=("component",),
        takes=("field",),
        suggests=("entity",),
    ),
    Clause(
        "group",
        "A bool, enum or integer by which a search can filter.",
        within=("index",),
        names=("component",),
        takes=("field",),
        single=True,
    ),
    Clause(
        "radius",
        "An f32 that gives each item a size: searches then find all that they overlap, and rays all that they touch.",
        within=("index",),
        names=("component",),
        takes=("field",),
        single=True,
    ),
    Clause(
        "cell",
        "The size of the grid's cells.",
        within=("index",),
        shape=Shape.NUMBER,
        single=True,
        required_example="100",
    ),
    Clause(
        "bounds",
        "The number of cells along each axis. Without it the world has no fixed size.",
        within=("index",),
        shape=Shape.NUMBER,
        single=True,
    ),
    Clause(
        "every",
        "Runs at a lower rate, in `ticks` or `seconds`, with its own `dt`.",
        within=("system", "index"),
        shape=Shape.NUMBER,
        units=("ticks", "seconds", "tick", "second"),
        needs_unit=True,
        forms=(ENTITY, BLOCK, TABLE, ONCE),
        single=True,
    ),
    Clause(
        "sliced",
        "Runs a share of the entities each tick; in `ms`, as many as fit, which is not deterministic.",
        shape=Shape.NUMBER,
        units=("ms",),
        forms=(ENTITY,),
        excludes=("receive", "when changed", "reduce"),
        single=True,
    ),
    Clause("after", "Runs after these steps of the same slot.", within=("system", "index"), names=("system", "index")),
    Clause(
        "before", "Runs before these steps of the same slot.", within=("system", "index"), names=("system", "index")
    ),
)

# Parts of clauses that have rules of their own. Only `hover`, `forms` and `excludes` apply to these.
MODIFIERS = _by_name(
    Clause("rank", "The entity's place in a query, in order of creation.", forms=(ENTITY, BLOCK)),
    Clause("count", "The number of entities in a query.", forms=(ENTITY, BLOCK, TABLE, ONCE)),
    Clause("?", forms=(ENTITY, TABLE, ONCE, HOOK)),
    Clause("by", "How values combine: `min` or `max` instead of the sum.", forms=(ENTITY, TABLE, ONCE, HOOK)),
    Clause(
        "via",
        "Reaches the entity that a field names, or the `parent`.",
        forms=(ENTITY,),
        hook_hint="`lookup` without `via` reads any entity, and `read hierarchy;` gives the parent",
    ),
    Clause("hierarchy", "Lets the body find any entity's parent, and walk its children."),
    Clause("via parent", excludes=("receive", "sliced … ms")),
    Clause("sliced … ms"),
)

# The keywords that each kind of declaration may hold.
KEYWORDS_WITHIN = {
    kind: tuple(name for name, clause in CLAUSES.items() if kind in clause.within and " " not in name)
    for kind in ("query", "index", "system")
}

# The commands that name no declaration. Each is a member of `out` under its own keyword.
BARE_COMMANDS = tuple(name for name, clause in CLAUSES.items() if clause.is_command and clause.shape is Shape.BARE)
