#include "model.h"

#include <stdlib.h>

const vy_component *const components[KINDS] = {
    &mixed_Flat_component,  &mixed_Packed_component, &mixed_Shared_component, &mixed_Stamped_component,
    &mixed_Named_component, &mixed_Needy_component,  &mixed_Owner_component,  &mixed_Loose_component,
    &mixed_Quiet_component, &mixed_Rare_component,   &mixed_Greedy_component, &mixed_Shiny_component,
    &mixed_Flag_component,  &mixed_Tag_component,
};

const vy_query *const queries[QUERIES] = {&mixed_All, &mixed_Tabled, &mixed_Stored, &mixed_Flagged};

static const char *const texts[] = {"", "one", "two", "three"};

value value_of(kind which, int number) {
    value made;
    memset(&made, 0, sizeof made);
    made.head.number = number;
    int extra = number - DEFAULT_NUMBER;
    if (which == FLAT) made.flat.place = (vy_vec3){(float)extra, (float)(2 * extra), (float)(3 * extra)};
    if (which == PACKED) made.packed.wide = extra / 3.0;
    if (which == NAMED) made.named.text = texts[(unsigned)extra % 4];
    if (which == OWNER) made.owner.handle = (void *)texts; /* which the world must not keep */
    mixed_i32_list3 *marks = which == FLAT ? &made.flat.marks : which == RARE ? &made.rare.marks : NULL;
    while (marks && marks->count < (unsigned)extra % 4) marks->items[marks->count++] = number;
    return made;
}

vy_components bundle_of(bundle *room, unsigned kinds, int number, int serial) {
    uint32_t count = 0;
    for (kind k = 0; k < KINDS; k++) {
        room->values[k] = value_of(k, number);
        const void *given = number == DEFAULT_NUMBER || k >= FLAG ? NULL : &room->values[k];
        if (kinds >> k & 1) room->items[count++] = (vy_component_value){components[k], given};
    }
    room->id = (mixed_Id){.serial = serial};
    if (serial != NOBODY) room->items[count++] = (vy_component_value){&mixed_Id_component, &room->id};
    return (vy_components){room->items, count};
}

static bool has(const model_entity *entity, kind which) {
    return entity->has >> which & 1;
}

bool model_matches(const model_entity *entity, int query) {
    const bool matches[QUERIES] = {
        true,
        has(entity, FLAT) && !has(entity, TAG),
        has(entity, LOOSE) && !has(entity, RARE),
        has(entity, FLAG) && has(entity, SHARED) && !has(entity, QUIET),
    };
    return entity->alive && matches[query];
}

static void overwrite(model *self, model_entity *entity, unsigned kinds, int number) {
    entity->has |= kinds;
    for (kind k = 0; k < KINDS; k++) {
        if (!(kinds >> k & 1)) continue;
        entity->number[k] = number;
        entity->visits[k] = 0;
        if (k == STAMPED) entity->created = self->tick;
        if (k == OWNER) self->handles++;
    }
}

static void bring_required(model *self, model_entity *entity, unsigned kinds) {
    unsigned required = kinds & 1U << GREEDY ? 1U << NEEDY | 1U << OWNER | 1U << LOOSE : 0;
    if ((kinds | required) & 1U << NEEDY) required |= 1U << SHARED | 1U << STAMPED;
    overwrite(self, entity, required & ~entity->has, DEFAULT_NUMBER);
}

static void give(model *self, model_entity *entity, unsigned kinds, int number) {
    overwrite(self, entity, kinds, number);
    bring_required(self, entity, kinds);
}

static void leave_parent(model *self, model_entity *entity) {
    if (entity->parent != NOBODY) self->entities[entity->parent].children--;
    entity->parent = NOBODY;
}

static void destroy(model *self, int serial) {
    for (int k = 0; self->entities[serial].children; k++) {
        if (self->entities[k].alive && self->entities[k].parent == serial) destroy(self, k);
    }
    leave_parent(self, &self->entities[serial]);
    self->entities[serial].alive = false;
}

static vy_status reparent(model *self, int child, int parent) {
    if (parent != NOBODY && !self->entities[parent].alive) {
        if (child >= self->count - self->newborn) destroy(self, child);
        return VY_ERROR_STALE;
    }
    for (int above = parent; above != NOBODY; above = self->entities[above].parent) {
        if (above == child) return VY_ERROR_CYCLE;
    }
    model_entity *entity = &self->entities[child];
    if (entity->parent == parent) return VY_OK;
    leave_parent(self, entity);
    entity->parent = parent;
    entity->joined = self->joins++;
    if (parent != NOBODY) self->entities[parent].children++;
    return VY_OK;
}

