/* Asks of one entity what exec/stage.c and exec/select.c ask of all, and lists every obstacle, not just the first. */
#include "why.h"

#include <inttypes.h>

#include "../core/spelling.h"
#include "../exec/conditions.h"
#include "../exec/watch.h"
#include "../storage/inbox.h"
#include "../storage/store.h"
#include "text.h"
#include "volery/debug.h"

typedef struct question {
    const vy_world *world;
    const vy_system *system;
    vy_entity entity;
    const vy_clock *clock; /* null for a hook */
    vy_text text;
    uint32_t obstacles;
} question;

static void begin_obstacle(question *self) {
    if (self->obstacles++) vy_say(&self->text, "; ");
}

/* Says Component.field for the scalar at `offset` of its value, and returns that scalar's type. */
static const vy_type *say_path(vy_text *text, const vy_type *type, uint32_t offset) {
    vy_say(text, type->name);
    while (type->kind == VY_KIND_STRUCT && type->count) {
        const vy_field *field = type->fields;
        while (offset - field->offset >= field->type->size && field + 1 < type->fields + type->count) field++;
        vy_sayf(text, ".%s", field->name);
        offset -= field->offset;
        type = field->type;
    }
    return type;
}

static void check_condition(question *self, const vy_condition *condition, const char *subject) {
    const vy_world *world = self->world;
    if (!condition || (world->activity.running ? vy_holds(world, condition) : vy_is_met(world, condition))) return;
    const vy_place *place = &condition->place;
    begin_obstacle(self);
    vy_sayf(&self->text, "%s runs only while ", subject);
    const vy_type *type = say_path(&self->text, vy_component_by_id(world, place->component)->type, place->offset);
    vy_say(&self->text, condition->equal ? " == " : " != ");
    vy_say_value(&self->text, type, &condition->value); /* its low bytes come first */
    if (vy_is_met(world, condition)) {
        vy_say(&self->text, ", which was not so when this tick began");
    } else {
        vy_say(&self->text, ", and that is ");
        const char *scene = vy_shared_value(world->stores.by_id[place->component].scene);
        vy_say_value(&self->text, type, scene + place->offset);
    }
}

static void check_resources(question *self) {
    for (uint32_t k = 0; k < self->system->binding_count; k++) {
        const vy_binding *binding = &self->system->bindings[k];
        if (binding->source != VY_BIND_RESOURCE || self->world->executor->resources[binding->id]) continue;
        begin_obstacle(self);
        vy_sayf(&self->text, "the resource %s is not bound", self->world->directory.schema->resources[binding->id]);
    }
}

static bool is_listed(const question *self, uint32_t id, bool had) {
    const vy_component *component = vy_component_by_id(self->world, id);
    return !(component->traits & VY_TRAIT_INTERNAL) && vy_component_has(self->world, self->entity, component) == had;
}

/* Of the schema's own components among `ids`, those that the entity has, or lacks. */
static uint32_t count_components(const question *self, vy_ids ids, bool had) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < ids.count; k++) count += is_listed(self, ids.items[k], had);
    return count;
}

static void say_components(question *self, vy_ids ids, bool had) {
    vy_say(&self->text, had ? "it has " : "it lacks ");
    for (uint32_t k = 0, left = count_components(self, ids, had); left; k++) {
        if (!is_listed(self, ids.items[k], had)) continue;
        vy_say(&self->text, vy_component_by_id(self->world, ids.items[k])->type->name);
        if (--left) vy_say(&self->text, left == 1 ? " and " : ", ");
    }
}

static void check_components(question *self) {
    const vy_query *query = &self->system->query;
    const vy_table *table = vy_find(self->world, self->entity).table;
    uint32_t before = self->obstacles;
    if (count_components(self, query->required, false)) {
        begin_obstacle(self);
        say_components(self, query->required, false);
    }
    if (count_components(self, query->excluded, true)) {
        begin_obstacle(self);
        say_components(self, query->excluded, true);
        vy_say(&self->text, ", which the system excludes");
    }
    /* That leaves the compiler's own tag, which keeps an `on init` hook from running twice. */
    if (self->obstacles == before && self->clock &&
        !(vy_table_matches(table, query) && vy_stores_match(self->world, query, self->entity))) {
        begin_obstacle(self);
        vy_say(&self->text, "the system is an `on init` hook, which has run for it already");
    }
}

