/* The director's arithmetic, for code that needs to know where sequences fall without playing them. */
#ifndef DRONESHOW_SYSTEMS_TIMELINE_H
#define DRONESHOW_SYSTEMS_TIMELINE_H

#include <show.h>

enum { DS_TICK_RATE = 60 };

struct show_Programme {
    const show_Timeline *timeline; /* has a sequence at least */
};

/* The playhead of the next sequence; that of the first follows one that is all zero. A sequence ends on the tick
 * nearest to the sum of the durations so far, so that rounding does not add up, but it lasts a tick at least. */
static inline show_Playhead ds_playhead_next(const show_Timeline *timeline, show_Playhead playhead) {
    uint32_t sequence = playhead.end ? (playhead.sequence + 1) % timeline->sequences.count : 0;
    double seconds = playhead.seconds + timeline->sequences.items[sequence].duration;
    double end = seconds * DS_TICK_RATE + 0.5;
    if (end < playhead.end + 1.0) end = playhead.end + 1.0;
    show_Playhead next = {sequence, playhead.end, end < UINT32_MAX ? (vy_tick)end : UINT32_MAX, seconds};
    return next;
}

static inline const show_Sequence *ds_playing(const show_Timeline *timeline, show_Playhead playhead) {
    return &timeline->sequences.items[playhead.sequence % timeline->sequences.count];
}

/* Before the first comes the last. */
static inline const show_Sequence *ds_played_before(const show_Timeline *timeline, show_Playhead playhead) {
    playhead.sequence += timeline->sequences.count - 1;
    return ds_playing(timeline, playhead);
}

/* A component's value in a list; null if it is not there. */
static inline const void *ds_listed(vy_components components, const vy_component *component) {
    for (uint32_t k = 0; k < components.count; k++) {
        vy_component_value item = components.items[k];
        if (item.component == component) return item.value ? item.value : vy_component_describe(component).defaults;
    }
    return NULL;
}

#endif
