/* Gives out seats: each drone's group, and its number within that. */
#include "core/sort.h"
#include "show/systems.h"
#include "systems/formations.h"
#include "systems/groups.h"
#include "systems/scratch.h"
#include "world/show_support.h"

enum {
    MAX_MATCHING_TICKS = DS_TICK_RATE / 2 - 1, /* after the first */
    MATCHING_WORK_A_TICK = 3000000,
    INDEX_BITS = 28, /* of a key to sort by; the group is above them */
    MAX_INDEX = (1 << INDEX_BITS) - 1,
};

/* How the scratch's points are used. */
typedef struct seating {
    show_Seat *seats;    /* by rank: first the old, and then the new */
    ds_point *positions; /* by rank, which is also the id */
    uint64_t *keys;      /* twice the count */
    ds_point *loose;     /* the drones that may change groups */
    ds_point *dealt;     /* twice the count */
} seating;

VY_INLINE seating seating_in(const show_Scratch *scratch) {
    ds_point *points = scratch->points;
    size_t size = scratch->capacity;
    return (seating){(show_Seat *)points, points + size, (uint64_t *)(void *)(points + 2 * size), points + 3 * size,
                     points + 4 * size};
}

static bool keeps_groups(const show_Timeline *timeline, show_Playhead playhead) {
    const show_Sequence *sequence = ds_playing(timeline, playhead);
    bool keeps = playhead.start > 0;
    for (uint32_t group = 0; group < ds_group_count(sequence); group++)
        keeps &= ds_same_group(sequence, group, ds_played_before(timeline, playhead)) == group;
    return keeps;
}

SHOW_SYSTEM(CallRoll) {
    bool starts = in->tick == in->playhead.start;
    if (!starts && in->drones.count == out->roster.drones) return;
    const show_Sequence *sequence = ds_playing(in->programme->timeline, in->playhead);
    if (!in->seated.count && !sequence->groups.count && !ds_listed(sequence->components, &show_Morph_component)) return;
    if (!ds_scratch_reserve(out->scratch, in->drones.count)) {
        out->scratch->out_of_memory = true;
        return;
    }
    ds_scratch_forget_matchings(out->scratch);
    bool regroups = starts && !keeps_groups(in->programme->timeline, in->playhead);
    out->scratch->recounted = in->drones.count != out->roster.drones || in->drones.count != in->seated.count;
    out->scratch->seating = regroups || out->scratch->recounted;
    out->roster.inUse = true;
    out->roster.since = in->tick;
    out->roster.drones = in->drones.count;
    /* In case a sequence takes Drone away before they report. */
    for (uint32_t k = 0; out->scratch->seating && k < in->drones.count; k++) {
        seating_in(out->scratch).seats[k] = show_Seat_defaults;
        seating_in(out->scratch).positions[k] = (ds_point){.id = k};
    }
}

SHOW_SYSTEM(MarkReseat) {
    if (!in->roster.inUse || in->roster.since != in->tick) return;
    if (!in->has_seat) out->add_seat(out, NULL);
    out->add_reseat(out, NULL);
}

SHOW_SYSTEM(ReportSeats) {
    uint32_t rank = in->drones.rank;
    if (!out->scratch->seating || rank >= out->scratch->capacity) return;
    seating_in(out->scratch).seats[rank] = (show_Seat){ds_group_index(in->seat.group), in->seat.index};
    seating_in(out->scratch).positions[rank] = ds_point_at(ds_tame(in->transform.position), rank);
}

/* The low halves of the result are the ranks, in the order of the old seats. */
static const uint64_t *sort_by_seat(seating memory, uint32_t count) {
    uint32_t highest = 0;
    bool sorted = true;
    for (uint32_t rank = 0; rank < count; rank++) {
        show_Seat seat = memory.seats[rank];
        uint32_t key = seat.group << INDEX_BITS | (seat.index < MAX_INDEX ? seat.index : MAX_INDEX);
        memory.keys[rank] = (uint64_t)key << 32 | rank;
        sorted &= key >= highest;
        if (key > highest) highest = key;
    }
    return sorted ? memory.keys : vy_sort_keys(memory.keys, count, highest);
}

