"""A program for any schema named `game`: bodies that stir all they read into all they write, and a world for them.

It prints the world's hash after each of a few frames. Its last argument is the number of threads. With another before
that, it runs ahead before each frame and comes back, by rollback and by loading.
"""

from volery import model
from volery.model import Form, Mode, Storage, names

AXES = {"vec2": "xy", "vec3": "xyz", "vec4": "xyzw", "quat": "xyzw", "color": "rgba"}
BUILT_IN = {"tick", "time", "dt", "entity", "seed", "random", "spawn", "destroy", "reparent", "count", "entities"}

HEAD = """#include "game/systems.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <volery/snapshot.h>

#define STIR(x) (h = vy_hash2(h, (uint32_t)vy_to_i32((float)(x))))
#define DRAW(n) ((h = vy_hash2(h, 1)) % (n))
/* A snapshot does not keep what an absent optional holds. */
#define TIDY(x) if (!(x).present) memset(&(x).value, 0, sizeof(x).value)
#define MUST(call) if ((call) != VY_OK) return puts(#call), 1

static int take_detour(vy_world *world, int way) {
    vy_snapshot *snapshot = NULL;
    void *bytes = NULL;
    char *text = NULL;
    size_t size = 0;
    MUST(way == 0 ? vy_snapshot_take(world, NULL, &snapshot)
         : way == 1 ? vy_world_encode(world, NULL, &bytes, &size, NULL) : vy_world_export(world, NULL, &text, NULL));
    (void)vy_world_advance(world, 0.04);
    MUST(way == 0 ? vy_snapshot_restore(world, NULL, snapshot)
         : way == 1 ? vy_world_decode(world, bytes, size, NULL, NULL)
         : vy_world_import(world, text, strlen(text), NULL, NULL));
    vy_snapshot_destroy(snapshot);
    free(bytes);
    vy_json_free(text);
    return 0;
}
"""

MAIN = """int main(int argc, char **argv) {{
    enum {{ COUNT = 2400 }};
    static vy_entity all[COUNT];
    vy_world *world = NULL;
    uint32_t h = 1;
    MUST(vy_world_create(&game_schema, &(vy_world_options){{.threads = (uint32_t)atoi(argv[argc - 1])}}, &world));
    MUST(vy_spawn_many(world, VY_NO_COMPONENTS, COUNT, all));
    {bind}
    {scenes}
    for (uint32_t i = 0; i < COUNT; i++) {{
        uint32_t kind = i % 2 ? 0 : i % 24;
        (void)kind;
        if (i > 0 && DRAW(3) == 0) (void)vy_set_parent(world, all[i], all[DRAW(i)]);
        {populate}
    }}
    for (int frame = 0; frame < 5; frame++) {{
        if (argc > 2 && (take_detour(world, 0) || take_detour(world, frame == 2 ? 2 : 1))) return 1;
        vy_status status = vy_world_advance(world, 0.025);
        printf("%d %016llx\\n", (int)status, (unsigned long long)vy_world_hash(world));
    }}
    vy_world_destroy(world);
    return 0;
}}
"""


def scalars(path, type_, row=""):
    """Each number or entity in a value, with its type's name. `row` indexes the columns of a block."""
    if isinstance(type_, model.Record):
        for field in type_.fields:
            yield from scalars(f"{path}.{names.member(field)}", field.type, row)
    elif isinstance(type_, model.ArrayOf):
        for item in sorted({0, type_.length - 1}):
            yield from scalars(f"{path}{row}[{item}]", type_.element)
    elif isinstance(type_, model.OptionalOf):
        yield f"{path}{row}.present", "bool"
        yield from scalars(f"{path}{row}.value", type_.element)
        yield path + row, "optional"
    elif isinstance(type_, model.Builtin) and type_.name in AXES:
        yield from ((f"{path}.{axis}{row}", "f32") for axis in AXES[type_.name])
    elif isinstance(type_, model.Builtin) and type_.name not in ("string", "opaque"):
        yield path + row, type_.name


def stir(places):
    # A spawn's provisional id may differ with the threads.
    return [f"STIR({place});" for place, kind in places if kind not in ("entity", "optional")]


