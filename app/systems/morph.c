#include "systems/common.h"
#include "systems/formations.h"
#include "systems/groups.h"
#include "systems/scratch.h"
#include "world/show_support.h"

enum {
    /* When drones join or leave with less than SHORTEST_DASH to go, all take up to LATE_FLIGHT from then. */
    SHORTEST_DASH = DS_TICK_RATE / 4,
    LATE_FLIGHT = DS_TICK_RATE,
};

/* The seconds in which a drone loses the velocity that it came with. */
#define BRAKING 0.6F

/* The first tick that is no part of a flight which starts `now`. */
static uint64_t end_of_flight(double duration, show_Playhead playhead, vy_tick now) {
    double rounded = duration * DS_TICK_RATE + 0.5;
    uint64_t ticks = rounded >= 0 && rounded < UINT32_MAX ? (uint64_t)rounded : UINT32_MAX;
    uint64_t end = playhead.start + ticks;
    /* Rounding may have given a sequence of the same duration one tick less. */
    if (end == (uint64_t)playhead.end + 1) end--;
    if (now == playhead.start || end >= (uint64_t)now + SHORTEST_DASH) return end;
    return now + (ticks < LATE_FLIGHT ? ticks : LATE_FLIGHT);
}

/* A flight's last tick is spent at rest, so that the next sequence gets no velocity from it. */
static vy_tick landing_tick(uint64_t end, vy_tick now) {
    uint64_t last = end - 1;
    if (end < (uint64_t)now + 2) return now;
    return last - 1 < UINT32_MAX ? (vy_tick)(last - 1) : UINT32_MAX;
}

/* Requests last for a tick, so a flight that starts again in mid-sequence asks the timeline. */
static void choose_paint(const show_PlanFlight_in *in, show_Morph *morph) {
    const show_Sequence *sequence = ds_playing(in->programme->timeline, in->playhead);
    const show_MaterialRequest *listed = ds_group_value(sequence, in->seat.group, &show_MaterialRequest_component);
    if (in->has_formation_component_point_cloud || in->has_color_fade_request ||
        ds_group_value(sequence, in->seat.group, &show_ColorFadeRequest_component))
        return;
    if (in->has_material_request) morph->paint = in->material_request.color;
    if (listed) morph->paint = listed->color;
}

SHOW_SYSTEM(PlanFlight) {
    show_Morph morph = {.duration = in->morph.duration, .launch = in->morph.launch};
    if (in->tick == in->roster.since) {
        morph.landing = landing_tick(end_of_flight(morph.duration, in->playhead, in->tick), in->tick);
        vy_tick half = (morph.landing - in->tick + 1) / 2;
        morph.launch = in->tick + (in->roster.matchingTicks < half ? in->roster.matchingTicks : half);
        choose_paint(in, &morph);
        out->set_morph(out, &morph);
        /* A fade that is still running would hide the blend. */
        bool blends = in->has_formation_component_point_cloud || morph.paint.present;
        if (blends && in->tick == in->playhead.start && !in->has_color_fade_request) out->remove_color_fade(out);
    }
    out->scratch->jobs[ds_group_index(in->seat.group)].launches |= in->tick == morph.launch;
}

SHOW_SYSTEM(MarkLaunch) {
    if (in->scratch->jobs[ds_group_index(in->seat.group)].launches) out->add_launch(out, NULL);
}

/* Where a position would be without the orbit's turn at that age. */
VY_INLINE vy_vec3 unturned(vy_vec3 position, show_Orbit orbit, double age) {
    return vy_add(ds_turn_back(ds_axes_of(ds_orbit_turn(orbit, age)), vy_sub(position, orbit.center)), orbit.center);
}

/* The drone is where the last tick left it, and its velocity says where the one before did. */
SHOW_SYSTEM(StartFlight) {
    const double tick = 1.0 / DS_TICK_RATE;
    vy_vec3 position = ds_tame(in->transform.position);
    vy_vec3 velocity = ds_tame(in->velocity.value);
    vy_vec3 last = unturned(position, DS_ORBIT(in->orbit), in->orbit.age - tick);
    vy_vec3 before =
        unturned(vy_sub(position, vy_scale(velocity, in->dt)), DS_ORBIT(in->orbit), in->orbit.age - 2 * tick);
    out->morph.position = vy_select3(in->has_orbit, last, position);
    out->morph.velocity = vy_select3(in->has_orbit, vy_scale(vy_sub(last, before), DS_TICK_RATE), velocity);
    out->morph.color = in->material.color;
    out->roster.digest =
        vy_hash2(vy_hash2(in->seat.index, vy_bits_(position.x)), vy_bits_(position.y) + 3 * vy_bits_(position.z));
}

