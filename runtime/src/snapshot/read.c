/* Reads a snapshot's tree into a new world, and puts that in the old one's place. It mirrors write.c. */
#include "../change/handles.h"
#include "../exec/conditions.h"
#include "../exec/rates.h"
#include "../exec/run.h"
#include "../exec/watch.h"
#include "../storage/outbox.h"
#include "../storage/query.h"
#include "../world/parts.h"
#include "reader.h"

static void check_clock(vy_reader *reader, uint32_t rate) {
    const vy_world *world = reader->world;
    if (rate != world->clock.rate) {
        vy_input_fail(reader->input, VY_ERROR_TYPE,
                      "the snapshot counts %u ticks a second and the schema %u; change the first fixed phase back",
                      rate, world->clock.rate);
    }
    if (!(world->clock.lag > -0.001 && world->clock.lag < 1 && world->clock.time >= 0) ||
        world->clock.epoch > VY_EPOCH_MASK)
        vy_input_fail(reader->input, VY_ERROR_RANGE, "the clock's lag, time or epoch is out of range");
}

/* Between frames, each clock has run the ticks that have ended, so they need not be saved and phases may change. */
static void set_clocks(vy_reader *reader) {
    vy_world *world = reader->world;
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0; k < schema->clock_count; k++) {
        uint64_t ticks = (uint64_t)world->clock.tick * schema->clocks[k].rate / world->clock.rate;
        if (ticks > UINT32_MAX) vy_input_fail(reader->input, VY_ERROR_LIMIT, "a phase would have run out of ticks");
        world->clock.ticks[k] = (vy_tick)(schema->clocks[k].rate ? ticks : world->clock.frames);
        world->clock.pauses[k].time = world->clock.time;
    }
}

/* Makes the new world. */
static void get_clock(vy_reader *reader) {
    vy_get_open(reader, "clock", VY_OBJECT);
    vy_world_options options = reader->live->options;
    options.threads = 1;
    options.seed = vy_get_integer(reader, "seed", VY_BUILTIN(U64));
    if (!vy_sound(reader) ||
        !vy_fits(reader, vy_world_create(reader->live->directory.schema, &options, &reader->world) == VY_OK)) {
        return;
    }
    vy_world *world = reader->world;
    uint32_t rate = (uint32_t)vy_get_integer(reader, "rate", VY_BUILTIN(U32));
    world->clock.tick = world->clock.now = (vy_tick)vy_get_integer(reader, "tick", VY_BUILTIN(TICK));
    world->clock.lag = vy_get_real(reader, "lag");
    world->clock.frames = vy_get_integer(reader, "frames", VY_BUILTIN(U64));
    world->clock.time = vy_get_real(reader, "time");
    world->clock.began = vy_get_integer(reader, "began", VY_BUILTIN(BOOL));
    world->clock.epoch = (uint32_t)vy_get_integer(reader, "epoch", VY_BUILTIN(U32));
    vy_get_close(reader, VY_OBJECT);
    check_clock(reader, rate);
    set_clocks(reader);
}

static void count_as_run(vy_world *world, const char *name) {
    const vy_schema *schema = world->directory.schema;
    for (uint32_t k = 0; k < schema->hook_count; k++) {
        const vy_hook *hook = &schema->hooks[k];
        if (hook->trigger == VY_ON_WORLD_INIT && (!name || strcmp(schema->systems[hook->system].name, name) == 0))
            world->clock.inits[k] = true;
    }
}

/* Version 1 does not say which `once on init` hooks have run, so in a world that has begun all count as run. */
static void get_inits(vy_reader *reader) {
    vy_world *world = reader->world;
    if (reader->input->version > 1) {
        for (size_t left = vy_get_limited(reader, "inits", VY_SNAPSHOT_MAX_NAMES); left && vy_sound(reader); left--)
            count_as_run(world, vy_get_text(reader, NULL, VY_SNAPSHOT_MAX_NAME));
        vy_get_close(reader, VY_LIST);
    } else if (world->clock.began) {
        count_as_run(world, NULL);
    }
    const vy_schema *schema = world->directory.schema;
    world->clock.initialized = world->clock.began;
    for (uint32_t k = 0; k < schema->hook_count; k++)
        world->clock.initialized &= world->clock.inits[k] || schema->hooks[k].trigger != VY_ON_WORLD_INIT;
}

