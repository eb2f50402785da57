#include "fragmented/systems.h"
#include "update/systems.h"
#include "workload.h"

UPDATE_SYSTEM(Accelerate) {
    out->velocity.value = vy_add(out->velocity.value, vy_scale(in->acceleration.value, in->dt));
}

UPDATE_SYSTEM(Drag) {
    out->velocity.value = vy_scale(out->velocity.value, DRAG);
}

UPDATE_SYSTEM(Heal) {
    int32_t points = out->health.points + in->regeneration.points;
    out->health.points = points < out->health.most ? points : out->health.most;
}

UPDATE_SYSTEM(Hurt) {
    int32_t points = out->health.points - in->poison.points;
    out->health.points = points > 0 ? points : 0;
}

UPDATE_SYSTEM(Move) {
    out->position.value = vy_add(out->position.value, vy_scale(in->velocity.value, in->dt));
}

UPDATE_SYSTEM(Age) {
    out->lifetime.seconds += in->dt;
}

UPDATE_SYSTEM(Turn) {
    out->spin.angle += out->spin.rate * in->dt;
}

FRAGMENTED_SYSTEM(Move) {
    out->position.value = vy_add(out->position.value, vy_scale(in->velocity.value, in->dt));
}
