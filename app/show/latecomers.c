#include "show/latecomers.h"

#include <stdlib.h>

#include "systems/groups.h"

typedef struct crowd {
    vy_world *world;
    show_Playhead playhead;
    const show_Sequence *sequence;
    uint32_t sizes[DS_MAX_GROUPS];
    vy_entity oldest[DS_MAX_GROUPS];
} crowd;

static uint32_t group_of(const vy_world *world, vy_entity drone) {
    show_Seat seat = {0};
    show_Seat_get(world, drone, &seat);
    return ds_group_index(seat.group);
}

/* The caller frees it. It is null if memory has run out. */
static vy_entity *list_in_order(const vy_world *world, const vy_query *query, uint32_t first, uint32_t *count) {
    vy_entity *listed = malloc(((size_t)*count + 1) * sizeof *listed);
    *count = listed ? vy_query_in_order(world, query, first, listed, *count) : 0;
    return listed;
}

static crowd crowd_of(vy_world *world, const show_Timeline *timeline) {
    crowd found = {.world = world};
    show_Playhead_get(world, &found.playhead);
    found.sequence = ds_playing(timeline, found.playhead);
    for (vy_iter it = vy_query_iter(world, &show_Seated); vy_iter_next(&it);)
        found.sizes[ds_group_index(show_Seat_columns_of(it.span).group)] += it.span.count;
    return found;
}

static bool is_in_groups(const crowd *self) {
    return self->playhead.end && self->sequence->groups.count;
}

static vy_status find_oldest(crowd *self) {
    uint32_t count = is_in_groups(self) ? vy_query_count(self->world, &show_Drones) : 1;
    vy_entity *drones = list_in_order(self->world, &show_Drones, 0, &count);
    if (!drones) return VY_ERROR_MEMORY;
    for (; count; count--) self->oldest[group_of(self->world, drones[count - 1])] = drones[count - 1];
    free(drones);
    return VY_OK;
}

static vy_status catch_up(crowd *self, vy_entity drone) {
    vy_tick start = self->playhead.start;
    if (!is_in_groups(self)) return vy_catch_up(self->world, drone, self->sequence->components, start, self->oldest[0]);
    show_Seat seat = {ds_neediest_group(self->sequence, self->sizes, UINT32_MAX), show_Seat_defaults.index};
    self->sizes[seat.group]++;
    vy_status status = show_Seat_add(self->world, drone, &seat);
    if (status == VY_OK) status = vy_catch_up(self->world, drone, self->sequence->components, start, 0);
    if (status != VY_OK) return status;
    return vy_catch_up(self->world, drone, ds_group_at(self->sequence, seat.group)->components, start,
                       self->oldest[seat.group]);
}

/* The roster notices a new count by itself, but as many may have left as have joined. */
static vy_status ask_for_seats(vy_world *world) {
    show_Roster roster = {0};
    show_Roster_get(world, &roster);
    roster.drones = 0;
    return show_Roster_set(world, &roster);
}

vy_status ds_join(vy_world *world, const show_Timeline *timeline, vy_components prefab, uint32_t count) {
    crowd self = crowd_of(world, timeline);
    if (!self.playhead.end) return vy_spawn_many(world, prefab, count, NULL);
    vy_entity *late = malloc(count * sizeof *late);
    vy_status status = late ? find_oldest(&self) : VY_ERROR_MEMORY;
    if (status == VY_OK) status = vy_spawn_many(world, prefab, count, late);
    if (status == VY_OK) {
        for (uint32_t k = 0; k < count && status == VY_OK && show_Drone_has(world, late[k]); k++)
            status = catch_up(&self, late[k]);
        if (status == VY_OK) status = ask_for_seats(world);
        for (uint32_t k = count; status != VY_OK && k > 0; k--) vy_destroy(world, late[k - 1]);
    }
    free(late);
    return status;
}

vy_status ds_leave(vy_world *world, const show_Timeline *timeline, uint32_t count) {
    crowd self = crowd_of(world, timeline);
    uint32_t present = vy_world_entities(world);
    uint32_t leaving[DS_MAX_GROUPS] = {0};
    bool by_group = is_in_groups(&self) && vy_query_count(world, &show_Seated) == present;
    for (uint32_t k = 0; by_group && k < count; k++) {
        uint32_t group = ds_fullest_group(self.sequence, self.sizes);
        self.sizes[group]--;
        leaving[group]++;
    }
    uint32_t left = by_group ? present : count;
    vy_entity *newest = list_in_order(world, &show_Swarm, present - left, &left);
    vy_status status = newest ? VY_OK : VY_ERROR_MEMORY;
    for (; left && status == VY_OK; left--) {
        uint32_t *wanted = by_group ? &leaving[group_of(world, newest[left - 1])] : &count;
        if (!*wanted) continue;
        --*wanted;
        status = vy_destroy(world, newest[left - 1]);
    }
    free(newest);
    return status;
}
