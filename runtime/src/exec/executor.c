/* The threads that run systems, their working memory, and the resources that the program has bound. */
#include "../storage/part.h"
#include "run.h"

bool vy_has_resources(const vy_world *world, const vy_system *system) {
    for (uint32_t k = 0; k < system->binding_count; k++) {
        const vy_binding *binding = &system->bindings[k];
        if (binding->source != VY_BIND_RESOURCE || world->executor->resources[binding->id]) continue;
        vy_world_log(world, VY_LOG_ERROR, "%s was skipped: the resource %s is not bound", system->name,
                     world->directory.schema->resources[binding->id]);
        return false;
    }
    return true;
}

static bool create_workers(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    vy_executor *executor = world->executor;
    size_t staging = 0, bindings = 0;
    for (uint32_t k = 0; k < schema->system_count; k++) {
        const vy_system *system = &schema->systems[k];
        staging = vy_max_size(staging, vy_staging_size(system));
        bindings = vy_max_size(bindings, system->binding_count);
    }
    for (uint32_t k = 0; k < schema->stage_count; k++)
        executor->scratch_size = vy_max_size(executor->scratch_size, (size_t)schema->stages[k].scratch * VY_BLOCK_ROWS);
    size_t size = world->options.threads * sizeof(vy_worker);
    executor->workers = vy_allocate_aligned(VY_MEMORY(world), size, VY_CACHE_LINE);
    if (!executor->workers) return false;
    memset(executor->workers, 0, size);
    size_t data_at = executor->scratch_size + staging;
    for (uint32_t k = 0; k < world->options.threads; k++) {
        /* In one allocation, so that no two threads share a cache line. */
        char *memory = vy_allocate_aligned(VY_MEMORY(world), data_at + bindings * sizeof(void *), VY_CACHE_LINE);
        if (!memory) return false;
        executor->workers[k] = (vy_worker){.world = world,
                                           .commands = &world->commands->buffers[k],
                                           .scratch = memory,
                                           .staging = memory + executor->scratch_size,
                                           .data = (void *)(memory + data_at)};
    }
    executor->pool = vy_pool_create(world->options.threads, VY_MEMORY(world));
    return executor->pool != NULL;
}

static bool init(vy_world *world) {
    const vy_schema *schema = world->directory.schema;
    vy_executor *executor = world->executor;
    executor->jobs = vy_allocate(VY_MEMORY(world), VY_MAX_JOBS * sizeof(vy_job));
    return executor->jobs && VY_ALLOCATE(world, executor->costs, schema->system_count) &&
           VY_ALLOCATE(world, executor->holds, schema->condition_count) &&
           VY_ALLOCATE(world, executor->tasks, schema->system_count) &&
           VY_ALLOCATE(world, executor->resources, schema->resource_count) && create_workers(world);
}

static void release(vy_world *world) {
    vy_pool_destroy(world->executor->pool);
    vy_profile_release(world);
    for (uint32_t k = 0; world->executor->workers && k < world->options.threads; k++)
        vy_release(VY_MEMORY(world), world->executor->workers[k].scratch);
}

const vy_part vy_executor_part = {
    VY_POINTED_PART(executor),
    VY_MEMBERS(VY_OTHER(vy_executor, pool), VY_OWNED(vy_executor, workers), VY_OTHER(vy_executor, scratch_size),
               VY_OWNED(vy_executor, resources), VY_OTHER(vy_executor, profile), VY_OWNED(vy_executor, tasks),
               VY_OWNED(vy_executor, jobs), VY_OWNED(vy_executor, costs), VY_OWNED(vy_executor, listed),
               VY_OWNED(vy_executor, holds), VY_OTHER(vy_executor, in_callback), VY_OTHER(vy_executor, receiving),
               VY_OWNED(vy_executor, members), VY_OWNED(vy_executor, spans), VY_OTHER(vy_executor, observer),
               VY_OTHER(vy_executor, tracer)),
    .kept_on_load = true,
    .init = init,
    .release = release,
};
