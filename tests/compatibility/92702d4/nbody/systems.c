#include "nbody/systems.h"

NBODY_SYSTEM(DriftBefore) {
    out->body.position = vy_add(out->body.position, vy_scale(in->body.velocity, in->dt / 2));
}

/* A mass meets itself too, but at no offset, so it adds nothing. */
NBODY_SYSTEM(Attract) {
    vy_vec3 pull = {0, 0, 0};
    for (uint32_t item = 0; item < vy_space_count(in->masses); item++) {
        nbody_Masses_item other = nbody_Masses_get(in->masses, item);
        vy_vec3 offset = vy_sub(other.body.position, in->body.position);
        float squared = vy_length_squared(offset) + in->gravity.softening * in->gravity.softening;
        pull = vy_add(pull, vy_scale(offset, other.mass.value / (squared * vy_sqrt(squared))));
    }
    out->body.velocity = vy_add(out->body.velocity, vy_scale(pull, in->dt));
}

NBODY_SYSTEM(DriftAfter) {
    out->body.position = vy_add(out->body.position, vy_scale(in->body.velocity, in->dt / 2));
}
