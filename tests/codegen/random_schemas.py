"""Seeded random schemas that are valid: each declaration and clause is kept only if the checker accepts it."""

import random

from volery.check.frontend import analyze
from volery.lang.diagnostics import Diagnostics

INTEGERS = {f"i{n}": (-(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (8, 16, 32, 64)}
INTEGERS |= {f"u{n}": (0, 2**n - 1) for n in (8, 16, 32, 64)} | {"tick": (0, 2**32 - 1)}
VECTORS = {"vec2": 2, "vec3": 3, "vec4": 4, "quat": 4}
BUILTINS = [*INTEGERS, *VECTORS, "f32", "f32", "f64", "vec3", "tick", "entity", "entity", "bool", "color", "string"]
REALS = ["0", "-0.0", "1", "-1", "0.1", "100", "1e-45", "1e30", "3.4028234e38", "-3.4028234e38", "16777217"]
STRINGS = ['""', '"plain"', r'"\"*/ \\"', '"??/ %s"', r'"é\n1"', '"$schema"', '"a|`b`"', '"unknown"']
DOCS = ["", "", "/// Plain.\n", "/// Ends */ early /* or \\\n", '/// "Quoted" ??/\n', "/// é | <b> `code`\n"]
# Keywords of C and C++, macros of libc and CUnit, words that generated code likes, and names that run together.
FIELD_NAMES = """a b b_c c x position value present count items id name type index state in out row rows block world
entity seed dt now rank parent int float default register class new this template bool true NULL errno stdin linux
unix EOF TRUE assert offsetof INT8_MAX main get set created age self shared i""".split()  # noqa: SIM905
DECLARATION_NAMES = """A A_b B Body Spin FooBar Foo_bar Value World Type In Out Schema Entity Int Class Default FILE
NULL Errno Linux Main Block Row Seed Dt Count Rank Now Parent a b int schema Get Set A_type A_in Age""".split()  # noqa: SIM905
TRAITS = [
    *["DataDriven"] * 8,
    *["Core", "OneShot", "SyncOnCatchUp", "HasCreationTime", "HasInitializer", "Packed", "Target(Scene)"],
    "Cosmetic",
    *(f"SeedPolicy({policy})" for policy in ("Entity", "EntityAndCreationTime", "Random")),
    *(f"Storage({storage})" for storage in ("Sparse", "Map", "Bitset")),
]


def check(text):
    return analyze("random.ecs", Diagnostics(), {"random.ecs": text})


class RandomSchema:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.text = "schema game;\n" + self.rng.choice(["", 'json_suffix "Component";\n'])
        self.text += (
            "phase Logic fixed 60 { " + ", ".join(f"S{i} = {i}{' flush' * (i == 3)}" for i in range(8)) + " }\n"
        )
        self.text += f"phase Frame {self.rng.choice(['', 'while Switch.on '])}{{ S0 = 0, S1 = 1 }}\n"
        self.text += "component Switch : Target(Scene) { on: bool = true; level: i8; }\n"
        self.names = {kind: [] for kind in "enum struct document component event resource query index system".split()}  # noqa: SIM905
        self.fields = {}

    def whole(self, systems):
        for kind in ["enum"] * 2 + ["struct"] * 3 + ["document", *["component"] * 9, "event", "struct", "document"]:
            self.declare(kind)
        self.text += (
            "component Place : DataDriven { at: vec3; flat: vec2; size: f32 = 1; team: u8;"
            " link: entity; due: tick; transient sum: f32; }\n"
        )
        storage = self.rng.choice(["Storage(Table)", "Storage(Sparse)", "Storage(Map)", "Packed"])
        self.text += f"component Owner : OwnsHandles, {storage} {{ level: u8; handle: opaque; }}\n"
        self.text += "system Disown on remove Owner { write Owner.handle; }\n"
        self.text += "document Level { things: entities; }\nquery Placed { with Place; }\n"
        self.names["component"] += ["Owner", "Place"]
        for kind in ["resource", "query", "query", "index", "index", "index", *["system"] * systems]:
            self.declare(kind)
        return self.text

    def declare(self, kind):
        for _ in range(20):
            name = self.rng.choice(DECLARATION_NAMES)
            name += "" if all(name not in each for each in self.names.values()) else str(len(self.text))
            head, members, tries, propose = getattr(self, kind, self.record)(name)
            head = f"{self.rng.choice(DOCS)}{kind} {name}{head}"

            def spell(members, head=head):
                return self.text + head + ("\n" if kind == "resource" else " {\n" + "\n".join(members) + "\n}\n")

            if not (schema := check(spell(members))):
                continue
            for _ in range(tries):
                longer = [*members, propose()]
                if better := check(spell(longer)):
                    members, schema = longer, better
            self.text = spell(members)
            self.names[kind].append(name)
            self.fields = {each.name: [field.name for field in each.fields] for each in schema.components}
            return

    def pick(self, *kinds):
        return self.rng.choice([name for kind in kinds for name in self.names[kind]] or ["None"])

    def enum(self, _):
        return "", ["First,"], 3, lambda: self.rng.choice(FIELD_NAMES + DECLARATION_NAMES) + ","

    def record(self, _):
        return "", [], self.rng.randrange(10), self.field

    def event(self, name):
        return self.rng.choice(["", " : Outgoing"]), *self.record(name)[1:]

    def document(self, name):
        return "", ["parts: components;"] * self.rng.randrange(2), 10, lambda: self.field(name)

    def component(self, _):
        traits = dict.fromkeys(self.rng.choices(TRAITS, k=self.rng.randrange(4)))
        if self.rng.random() < 0.25:
            traits[f"Requires({self.pick('component')})"] = None
        marks = ["", "", "", "", "shared ", "state ", "shared state ", "transient "]
        head = f" : {', '.join(traits)}" if traits else ""
        return head, [], self.rng.randrange(10), lambda: self.field(mark=self.rng.choice(marks))

    def resource(self, _):
        return ";", [], 0, None

    def query(self, _):
        return "", [f"with {self.pick('component')};"], 1, lambda: f"without {self.pick('component')};"

    def index(self, _):
        key = f"key Place.{self.rng.choice(['at', 'flat'])}; cell 10;"
        if self.rng.random() < 0.5:
            key = f"key {self.rng.choice(['Place.team', 'Place.link', self.path(whole=0)])};"
        clauses = ["bounds 8;", "carry entity;", "group Place.team;", "every 2 ticks;", "while Switch.on;"]
        clauses.append("radius Place.size;")
        return self.slot(), [key], 5, lambda: self.rng.choice([*clauses, *[f"carry {self.path()};"] * 4])

    def system(self, _):
        hooks = [f" on {trigger} {self.pick('component')}" for trigger in ("add", "set", "remove")]
        hooks += [f"{once} on {when} {self.pick('system')}" for once in ("", " once") for when in ("init", "destroy")]
        form = self.rng.choice([*[""] * 4, " per block", " per table", " once"])
        head = self.rng.choice(hooks) if self.rng.random() < 0.25 else form + self.slot()
        return head, [], self.rng.randrange(2, 24), self.clause

    def slot(self):
        return (
            f" in Frame.S{self.rng.randrange(2)}" if self.rng.random() < 0.2 else f" in Logic.S{self.rng.randrange(8)}"
        )

    def path(self, *, whole=0.4):
        # Systems that crowd round a few components get in each other's way, which tests the schedule.
        component = self.rng.choice([self.pick("component"), self.rng.choice(self.names["component"][-3:])])
        fields = self.fields.get(component)
        return f"{component}.{self.rng.choice(fields)}" if fields and self.rng.random() > whole else component

    def clause(self):
        choose = self.rng.choice
        via = choose(["", " via parent", f" via {self.path(whole=0)}", " via Place.link"])
        by = choose(["", "", " by min", " by max"])
        clauses = [
            *[f"{choose(['read', 'write'])} {self.path()}{choose(['', '', '?'])}"] * 6,
            *[f"accumulate {self.path()}{via}{by}", f"accumulate {self.path()}{by}", f"lookup {self.path()}{via}"] * 2,
            *[f"reduce {self.path()}{by}", f"when {self.path(whole=0)}"] * 2,
            *[f"{choose(['with', 'without', 'add', 'set', 'remove'])} {self.pick('component')}"] * 3,
            f"{choose(['read', 'write'])} {self.pick('resource', 'index')}",
            f"read {choose([self.pick('query'), self.pick('index'), 'hierarchy'])}",
            f"search {choose([1, 3, 8])} in {self.pick('index')}",
            f"read {choose(['rank', 'count'])}({self.pick('query')})",
            f"{choose(['send', 'receive'])} {self.pick('event')}",
            f"when changed({self.pick('component')})",
            f"assign {self.pick('query')}",
            choose(["when Place.due", "accumulate Place.sum", "read Place.sum", "read Place.sum"]),
            choose(["while Switch.on", "while Switch.level != -1", "while Switch.level == 1"]),
            choose(["spawn", "destroy", "reparent"]),
            choose(["every 2 ticks", "sliced 4", "sliced 1000 ms"]),
        ]
        return choose(clauses) + ";"

    def field(self, document=None, mark=""):
        rng = self.rng
        asset = f"asset<{rng.choice([document or self.pick('document'), self.pick('document')])}>"
        others = [self.pick("struct"), self.pick("struct"), self.pick("enum"), asset, "components", "opaque"]
        others.append("entities")
        base = rng.choice(BUILTINS if rng.random() < 0.65 else others)
        bounded = ["[..3]", "[..40]", "?[..2]", "[..2][3]", "[2][..1]?"]
        suffix = rng.choice(
            [*[""] * 12, "?", "?", "[1]", "[3]", "[2][3]", "?[2]", "[2]?", "[]", "[]", "[][]", "[]?", *bounded]
        )
        text = f"{rng.choice(DOCS)}{mark}{rng.choice(FIELD_NAMES)}: {base}{suffix}"
        if mark == "transient ":
            return text + ";"
        if rng.random() < 0.5 and suffix in ("", "?", "[3]", "[..3]") and self.literal(base):
            values = ", ".join(self.literal(base) for _ in range(3))
            text += f" = [{values}]" if suffix.endswith("3]") else f" = {self.literal(base)}"
        attributes = ["@required", f"@json({rng.choice(STRINGS)})", *["@normalize"] * 2 * (base in VECTORS)]
        if base in (*INTEGERS, "f32", "f64", "vec2", "vec3", "vec4"):
            scalar = "f32" if base in VECTORS else base
            attributes += [f"@{bound}({self.literal(scalar)})" for bound in ("min", "max", "above")]
        return " ".join([text, *dict.fromkeys(each for each in attributes if rng.random() < 0.2)]) + ";"

    def literal(self, base):
        choose = self.rng.choice
        if base in INTEGERS:
            return str(choose([*INTEGERS[base], 0, 1, 100]))
        if base in VECTORS:
            return f"[{', '.join(choose(REALS) for _ in range(VECTORS[base]))}]"
        doubles = [*REALS, "1.7976931348623157e308", "5e-324"]
        literals = {"f32": REALS, "f64": doubles, "bool": ["true"], "string": STRINGS, "color": ["[1, 2, 255]"]}
        return choose(literals.get(base, [""]))


class GameSchema(RandomSchema):
    """Always has the forms of a game, which chance alone often leaves out, among random clauses."""

    STARTS = (
        ("", ["read Place.team, BySize;", "write Pack;", "send Cue;"]),
        ("", ["read hierarchy, Pack;", "write Glint;", "add Pack;", "while Switch.level != -1;"]),
        (" once", ["read Placed;", "lookup Pack;", "send Cue;"]),
    )
    start = None

    def whole(self, systems):
        super().whole(systems - len(self.STARTS))
        self.text += "component Glint : Cosmetic { left: f32; }\n"
        self.text += "component Pack : Requires(Owner, Glint) { size: u8; items: entity[..4]; weights: u8[..3]; }\n"
        self.text += "event Cue : Outgoing { notes: u8[..2]; }\n"
        self.text += f"index BySize in Logic.S{self.rng.randrange(8)} {{ key Pack.size; }}\n"
        self.names["component"] += ["Glint", "Pack"]
        for start in self.STARTS:
            self.start = start
            self.declare("system")
        assert len(self.names["system"]) == systems
        return self.text

    def system(self, name):
        if not self.start:
            return super().system(name)
        form, clauses = self.start
        return form + self.slot(), clauses, 6, self.clause
