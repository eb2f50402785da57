/* Makes a stage's list of calls anew when one of its tables has come, gone or moved its columns. */
#include "calls.h"

#include "../storage/part.h"

/* Whether the kernel can simply be called on a table's columns, with pointers that last as long as those do. */
static bool binds_once(const vy_system *system) {
    if (system->form != VY_FORM_ROWS || vy_system_filters(system) || system->defers || system->watches ||
        system->touches.count)
        return false;
    for (uint32_t k = system->direct_count; k < system->binding_count; k++) {
        vy_source source = system->bindings[k].source;
        if (source != VY_BIND_SHARED && source != VY_BIND_SCENE && source != VY_BIND_COUNT) return false;
    }
    return true;
}

static void add_call(vy_world *world, vy_call_list *list, uint32_t number, vy_table *table) {
    const vy_system *system = &world->directory.schema->systems[number];
    vy_call call = {&world->executor->tasks[number], table, NULL};
    if (binds_once(system)) {
        vy_worker *worker = &world->executor->workers[0];
        vy_bind(worker, system, &(vy_selection){.table = table});
        call.data = memcpy((void *)(list->data.items + list->data.count), (const void *)worker->data,
                           system->binding_count * sizeof(void *));
        list->data.count += system->binding_count;
    }
    list->calls.items[list->calls.count++] = call;
}

/* By capacity, which cannot change without the list being made anew. */
static bool is_small(const vy_match *match) {
    return match && match->table->capacity <= VY_SMALL_JOB_ROWS;
}

/* Makes one job of the small tables from `first` on, and returns the next table. Each system takes all its turns
 * together, which the processor predicts best, unless the systems hand each other transient fields. */
static const vy_match *add_small_tables(vy_world *world, const vy_stage *stage, const vy_match *first,
                                        vy_call_list *list) {
    const vy_system *systems = world->directory.schema->systems;
    vy_job job = {.calls = list->calls.items + list->calls.count};
    const vy_match *end = first;
    do {
        job.rows.count += end->table->capacity;
        end = end->next;
    } while (is_small(end) && !stage->scratch && job.rows.count + end->table->capacity <= VY_JOB_ROWS);
    for (uint32_t number = stage->first; number < stage->first + stage->count; number++) {
        for (const vy_match *match = first; match != end; match = match->next) {
            if (vy_table_matches(match->table, &systems[number].query)) add_call(world, list, number, match->table);
        }
    }
    job.calls_end = list->calls.items + list->calls.count;
    list->jobs.items[list->jobs.count++] = job;
    return end;
}

const vy_call_list *vy_calls_of(vy_world *world, const vy_stage *stage) {
    const vy_schema *schema = world->directory.schema;
    vy_call_list *list = &world->calls->by_stage[stage - schema->stages];
    uint32_t id = vy_stage_list(schema, stage), first_system = schema->query_count - schema->system_count;
    if (list->version == world->tables.lists[id].version + 1) return list;
    size_t tables = 0, calls = 1, pointers = 1;
    VY_EACH_MATCH (world, id, match) {
        tables++;
        calls += match->count;
        for (uint32_t k = match->first; k < match->first + match->count; k++)
            pointers += schema->systems[match->table->archetype.matched[k].list - first_system].binding_count;
    }
    list->jobs.count = list->calls.count = list->data.count = 0;
    if (!VY_RESERVE(VY_MEMORY(world), list->jobs, tables) || !VY_RESERVE(VY_MEMORY(world), list->calls, calls) ||
        !VY_RESERVE(VY_MEMORY(world), list->data, pointers)) {
        return NULL;
    }
    for (const vy_match *match = world->tables.lists[id].first; match;) {
        if (is_small(match)) {
            match = add_small_tables(world, stage, match, list);
        } else {
            list->jobs.items[list->jobs.count++] = (vy_job){.match = match};
            match = match->next;
        }
    }
    list->version = world->tables.lists[id].version + 1;
    return list;
}

static bool init(vy_world *world) {
    return VY_ALLOCATE(world, world->calls->by_stage, world->directory.schema->stage_count);
}

static void release(vy_world *world) {
    for (uint32_t k = 0; world->calls->by_stage && k < world->directory.schema->stage_count; k++) {
        vy_release(VY_MEMORY(world), world->calls->by_stage[k].jobs.items);
        vy_release(VY_MEMORY(world), world->calls->by_stage[k].calls.items);
        vy_release(VY_MEMORY(world), (void *)world->calls->by_stage[k].data.items);
    }
}

const vy_part vy_calls_part = {
    VY_POINTED_PART(calls),
    VY_MEMBERS(VY_OWNED(vy_calls, by_stage)),
    .init = init,
    .release = release,
};