def fill(places, entity, operator="="):
    values = {"entity": entity, "bool": "DRAW(2)"}
    return [
        f"TIDY({place});" if kind == "optional" else f"{place} {operator} {values.get(kind, 'DRAW(9)')};"
        for place, kind in places
    ]


def access_lines(system, access, taken):
    component, member = access.component, names.view_member(access.component, system.form)
    lines = []
    if access.via:
        route = "parent" if isinstance(access.via, model.Parent) else names.member(access.via.field)
        if route in taken:  # it then gives way, under a name with underscores
            return []
        member = f"{route}.{member}"
    side = "in" if access.mode in (Mode.READ, Mode.LOOKUP) else "out"
    value = f"{side}->{member}"
    if access.mode is Mode.LOOKUP and not access.via:
        value = f"in->lookup_{names.snake(component.name)}(in, other)"
    if access.optional:
        lines.append(f"STIR(in->has_{names.snake(component.name)});")
    if component.has_creation_time and access.mode is not Mode.LOOKUP and not access.via:
        fields = [names.member(field) for field in component.fields]
        lines += [f"STIR(60 * in->{member}.{names.unused(each, fields)});" for each in ("created", "age")]
    for field in access.fields:
        in_rows = system.form is Form.BLOCK and not field.shared and component.storage is not Storage.SCENE
        places = list(scalars(f"{value}.{names.member(field)}", field.type, "[row]" * in_rows))
        if side == "in" or access.mode is Mode.WRITE:
            lines += stir(places)
        if side == "out":
            lines += fill(places, "other", "+=" if in_rows and access.mode is Mode.ACCUMULATE else "=")
    return lines


def command_lines(system):
    target = "" if system.form is Form.TABLE else ", other"
    calls = ["spawn(out, VY_NO_COMPONENTS)"] * ("spawn" in system.bare_commands)
    calls += ["destroy(out, other)"] * ("destroy" in system.bare_commands) + ["reparent(out, other, other - 1)"] * (
        "reparent" in system.bare_commands
    )
    calls += [f"add_{names.snake(each.name)}(out{target}, NULL)" for each in system.adds]
    calls += [f"set_{names.snake(each.name)}(out{target}, NULL)" for each in system.sets]
    calls += [f"remove_{names.snake(each.name)}(out{target})" for each in system.removes]
    calls += [f"send_{names.snake(each.name)}(out, other, &game_{each.name}_defaults)" for each in system.sends]
    calls += [f"assign_{names.snake(each.name)}(out, VY_NO_COMPONENTS, VY_NO_COMPONENTS)" for each in system.assigns]
    return [f"if (DRAW({20 if system.form is Form.ENTITY else 3}) == 0) out->{call};" for call in calls]


def search_function(system):
    order = "(vy_search_order)(in->random % 3)"
    search = f".center = {{(float)(in->random % 9), 4, 4}}, .radius = 3, .order = {order}"
    return f"GAME_SEARCH({system.name}) {{ return (vy_search){{{search}}}; }}\n"


def search_lines(system):
    index = system.search.index
    found = f"in->{names.view_member(index)}"
    ray = "(vy_ray){.direction = {1, (float)DRAW(3), 1}, .length = 9, .radius = 1}"
    lines = [
        f"STIR({found}.count);",
        f"{{ vy_hit hit; if (vy_space_cast({found}.space, &{ray}, &hit, 1)) STIR(hit.item); }}",
    ]
    for held in filter(None, (index.key, index.group, *index.carried)):
        place = f"{found}.items[k].{names.view_member(held.component)}.{names.member(held.field)}"
        lines.append(f"VY_EACH_FOUND(k, {found}) {{ {' '.join(stir(scalars(place, held.field.type)))} }}")
    return lines


