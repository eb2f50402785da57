"""A program for any schema named `game`: bodies that stir all they read into all they write, and a world for them.

It prints the world's hash after each of a few frames, and a hash of what it drains and lists. Its last argument is the
number of threads. With another before that, it runs ahead before each frame and comes back, by rollback and by loading.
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
/* A snapshot does not keep what an absent optional holds, or a list past its count. */
#define TIDY(x) if (!(x).present) memset(&(x).value, 0, sizeof(x).value)
#define TIDY_LIST(x) memset((x).items + (x).count, 0, sizeof(x).items - (x).count * sizeof *(x).items)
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
    for (uint32_t i = 0; i < 24; i++) (void)vy_clone(world, all[DRAW(COUNT)], VY_NO_COMPONENTS, NULL);
    {level}
    {drain}
    for (int frame = 0; frame < 5; frame++) {{
        if (argc > 2 && (take_detour(world, 0) || take_detour(world, frame == 2 ? 2 : 1))) return 1;
        vy_status status = frame == 3 ? vy_world_run_tick(world) : vy_world_advance(world, 0.025);
        if (frame == 3 && status == VY_OK) status = vy_world_run_frame(world, 0.01);
        {drain}
        {sort}
        printf("%d %016llx %08x\\n", (int)status, (unsigned long long)vy_world_hash(world), (unsigned)h);
    }}
    vy_world_destroy(world);
    return 0;
}}
"""

# A level of two variants of one base, which is written beside the program.
LEVEL = r"""{
    char path[4096], text[8192];
    snprintf(path, sizeof path, "%s.json", argv[0]);
    FILE *base = fopen(path, "w");
    if (!base || fputs("{\"Place\": {\"team\": 3, \"link\": \"top\"}}", base) < 0 || fclose(base)) return 1;
    snprintf(text, sizeof text, "{\"things\": [{\"$name\": \"top\", \"$base\": \"%.2000s\"},"
        "{\"$parent\": \"top\", \"$base\": \"%.2000s\", \"Place\": {\"due\": 2}}]}", path, path);
    vy_json_options options = {.assets = vy_assets_create(NULL, NULL)};
    void *level = NULL;
    MUST(vy_json_parse(&game_Level_type, text, strlen(text), &options, &level, NULL));
    vy_entity_list things = ((const game_Level *)level)->things;
    const game_Place *place = VY_FIND(game_Place, things.items[1].components);
    if (place->team != 3 || place->due != 2 || place->link != VY_LISTED(0)) return puts("bases"), 1;
    for (uint32_t i = 0; i < 8; i++) {
        (void)vy_spawn_list(world, things, all[i], NULL);
        (void)vy_spawn(world, VY_OVERRIDE(things.items[1].components, VY_FIELD(game_Place, link, all[i])), NULL);
    }
    vy_json_free(level);
    vy_assets_destroy(options.assets);
}"""


def scalars(path, type_, row=""):
    """Each number or entity in a value, with its type's name. `row` indexes the columns of a block."""
    if isinstance(type_, model.Record):
        for field in type_.fields:
            yield from scalars(f"{path}.{names.member(field)}", field.type, row)
    elif isinstance(type_, model.ArrayOf):
        for item in sorted({0, type_.length - 1}):
            yield from scalars(f"{path}{row}[{item}]", type_.element)
    elif isinstance(type_, model.BoundedListOf):
        yield f"{path}{row}.count", "length"
        yield from scalars(f"{path}{row}.items[0]", type_.element)
        yield path + row, "list"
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
    return [f"STIR({place});" for place, kind in places if kind not in ("entity", "optional", "list")]


def fill(places, entity, operator="="):
    values = {"entity": entity, "bool": "DRAW(2)", "length": "DRAW(2)"}
    tidy = {"optional": "TIDY", "list": "TIDY_LIST"}
    return [
        f"{tidy[kind]}({place});" if kind in tidy else f"{place} {operator} {values.get(kind, 'DRAW(9)')};"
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


def drain(event):
    name = names.c_name(event)
    lines = ["STIR(from.tick);", "STIR((uint32_t)from.sender);", *stir(scalars("value", event))]
    loop = f"while ({name}_drain(world, VY_ANY_TICK, &value, &from))"
    return f"{{ static {name} value; vy_envelope from; {loop} {{ {' '.join(lines)} }} }}"


def sort(query):
    """Lists it by the first number that it requires, if there is one."""
    numbers = (
        f"VY_ORDER_BY({names.c_name(component)}, {place[1:]})"
        for component in query.required
        if component.storage is not Storage.SCENE
        for field in component.fields
        if not field.transient and isinstance(field.type, model.Builtin)
        for place, kind in scalars(f".{names.member(field)}", field.type)
        if kind != "entity"
    )
    if not (order := next(numbers, None)):
        return ""
    call = f"MUST(vy_query_sorted(world, &{names.c_name(query)}, {order}, lowest, 64, &count));"
    return f"{{ vy_entity lowest[64]; uint32_t count = 0; {call} while (count) STIR((uint32_t)lowest[--count]); }}"


def program(schema):
    taken = BUILT_IN | {names.view_member(each) for each in names.declarations(schema)}
    parts = [HEAD, *(body(system, taken) for system in (*schema.systems, *schema.hooks))]
    for name in (names.c_name(each) for each in schema.components if each.has_initializer):
        parts.append(f"void {name}_initialize({name} *value) {{ (void)value; }}\n")
    components = [each for each in schema.components if each.storage is not Storage.SCENE]
    main = MAIN.format(
        scenes="\n    ".join(set_scene(each) for each in schema.components if each.storage is Storage.SCENE),
        bind=" ".join(f"MUST(game_{each.name}_bind(world, (void *)all));" for each in schema.resources),
        level=LEVEL * any(each.name == "Placed" for each in schema.queries),
        drain=" ".join(drain(each) for each in schema.events if each.outgoing),
        sort="\n        ".join(sort(each) for each in schema.queries),
        populate="\n        ".join(populate(*each) for each in enumerate(components)),
    )
    return "\n".join([*parts, main])