static void spawn(model *self, int serial, operation op) {
    model_entity *entity = &self->entities[serial];
    *entity = (model_entity){.id = entity->id, .alive = true, .parent = NOBODY, .made = NOBODY};
    give(self, entity, op.give, op.number);
}

static vy_status copy(model *self, operation op) {
    if (!op.original->alive) return VY_ERROR_STALE;
    model_entity *entity = &self->entities[op.target];
    vy_entity id = entity->id;
    *entity = *op.original;
    entity->id = id;
    entity->parent = NOBODY;
    entity->children = 0;
    entity->created = self->tick;
    entity->has &= ~op.give;
    self->handles += has(entity, OWNER);
    overwrite(self, entity, op.give, op.number);
    bring_required(self, entity, entity->has);
    return VY_OK;
}

static vy_status change(model *self, model_entity *entity, operation op) {
    vy_tick created = entity->created;
    switch (op.verb) {
    case DESTROY: destroy(self, op.target); break;
    case ADD: give(self, entity, 1U << op.kind, op.number); break;
    case SET:
        if (!has(entity, op.kind)) return VY_ERROR_ABSENT;
        overwrite(self, entity, 1U << op.kind, op.number);
        entity->created = created;
        break;
    case REMOVE: entity->has &= ~(1U << op.kind); break;
    case ASSIGN: give(self, entity, op.give, op.number); break;
    case REPARENT: return reparent(self, op.target, op.other);
    default: break;
    }
    return VY_OK;
}

vy_status model_apply(model *self, operation op) {
    if (op.verb == CLONE) return copy(self, op);
    if (op.verb == SPAWN || op.verb == SPAWN_MANY) {
        for (int k = 0; k < (op.verb == SPAWN ? 1 : op.other); k++) spawn(self, op.target + k, op);
    } else if (op.verb == ASSIGN_QUERY) {
        for (model_entity *entity = self->entities; entity < self->entities + self->count; entity++) {
            if (!model_matches(entity, op.other)) continue;
            entity->has &= ~op.take;
            give(self, entity, op.give, op.number);
        }
    } else if (op.verb != IDLE) {
        return self->entities[op.target].alive ? change(self, &self->entities[op.target], op) : VY_ERROR_STALE;
    }
    return VY_OK;
}

void model_work(model *self) {
    for (model_entity *entity = self->entities; entity < self->entities + self->count; entity++) {
        int tabled = has(entity, FLAT) && !has(entity, FLAG);
        int stored = has(entity, LOOSE) && !has(entity, TAG);
        int rare = has(entity, RARE) && has(entity, STAMPED) && !self->resting;
        entity->visits[FLAT] += tabled;
        entity->visits[PACKED] += tabled;
        entity->visits[SHARED] += tabled;
        entity->visits[LOOSE] += stored;
        entity->visits[RARE] += stored + rare;
        entity->visits[STAMPED] += rare;
        if (!has(entity, SHARED) || !has(entity, FLAG)) continue;
        entity->sum += (uint32_t)(entity->number[SHARED] + (has(entity, QUIET) ? 10 * entity->number[QUIET] : 0) +
                                  (has(entity, RARE) ? 100 * entity->number[RARE] : 1));
    }
}

void model_draw(model *self) {
    for (int k = 0; k < self->count; k++) self->entities[k].visits[SHINY]++;
}

static const char *compare_component(const model_entity *entity, const vy_world *world, kind which) {
    bool present = entity->alive && has(entity, which);
    if (vy_component_has(world, entity->id, components[which]) != present) return "has";
    value found;
    memset(&found, 0, sizeof found);
    vy_status status = which == FLAT     ? mixed_Flat_get(world, entity->id, &found.flat)
                       : which == PACKED ? mixed_Packed_get(world, entity->id, &found.packed)
                       : which == SHARED ? mixed_Shared_get(world, entity->id, &found.shared)
                       : which == LOOSE  ? mixed_Loose_get(world, entity->id, &found.loose)
                                         : vy_component_get(world, entity->id, components[which], &found);
    if (status != (present ? VY_OK : entity->alive ? VY_ERROR_ABSENT : VY_ERROR_STALE)) return "the status of get";
    if (!present || which >= FLAG) return NULL;
    value expected = value_of(which, entity->number[which]);
    expected.head.visits = entity->visits[which];
    if (which == OWNER) expected.owner.handle = (void *)handle_for(entity->id, entity->number[OWNER]);
    if (which == NAMED && !strcmp(found.named.text, expected.named.text)) found.named.text = expected.named.text;
    return memcmp(&found, &expected, components[which]->type->size) ? components[which]->type->name : NULL;
}

