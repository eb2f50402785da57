"""The checked model: a schema with every name resolved and every default filled in.

Declarations compare by identity. Beside this module, `types` has the facts about types, `names` and `reserved` the C
names, and `json_form` how values look in JSON.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from ..lang.clauses import CLAUSES
from ..lang.diagnostics import Span as Span


@dataclass(eq=False)
class Declaration:
    name: str
    span: Span
    doc: str  # the `///` lines, joined by newlines
    layer: str  # the `schema` name of its file, or else of the nearest file that imports it


@dataclass(frozen=True)
class Builtin:
    name: str  # bool, i8 … u64, f32, f64, vec2, vec3, vec4, quat, color, entity, tick, string, opaque


@dataclass(frozen=True)
class ArrayOf:
    element: Type
    length: int


@dataclass(frozen=True)
class BoundedListOf:
    element: Type
    bound: int


@dataclass(frozen=True)
class OptionalOf:
    element: Type


@dataclass(frozen=True)
class ListOf:
    element: Type


@dataclass(frozen=True)
class AssetOf:
    element: Document


@dataclass(frozen=True)
class ComponentSet:
    """The type `components`."""


@dataclass(frozen=True)
class EntityList(ComponentSet):
    """The type `entities`: sets of components that name each other. It goes wherever a single set may."""


@dataclass(eq=False)
class Enumeration(Declaration):
    enumerators: list[str] = field(default_factory=list)


# A vector, quat, colour (all four channels), array or list is a tuple; a struct is a dict of all its fields; an
# enumerator is its name; an absent optional, an opaque and an asset are None; `components` is the empty tuple.
Value = bool | int | float | str | tuple["Value", ...] | dict[str, "Value"] | None


@dataclass(eq=False)
class Field:
    name: str
    span: Span
    doc: str
    type: Type
    default: Value  # already normalised where @normalize says so
    json_name: str
    shared: bool = False
    state: bool = False
    transient: bool = False
    required: bool = False
    normalize: bool = False
    minimum: int | float | None = None
    above: int | float | None = None
    maximum: int | float | None = None
    was: str | None = None


@dataclass(eq=False)
class Record(Declaration):
    fields: list[Field] = field(default_factory=list)


class Struct(Record):
    pass


class Document(Record):
    pass


@dataclass(eq=False)
class Event(Record):
    outgoing: bool = False


class Storage(Enum):
    TABLE = "Table"
    SPARSE = "Sparse"
    MAP = "Map"
    BITSET = "Bitset"
    SCENE = "Scene"  # Target(Scene)


class SeedPolicy(Enum):
    NONE = "None"
    ENTITY = "Entity"
    ENTITY_AND_CREATION_TIME = "EntityAndCreationTime"
    RANDOM = "Random"


@dataclass(eq=False)
class Component(Record):
    core: bool = False
    data_driven: bool = False
    one_shot: bool = False
    sync_on_catch_up: bool = False
    has_creation_time: bool = False
    has_initializer: bool = False
    packed: bool = False
    cosmetic: bool = False
    owns_handles: bool = False
    seed_policy: SeedPolicy = SeedPolicy.NONE
    storage: Storage = Storage.TABLE
    was: str | None = None
    requires: list[Component] = field(default_factory=list, repr=False)
    brings: list[Component] = field(default_factory=list, repr=False)  # those and theirs, less any that is Core


Type = Builtin | ArrayOf | BoundedListOf | OptionalOf | ListOf | AssetOf | ComponentSet | Enumeration | Record


class Resource(Declaration):
    pass


@dataclass(frozen=True)
class Condition:
    """`while`. Two that mean the same are equal."""

    subject: FieldRef
    equal: bool
    value: int  # of an enum, the place of its name
    text: str = field(compare=False)
    span: Span = field(compare=False)


@dataclass(eq=False)
class Slot:
    name: str
    span: Span
    order: int
    flush: bool
    phase: Phase
    steps: list[System | Index] = field(default_factory=list)  # in running order: `after` and `before`, then by name


@dataclass(eq=False)
class Phase(Declaration):
    rate: int | None = None  # ticks a second; None runs once a frame
    slots: list[Slot] = field(default_factory=list)  # by order
    condition: Condition | None = None
    dates: bool = False  # it has a condition, and creation times stand still with it


@dataclass(eq=False)
class Query(Declaration):
    required: list[Component] = field(default_factory=list)
    excluded: list[Component] = field(default_factory=list)


@dataclass(frozen=True)
class FieldRef:
    component: Component
    field: Field


@dataclass(eq=False)
class Index(Query):
    """`required` includes the components of the key, the group and all that is carried."""

    slot: Slot | None = None
    key: FieldRef | None = None  # never None in a checked model
    group: FieldRef | None = None
    radius: FieldRef | None = None  # it is also among those carried
    carried: list[FieldRef] = field(default_factory=list)  # neither the key nor the group
    carries_entity: bool = False
    by_value: bool = False  # its key is no position, and it always carries the entity
    cell: float = 0.0
    bounds: int = 0  # 0 for none
    every_ticks: int = 1
    condition: Condition | None = None


class Mode(Enum):
    READ = "read"
    WRITE = "write"
    ACCUMULATE = "accumulate"
    REDUCE = "reduce"
    LOOKUP = "lookup"


class Combine(Enum):
    SUM = "sum"
    MIN = "min"
    MAX = "max"


@dataclass(frozen=True)
class Parent:
    """`via parent`."""


@dataclass(eq=False)
class Access:
    """One item of a clause. A whole component is spelled out as its fields, of which a tag has none.

    `write X`, for a whole component with shared fields, yields a WRITE of the others and a READ of the shared ones.
    """

    mode: Mode
    component: Component
    fields: list[Field]
    span: Span
    optional: bool = False
    via: FieldRef | Parent | None = None
    combine: Combine = Combine.SUM


class Form(Enum):
    ENTITY = "entity"
    BLOCK = "block"
    TABLE = "table"
    ONCE = "once"


class Trigger(Enum):
    ADD = "add"
    SET = "set"
    REMOVE = "remove"
    INIT = "init"
    DESTROY = "destroy"


@dataclass(frozen=True)
class Search:
    index: Index
    limit: int


@dataclass(eq=False)
class System(Query):
    """`required` and `excluded` are complete, and hold no Scene component: they include what the accesses, `via`,
    `when`, `rank` and the hook's subject imply. The reads that `via` and `when` imply are among `accesses`."""

    form: Form = Form.ENTITY
    slot: Slot | None = None  # None for a hook
    trigger: Trigger | None = None
    subject: Component | System | None = None  # of the trigger
    accesses: list[Access] = field(default_factory=list)
    resources_read: list[Resource] = field(default_factory=list)
    resources_written: list[Resource] = field(default_factory=list)
    indexes: list[Index] = field(default_factory=list)  # with that of `search`
    search: Search | None = None
    ranks: list[Query] = field(default_factory=list)
    counts: list[Query] = field(default_factory=list)
    listed: list[Query] = field(default_factory=list)  # those of `counts` whose entities it reads
    reads_hierarchy: bool = False
    adds: list[Component] = field(default_factory=list)
    sets: list[Component] = field(default_factory=list)
    removes: list[Component] = field(default_factory=list)
    assigns: list[Query] = field(default_factory=list)
    bare_commands: set[str] = field(default_factory=set)  # the keywords of the commands that name nothing
    sends: list[Event] = field(default_factory=list)
    receives: Event | None = None
    timer: FieldRef | None = None
    changed: list[Component | Query] = field(default_factory=list)  # a query stands for its count
    changed_ranks: list[Query] = field(default_factory=list)  # those of them that stand for their ranks too
    every_ticks: int = 1  # `every … seconds` is already in ticks
    slices: int = 1
    budget_ms: float | None = None
    condition: Condition | None = None

    @property
    def named_outputs(self) -> list[tuple[str, Declaration]]:
        """The commands that name a declaration and the events that it sends, each with its clause's keyword."""
        return [
            *(("add", each) for each in self.adds),
            *(("set", each) for each in self.sets),
            *(("remove", each) for each in self.removes),
            *(("send", each) for each in self.sends),
            *(("assign", each) for each in self.assigns),
        ]

    @property
    def output_keywords(self) -> set[str]:
        """The keywords of all its clauses that give commands or send events."""
        return self.bare_commands.union(keyword for keyword, _ in self.named_outputs)

    @property
    def handle_owner(self) -> Component | None:
        """The component whose handles this hook makes or releases. Loads and rollbacks run such a hook too."""
        is_hook = self.trigger in (Trigger.ADD, Trigger.REMOVE)
        return self.subject if is_hook and isinstance(self.subject, Component) and self.subject.owns_handles else None

    @property
    def gives_commands(self) -> bool:
        """Sending an event is not a command."""
        return any(CLAUSES[keyword].is_command for keyword in self.output_keywords)


@dataclass(eq=False)
class Schema:
    """Phases are in running order, and hooks too (`after` and `before`, then by name); the other lists are by name."""

    name: str
    json_suffix: str = ""
    files: list[str] = field(default_factory=list)  # the root first, each as a path that opens
    layer_spans: dict[str, Span] = field(default_factory=dict)  # of the name on each `schema` line
    phases: list[Phase] = field(default_factory=list)
    enumerations: list[Enumeration] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    components: list[Component] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)  # neither indexes nor systems
    indexes: list[Index] = field(default_factory=list)
    systems: list[System] = field(default_factory=list)  # those in a slot
    hooks: list[System] = field(default_factory=list)


def named_components(step: System | Index) -> list[Component]:
    """Every component whose presence the system or index can notice."""
    queries: list[Query] = [step]
    accessed = []
    if isinstance(step, System):
        queries += [*step.counts, *(each for each in step.changed if isinstance(each, Query))]
        accessed = [access.component for access in step.accesses]
    return list(dict.fromkeys([*accessed, *(each for query in queries for each in (*query.required, *query.excluded))]))
