/* Dividing points by a plane, so that each side gets an exact number of them. */
#ifndef DRONESHOW_MATCH_SPLIT_H
#define DRONESHOW_MATCH_SPLIT_H

#include <volery/math.h>

typedef struct ds_point {
    float at[3]; /* finite, and small enough to square */
    uint32_t id;
} ds_point;

/* Brings any position into that range. One that is not a number goes to its edge. */
VY_INLINE vy_vec3 ds_tame(vy_vec3 position) {
    const float far = 1e12F;
    return vy_v3(vy_select(vy_abs(position.x) < far, position.x, far),
                 vy_select(vy_abs(position.y) < far, position.y, far),
                 vy_select(vy_abs(position.z) < far, position.z, far));
}

VY_INLINE ds_point ds_point_at(vy_vec3 position, uint32_t id) {
    return (ds_point){{position.x, position.y, position.z}, id};
}

VY_INLINE vy_vec3 ds_position_of(ds_point point) {
    return vy_v3(point.at[0], point.at[1], point.at[2]);
}

/* Moves the `lower` points that are least along an axis to the front. Among more than a few, ties go by the next
 * axes. `spare` has room for `count`, and is overwritten. */
void ds_split(ds_point *points, uint32_t count, uint32_t lower, uint32_t axis, ds_point *spare);

#endif