typedef struct regrouping {
    const show_Timeline *timeline;
    show_Playhead playhead;
    const show_Scratch *scratch;
} regrouping;

/* Its file is null if the group has no formation. */
static ds_figure figure_of(const show_Sequence *sequence, uint32_t group, bool *is_cloud) {
    const show_FormationComponentPointCloud *cloud =
        ds_group_value(sequence, group, &show_FormationComponentPointCloud_component);
    const show_FormationComponentWireframe *path =
        ds_group_value(sequence, group, &show_FormationComponentWireframe_component);
    *is_cloud = cloud != NULL;
    return cloud ? DS_FIGURE(*cloud) : path ? DS_FIGURE(*path) : (ds_figure){0};
}

static bool place_of_seat(const ds_deal *deal, uint32_t group, uint32_t seat, vy_vec3 *place) {
    const regrouping *self = deal->user;
    const show_Sequence *sequence = ds_playing(self->timeline, self->playhead);
    bool cloud;
    ds_figure figure = figure_of(sequence, group, &cloud);
    if (!figure.file) return false;
    *place = ds_place(figure, ds_figure_axes(figure), cloud, seat, deal->wanted[group]);

    const show_Orbit *orbit = ds_group_value(sequence, group, &show_Orbit_component);
    if (orbit && orbit->carryOn) {
        vy_quat heading = self->scratch->headings[ds_forerunner(self->timeline, self->playhead, group)];
        *place = vy_add(vy_quat_rotate(heading, vy_sub(*place, orbit->center)), orbit->center);
    }
    return true;
}

/* Sets heirs[g] to the group that keeps the drones of the last sequence's group g, or to DS_MAX_GROUPS. Returns a bit
 * for each of the groups that keep none. */
static uint32_t find_heirs(const regrouping *self, uint32_t heirs[DS_MAX_GROUPS]) {
    const show_Sequence *sequence = ds_playing(self->timeline, self->playhead);
    const show_Sequence *last = ds_played_before(self->timeline, self->playhead);
    uint32_t vacant = 0;
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) heirs[group] = DS_MAX_GROUPS;
    for (uint32_t group = 0; group < ds_group_count(sequence); group++) {
        uint32_t kept = self->playhead.start ? ds_same_group(sequence, group, last) : DS_MAX_GROUPS;
        if (kept < DS_MAX_GROUPS) {
            heirs[kept] = group;
        } else {
            vacant |= 1U << group;
        }
    }
    return vacant;
}

static void apportion(const show_Sequence *sequence, uint32_t among, uint32_t count, uint32_t *sizes) {
    double whole = 0;
    for (uint32_t group = 0; group < ds_group_count(sequence); group++)
        whole += among >> group & 1 ? ds_group_part(sequence, group) : 0;
    /* A start that is safely too low, from which few steps are left. */
    double sure = count > DS_MAX_GROUPS && whole > 0 ? count - DS_MAX_GROUPS : 0;
    for (uint32_t group = 0; sure > 0 && group < ds_group_count(sequence); group++) {
        sizes[group] = among >> group & 1 ? (uint32_t)(ds_group_part(sequence, group) / whole * sure) : 0;
        count -= sizes[group];
    }
    for (; count; count--) sizes[ds_neediest_group(sequence, sizes, among)]++;
}