/* Version 1 has, in place of sights, the counts and ranks as they were last worked out. */
static void get_counts(vy_reader *reader) {
    const vy_schema *schema = reader->world->directory.schema;
    for (size_t left = vy_get_limited(reader, "counts", VY_SNAPSHOT_MAX_NAMES); left && vy_sound(reader); left--) {
        vy_get_open(reader, NULL, VY_OBJECT);
        const char *name = vy_get_text(reader, "name", VY_SNAPSHOT_MAX_NAME);
        uint32_t count = (uint32_t)vy_get_integer(reader, "count", VY_BUILTIN(U32));
        vy_get_close(reader, VY_OBJECT);
        for (uint32_t id = 0; id < schema->query_count; id++) {
            const vy_query *query = schema->queries[id];
            if (vy_query_is_watched(schema, query) && strcmp(query->rank->type->name, name) == 0)
                reader->world->queries.by_id[id] = (vy_query_state){.count = count};
        }
    }
    vy_get_close(reader, VY_LIST);
    if (!vy_sound(reader)) return;
    for (uint32_t id = 0; id < schema->query_count; id++) {
        const vy_query *query = schema->queries[id];
        if (vy_query_is_watched(schema, query) && vy_query_refresh(reader->world, query))
            vy_touch_all(reader->world, query->rank->id);
    }
    for (uint32_t id = 0; id < schema->system_count; id++) vy_watch_renew(reader->world, &schema->systems[id]);
}

/* The count of systems if none has the name. */
static uint32_t find_system(const vy_schema *schema, const char *name) {
    uint32_t id = 0;
    while (id < schema->system_count && strcmp(schema->systems[id].name, name) != 0) id++;
    return id;
}

static void get_sights(vy_reader *reader) {
    for (size_t left = vy_get_limited(reader, "sights", VY_SNAPSHOT_MAX_NAMES); left && vy_sound(reader); left--) {
        vy_get_open(reader, NULL, VY_OBJECT);
        uint32_t id = find_system(reader->world->directory.schema, vy_get_text(reader, "name", VY_SNAPSHOT_MAX_NAME));
        uint64_t sight = vy_get_integer(reader, "hash", VY_BUILTIN(U64));
        vy_get_close(reader, VY_OBJECT);
        if (id < reader->world->directory.schema->system_count) reader->world->rates->sights[id] = sight;
    }
    vy_get_close(reader, VY_LIST);
}

/* Likewise, among those with a condition. */
static uint32_t find_clock(const vy_schema *schema, const char *name) {
    uint32_t k = 0;
    while (k < schema->clock_count && !(schema->clocks[k].condition && strcmp(schema->clocks[k].name, name) == 0)) k++;
    return k;
}

/* A clock cannot have missed more ticks than it had, though it may seem so if its rate has changed. */
static void set_pause(vy_world *world, uint32_t clock, vy_tick ticks, vy_tick world_ticks) {
    vy_pause *pause = &world->clock.pauses[clock];
    pause->ticks = ticks < world->clock.ticks[clock] ? ticks : world->clock.ticks[clock];
    pause->world_ticks = world_ticks < world->clock.tick ? world_ticks : world->clock.tick;
    vy_clock_set_tick(world, world->clock.tick);
}

static void get_turns(vy_reader *reader) {
    vy_world *world = reader->world;
    const vy_schema *schema = world->directory.schema;
    for (size_t left = vy_get_limited(reader, "turns", VY_SNAPSHOT_MAX_NAMES); left && vy_sound(reader); left--) {
        vy_get_open(reader, NULL, VY_OBJECT);
        const char *name = vy_get_text(reader, "name", VY_SNAPSHOT_MAX_NAME);
        uint32_t id = find_system(schema, name), clock = find_clock(schema, name);
        vy_budget budget = {.cursor = (uint32_t)vy_get_integer(reader, "cursor", VY_BUILTIN(U32))};
        budget.ticks = (uint32_t)vy_get_integer(reader, "ticks", VY_BUILTIN(U32));
        budget.last_ticks = (uint32_t)vy_get_integer(reader, "last_ticks", VY_BUILTIN(U32));
        if (id < schema->system_count) world->rates->budgets[id] = budget;
        if (clock < schema->clock_count) set_pause(world, clock, budget.ticks, budget.last_ticks);
        size_t count = vy_get_open(reader, "ends", VY_LIST);
        bool kept = id < schema->system_count && count == vy_last_run_count(world, id);
        for (size_t k = 0; k < count && vy_sound(reader); k++) {
            double end = vy_get_real(reader, NULL);
            if (kept) world->rates->last_runs[id][k] = end;
            if (clock < schema->clock_count && end >= 0) world->clock.pauses[clock].time = end;
        }
        vy_get_close(reader, VY_LIST);
        vy_get_close(reader, VY_OBJECT);
    }
    vy_get_close(reader, VY_LIST);
}

