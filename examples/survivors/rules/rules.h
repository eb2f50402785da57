/* What the files of system bodies share. */
#ifndef SURVIVORS_RULES_H
#define SURVIVORS_RULES_H

#include "keys.h"
#include "numbers.h"
#include "survivors/systems.h"
#include "tiles.h"

VY_INLINE bool second_is_nearer(const survivors_Party *party, vy_vec2 to) {
    return vy_length_squared2(vy_sub2(party->members[1].position, to)) <
           vy_length_squared2(vy_sub2(party->members[0].position, to));
}

VY_INLINE vy_vec2 nearest_hero(const survivors_Party *party, vy_vec2 to) {
    return vy_select2(second_is_nearer(party, to), party->members[1].position, party->members[0].position);
}

VY_INLINE vy_search around(vy_vec2 center, float radius, vy_search_order order) {
    return (vy_search){.center = {center.x, center.y, 0}, .radius = radius, .order = order};
}

/* How many times a hero has that buff. */
VY_INLINE float stacks_of(const survivors_Buffs *buffs, survivors_Boon boon) {
    for (uint32_t k = 0; k < buffs->active.count; k++) {
        if (buffs->active.items[k].boon == boon) return (float)buffs->active.items[k].stacks;
    }
    return 0;
}

#endif
