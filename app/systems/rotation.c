#include "systems/common.h"

SHOW_SYSTEM(ExpireSpin) {
    if (has_expired(in->spin.age, in->spin.duration)) out->remove_spin(out);
}

SHOW_SYSTEM(RequestSpin) {
    const show_SpinAnimationRequest *request = &in->spin_animation_request;
    out->add_spin(out, &(show_Spin){.commonAxis = request->axis,
                                    .isRandomAxis = request->isRandomAxis,
                                    .minSpeed = request->minSpeed,
                                    .maxSpeed = vy_max(request->maxSpeed, request->minSpeed),
                                    .duration = request->duration,
                                    .resetRotation = request->resetRotation});
}

/* The fraction of `turns`, times 2^32. The sum rounds to that unit, and leaves the count in its low bits. */
VY_INLINE uint32_t fixed_turns(double turns) {
    union {
        double value;
        uint64_t bits;
    } sum = {turns + 0x1.8p20};
    return (uint32_t)sum.bits;
}

SHOW_SYSTEM(StartSpin) {
    vy_vec3 axis =
        vy_select3(in->spin.isRandomAxis, vy_random_direction(in->seed, STREAM_SPIN_AXIS), in->spin.commonAxis);
    float speed = vy_random_range(in->seed, STREAM_SPIN_SPEED, in->spin.minSpeed, in->spin.maxSpeed);
    vy_quat now = in->transform.rotation;
    bool reset = in->spin.resetRotation;
    out->spin.base = (vy_quat){vy_select(reset, 0, now.x), vy_select(reset, 0, now.y), vy_select(reset, 0, now.z),
                               vy_select(reset, 1, now.w)};
    out->spin.opposite = vy_quat_mul(out->spin.base, (vy_quat){axis.x, axis.y, axis.z, 0});
    out->spin.step =
        fixed_turns(vy_select(vy_length_squared(axis) > 0, speed, 0) * (VY_TURNS_PER_RADIAN / DS_TICK_RATE));
}

/* The product wraps at whole turns, so the angle is as exact after a day as at first. */
SHOW_SYSTEM(ApplySpin) {
    float half_angle = (float)(int32_t)(in->spin.step * (in->tick - in->spin.created)) * 0x1p-33F;
    float cosine = vy_sin_quarter_(0.25F - vy_abs(half_angle));
    float sine = vy_sin_quarter_(half_angle);
    vy_quat a = in->spin.base;
    vy_quat b = in->spin.opposite;
    out->transform.rotation = (vy_quat){a.x * cosine + b.x * sine, a.y * cosine + b.y * sine, a.z * cosine + b.z * sine,
                                        a.w * cosine + b.w * sine};
}

SHOW_SYSTEM(FaceVelocity) {
    float share = vy_min(in->dt * in->velocity_rotation.rotateSpeed, 1);
    out->transform.rotation = vy_quat_face(out->transform.rotation, in->direction.value, share);
}

SHOW_SYSTEM(FaceInFormation) {
    float share = vy_min(in->dt * in->formation_rotation.rotateSpeed, 1);
    out->transform.rotation = vy_quat_face(out->transform.rotation, in->direction.value, share);
}
