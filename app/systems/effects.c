#include <float.h>

#include "systems/common.h"
#include "systems/scratch.h"

/* How far a glint's dip goes towards black. */
#define DIP 0.75F

VY_INLINE float whole_ticks(double seconds) {
    return vy_floor((float)(seconds * DS_TICK_RATE) + 0.5F);
}

/* For how many ticks a running effect has acted, once this one is over; 0 or less while it waits. */
#define ACTED(in, effect) ((float)((in)->tick - (in)->effect.created) + 1 - whole_ticks((in)->effect.delayTime))

VY_INLINE float progress_of(float acted, double duration) {
    return vy_clamp(acted / vy_max(whole_ticks(duration), 1), 0, 1);
}

VY_INLINE show_Look select_look(bool condition, show_Look yes, show_Look no) {
    return (show_Look){vy_select3(condition, yes.gain, no.gain), vy_select3(condition, yes.glow, no.glow)};
}

VY_INLINE show_Look mix_looks(show_Look from, show_Look to, float progress) {
    return (show_Look){blend(from.gain, to.gain, progress), blend(from.glow, to.glow, progress)};
}

SHOW_SYSTEM(RestoreColor) {
    out->material.color = in->shade.plain;
}

SHOW_SYSTEM(ExpireSweep) {
    if (progress_of(ACTED(in, sweep) - 1, in->sweep.duration) == 1) out->remove_sweep(out);
}

/* It has overridden any wipe that paints, which must not show again. */
SHOW_SYSTEM(ExpireTintFade) {
    if (progress_of(ACTED(in, tint_fade) - 1, in->tint_fade.duration) < 1) return;
    out->remove_tint_fade(out);
    if (in->sweep.paints) out->remove_sweep(out);
}

SHOW_SYSTEM(RequestWipe) {
    const show_Wipe *wipe = &in->wipe;
    out->remove_tint_fade(out);
    out->add_sweep(out, &(show_Sweep){.direction = wipe->direction,
                                      .duration = wipe->duration,
                                      .delayTime = wipe->delayTime,
                                      .softness = wipe->softness,
                                      .paints = wipe->color.present,
                                      .color = wipe->color.present ? rgb(wipe->color.value) : vy_v3(0, 0, 0)});
}

SHOW_SYSTEM(RequestTint) {
    const show_Tint *tint = &in->tint;
    vy_vec3 color = vy_scale(rgb(tint->color), tint->brightness);
    vy_vec3 filter = vy_v3(color.x / 255, color.y / 255, color.z / 255);
    show_Look look = {vy_scale(filter, 1 - tint->opacity), vy_scale(color, tint->opacity)};
    out->add_tint_fade(out, &(show_TintFade){.to = look, .duration = tint->duration, .delayTime = tint->delayTime});
}

/* The count, if it is not there. Should there be too many kinds, the last ones share. */
static __attribute__((noinline)) uint32_t find_extent(const show_Scratch *scratch, vy_vec3 direction, vy_tick created) {
    uint32_t k = 0;
    for (; k < scratch->extent_count && k < DS_MAX_GROUPS - 1; k++) {
        const ds_extent *each = &scratch->extents[k];
        if (each->created == created && vy_length_squared(vy_sub(each->direction, direction)) == 0) break;
    }
    return k;
}

#define ALONG(in, row)                                                                                            \
    vy_dot((in)->sweep.direction, ds_tame(vy_v3((in)->transform.position.x[row], (in)->transform.position.y[row], \
                                                (in)->transform.position.z[row])))

/* Turns a float's bits into an integer that sorts as the float does, and back. A minimum of floats does not vectorise.
 */
VY_INLINE int32_t in_order(int32_t bits) {
    return bits ^ (bits < 0 ? INT32_MAX : 0);
}