def finding_lines(system):
    """Each leaves in `other` an entity that it found, for the lookups and commands that follow."""
    lines = []
    for index in (each for each in system.indexes if each.by_value):
        name, member = names.c_name(index), f"in->{names.view_member(index, system.form)}"
        kind = getattr(index.key.field.type, "name", "")
        key = {"string": '"plain"', "entity": "other"}.get(kind, "DRAW(2)")
        lines += [f"{{ vy_found found = {name}_find({member}, {key});", "STIR(found.count);", "if (found.count) {"]
        lines += [f"{name}_item item = {name}_get({member}, found.items[DRAW(found.count)]);", "other = item.entity;"]
        for held in index.carried:
            place = f"item.{names.view_member(held.component)}.{names.member(held.field)}"
            lines += stir(scalars(place, held.field.type))
        lines.append("} }")
    for listed in (f"in->{names.view_member(each)}" for each in system.listed):
        lines.append(f"if ({listed}.count) other = {listed}.entities[DRAW({listed}.count)];")
    if system.reads_hierarchy:
        lines.append("STIR(in->parent_of(in, other));")
        lines.append("if (in->first_child(in, other)) other = in->next_sibling(in, in->first_child(in, other));")
    return lines


def body(system, taken):
    entity = {Form.ENTITY: "in->entity", Form.BLOCK: "in->entities[row]"}.get(system.form, "(vy_entity)5")
    lines = [f"uint32_t h = in->random ^ (uint32_t){entity};", f"vy_entity other = {entity} + DRAW(5) - 2;"]
    lines += [f"STIR(in->{names.view_member(each, system.form)}.count);" for each in system.counts]
    lines += [f"STIR(in->{names.view_member(each)}.rank);" for each in system.ranks if system.form is Form.ENTITY]
    if system.receives:
        lines.append(f"STIR(in->{names.view_member(system.receives)}.count);")
    if system.search:
        lines += search_lines(system)
    lines += finding_lines(system)
    for access in sorted(system.accesses, key=lambda each: each.mode not in (Mode.READ, Mode.LOOKUP)):
        lines += access_lines(system, access, taken)
    loop = "for (uint32_t row = 0; row < in->count; row++) " * (system.form is Form.BLOCK)
    text = "\n    ".join([*lines, *command_lines(system), "(void)other;"])
    search = search_function(system) if system.search else ""
    return f"{search}GAME_SYSTEM({system.name}) {{ {loop}{{\n    {text}\n}} }}\n"


def populate(number, component):
    name = names.c_name(component)
    own = [field for field in component.fields if not field.shared and not field.transient]
    places = [place for field in own for place in scalars(f"value.{names.member(field)}", field.type)]
    lines = [f"{name} value = {name}_defaults;", *fill(places, "all[DRAW(COUNT)]")]
    lines.append(f"(void){name}_{'set' if component.core else 'add'}(world, all[i], &value);")
    if component.has_creation_time:
        given = f"(vy_components){{&(vy_component_value){{&{name}_component, &value}}, 1}}"
        lines.append(f"(void)vy_catch_up(world, all[i], {given}, i < COUNT / 2 ? 0 : DRAW(3), 0);")
    return f"if (kind == 0 || vy_hash2(kind, {number}) % 3) {{ {' '.join(lines)} }}"


def set_scene(component):
    name = names.c_name(component)
    lines = [f"static {name} value;", f"value = {name}_defaults;", *fill(scalars("value", component), "all[DRAW(9)]")]
    return f"{{ {' '.join(lines)} MUST({name}_set(world, &value)); }}"


def program(schema):
    taken = BUILT_IN | {names.view_member(each) for each in names.declarations(schema)}
    parts = [HEAD, *(body(system, taken) for system in (*schema.systems, *schema.hooks))]
    for name in (names.c_name(each) for each in schema.components if each.has_initializer):
        parts.append(f"void {name}_initialize({name} *value) {{ (void)value; }}\n")
    components = [each for each in schema.components if each.storage is not Storage.SCENE]
    main = MAIN.format(
        scenes="\n    ".join(set_scene(each) for each in schema.components if each.storage is Storage.SCENE),
        bind=" ".join(f"MUST(game_{each.name}_bind(world, (void *)all));" for each in schema.resources),
        populate="\n        ".join(populate(*each) for each in enumerate(components)),
    )
    return "\n".join([*parts, main])
