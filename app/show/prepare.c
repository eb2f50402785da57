#include "show/prepare.h"

#include "os/host.h"
#include "systems/groups.h"
#include "world/show_support.h"

/* What drones hold at one moment. Any components past the limit get their memory when they arrive. */
enum { MAX_HELD = 64 };
enum { PLENTY_FOR_A_DRONE = 8192 }; /* bytes */

typedef struct load {
    vy_component_value items[MAX_HELD];
    uint32_t count;
    size_t bytes; /* a drone */
} load;

static bool holds(const load *held, const vy_component *component) {
    return ds_listed((vy_components){held->items, held->count}, component) != NULL;
}

static void hold(load *held, const vy_component *component) {
    if (holds(held, component) || held->count == MAX_HELD) return;
    held->items[held->count++].component = component;
    held->bytes += vy_component_describe(component).row_size;
}

static void hold_listed(load *held, const show_Sequence *sequence) {
    for (uint32_t k = 0; k < sequence->components.count; k++) hold(held, sequence->components.items[k].component);
    for (uint32_t group = 0; group < sequence->groups.count; group++) {
        vy_components listed = sequence->groups.items[group].components;
        for (uint32_t k = 0; k < listed.count; k++) hold(held, listed.items[k].component);
    }
}

/* What requests start may outlive any number of sequences, and so do seats, shades and the grid's memory. */
static void hold_what_runs_on(load *held, const show_Sequence *sequence) {
    static const struct {
        const vy_component *listed, *lasting;
    } leads[] = {
        {&show_SpatialPartition_component, &show_SpatialPartition_component},
        {&show_ColorFadeRequest_component, &show_ColorFade_component},
        {&show_SpinAnimationRequest_component, &show_Spin_component},
        {&show_Morph_component, &show_Seat_component},
        {&show_Tint_component, &show_TintFade_component},
        {&show_Tint_component, &show_Shade_component},
        {&show_Wipe_component, &show_Sweep_component},
        {&show_Wipe_component, &show_Shade_component},
        {&show_Sparkle_component, &show_Shade_component},
    };
    load listed = {0};
    hold_listed(&listed, sequence);
    for (size_t k = 0; k < sizeof leads / sizeof *leads; k++) {
        if (holds(&listed, leads[k].listed)) hold(held, leads[k].lasting);
    }
    if (sequence->groups.count) hold(held, &show_Seat_component);
}

/* The first group stays in the drones' table, and each of the others gets a new one. Later sequences reuse the memory
 * of the one that moves most. */
static void prepare_groups(vy_world *world, const show_Timeline *timeline, vy_components components) {
    /* This may double a show's memory, which is not worth running short for. */
    if ((uint64_t)vy_query_count(world, &show_Drones) * PLENTY_FOR_A_DRONE > os_physical_memory()) return;
    const show_Sequence *most = timeline->sequences.items;
    for (const show_Sequence *each = most; each < timeline->sequences.items + timeline->sequences.count; each++) {
        if (ds_group_part(each, 0) < ds_group_part(most, 0)) most = each;
    }
    uint32_t sizes[DS_MAX_GROUPS];
    for (uint32_t group = 1; group < ds_group_count(most); group++)
        sizes[group - 1] = (uint32_t)(ds_group_part(most, group) * vy_query_count(world, &show_Drones));
    vy_query_prepare_tables(world, &show_Drones, components, sizes, ds_group_count(most) - 1);
}

bool ds_prepare_switches(vy_world *world, const show_Timeline *timeline) {
    const show_Sequence *sequences = timeline->sequences.items;
    uint32_t count = timeline->sequences.count;
    load running = {0};
    for (uint32_t k = 0; k < count; k++) hold_what_runs_on(&running, &sequences[k]);

    /* A switch gives before it takes, so it needs room for two sequences. */
    load heaviest = running;
    for (uint32_t k = 0; k < count; k++) {
        load held = running;
        hold_listed(&held, &sequences[k]);
        hold_listed(&held, &sequences[(k + 1) % count]);
        if (held.bytes > heaviest.bytes) heaviest = held;
    }
    (void)vy_query_prepare(world, &show_Drones, (vy_components){heaviest.items, heaviest.count});
    prepare_groups(world, timeline, (vy_components){heaviest.items, heaviest.count});
    return holds(&running, &show_Seat_component) || vy_query_count(world, &show_Seated);
}
