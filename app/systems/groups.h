/* The arithmetic of a sequence's groups. One that lists none has one, with no name and no components. */
#ifndef DRONESHOW_SYSTEMS_GROUPS_H
#define DRONESHOW_SYSTEMS_GROUPS_H

#include "match/deal.h"
#include "systems/timeline.h"

_Static_assert(sizeof show_Roster_defaults.sizes == DS_MAX_GROUPS * sizeof(uint32_t), "a size for each group");

/* A snapshot may hold any number. */
VY_INLINE uint32_t ds_group_index(uint32_t group) {
    return group % DS_MAX_GROUPS;
}

uint32_t ds_group_count(const show_Sequence *sequence);
/* Past the list, it is that of a sequence with none. */
const show_Group *ds_group_at(const show_Sequence *sequence, uint32_t group);

/* What a group's drones get of a component, from the group or else from its sequence; null if neither lists it. */
const void *ds_group_value(const show_Sequence *sequence, uint32_t group, const vy_component *component);

/* The group of `other` that has the same name, or DS_MAX_GROUPS. Groups that share a name pair off in order. */
uint32_t ds_namesake(const show_Sequence *sequence, uint32_t group, const show_Sequence *other);
/* The same, if it also has the same part of the whole. Such groups have the same drones. */
uint32_t ds_same_group(const show_Sequence *sequence, uint32_t group, const show_Sequence *other);
/* The group of the last sequence whose turn a group carries on: its namesake, or else the first. */
uint32_t ds_forerunner(const show_Timeline *timeline, show_Playhead playhead, uint32_t group);

/* A group's share, over the sum of them all. */
double ds_group_part(const show_Sequence *sequence, uint32_t group);
/* Of groups with these sizes, the one that the next drone should join, and the one that should lose a drone first. Each
 * step keeps the sizes as near to the shares as they can be. Bit g of `among` admits group g. */
uint32_t ds_neediest_group(const show_Sequence *sequence, const uint32_t *sizes, uint32_t among);
uint32_t ds_fullest_group(const show_Sequence *sequence, const uint32_t *sizes);

#endif