SHOW_SYSTEM(MeasureSweep) {
    show_Scratch *scratch = out->scratch;
    uint32_t found = find_extent(scratch, in->sweep.direction, in->sweep.created);
    if (found == scratch->extent_count)
        scratch->extents[scratch->extent_count++] =
            (ds_extent){in->sweep.direction, in->sweep.created, INT32_MAX, INT32_MIN};
    int32_t low = scratch->extents[found].low, high = scratch->extents[found].high;
    for (uint32_t row = 0; row < in->count; row++) {
        int32_t along = in_order((int32_t)vy_bits_(ALONG(in, row)));
        low = along < low ? along : low;
        high = along > high ? along : high;
    }
    scratch->extents[found].low = low;
    scratch->extents[found].high = high;
}

/* Drones that are all on one spot count as the far side. */
SHOW_SYSTEM(AdvanceSweep) {
    ds_extent extent = in->scratch->extents[find_extent(in->scratch, in->sweep.direction, in->sweep.created)];
    float high = vy_from_bits_((uint32_t)in_order(extent.high));
    float width = vy_max(high - vy_from_bits_((uint32_t)in_order(extent.low)), 1e-6F);
    float softness = vy_max(in->sweep.softness, 1e-6F);
    float progress = progress_of(ACTED(in, sweep), in->sweep.duration);
    float edge = vy_select(progress < 1, progress * (1 + softness), FLT_MAX);
    for (uint32_t row = 0; row < in->count; row++) {
        float share = 1 - (high - ALONG(in, row)) / width;
        out->sweep.passed[row] = vy_clamp((edge - share) / softness, 0, 1);
    }
}

/* This and the next start from the look as their delay ends, since another effect may change it until then. */
SHOW_SYSTEM(ApplySweep) {
    out->sweep.from = select_look(ACTED(in, sweep) <= 1, out->shade.look, out->sweep.from);
    show_Look painted = mix_looks(out->sweep.from, (show_Look){.glow = in->sweep.color}, out->sweep.passed);
    show_Look lifted = select_look(in->tick == in->sweep.created, (show_Look){.gain = {1, 1, 1}}, out->shade.look);
    out->shade.look = select_look(in->sweep.paints, painted, lifted);
}

SHOW_SYSTEM(ApplyTintFade) {
    out->tint_fade.from = select_look(ACTED(in, tint_fade) <= 1, out->shade.look, out->tint_fade.from);
    float progress = progress_of(ACTED(in, tint_fade), in->tint_fade.duration);
    out->shade.look = mix_looks(out->tint_fade.from, in->tint_fade.to, progress);
}

SHOW_SYSTEM(KeepColor) {
    out->shade.plain = in->material.color;
}

SHOW_SYSTEM(ApplyShade) {
    vy_vec3 shown = vy_add(vy_mul(out->material.color, in->shade.look.gain), in->shade.look.glow);
    out->material.color = vy_v3(vy_min(shown.x, 255), vy_min(shown.y, 255), vy_min(shown.z, 255));
}

/* A drone's time is cut into rounds of its own, and it glints once in each, at a random moment. */
SHOW_SYSTEM(ApplySparkle) {
    double rounds = in->sparkle.age * in->sparkle.rate;
    uint32_t whole = (uint32_t)rounds;
    float within = (float)(rounds - whole) + vy_random(in->seed, STREAM_SPARKLE_PHASE);
    uint32_t round = whole + (within >= 1);
    within -= vy_select(within >= 1, 1, 0);

    float length = vy_min(in->sparkle.duration * in->sparkle.rate, 1);
    float start = vy_random(vy_hash2(in->seed, round), STREAM_SPARKLE_MOMENT) * (1 - length);
    bool glints = (within > start) & (within < start + length);
    float wave = vy_select(glints, vy_sin_turns((within - start) / length), 0);
    vy_vec3 flashed = vy_mix(out->material.color, rgb(in->sparkle.color), vy_max(wave, 0));
    out->material.color = vy_scale(flashed, 1 + DIP * vy_min(wave, 0));
}

SHOW_SYSTEM(HideAheadOfSweep) {
    out->material.color = vy_scale(out->material.color, vy_select(in->sweep.paints, 1, in->sweep.passed));
}