static void check_timer(question *self) {
    const vy_world *world = self->world;
    const vy_place *place = &self->system->timer->place;
    const vy_component *component = vy_component_by_id(world, place->component);
    size_t clock = (size_t)(self->clock - world->directory.schema->clocks);
    vy_tick due = 0, now = world->clock.ticks[clock] - world->clock.pauses[clock].ticks;
    if (!vy_place_get(world, self->entity, place, &due) || due <= now) return;
    begin_obstacle(self);
    vy_say(&self->text, "its timer ");
    uint32_t column = place->column_id ? component->columns[place->column_id - component->column_id - 1].offset : 0;
    say_path(&self->text, component->type, column + place->offset);
    /* A phase with a `while` or a rate of its own does not count as the world does. */
    vy_sayf(&self->text, " is due in %" PRIu32 " tick%s, at the phase's own tick %" PRIu32, due - now,
            due - now == 1 ? "" : "s", due);
}

static void check_inbox(question *self) {
    const vy_bytes *inbox = &self->world->inboxes.by_id[self->system->inbox];
    for (size_t at = 0; at < inbox->count; at += vy_event_size(self->system->receives))
        if (memcmp(inbox->items + at, &self->entity, sizeof self->entity) == 0) return;
    if (self->world->executor->receiving == self->system) return;
    begin_obstacle(self);
    vy_sayf(&self->text, "no %s event waits for it so far", self->system->receives->name);
}

static void say_hook(question *self) {
    const vy_schema *schema = self->world->directory.schema;
    const vy_hook *hook = schema->hooks;
    while (&schema->systems[hook->system] != self->system) hook++;
    const char *name = hook->trigger <= VY_ON_REMOVE ? schema->components[hook->component]->type->name : "";
    static const char *const moments[] = {
        [VY_ON_ADD] = " is added",
        [VY_ON_SET] = " is set",
        [VY_ON_REMOVE] = " is removed",
        [VY_ON_STOP] = "an entity leaves the system that it belongs to",
        [VY_ON_WORLD_INIT] = "the world starts",
        [VY_ON_WORLD_DESTROY] = "the world ends",
    };
    begin_obstacle(self);
    vy_sayf(&self->text, "the system is a hook, which runs only when %s%s", name, moments[hook->trigger]);
}

static void check_entity(question *self) {
    const vy_system *system = self->system;
    if ((system->form == VY_FORM_ONCE) != !self->entity) {
        begin_obstacle(self);
        vy_say(&self->text, self->entity ? "the system runs once for the whole world" : "the system runs for entities");
    } else if (self->entity) {
        uint32_t before = self->obstacles;
        check_components(self);
        if (self->obstacles != before || !self->clock) return;
        if (system->timer) check_timer(self);
        if (system->receives) check_inbox(self);
        if (system->watches && !vy_watch_is_due(self->world, system, vy_find(self->world, self->entity).table)) {
            begin_obstacle(self);
            vy_say(&self->text, "nothing that `when changed` names has changed for its table so far");
        }
    }
}

static void say_match(question *self) {
    const vy_system *system = self->system;
    if (count_components(self, system->query.required, true)) {
        say_components(self, system->query.required, true);
    } else {
        vy_say(&self->text,
               self->entity ? "the system needs no component" : "the system runs once for the whole world");
    }
    if (system->form == VY_FORM_TABLE) vy_say(&self->text, "; one call serves its whole table");
    if (self->world->executor->receiving == system)
        vy_say(&self->text, "; it needs an event among those being delivered");
    uint64_t period = (uint64_t)vy_max_size(system->every, 1) * vy_max_size(system->slices, 1);
    if (period > 1) vy_sayf(&self->text, "; its turn comes every %" PRIu64 " ticks", period);
    if (system->budget_ms > 0) vy_say(&self->text, "; its turn comes when the system's time allows");
}