/* Copies each hook's bytes, so that they are aligned and outlast the input's. */
static void get_hooks(vy_reader *reader, vy_blob *saved) {
    const vy_snapshot_options *options = &reader->options;
    for (size_t left = vy_get_limited(reader, "hooks", VY_SNAPSHOT_MAX_NAMES); left && vy_sound(reader); left--) {
        vy_get_open(reader, NULL, VY_OBJECT);
        const char *name = vy_get_text(reader, "name", VY_SNAPSHOT_MAX_NAME);
        vy_blob blob = reader->input->blob(reader->input, "bytes", false);
        vy_get_close(reader, VY_OBJECT);
        uint32_t k = 0;
        while (k < options->hook_count && strcmp(options->hooks[k].name, name) != 0) k++;
        if (k == options->hook_count) {
            vy_warn(reader, NULL, "no hook is named `%s`, so its %zu bytes are dropped", name, blob.size);
            continue;
        }
        char *copy = vy_reader_allocate(reader, blob.size, 1);
        if (copy && blob.size) memcpy(copy, blob.bytes, blob.size);
        saved[k] = (vy_blob){copy, blob.size};
    }
    vy_get_close(reader, VY_LIST);
}

static void ask_hooks(vy_reader *reader, const vy_blob *saved) {
    for (uint32_t k = 0; k < reader->options.hook_count && vy_sound(reader); k++) {
        const vy_snapshot_hook *hook = &reader->options.hooks[k];
        vy_status status = hook->check ? hook->check(hook->user, saved[k].bytes, saved[k].size) : VY_OK;
        if (status != VY_OK) {
            vy_refuse(reader, NULL, status, "the hook `%s` refused %s: %s", hook->name,
                      saved[k].bytes ? "its data" : "a snapshot that lacks its data", vy_status_text(status));
        }
    }
}

/* A world that has no rows and has never been stepped runs no hook when it is destroyed. */
static void discard(vy_world *world) {
    if (!world) return;
    while (world->tables.first) vy_table_destroy(world, world->tables.first);
    world->clock.began = false;
    vy_world_destroy(world);
}

static void read_world(vy_reader *reader) {
    reader->value = vy_reader_allocate(reader, reader->layout.value_size, 1);
    vy_blob *saved = vy_reader_allocate(reader, reader->options.hook_count, sizeof *saved);
    if (!saved) return;
    vy_get_schema(reader);
    vy_migrate(reader);
    get_clock(reader);
    if (!reader->world) return;
    get_inits(reader);
    vy_get_entities(reader);
    vy_get_stores(reader);
    reader->input->version == 1 ? get_counts(reader) : get_sights(reader);
    get_turns(reader);
    get_hooks(reader, saved);
    reader->input->finish(reader->input);
    const vy_system *unready = vy_sound(reader) ? vy_handles_unready_hook(reader->live) : NULL;
    if (unready) vy_refuse(reader, NULL, VY_ERROR_ARGUMENT, "a load runs %s; bind its resources first", unready->name);
    ask_hooks(reader, saved);
    if (!vy_sound(reader)) return;
    vy_handles_release_all(reader->live);
    vy_parts_exchange(reader->live, reader->world);
    vy_outboxes_after_load(reader->live);
    for (uint32_t k = 0; k < reader->options.hook_count; k++)
        reader->options.hooks[k].load(reader->options.hooks[k].user, saved[k].bytes, saved[k].size);
    vy_handles_regain_all(reader->live);
    if (reader->live->executor->observer) reader->live->executor->observer->replaced(reader->live, false);
}

void vy_snapshot_read(vy_world *world, vy_input *input, const vy_snapshot_options *options) {
    vy_reader reader = {.input = input, .live = world, .asset_options = {.allocator = *VY_MEMORY(world)}};
    if (options) reader.options = *options;
    if (world->executor->in_callback) {
        vy_input_fail(input, VY_ERROR_BUSY, "the world is about to tick; load it after the frame, not in before_tick");
        return;
    }
    if (vy_fits(&reader, vy_layout_make(world, input->version, &reader.layout))) read_world(&reader);
    discard(reader.world);
    vy_release(VY_MEMORY(world), reader.text.items);
    vy_release(VY_MEMORY(world), reader.key.items);
    vy_layout_release(&reader.layout);
}
