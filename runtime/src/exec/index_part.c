/* The part of a world that holds its indexes. It reaches their code through the schema. */
#include "index.h"

static bool init(vy_world *world) {
    return !vy_indexer_of(world) || vy_indexer_of(world)->init(world);
}

static void release(vy_world *world) {
    if (vy_indexer_of(world)) vy_indexer_of(world)->release(world);
}

static void roll_back(vy_pass *pass) {
    if (vy_indexer_of(pass->world)) vy_indexer_of(pass->world)->roll_back(pass);
}

static void end_rollback(vy_world *world) {
    if (vy_indexer_of(world)) vy_indexer_of(world)->end_rollback(world);
}

const vy_part vy_indexes_part = {
    VY_POINTED_PART(indexes),
    VY_MEMBERS(VY_OWNED(vy_indexes, spaces), VY_OWNED(vy_indexes, rebuilt), VY_OWNED(vy_indexes, sources),
               VY_OWNED(vy_indexes, source_columns), VY_OWNED(vy_indexes, copies), VY_OWNED(vy_indexes, sort_keys)),
    .init = init,
    .release = release,
    .rollback = roll_back,
    .end_rollback = end_rollback,
};