static int serial_of(const vy_world *world, vy_entity entity) {
    mixed_Id id = {.serial = NOBODY};
    return mixed_Id_get(world, entity, &id) == VY_OK ? id.serial : NOBODY;
}

static const char *compare_family(const model *self, const vy_world *world, int serial) {
    const model_entity *entity = &self->entities[serial];
    if (serial_of(world, vy_parent(world, entity->id)) != entity->parent) return "a parent";
    int children = 0;
    int joined = -1;
    for (vy_entity child = vy_first_child(world, entity->id); child; child = vy_next_sibling(world, child)) {
        const model_entity *expected = &self->entities[serial_of(world, child)];
        if (expected->parent != serial || expected->joined <= joined) return "the order of children";
        joined = expected->joined;
        children++;
    }
    return children == entity->children ? NULL : "the number of children";
}

static const char *compare_entity(const model *self, const vy_world *world, int serial) {
    const model_entity *entity = &self->entities[serial];
    if (vy_alive(world, entity->id) != entity->alive) return "being alive";
    for (kind k = 0; k < KINDS; k++) {
        const char *differs = compare_component(entity, world, k);
        if (differs) return differs;
    }
    if (!entity->alive) return NULL;
    mixed_Id id;
    if (mixed_Id_get(world, entity->id, &id) != VY_OK || id.serial != serial || id.sum != entity->sum) return "Id";
    mixed_Maker maker;
    vy_entity made = entity->made == NOBODY ? 0 : self->entities[entity->made].id;
    if (mixed_Maker_get(world, entity->id, &maker) != VY_OK || maker.made != made) return "a stored id";
    vy_tick created = entity->created;
    if (has(entity, STAMPED)) vy_component_created(world, entity->id, components[STAMPED], &created);
    return created == entity->created ? compare_family(self, world, serial) : "a creation time";
}

static const char *compare_query(const model *self, const vy_world *world, int query) {
    int64_t balance = 0;
    uint32_t count = 0;
    for (int k = 0; k < self->count; k++) {
        if (!model_matches(&self->entities[k], query)) continue;
        balance += (int64_t)k * k;
        count++;
    }
    for (vy_iter it = vy_query_iter(world, queries[query]); vy_iter_next(&it);) {
        const int32_t *serials = mixed_Id_columns_of(it.span).serial;
        for (uint32_t row = 0; row < it.span.count; row++) {
            const model_entity *entity = &self->entities[serials[row]];
            if (entity->id != it.span.entities[row] || !model_matches(entity, query)) return "a query's member";
            balance -= (int64_t)serials[row] * serials[row];
        }
    }
    if (query == 0 && count != vy_world_entities(world)) return "the number of entities";
    return !balance && count == vy_query_count(world, queries[query]) ? NULL : "a query's members";
}

/* Against single reads, which compare_entity has checked. */
static const char *compare_get_many(const model *self, const vy_world *world, kind which) {
    const vy_component *component = components[which];
    size_t count = (size_t)self->count;
    size_t size = component->type->size;
    vy_entity *entities = calloc(count + 1, sizeof *entities);
    char *together = calloc(count + 1, size);
    char *singly = calloc(count + 1, size);
    vy_status first = VY_OK;
    for (size_t k = 0; k < count; k++) {
        entities[k] = self->entities[count - 1 - k].id;
        vy_status status = vy_component_get(world, entities[k], component, singly + k * size);
        if (first == VY_OK) first = status;
    }
    bool same = vy_component_get_many(world, entities, count, component, together) == first &&
                !memcmp(together, singly, (count + 1) * size);
    free(entities);
    free(together);
    free(singly);
    return same ? NULL : "reading many";
}

const char *model_compare(const model *self, const vy_world *world, const mixed_Ledger *ledger) {
    const char *differs = NULL;
    mixed_Ledger expected = {.handles = self->handles};
    for (int k = 0; k < self->count && !differs; k++) {
        const model_entity *entity = &self->entities[k];
        differs = compare_entity(self, world, k);
        if (entity->alive && has(entity, OWNER))
            expected.held[OWNER] += (int64_t)handle_for(entity->id, entity->number[OWNER]);
        const kind hooked[] = {PACKED, LOOSE, RARE};
        for (size_t n = 0; entity->alive && n < 3; n++) expected.held[hooked[n]] += has(entity, hooked[n]) * entity->id;
    }
    for (int query = 0; query < QUERIES && !differs; query++) differs = compare_query(self, world, query);
    if (!differs) differs = compare_get_many(self, world, (kind)(self->count % KINDS));
    return differs || !memcmp(&expected, ledger, sizeof expected) ? differs : "what the hooks saw";
}
