#include "match/deal.h"

#include <float.h>

#include "match/assign.h"

enum {
    CHUNK = 256,
    MIN_SAMPLE = 64,
    DISTANCES = 8000000, /* about how many to measure, unless the sample would be smaller than that */
};

typedef struct dealing {
    const ds_deal *deal;
    vy_pool *pool;
    /* The drones of the sample that went to group g are those from starts[g] to starts[g + 1]. */
    vy_vec3 sample[DS_MAX_BATCH];
    uint32_t starts[DS_MAX_GROUPS + 1];
} dealing;

/* Drones that are to be divided between the groups from `low` to `middle`, and those from there to `high`. */
typedef struct division {
    const dealing *of;
    ds_point *drones;
    uint32_t count, low, middle, high;
} division;

/* The middle of part k, of `parts` that share `count`. */
static uint32_t evenly(uint32_t k, uint32_t parts, uint32_t count) {
    return (uint32_t)((2 * (uint64_t)k + 1) * count / (2 * parts));
}

static uint32_t share_of_sample(const ds_deal *deal, uint32_t group) {
    uint32_t wanted = deal->wanted[group];
    if (deal->count <= DS_MAX_BATCH) return wanted;
    uint32_t size = DISTANCES / deal->count;
    if (size < MIN_SAMPLE) size = MIN_SAMPLE;
    if (size > DS_MAX_BATCH - DS_MAX_GROUPS) size = DS_MAX_BATCH - DS_MAX_GROUPS;
    return (uint32_t)(((uint64_t)wanted * size + deal->count - 1) / deal->count);
}

static void put(float side[3][DS_MAX_BATCH], uint32_t k, vy_vec3 position) {
    side[0][k] = position.x;
    side[1][k] = position.y;
    side[2][k] = position.z;
}

/* Leaves the sample empty if no group has places. One that has none wants the drones as they are. */
static void match_sample(dealing *self, vy_isa isa) {
    const ds_deal *deal = self->deal;
    uint32_t starts[DS_MAX_GROUPS + 1] = {0};
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++)
        starts[group + 1] = starts[group] + share_of_sample(deal, group);
    ds_batch batch = {.count = starts[DS_MAX_GROUPS]};
    bool any_place = false;
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) {
        for (uint32_t k = 0, size = starts[group + 1] - starts[group]; k < size; k++) {
            vy_vec3 place = ds_position_of(deal->drones[evenly(k, size, deal->count)]);
            any_place |= deal->place(deal, group, evenly(k, size, deal->wanted[group]), &place);
            put(batch.to, starts[group] + k, ds_tame(place));
        }
    }
    if (!any_place) return;

    uint16_t chosen[DS_MAX_BATCH];
    for (uint32_t k = 0; k < batch.count; k++)
        put(batch.from, k, ds_position_of(deal->drones[evenly(k, batch.count, deal->count)]));
    bool reordered = ds_assign(&batch, isa, chosen);
    for (uint32_t k = 0; k < batch.count; k++)
        self->sample[reordered ? chosen[k] : k] = ds_position_of(deal->drones[evenly(k, batch.count, deal->count)]);
    for (uint32_t group = 0; group <= DS_MAX_GROUPS; group++) self->starts[group] = starts[group];
}

/* The squared distance from each of a chunk to the nearest of the sample that went to these groups. */
static void measure(const dealing *self, uint32_t low, uint32_t high, float chunk[3][CHUNK], float *restrict nearest) {
    for (uint32_t k = 0; k < CHUNK; k++) nearest[k] = FLT_MAX;
    for (uint32_t other = self->starts[low]; other < self->starts[high]; other++) {
        vy_vec3 at = self->sample[other];
        for (uint32_t k = 0; k < CHUNK; k++)
            nearest[k] =
                vy_min(nearest[k], vy_length_squared(vy_sub(vy_v3(chunk[0][k], chunk[1][k], chunk[2][k]), at)));
    }
}

static void score_chunk(void *user, uint32_t task, uint32_t worker) {
    (void)worker;
    const division *self = user;
    ds_point *drones = self->drones + (size_t)task * CHUNK;
    uint32_t count = self->count - task * CHUNK < CHUNK ? self->count - task * CHUNK : CHUNK;
    float chunk[3][CHUNK] = {{0}}, to_lower[CHUNK], to_higher[CHUNK];
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t axis = 0; axis < 3; axis++) chunk[axis][k] = self->of->deal->drones[drones[k].id].at[axis];
    }
    measure(self->of, self->low, self->middle, chunk, to_lower);
    measure(self->of, self->middle, self->high, chunk, to_higher);
    for (uint32_t k = 0; k < count; k++) drones[k].at[0] = to_lower[k] - to_higher[k];
}

static void divide(const dealing *self, ds_point *drones, uint32_t count, uint32_t low, uint32_t high,
                   ds_point *spare) {
    if (high - low < 2) return;
    uint32_t middle = (low + high) / 2, lower = 0;
    for (uint32_t group = low; group < middle; group++) lower += self->deal->wanted[group];
    if (lower && lower < count) {
        vy_pool_run(self->pool, (count + CHUNK - 1) / CHUNK, score_chunk,
                    &(division){self, drones, count, low, middle, high});
        ds_split(drones, count, lower, 0, spare);
    }
    divide(self, drones, lower, low, middle, spare);
    divide(self, drones + lower, count - lower, middle, high, spare);
}

void ds_deal_out(const ds_deal *deal, ds_point *result, vy_pool *pool, vy_isa isa) {
    dealing self = {.deal = deal, .pool = pool};
    match_sample(&self, isa);
    /* The first coordinate will be a score, and the second settles its ties. */
    for (uint32_t k = 0; k < deal->count; k++) result[k] = (ds_point){{0, (float)deal->drones[k].id, 0}, k};
    divide(&self, result, deal->count, 0, DS_MAX_GROUPS, result + deal->count);
}
