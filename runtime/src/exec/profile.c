/* Adds up where the time goes, and writes it as a Chrome trace. Each thread counts for itself. */
#include "../core/file.h"
#include "index.h"
#include "run.h"

void vy_profile_release(vy_world *world) {
    for (uint32_t k = 0; world->executor->workers && k < world->options.threads; k++) {
        vy_release(VY_MEMORY(world), world->executor->workers[k].system_ns);
        world->executor->workers[k].system_ns = NULL;
    }
    vy_release(VY_MEMORY(world), world->executor->profile.index_ns);
    vy_release(VY_MEMORY(world), world->executor->profile.trace.items);
    world->executor->profile = (vy_profile){0};
}

vy_status vy_profile_start(vy_world *world, vy_profile_mode mode) {
    if (world->activity.running) return VY_ERROR_BUSY;
    const vy_schema *schema = world->directory.schema;
    vy_profile_release(world);
    if (mode == VY_PROFILE_OFF) return VY_OK;
    world->executor->profile = (vy_profile){.mode = mode, .started = vy_now_ns()};
    world->executor->profile.index_ns = vy_allocate_zeroed(VY_MEMORY(world), schema->index_count * sizeof(uint64_t));
    bool fits = world->executor->profile.index_ns != NULL;
    for (uint32_t k = 0; fits && k < world->options.threads; k++) {
        world->executor->workers[k].system_ns =
            vy_allocate_zeroed(VY_MEMORY(world), schema->system_count * sizeof(uint64_t) + VY_CACHE_LINE);
        fits = world->executor->workers[k].system_ns != NULL;
    }
    if (!fits) vy_profile_release(world);
    return fits ? VY_OK : VY_ERROR_MEMORY;
}

static void trace(vy_world *world, vy_trace_event event) {
    vy_profile *profile = &world->executor->profile;
    if (profile->mode != VY_PROFILE_TRACE || profile->trace.count == VY_TRACE_LIMIT) return;
    if (!VY_PUSH(VY_MEMORY(world), profile->trace, event)) profile->mode = VY_PROFILE_TIMES;
}

void vy_profile_stage(vy_world *world, const vy_stage *stage, uint64_t from) {
    uint64_t until = vy_now_ns();
    if (stage->kind == VY_STAGE_FLUSH) world->executor->profile.flush_ns += until - from;
    if (stage->kind == VY_STAGE_INDEX) world->executor->profile.index_ns[stage->first] += until - from;
    trace(world, (vy_trace_event){stage->name, 0, from, until});
    for (uint32_t k = 0; k < world->options.threads; k++) {
        vy_worker *worker = &world->executor->workers[k];
        if (k && worker->busy_from >= from)
            trace(world, (vy_trace_event){stage->name, k, worker->busy_from, worker->busy_until});
        worker->busy_from = 0;
    }
}

static vy_profile_entry system_entry(const vy_world *world, uint32_t system) {
    uint64_t ns = 0;
    for (uint32_t k = 0; k < world->options.threads; k++) ns += world->executor->workers[k].system_ns[system];
    const vy_system *measured = &world->directory.schema->systems[system];
    return (vy_profile_entry){measured->name, measured->phase, (double)ns / 1e6};
}

bool vy_profile_get(const vy_world *world, uint32_t index, vy_profile_entry *entry) {
    const vy_schema *schema = world->directory.schema;
    if (!world->executor->profile.mode || index > schema->system_count + schema->index_count) return false;
    uint32_t indexes_before = 0;
    uint32_t systems_before = 0;
    for (const vy_stage *stage = schema->stages; stage < schema->stages + schema->stage_count; stage++) {
        systems_before += stage->count;
        if (stage->kind != VY_STAGE_INDEX || systems_before + indexes_before > index) continue;
        if (systems_before + indexes_before++ < index) continue;
        const vy_index *built = &schema->indexes[stage->first];
        *entry = (vy_profile_entry){built->name, built->phase,
                                    (double)world->executor->profile.index_ns[stage->first] / 1e6};
        return true;
    }
    *entry = index - indexes_before < schema->system_count
                 ? system_entry(world, index - indexes_before)
                 : (vy_profile_entry){"flush", "", (double)world->executor->profile.flush_ns / 1e6};
    return true;
}

/* Microseconds, from integers, so that no locale has a say. */
static void write_time(FILE *file, const char *key, uint64_t ns) {
    (void)fprintf(file, ",\"%s\":%llu.%03u", key, (unsigned long long)(ns / 1000), (unsigned)(ns % 1000));
}

/* Stage names are made of schema names, which need no escaping. */
static bool write_trace(FILE *file, const void *user) {
    const vy_world *world = user;
    (void)fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", file);
    for (uint32_t k = 0; k < world->options.threads; k++) {
        (void)fprintf(
            file, "%s\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"args\":{\"name\":\"worker %u\"}}",
            k ? "," : "", (unsigned)k + 1, (unsigned)k);
    }
    for (size_t k = 0; k < world->executor->profile.trace.count; k++) {
        const vy_trace_event *event = &world->executor->profile.trace.items[k];
        (void)fprintf(file, ",\n{\"name\":\"%s\",\"ph\":\"X\",\"pid\":1,\"tid\":%u", event->name,
                      (unsigned)event->thread + 1);
        write_time(file, "ts", event->from - world->executor->profile.started);
        write_time(file, "dur", event->until - event->from);
        (void)fputc('}', file);
    }
    return fputs("\n]}\n", file) >= 0;
}

vy_status vy_profile_write_trace(const vy_world *world, const char *path) {
    return world->executor->profile.mode ? vy_file_replace(path, write_trace, world) : VY_ERROR_ARGUMENT;
}

uint64_t vy_profile_searches(const vy_world *world) {
    uint64_t searches = 0;
    for (uint32_t k = 0; k < world->directory.schema->index_count; k++) {
        const vy_index_kind *kind = vy_kind_of_index(world, k);
        if (kind->searches) searches += kind->searches(world->indexes->spaces[k]);
    }
    return searches;
}
