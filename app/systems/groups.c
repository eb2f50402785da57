#include "systems/groups.h"

#include <math.h>
#include <string.h>

#include "show/systems.h"

uint32_t ds_group_count(const show_Sequence *sequence) {
    return sequence->groups.count ? sequence->groups.count : 1;
}

const show_Group *ds_group_at(const show_Sequence *sequence, uint32_t group) {
    return group < sequence->groups.count ? &sequence->groups.items[group] : &show_Group_defaults;
}

const void *ds_group_value(const show_Sequence *sequence, uint32_t group, const vy_component *component) {
    const void *own = ds_listed(ds_group_at(sequence, group)->components, component);
    return own ? own : ds_listed(sequence->components, component);
}

static bool is_named(const show_Sequence *sequence, uint32_t group, const char *name) {
    const char *own = ds_group_at(sequence, group)->name;
    return strcmp(own ? own : "", name ? name : "") == 0;
}

uint32_t ds_namesake(const show_Sequence *sequence, uint32_t group, const show_Sequence *other) {
    const char *name = ds_group_at(sequence, group)->name;
    uint32_t earlier = 0;
    for (uint32_t k = 0; k < ds_group_index(group); k++) earlier += is_named(sequence, k, name);
    for (uint32_t k = 0; k < ds_group_count(other); k++) {
        if (is_named(other, k, name) && !earlier--) return k;
    }
    return DS_MAX_GROUPS;
}

uint32_t ds_same_group(const show_Sequence *sequence, uint32_t group, const show_Sequence *other) {
    uint32_t namesake = ds_namesake(sequence, group, other);
    if (namesake == DS_MAX_GROUPS) return namesake;
    return fabs(ds_group_part(sequence, group) - ds_group_part(other, namesake)) < 1e-9 ? namesake : DS_MAX_GROUPS;
}

uint32_t ds_forerunner(const show_Timeline *timeline, show_Playhead playhead, uint32_t group) {
    uint32_t namesake = ds_namesake(ds_playing(timeline, playhead), group, ds_played_before(timeline, playhead));
    return namesake < DS_MAX_GROUPS ? namesake : 0;
}

double ds_group_part(const show_Sequence *sequence, uint32_t group) {
    double inverse = 0; /* a sum of ratios, since that of the shares could overflow */
    for (uint32_t k = 0; k < ds_group_count(sequence); k++)
        inverse += ds_group_at(sequence, k)->share / ds_group_at(sequence, group)->share;
    return 1 / inverse;
}

/* These two are Sainte-Laguë's method of giving out seats, forwards and backwards. */
uint32_t ds_neediest_group(const show_Sequence *sequence, const uint32_t *sizes, uint32_t among) {
    uint32_t found = 0;
    double highest = -1;
    for (uint32_t k = 0; k < ds_group_count(sequence); k++) {
        double claim = ds_group_at(sequence, k)->share / (sizes[k] + 0.5);
        if (among >> k & 1 && claim > highest) {
            highest = claim;
            found = k;
        }
    }
    return found;
}

uint32_t ds_fullest_group(const show_Sequence *sequence, const uint32_t *sizes) {
    uint32_t found = DS_MAX_GROUPS;
    double lowest = 0;
    for (uint32_t k = 0; k < DS_MAX_GROUPS; k++) {
        double claim = ds_group_at(sequence, k)->share / (sizes[k] - 0.5);
        if (sizes[k] && (found == DS_MAX_GROUPS || claim <= lowest)) {
            lowest = claim;
            found = k;
        }
    }
    return ds_group_index(found);
}

/* A group's components go before the next sequence's come, so that what both list is given afresh. */
SHOW_SYSTEM(LeaveGroups) {
    if (in->tick < in->playhead.end || !in->playhead.end) return;
    const show_Group *group = ds_group_at(ds_playing(in->programme->timeline, in->playhead), in->seat.group);
    if (group->components.count) out->assign_drones(out, VY_NO_COMPONENTS, group->components);
}

SHOW_SYSTEM(JoinGroups) {
    if (in->tick != in->playhead.start) return;
    const show_Group *group = ds_group_at(ds_playing(in->programme->timeline, in->playhead), in->seat.group);
    if (group->components.count) out->assign_drones(out, group->components, VY_NO_COMPONENTS);
}
