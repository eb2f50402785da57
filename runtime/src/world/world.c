#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "../command/command.h"
#include "../exec/run.h"
#include "../storage/column.h"
#include "../storage/value.h"

enum { DEFAULT_RATE = 60 };

void vy_world_log(const vy_world *world, vy_log_level level, const char *format, ...) {
    if (!world->options.log) return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    world->options.log(world->options.log_user, level, message);
}

static uint32_t processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
    return count < 1 ? 1 : count > VY_MAX_THREADS ? VY_MAX_THREADS : (uint32_t)count;
}

static vy_isa best_isa(void) {
    return vy_isa_supported(VY_ISA_AVX512) ? VY_ISA_AVX512
           : vy_isa_supported(VY_ISA_AVX2) ? VY_ISA_AVX2
                                           : VY_ISA_BASELINE;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

#define ALLOCATE(world, member, count) ((member) = vy_allocate_zeroed(VY_MEMORY(world), (count) * sizeof *(member)))

static bool create_stores(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t value_size = 0;
    if (!ALLOCATE(world, world->stores, schema->component_count)) return false;
    for (uint32_t id = 0; id < schema->component_count; id++) {
        const vy_component *component = schema->components[id];
        vy_store *store = &world->stores[id];
        *store = (vy_store){.storage = component->storage, .size = component->type->size};
        value_size = larger(value_size, store->size);
        if (component->traits & VY_TRAIT_CORE && !VY_PUSH(VY_MEMORY(world), world->core, component)) return false;
        if (component->storage == VY_STORAGE_SCENE) {
            store->scene = vy_allocate_zeroed(VY_MEMORY(world), sizeof(vy_shared) + store->size);
            if (!store->scene) return false;
            store->scene->component = id;
            memcpy(store->scene + 1, component->type->defaults, store->size);
        } else if (component->storage != VY_STORAGE_TABLE && !VY_PUSH(VY_MEMORY(world), world->stored, component)) {
            return false;
        }
    }
    for (uint32_t k = 0; k < schema->event_count; k++)
        value_size = larger(value_size, vy_event_size(schema->events[k].type));
    /* A change has at most one edit for each component. Table 0 is where the dead are. */
    return ALLOCATE(world, world->value, value_size) && ALLOCATE(world, world->peer_value, value_size) &&
           VY_RESERVE(VY_MEMORY(world), world->edits, schema->component_count + 1) &&
           VY_PUSH(VY_MEMORY(world), world->tables, NULL) && ALLOCATE(world, world->directory.columns, 1) &&
           ALLOCATE(world, world->directory.columns[0], schema->column_id_count + 1);
}

static bool create_workers(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    size_t staging = 0;
    size_t bindings = 0;
    for (uint32_t k = 0; k < schema->system_count; k++) {
        staging = larger(staging, vy_staging_size(&schema->systems[k]));
        bindings = larger(bindings, schema->systems[k].binding_count);
    }
    for (uint32_t k = 0; k < schema->stage_count; k++) {
        world->scratch_size = larger(world->scratch_size, (size_t)schema->stages[k].scratch * VY_BLOCK_ROWS);
    }
    size_t size = world->options.threads * sizeof(vy_worker);
    world->workers = vy_allocate_aligned(VY_MEMORY(world), size, VY_CACHE_LINE);
    if (!world->workers) return false;
    memset(world->workers, 0, size);
    size_t targets = VY_BLOCK_ROWS * sizeof(vy_location);
    size_t route_at = world->scratch_size + targets + staging + bindings * sizeof(void *);
    for (uint32_t k = 0; k < world->options.threads; k++) {
        /* In one allocation, so that no two threads share a cache line. */
        char *memory = vy_allocate_aligned(VY_MEMORY(world), route_at + vy_route_size(schema), VY_CACHE_LINE);
        if (!memory) return false;
        char *rest = memory + world->scratch_size;
        world->workers[k] = (vy_worker){.world = world,
                                        .index = k,
                                        .scratch = memory,
                                        .targets = (void *)rest,
                                        .staging = rest + targets,
                                        .data = (void *)(rest + targets + staging),
                                        .route = vy_route_init(schema, memory + route_at)};
    }
    world->pool = vy_pool_create(world->options.threads, VY_MEMORY(world));
    return world->pool != NULL;
}

static bool create_turn_ends(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    if (!ALLOCATE(world, world->turn_ends, schema->system_count)) return false;
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        const vy_clock *clock = &schema->clocks[k];
        for (uint32_t n = 0; !clock->rate && n < clock->stage_count; n++) {
            const vy_stage *stage = &schema->stages[clock->first_stage + n];
            for (uint32_t id = stage->first; id < stage->first + stage->count; id++) {
                const vy_system *system = &schema->systems[id];
                if (system->every <= 1 && system->slices <= 1) continue;
                if (!ALLOCATE(world, world->turn_ends[id], larger(system->slices, 1))) return false;
            }
        }
    }
    return true;
}