static const vy_clock *clock_of(const vy_schema *schema, const vy_system *system) {
    for (const vy_clock *clock = schema->clocks; clock < schema->clocks + schema->clock_count; clock++) {
        for (uint32_t k = 0; k < clock->stage_count; k++) {
            const vy_stage *stage = &schema->stages[clock->first_stage + k];
            if (stage->kind != VY_STAGE_INDEX && (size_t)(system - schema->systems) - stage->first < stage->count)
                return clock;
        }
    }
    return NULL;
}

bool vy_system_runs_for(const vy_world *world, const vy_system *system, vy_entity entity, char *why, size_t size) {
    question self = {world, system, entity, clock_of(world->directory.schema, system), vy_text_in(why, size), 0};
    if (entity && !vy_alive(world, entity)) {
        vy_sayf(&self.text, "it %s", vy_why_not_alive(world, entity));
        return false;
    }
    check_entity(&self);
    if (!self.clock) say_hook(&self);
    char phase[128];
    (void)snprintf(phase, sizeof phase, "the phase %s", system->phase);
    if (self.clock) check_condition(&self, self.clock->condition, phase);
    check_condition(&self, system->condition, "the system");
    check_resources(&self);
    if (!self.obstacles) say_match(&self);
    return !self.obstacles;
}

/* A debugger shows it with its schema's prefix. */
static bool has_name(const vy_system *system, const char *name) {
    size_t own = strlen(system->name), given = strlen(name);
    return given >= own && strcmp(name + given - own, system->name) == 0 &&
           (given == own || name[given - own - 1] == '_');
}

static const vy_system *find_system(vy_text *text, const vy_schema *schema, const char *name) {
    const vy_system *found = NULL, *nearest = NULL;
    size_t least = (strlen(name) + 2) / 3 + 1;
    for (const vy_system *system = schema->systems; system < schema->systems + schema->system_count; system++) {
        if (!vy_is_users_system(system)) continue;
        if (has_name(system, name) && (!found || strlen(system->name) > strlen(found->name))) found = system;
        size_t distance = vy_edit_distance(name, system->name);
        if (distance < least) least = distance, nearest = system;
    }
    if (found) return found;
    vy_sayf(text, "%s has no system named `%s`", schema->name, name);
    if (nearest) vy_sayf(text, "; did you mean `%s`?", nearest->name);
    vy_say(text, "\n");
    return NULL;
}

static bool say_verdict(vy_text *text, const vy_world *world, const vy_system *system, vy_entity entity) {
    char why[1024];
    bool runs = vy_system_runs_for(world, system, entity, why, sizeof why);
    vy_sayf(text, "%s %s ", system->name, runs ? "runs for" : "skips");
    entity ? vy_say_entity(text, entity) : vy_say(text, "the scene");
    vy_say(text, ": ");
    vy_say(text, why);
    vy_say(text, "\n");
    return runs;
}

static bool answer(vy_text *text, const vy_world *world, const char *name, vy_entity entity) {
    if (!world) {
        vy_say(text, "the world is null\n");
        return false;
    }
    const vy_schema *schema = world->directory.schema;
    if (name) {
        const vy_system *system = find_system(text, schema, name);
        return system && say_verdict(text, world, system, entity);
    }
    bool any = false;
    for (const vy_system *system = schema->systems; system < schema->systems + schema->system_count; system++) {
        if (vy_is_users_system(system) && (system->form == VY_FORM_ONCE) == !entity)
            any |= say_verdict(text, world, system, entity);
    }
    return any;
}

bool vy_why(const vy_world *world, const char *system, vy_entity entity) {
    bool runs = answer(&(vy_text){.stream = stderr}, world, system, entity);
    (void)fflush(stderr);
    return runs;
}

bool vy_why_to(const vy_world *world, const char *system, vy_entity entity, char *text, size_t size) {
    vy_text buffer = vy_text_in(text, size);
    return answer(&buffer, world, system, entity);
}
