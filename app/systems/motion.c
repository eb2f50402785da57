#include "systems/common.h"

SHOW_SYSTEM(UpdateDirection) {
    vy_vec3 velocity = in->velocity.value;
    bool at_rest = vy_length_squared(velocity) < VY_TINY_LENGTH_SQUARED;
    out->direction.value = vy_select3(at_rest, out->direction.value, vy_scale(velocity, 1 / vy_length(velocity)));
}

SHOW_SYSTEM(Steer) {
    float drag = 2 * in->steering.dampingRatio * vy_sqrt(in->steering.stiffness);
    vy_vec3 pull = vy_scale(vy_sub(in->target.value, in->transform.position), in->steering.stiffness);
    vy_vec3 acceleration = vy_sub(pull, vy_scale(out->velocity.value, drag));
    out->velocity.value = vy_snap3(vy_add(out->velocity.value, vy_scale(acceleration, in->dt)));
}

SHOW_SYSTEM(Accelerate) {
    out->velocity.value = vy_add(out->velocity.value, vy_scale(in->force.value, in->dt));
}

SHOW_SYSTEM(Damp) {
    out->velocity.value = vy_snap3(vy_scale(out->velocity.value, in->damping.factor));
}

SHOW_SYSTEM(ConstrainSpeed) {
    float speed = vy_length(out->velocity.value);
    float allowed = vy_clamp(speed, in->speed_constraint.min, in->speed_constraint.max);
    bool at_rest = vy_length_squared(out->velocity.value) < VY_TINY_LENGTH_SQUARED;
    out->velocity.value = vy_scale(out->velocity.value, vy_select(at_rest, 1, allowed / speed));
}

SHOW_SYSTEM(ConstrainToPlane) {
    vy_vec3 normal = in->plane_constraint.normal;
    bool behind = vy_dot(in->transform.position, normal) < in->plane_constraint.distance;
    float inwards = vy_min(vy_dot(out->velocity.value, normal), 0);
    out->velocity.value = vy_sub(out->velocity.value, vy_scale(normal, vy_select(behind, inwards, 0)));
}

SHOW_SYSTEM(Move) {
    out->transform.position = vy_add(out->transform.position, vy_scale(in->velocity.value, in->dt));
}
