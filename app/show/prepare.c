#include "show/prepare.h"

/* What drones hold at one moment. Any components past the limit get their memory when they arrive. */
enum { MAX_HELD = 64 };

typedef struct load {
    vy_component_value items[MAX_HELD];
    uint32_t count;
    size_t bytes; /* a drone */
} load;

static void hold(load *held, const vy_component *component) {
    for (uint32_t k = 0; k < held->count; k++) {
        if (held->items[k].component == component) return;
    }
    if (held->count == MAX_HELD) return;
    held->items[held->count++].component = component;
    held->bytes += vy_component_describe(component).row_size;
}

/* What requests start may outlive any number of sequences, and so does the grid's memory. */
static void hold_what_runs_on(load *held, vy_components listed) {
    for (uint32_t k = 0; k < listed.count; k++) {
        if (listed.items[k].component == &show_SpatialPartition_component) hold(held, listed.items[k].component);
        if (listed.items[k].component == &show_ColorFadeRequest_component) hold(held, &show_ColorFade_component);
        if (listed.items[k].component == &show_SpinAnimationRequest_component) hold(held, &show_Spin_component);
    }
}

void ds_prepare_switches(vy_world *world, const show_Timeline *timeline) {
    const show_Sequence *sequences = timeline->sequences.items;
    uint32_t count = timeline->sequences.count;
    load running = {0};
    for (uint32_t k = 0; k < count; k++) hold_what_runs_on(&running, sequences[k].components);

    /* A switch gives before it takes, so it needs room for two sequences. */
    load heaviest = running;
    for (uint32_t k = 0; k < count; k++) {
        load held = running;
        for (uint32_t side = 0; side < 2; side++) {
            vy_components listed = sequences[(k + side) % count].components;
            for (uint32_t item = 0; item < listed.count; item++) hold(&held, listed.items[item].component);
        }
        if (held.bytes > heaviest.bytes) heaviest = held;
    }
    (void)vy_query_prepare(world, &show_Drones, (vy_components){heaviest.items, heaviest.count});
}
