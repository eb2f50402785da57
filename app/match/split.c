#include "match/split.h"

#include <float.h>
#include <string.h>
#include <volery/random.h>

enum { FEW = 16 };

/* Counting takes more comparisons than partitioning, but they vectorise. */
static float select_among_few(const float *keys, uint32_t count, uint32_t rank) {
    float padded[FEW];
    uint32_t below[FEW] = {0};
    for (uint32_t k = 0; k < FEW; k++) padded[k] = keys[k < count ? k : 0];
    for (uint32_t other = 0; other < count; other++) {
        for (uint32_t k = 0; k < FEW; k++) below[k] += keys[other] < padded[k];
    }
    float found = -FLT_MAX;
    for (uint32_t k = 0; k < count; k++) found = vy_max(found, vy_select(below[k] <= rank, padded[k], found));
    return found;
}

/* The key of that rank, by a quickselect with no branch in its loop. It overwrites both arrays. */
static float select_key(float *keys, float *spare, uint32_t count, uint32_t rank) {
    while (count > FEW) {
        float a = keys[vy_random_below(count, 0, count)];
        float b = keys[vy_random_below(count, 1, count)];
        float pivot = vy_clamp(keys[count / 2], vy_min(a, b), vy_max(a, b));
        uint32_t below = 0;
        uint32_t above = 0;
        for (uint32_t k = 0; k < count; k++) {
            float key = keys[k];
            keys[below] = spare[above] = key;
            below += key < pivot;
            above += key > pivot;
        }
        if (rank < below) {
            count = below;
        } else if (rank < count - above) {
            return pivot;
        } else {
            float *higher = spare;
            spare = keys;
            keys = higher;
            rank -= count - above;
            count = above;
        }
    }
    return select_among_few(keys, count, rank);
}

/* Moves the points that are below the limit, or if `inclusive` also those at it, to the front, and counts them. */
VY_INLINE uint32_t partition(ds_point *points, uint32_t count, uint32_t axis, float limit, bool inclusive,
                             ds_point *spare) {
    uint32_t front = 0;
    for (uint32_t k = 0; k < count; k++) {
        /* As bytes, since gcc moves a struct by members and then stalls on reading it whole. */
        char point[sizeof *points];
        memcpy(point, &points[k], sizeof point);
        bool first = inclusive ? points[k].at[axis] <= limit : points[k].at[axis] < limit;
        memcpy(&points[front], point, sizeof point);
        memcpy(&spare[k - front], point, sizeof point);
        front += first;
    }
    memcpy(points + front, spare, (count - front) * sizeof *points);
    return front;
}

/* By counting, for each point, those that come before it. Ties keep their order. */
VY_INLINE void sort_few(ds_point *points, uint32_t count, uint32_t axis, uint32_t width) {
    ds_point copy[FEW];
    float keys[FEW];
    uint32_t before[FEW];
    for (uint32_t k = 0; k < width; k++) {
        copy[k] = points[k < count ? k : 0];
        keys[k] = points[k < count ? k : 0].at[axis];
        before[k] = 0;
    }
    for (int32_t other = 0; other < (int32_t)count; other++) {
        for (int32_t k = 0; k < (int32_t)width; k++)
            before[k] += (keys[other] < keys[k]) | ((keys[other] == keys[k]) & (other < k));
    }
    for (uint32_t k = 0; k < count; k++) points[before[k]] = copy[k];
}

static bool are_all_one(const ds_point *points, uint32_t count) {
    for (uint32_t k = 1; k < count; k++) {
        const float *at = points[k].at;
        if (at[0] != points->at[0] || at[1] != points->at[1] || at[2] != points->at[2]) return false;
    }
    return true;
}

void ds_split(ds_point *points, uint32_t count, uint32_t lower, uint32_t axis, ds_point *spare) {
    if (count <= FEW) {
        count <= 4 ? sort_few(points, count, axis, 4) : sort_few(points, count, axis, FEW);
        return;
    }
    /* Ties go by the other axes, so that two copies of a shape are cut alike, whatever the order of their points. */
    for (uint32_t tried = 0; tried < 3 && lower && lower < count && !are_all_one(points, count); tried++) {
        uint32_t along = (axis + tried) % 3;
        float *keys = (float *)spare;
        for (uint32_t k = 0; k < count; k++) keys[k] = points[k].at[along];
        float limit = select_key(keys, keys + count, count, lower);
        uint32_t below = partition(points, count, along, limit, false, spare);
        points += below;
        lower -= below;
        if (lower) count = partition(points, count - below, along, limit, true, spare);
    }
}
