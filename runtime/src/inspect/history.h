/* The last ticks of a world, as a list of *moments*: an image at the end of each tick, the laps that ran, and an image
 * wherever something else than a lap may have changed the world. So each lap follows the image or the lap that it
 * started from, and can be run again. */
#ifndef VOLERY_INSPECT_HISTORY_H
#define VOLERY_INSPECT_HISTORY_H

#include "../exec/observer.h"
#include "image.h"

typedef enum vy_moment_kind {
    VY_MOMENT_TICK,      /* an image: the world as a tick ended. The first moment is always one. */
    VY_MOMENT_PROGRAM,   /* an image, after the program had the world */
    VY_MOMENT_INSPECTOR, /* an image, after an edit */
    VY_MOMENT_LAP,
} vy_moment_kind;

typedef struct vy_moment {
    vy_moment_kind kind;
    vy_tick tick;    /* of the latest VY_MOMENT_TICK, this one included */
    uint64_t frames; /* that the world had finished */
    bool after_gap;  /* frames that were not recorded came just before it */
    vy_image *image;
    vy_lap lap;
} vy_moment;

typedef struct vy_history {
    vy_imager imager;    /* first, since `make_room` finds the history by it */
    uint32_t most_ticks; /* before the last; 0 for no history */
    VY_ARRAY(vy_moment) moments;
    uint32_t frame_laps; /* since the last tick */
    uint32_t rest;       /* the calls to let pass, after the world did not fit */
    bool unsure;         /* the world may differ from what the moments lead to */
    bool in_gap;
} vy_history;

/* Set the imager's world, hooks and limit, and `most_ticks`, first. */
void vy_history_init(vy_history *history);
void vy_history_clear(vy_history *history);
void vy_history_release(vy_history *history);

/* The program has had the world, and calls to step it. */
void vy_history_begin_call(vy_history *history);
void vy_history_begin_lap(vy_history *history, const vy_lap *lap);
void vy_history_end_lap(vy_history *history, const vy_lap *lap);
void vy_history_begin_edit(vy_history *history);
void vy_history_end_edit(vy_history *history);
/* Forgets what came after the world's present. */
void vy_history_rolled_back(vy_history *history);

/* Null if it is not recorded. */
const vy_moment *vy_history_tick(const vy_history *history, vy_tick tick);

/* These two need a history that is not empty. */
static inline vy_tick vy_history_first(const vy_history *history) {
    return history->moments.items[0].tick;
}

static inline vy_tick vy_history_last(const vy_history *history) {
    return history->moments.items[history->moments.count - 1].tick;
}

#endif