/* A seat whose drone has no Morph is taken to have one on its place. */
static void load_places(const ds_matching *matching, ds_figure figure, bool cloud) {
    ds_axes axes = ds_figure_axes(figure);
    for (uint32_t seat = 0; seat < matching->count; seat++) {
        vy_vec3 place = ds_point_count(figure) ? ds_place(figure, axes, cloud, seat, matching->count) : figure.position;
        matching->drones[seat] = matching->places[seat] = ds_point_at(ds_tame(place), seat);
    }
}

SHOW_SYSTEM(OpenMatching) {
    uint32_t group = ds_group_index(in->seat.group), count = in->roster.sizes[group];
    if (in->tick > in->morph.launch || !count || in->roster.holding >> group & 1 || out->scratch->jobs[group].due)
        return;
    uint64_t first = 0, total = 0;
    for (uint32_t k = 0; k < DS_MAX_GROUPS; k++) {
        first += k < group ? in->roster.sizes[k] : 0;
        total += in->roster.sizes[k];
    }
    if (total > UINT32_MAX || !ds_scratch_reserve(out->scratch, (uint32_t)total)) {
        out->scratch->out_of_memory = true;
        return;
    }
    ds_match_job *job = &out->scratch->jobs[group];
    if (job->next != in->tick || job->digest != in->roster.digest || job->matching.count != count) {
        ds_point *memory = out->scratch->points + first * DS_MATCHING_POINTS;
        *job = (ds_match_job){.matching = ds_matching_begin(memory, count),
                              .digest = in->roster.digest,
                              .opened = in->tick,
                              .launch = in->morph.launch};
        bool cloud = in->has_formation_component_point_cloud;
        load_places(&job->matching,
                    cloud ? DS_FIGURE(in->formation_component_point_cloud)
                          : DS_FIGURE(in->formation_component_wireframe),
                    cloud);
    }
    job->due = true;
}

SHOW_SYSTEM(LoadMatching) {
    const ds_match_job *job = &out->scratch->jobs[ds_group_index(in->seat.group)];
    if (!job->due || job->opened != in->tick) return;
    for (uint32_t row = 0; row < in->count; row++) {
        vy_vec3 position = vy_v3(in->morph.position.x[row], in->morph.position.y[row], in->morph.position.z[row]);
        uint32_t seat = in->seat.index[row];
        if (seat < job->matching.count) job->matching.drones[seat] = ds_point_at(ds_tame(position), seat);
    }
}

/* The ticks that open a matching and that use it have enough to do, so the work goes to those between them. */
SHOW_SYSTEM(Match) {
    const vy_world *world = out->scratch->world;
    for (ds_match_job *job = out->scratch->jobs; job < out->scratch->jobs + DS_MAX_GROUPS; job++) {
        if (!job->due) continue;
        bool ends = in->tick + 1 >= job->launch;
        ds_matching_advance(&job->matching, ends ? 1 : in->tick - job->opened, ends ? 1 : job->launch - 1 - job->opened,
                            vy_world_pool(world), vy_world_isa(world));
        job->next = in->tick + 1;
    }
}

SHOW_SYSTEM(TakeMatchedSeat) {
    const ds_match_job *job = &in->scratch->jobs[ds_group_index(in->seat.group)];
    if (job->due && in->tick >= job->launch && out->seat.index < job->matching.count)
        out->seat.index = ds_matching_result(&job->matching)[out->seat.index];
}

SHOW_SYSTEM(Glide) {
    float seconds = vy_min((float)(in->tick - in->roster.since + 1) * in->dt, BRAKING);
    vy_vec3 coasted = vy_add(in->morph.position, vy_scale(in->morph.velocity, seconds * (1 - seconds / (2 * BRAKING))));

    float flown = vy_select(in->tick >= in->morph.launch, (float)(in->tick - in->morph.launch) + 1, 0);
    float progress = ease_in_out(vy_min(flown / ((float)(in->morph.landing - in->morph.launch) + 1), 1));

    /* The formation has just set the target, and a cloud the colour. With neither, the drone only coasts. */
    float cloud = (float)in->has_formation_component_point_cloud;
    float formation = vy_max(cloud, (float)in->has_formation_component_wireframe);
    out->target.value = blend(coasted, out->target.value, progress * formation);
    float paints = vy_select(in->tick <= in->morph.landing, (float)in->morph.paint.present, 0);
    vy_vec3 color = vy_select3(paints > 0, rgb(in->morph.paint.value), out->material.color);
    out->material.color = blend(in->morph.color, color, vy_max(progress, 1 - vy_max(cloud, paints)));
}

SHOW_SYSTEM(HeadForTarget) {
    bool cut = in->tick == in->roster.since && in->tick == in->morph.landing;
    vy_vec3 step = ds_tame(vy_sub(in->target.value, in->transform.position));
    out->velocity.value = vy_scale(step, vy_select(cut, 0, DS_TICK_RATE));
}

SHOW_SYSTEM(SettleOnTarget) {
    out->transform.position = in->target.value;
}