static void regroup(const regrouping *self, const uint64_t *order, uint32_t count) {
    seating memory = seating_in(self->scratch);
    uint32_t heirs[DS_MAX_GROUPS];
    uint32_t vacant = find_heirs(self, heirs);
    ds_deal deal = {.drones = memory.loose, .place = place_of_seat, .user = self};
    for (uint32_t k = 0; k < count; k++) {
        uint32_t rank = (uint32_t)order[k];
        memory.seats[rank].group = heirs[memory.seats[rank].group];
        if (memory.seats[rank].group == DS_MAX_GROUPS) memory.loose[deal.count++] = memory.positions[rank];
    }
    if (!deal.count) return;
    apportion(ds_playing(self->timeline, self->playhead), vacant, deal.count, deal.wanted);
    ds_deal_out(&deal, memory.dealt, vy_world_pool(self->scratch->world), vy_world_isa(self->scratch->world));
    const ds_point *next = memory.dealt;
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) {
        for (uint32_t k = 0; k < deal.wanted[group]; k++) memory.seats[memory.loose[next++->id].id].group = group;
    }
}

static bool is_same_figure(ds_figure a, ds_figure b) {
    return a.file == b.file && a.scale == b.scale && vy_length_squared(vy_sub(a.position, b.position)) == 0 &&
           vy_length_squared(vy_sub(a.rotation, b.rotation)) == 0;
}

/* Whether the group has just held the same formation under Morph, and so has nothing to match. */
static bool holds_on(const regrouping *self, uint32_t group) {
    const show_Sequence *sequence = ds_playing(self->timeline, self->playhead);
    const show_Sequence *last = ds_played_before(self->timeline, self->playhead);
    uint32_t kept = ds_same_group(sequence, group, last);
    if (!self->playhead.start || kept == DS_MAX_GROUPS) return false;
    const show_Morph *morph = ds_group_value(last, kept, &show_Morph_component);
    const show_Orbit *orbit = ds_group_value(sequence, group, &show_Orbit_component);
    bool turned_back = ds_group_value(last, kept, &show_Orbit_component) && !(orbit && orbit->carryOn);
    bool cloud, was_cloud;
    return morph && morph->duration <= last->duration && !turned_back &&
           is_same_figure(figure_of(sequence, group, &cloud), figure_of(last, kept, &was_cloud)) && cloud == was_cloud;
}

static void plan_matching(const regrouping *self, show_Roster *roster) {
    uint64_t work = 0;
    roster->holding = 0;
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) {
        if (!roster->sizes[group]) continue;
        if (!self->scratch->recounted && holds_on(self, group)) {
            roster->holding |= 1U << group;
        } else {
            work += ds_matching_work(roster->sizes[group]);
        }
    }
    uint64_t ticks = work / MATCHING_WORK_A_TICK;
    roster->matchingTicks = ticks < MAX_MATCHING_TICKS ? (uint32_t)ticks : MAX_MATCHING_TICKS;
}

/* Drones keep their order, so a formation that is listed again finds each on its place. */
static void give_out_seats(const regrouping *self, show_Roster *roster, bool starts) {
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) roster->sizes[group] = 0;
    if (!roster->drones) return;

    seating memory = seating_in(self->scratch);
    const uint64_t *order = sort_by_seat(memory, roster->drones);
    if (starts) regroup(self, order, roster->drones);
    for (uint32_t k = 0; k < roster->drones; k++) {
        show_Seat *seat = &memory.seats[(uint32_t)order[k]];
        seat->index = roster->sizes[seat->group]++;
    }
}

SHOW_SYSTEM(GiveOutSeats) {
    regrouping change = {in->programme->timeline, in->playhead, out->scratch};
    if (out->scratch->seating) give_out_seats(&change, &out->roster, in->tick == in->playhead.start);
    if (out->roster.inUse && out->roster.since == in->tick) plan_matching(&change, &out->roster);
}

SHOW_SYSTEM(TakeSeats) {
    if (!in->scratch->seating || in->drones.rank >= in->scratch->capacity) return;
    show_Seat seat = seating_in(in->scratch).seats[in->drones.rank];
    out->seat.index = seat.index;
    if (seat.group != in->seat.group) out->set_seat(out, in->entity, &seat);
}
