/* The best pairing of a few points with as many others. */
#ifndef DRONESHOW_MATCH_ASSIGN_H
#define DRONESHOW_MATCH_ASSIGN_H

#include <volery/world.h>

/* The sizes that it is fastest for. Each takes five to ten times as long for a pair as the one before. */
enum { DS_SMALL_BATCH = 32, DS_LARGE_BATCH = 128, DS_MAX_BATCH = 512 };

/* Point k of `from` is at present paired with point k of `to`. */
typedef struct ds_batch {
    float from[3][DS_MAX_BATCH], to[3][DS_MAX_BATCH];
    uint32_t count;
} ds_batch;

/* Finds the pairing with the least sum of squared distances: point k of `from` takes point `chosen[k]` of `to`. It is
 * false if that is no better than the present one. It overwrites the batch. Every instruction set gives one result. */
bool ds_assign(ds_batch *batch, vy_isa isa, uint16_t chosen[DS_MAX_BATCH]);

#endif
