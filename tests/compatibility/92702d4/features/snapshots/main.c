/* Rolls a world back, then carries it on in another from a file. A hook brings a resource along. */
#include <string.h>

#include "../must.h"
#include "snapshots.h"
#include "snapshots/systems.h"

struct snapshots_Score {
    uint32_t points;
};

SNAPSHOTS_SYSTEM(Walk) {
    out->walker.steps += 2;
    out->score->points++;
}

static size_t save_score(void *score, void *bytes, size_t capacity) {
    if (capacity >= sizeof(snapshots_Score)) memcpy(bytes, score, sizeof(snapshots_Score));
    return sizeof(snapshots_Score);
}

static vy_status check_score(void *score, const void *bytes, size_t size) {
    (void)score, (void)bytes;
    return size == sizeof(snapshots_Score) ? VY_OK : VY_ERROR_RANGE;
}

static void load_score(void *score, const void *bytes, size_t size) {
    memcpy(score, bytes, size);
}

static void show(const char *when, const vy_world *world, vy_entity entity, snapshots_Score score) {
    snapshots_Walker walker = {0};
    MUST(snapshots_Walker_get(world, entity, &walker));
    printf("%s: tick %u, steps %d, score %u\n", when, vy_world_tick(world), walker.steps, score.points);
}

int main(void) {
    snapshots_Score score = {0};
    vy_snapshot_hook hook = {"score", save_score, check_score, load_score, &score};
    vy_snapshot_options options = {.hooks = &hook, .hook_count = 1};
    vy_world *world = NULL;
    vy_entity walker = 0;
    MUST(vy_world_create(&snapshots_schema, NULL, &world));
    MUST(snapshots_Score_bind(world, &score));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(snapshots_Walker)), &walker));
    MUST(vy_world_advance(world, 1));

    vy_snapshot *snapshot = NULL;
    MUST(vy_snapshot_take(world, &options, &snapshot));
    MUST(vy_world_advance(world, 1));
    show("played on", world, walker, score);
    uint64_t unbroken = vy_world_hash(world);
    MUST(vy_snapshot_restore(world, &options, snapshot));
    show("rolled back", world, walker, score);
    MUST(vy_world_save(world, "walker.snap", &options, NULL));
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);

    score.points = 0;
    MUST(vy_world_create(&snapshots_schema, NULL, &world));
    MUST(snapshots_Score_bind(world, &score));
    MUST(vy_world_load(world, "walker.snap", &options, NULL));
    MUST(vy_world_advance(world, 1));
    show("loaded and played on", world, walker, score);

    remove("walker.snap");
    vy_error error;
    char text[256];
    if (vy_world_load(world, "walker.snap", &options, &error) != VY_OK)
        puts(vy_error_format(&error, "error", text, sizeof text));
    printf("the hash is %s\n", vy_world_hash(world) == unbroken ? "that of the unbroken run" : "another");
    vy_world_destroy(world);
}
