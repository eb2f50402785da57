/* Any bytes, loaded into the town's schema or into a later one, must be refused and leave the world alone, or give a
 * world that can be saved, played and rolled back. Input that starts with a brace is imported as JSON. With
 * `untrusted` they must be refused, or give that same world with its values in range. */
#include <later.h>
#include <stdlib.h>

#include "play.h"

static void require(bool condition) {
    if (!condition) abort();
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    (void)seed;
    size = LLVMFuzzerMutate(data, size, capacity);
    if (size >= SNAPSHOT_FRAME && *data != '{') mend((saved){(char *)data, size});
    return size;
}

static saved encode(const vy_world *world, const vy_snapshot_options *options) {
    void *bytes = NULL;
    size_t size = 0;
    MUST(vy_world_encode(world, options, &bytes, &size, NULL));
    return (saved){bytes, size};
}

/* Frees `expected`. */
static void require_same(const vy_world *world, const vy_snapshot_options *options, saved expected) {
    saved now = encode(world, options);
    require(now.size == expected.size && memcmp(now.bytes, expected.bytes, now.size) == 0);
    free(now.bytes);
    free(expected.bytes);
}

static void play(vy_world *world, const vy_query *query) {
    vy_entity newcomer = 0, oldest = 0;
    MUST(vy_spawn(world, VY_NO_COMPONENTS, &newcomer));
    if (vy_query_in_order(world, query, 0, &oldest, 1)) MUST(vy_set_parent(world, newcomer, oldest));
    for (int frame = 0; frame < 2; frame++) {
        /* The clock may be about to run out. */
        vy_status status = vy_world_advance(world, 0.045);
        require(status == VY_OK || status == VY_ERROR_LIMIT);
        if (vy_alive(world, oldest)) MUST(vy_destroy(world, oldest));
    }
}

/* Rolled back, and then loaded from its own bytes, the world has the same future each time. */
static void exercise(vy_world *world, const vy_query *query, const vy_snapshot_options *options) {
    vy_snapshot *snapshot = NULL;
    saved start = encode(world, options);
    MUST(vy_snapshot_take(world, options, &snapshot));
    play(world, query);
    saved end = encode(world, options);
    MUST(vy_snapshot_restore(world, options, snapshot));
    must_be_sound(world);
    play(world, query);
    require_same(world, options, end);

    end = encode(world, options);
    MUST(vy_world_decode(world, start.bytes, start.size, options, NULL));
    require_same(world, options, start);
    play(world, query);
    require_same(world, options, end);
    vy_snapshot_destroy(snapshot);
}

static vy_status load(vy_world *world, const char *data, size_t size, const vy_snapshot_options *options,
                      vy_error *error) {
    return size && *data == '{' ? vy_world_import(world, data, size, options, error)
                                : vy_world_decode(world, data, size, options, error);
}

static void require_in_range(vy_world *world) {
    for (vy_iter it = vy_query_iter(world, &later_Workers); vy_iter_next(&it);) {
        for (uint32_t k = 0; k < it.span.count; k++) {
            later_Job job = {0};
            later_Debt debt = {0};
            MUST(later_Job_get(world, it.span.entities[k], &job));
            require((uint32_t)job.trade <= later_Trade_Smith && job.pay >= 0);
            if (later_Debt_get(world, it.span.entities[k], &debt) == VY_OK)
                require(debt.amount >= -100 && debt.amount <= 100);
        }
    }
}

/* `world` holds what the input gave when it was trusted. */
static void load_untrusted(vy_world *world, const vy_schema *schema, const char *data, size_t size,
                           vy_snapshot_options options) {
    saved trusted = encode(world, &options);
    vy_error error;
    options.untrusted = true;
    vy_status status = load(world, data, size, &options, &error);
    require(status == VY_OK || (status == VY_ERROR_RANGE && error.message[0]));
    require_same(world, &options, trusted);
    if (status == VY_OK && schema == &later_schema) require_in_range(world);
}

static void try_schema(const vy_schema *schema, const vy_query *query, const char *data, size_t size) {
    /* There are no assets, so that the input cannot name a file to open. */
    town_Diary diary = {0};
    vy_snapshot_hook hook = diary_hook(&diary);
    vy_snapshot_options options = {.hooks = &hook, .hook_count = 1, .schema_was = "town"};
    vy_world *world = NULL;
    MUST(vy_world_create(schema, &(vy_world_options){.threads = 1}, &world));
    town_Player player = {&diary.dice};
    if (schema == &town_schema) MUST(town_Player_bind(world, &player));
    if (schema == &town_schema) MUST(town_Diary_bind(world, &diary));
    MUST(vy_spawn(world, VY_NO_COMPONENTS, NULL));
    uint64_t before = vy_world_hash(world);

    vy_error error;
    vy_status status = load(world, data, size, &options, &error);
    must_be_sound(world);
    if (status == VY_OK) {
        load_untrusted(world, schema, data, size, options);
        exercise(world, query, &options);
    } else {
        require(error.status == status && error.message[0] && vy_world_hash(world) == before && !diary.entries);
    }
    vy_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_schema(&town_schema, &town_Workers, (const char *)data, size);
    try_schema(&later_schema, &later_Workers, (const char *)data, size);
    return 0;
}
