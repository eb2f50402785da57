#include "hierarchy/systems.h"

HIERARCHY_SYSTEM(Turn) {
    vy_quat turn = vy_quat_axis_turns(vy_v3(0, 1, 0), in->spin.turns_per_second * in->dt);
    out->local.rotation = vy_quat_normalize(vy_quat_mul(out->local.rotation, turn));
}

HIERARCHY_SYSTEM(Compose) {
    hierarchy_Global parent = in->parent.found ? in->parent.global : (hierarchy_Global){{0, 0, 0}, {0, 0, 0, 1}, 1};
    vy_vec3 offset = vy_quat_rotate(parent.rotation, vy_scale(in->local.position, parent.scale));
    out->global.position = vy_add(parent.position, offset);
    out->global.rotation = vy_quat_mul(parent.rotation, in->local.rotation);
    out->global.scale = parent.scale * in->local.scale;
}