static bool create_schedule(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = schema->clock_count; k-- > 0;) {
        if (schema->clocks[k].rate) world->rate = schema->clocks[k].rate;
        world->has_fixed_phase |= schema->clocks[k].rate != 0;
    }
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_component *rank = schema->queries[id]->rank;
        world->keeps_order |= rank && rank->column_count;
    }
    if (!ALLOCATE(world, world->ticks, schema->clock_count) || !ALLOCATE(world, world->queries, schema->query_count) ||
        !ALLOCATE(world, world->turns, schema->system_count) || !ALLOCATE(world, world->sweeps, schema->system_count) ||
        !ALLOCATE(world, world->inboxes, schema->inbox_count) ||
        !ALLOCATE(world, world->resources, schema->resource_count) ||
        !ALLOCATE(world, world->spaces, schema->index_count) || !vy_stages_reserve(world, 0, 1)) {
        return false;
    }
    for (uint32_t k = 0; k < schema->index_count; k++) {
        world->spaces[k] = vy_index_create(world, &schema->indexes[k]);
        if (!world->spaces[k]) return false;
    }
    return true;
}

static void release_all(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    const vy_allocator allocator = world->options.allocator;
    vy_pool_destroy(world->pool);
    vy_profile_release(world);
    for (size_t id = 1; id < world->tables.count; id++) {
        if (world->tables.items[id]) vy_table_destroy(world, world->tables.items[id]);
    }
    for (uint32_t k = 0; world->stores && k < schema->component_count; k++) vy_store_release(world, &world->stores[k]);
    vy_column_release(world, world->directory.records);
    vy_columns_release_spares(world);
    vy_strings_release(world);
    for (uint32_t k = 0; world->turn_ends && k < schema->system_count; k++) vy_release(&allocator, world->turn_ends[k]);
    for (uint32_t k = 0; world->inboxes && k < schema->inbox_count; k++)
        vy_release(&allocator, world->inboxes[k].items);
    for (uint32_t k = 0; world->spaces && k < schema->index_count && world->spaces[k]; k++)
        vy_space_destroy(world->spaces[k]);
    for (uint32_t k = 0; world->workers && k < world->options.threads; k++) {
        const vy_worker *worker = &world->workers[k];
        void *owned[] = {worker->log.items, worker->segments.items, worker->spawned.items, worker->scratch};
        for (size_t n = 0; n < sizeof owned / sizeof *owned; n++) vy_release(&allocator, owned[n]);
    }
    void *owned[] = {
        world->directory.columns ? world->directory.columns[0] : NULL,
        world->directory.columns,
        world->births.items,
        world->tables.items,
        world->free_table_ids.items,
        world->home_buckets.items,
        world->spare_columns.items,
        world->stores,
        world->stored.items,
        world->core.items,
        world->hierarchy.families.items,
        world->hierarchy.levels.items,
        world->hierarchy.level_ends.items,
        world->queries,
        world->resources,
        world->spaces,
        world->inboxes,
        world->sweeps,
        world->turn_ends,
        world->ticks,
        world->queue.items,
        world->applying.items,
        world->workers,
        world->edits.items,
        world->key.items,
        world->edit_values.items,
        world->sorted_events.items,
        world->index_copies.items,
        world->value,
        world->peer_value,
        world->decoded.items,
        world->jobs.items,
        world->spans.items,
        world->outputs.items,
        world->turns,
        world->relabels.items,
        world->sources.items,
        world->source_columns.items,
        world->list.items,
        world->captured.items,
        world->sort_keys.items,
        world->mail.items,
        world,
    };
    for (size_t k = 0; k < sizeof owned / sizeof *owned; k++) vy_release(&allocator, owned[k]);
}

vy_status vy_world_create(const vy_schema *schema, const vy_world_options *options, vy_world **world) {
    *world = NULL;
    vy_world_options chosen = options ? *options : (vy_world_options){0};
    if (!schema || chosen.threads > VY_MAX_THREADS) return VY_ERROR_ARGUMENT;
    if (schema->abi != VY_ABI || !vy_isa_supported(chosen.isa)) return VY_ERROR_UNSUPPORTED;
    if (!chosen.threads) chosen.threads = processor_count();
    if (chosen.isa == VY_ISA_BEST) chosen.isa = best_isa();

    vy_world *made = vy_allocate_zeroed(&chosen.allocator, sizeof *made);
    if (!made) return VY_ERROR_MEMORY;
    made->directory.schema = schema;
    made->options = chosen;
    made->seed = (uint32_t)vy_hash_word(0, chosen.seed);
    made->rate = DEFAULT_RATE;
    made->first_free = VY_NO_INDEX;
    made->membership = made->homes_version = made->columns_capacity = 1;
    if (!create_stores(made) || !create_schedule(made) || !create_turn_ends(made) || !create_workers(made)) {
        release_all(made);
        return VY_ERROR_MEMORY;
    }
    *world = made;
    return VY_OK;
}

void vy_world_destroy(vy_world *world) {
    if (!world) return;
    for (vy_table *table = world->first_table; table; table = table->next)
        vy_hooks_dying(world, (vy_rows){table, 0, table->count});
    if (world->began) vy_hooks_world(world, VY_ON_WORLD_DESTROY);
    release_all(world);
}

vy_status vy_resource_bind(vy_world *world, const vy_schema *schema, uint32_t resource, void *object) {
    if (schema != world->directory.schema) return VY_ERROR_ARGUMENT;
    if (world->running) return VY_ERROR_BUSY;
    world->resources[resource] = object;
    return VY_OK;
}

uint32_t vy_world_entities(const vy_world *world) {
    return world->alive;
}

uint32_t vy_world_threads(const vy_world *world) {
    return world->options.threads;
}

vy_isa vy_world_isa(const vy_world *world) {
    return world->options.isa;
}
