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

SHOW_SYSTEM(StartSpin) {
    vy_vec3 axis =
        vy_select3(in->spin.isRandomAxis, vy_random_direction(in->seed, STREAM_SPIN_AXIS), in->spin.commonAxis);
    float speed = vy_random_range(in->seed, STREAM_SPIN_SPEED, in->spin.minSpeed, in->spin.maxSpeed);
    vy_quat now = in->transform.rotation;
    bool reset = in->spin.resetRotation;
    out->spin.base = (vy_quat){vy_select(reset, 0, now.x), vy_select(reset, 0, now.y), vy_select(reset, 0, now.z),
                               vy_select(reset, 1, now.w)};
    out->spin.axis = axis;
    out->spin.speed = vy_select(vy_length_squared(axis) > 0, speed, 0);
}

SHOW_SYSTEM(ApplySpin) {
    float turns = vy_turns(in->spin.age * VY_TURNS_PER_RADIAN * in->spin.speed);
    out->transform.rotation = vy_quat_mul(in->spin.base, vy_quat_axis_turns(in->spin.axis, turns));
}

SHOW_SYSTEM(FaceVelocity) {
    float share = vy_min(in->dt * in->velocity_rotation.rotateSpeed, 1);
    out->transform.rotation = vy_quat_face(out->transform.rotation, in->direction.value, share);
}

SHOW_SYSTEM(FaceInFormation) {
    float share = vy_min(in->dt * in->formation_rotation.rotateSpeed, 1);
    out->transform.rotation = vy_quat_face(out->transform.rotation, in->direction.value, share);
}
