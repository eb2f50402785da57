/* Creates and destroys worlds. */
#include "../change/change.h"
#include "../exec/run.h"
#include "parts.h"
#include "show_support.h"

/* Tells a world from an earlier one at the same address, whose snapshots it must refuse. */
static size_t worlds_made;

static void release(vy_world *world) {
    const vy_allocator allocator = world->options.allocator;
    vy_parts_release(world);
    vy_release(&allocator, world);
}

static bool check_arithmetic(const vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    if (!vy_floats_are_standard()) {
        vy_world_log(world, VY_LOG_ERROR,
                     "Volery needs IEEE arithmetic, with denormals and rounding to nearest: do not link with "
                     "-ffast-math, or build the library with any of its parts");
        return false;
    }
    for (uint32_t k = 0; k < schema->system_count; k++) {
        const vy_system *system = &schema->systems[k];
        if (!system->is_exact || system->is_exact()) continue;
        vy_world_log(world, VY_LOG_ERROR,
                     "Volery needs IEEE arithmetic: compile the body of %s without -ffp-contract=fast, "
                     "-funsafe-math-optimizations and the like",
                     system->name);
        return false;
    }
    return true;
}

vy_status vy_world_create(const vy_schema *schema, const vy_world_options *options, vy_world **world) {
    *world = NULL;
    vy_world_options chosen = options ? *options : (vy_world_options){0};
    if (!schema || chosen.threads > VY_MAX_THREADS) return VY_ERROR_ARGUMENT;
    if (schema->abi != VY_ABI || !vy_isa_supported(chosen.isa)) return VY_ERROR_UNSUPPORTED;
    /* Results are the same on any number, so a program needs no change for a build that has only one. */
    if (!VY_HAS_THREADS) chosen.threads = 1;
    uint32_t wanted = chosen.threads;
    if (!chosen.threads) chosen.threads = vy_processor_count();
    if (chosen.threads > VY_MAX_THREADS) chosen.threads = VY_MAX_THREADS;
    if (chosen.isa == VY_ISA_BEST) chosen.isa = vy_best_isa();

    vy_world *made = vy_allocate_zeroed(&chosen.allocator, sizeof *made);
    if (!made) return VY_ERROR_MEMORY;
    made->directory.schema = schema;
    made->options = chosen;
    made->serial = __atomic_add_fetch(&worlds_made, 1, __ATOMIC_RELAXED);
    if (!check_arithmetic(made)) {
        vy_release(&chosen.allocator, made);
        return VY_ERROR_UNSUPPORTED;
    }
    if (!vy_parts_init(made)) {
        release(made);
        return VY_ERROR_MEMORY;
    }
    if (vy_world_threads(made) < wanted) {
        vy_world_log(made, VY_LOG_ERROR, "the system started only %u of %u threads; ask for fewer, or for 0",
                     (unsigned)vy_world_threads(made), (unsigned)wanted);
        release(made);
        return VY_ERROR_UNSUPPORTED;
    }
    *world = made;
    return VY_OK;
}

void vy_world_destroy(vy_world *world) {
    if (!world) return;
    if (world->executor->observer) world->executor->observer->destroy(world);
    vy_hooks_all_dying(world);
    if (world->clock.began) vy_hooks_world(world, VY_ON_WORLD_DESTROY);
    release(world);
}

vy_status vy_resource_bind(vy_world *world, const vy_schema *schema, uint32_t resource, void *object) {
    if (schema != world->directory.schema) return VY_ERROR_ARGUMENT;
    if (world->activity.running) return VY_ERROR_BUSY;
    world->executor->resources[resource] = object;
    return VY_OK;
}

uint32_t vy_world_entities(const vy_world *world) {
    return world->entities.alive;
}

vy_pool *vy_world_pool(const vy_world *world) {
    return world->executor->pool;
}

uint32_t vy_world_threads(const vy_world *world) {
    return vy_pool_threads(world->executor->pool);
}

vy_isa vy_world_isa(const vy_world *world) {
    return world->options.isa;
}
