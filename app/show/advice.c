#include "show/advice.h"

#include <stdio.h>

#include "show/color_advice.h"
#include "systems/groups.h"

static bool is_zero(vy_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* The schema's tables say which fields are formations and directions, so a new component needs no rule here. */
static void check_fields(const ds_subject *about, vy_component_value item) {
    vy_component_info component = vy_component_describe(item.component);
    for (uint32_t k = 0; item.value && k < component.field_count; k++) {
        vy_field_info field = vy_component_field(item.component, k);
        const void *value = (const char *)item.value + field.offset;
        char where[80];
        snprintf(where, sizeof where, "%s.%s", component.name, field.json_name);
        if (field.kind == VY_KIND_ASSET && field.element == &show_Formation_type) {
            const show_Formation *formation = *(const show_Formation *const *)value;
            if (formation && !formation->points.count)
                ds_remark(about, VY_LOG_ERROR, where, "this formation has no points; give it one at least");
        }
        if (field.kind == VY_KIND_VEC3 && field.normalized) {
            const vy_vec3 *usual = (const void *)((const char *)component.defaults + field.offset);
            ds_warn_if(is_zero(*(const vy_vec3 *)value) && !is_zero(*usual), about, where,
                       "this vector is too short to have a direction, so it has no effect");
        }
    }
}

static void check_values(const ds_subject *about) {
    for (uint32_t k = 0; k < about->listed.count; k++) check_fields(about, about->listed.items[k]);

    const show_SpinAnimationRequest *spin = LISTED(about, SpinAnimationRequest);
    ds_warn_if(spin && !spin->isRandomAxis && is_zero(spin->axis) && (spin->minSpeed != 0 || spin->maxSpeed > 0), about,
               "SpinAnimationRequest", "a spin with no axis has no effect; give `axis` or `isRandomAxis`");
    const show_SpeedConstraint *speed = LISTED(about, SpeedConstraint);
    ds_warn_if(speed && speed->min > speed->max, about, "SpeedConstraint.min",
               "`min` has no effect, since it is above `max`; raise `max`");
    const show_MaterialRequest *material = LISTED(about, MaterialRequest);
    ds_warn_if(material && !material->color.present && !material->shaderType.present, about, "MaterialRequest",
               "this has no effect; give `color` or `shaderType`");
    const show_FormationRotation *facing = LISTED(about, FormationRotation);
    ds_warn_if(facing && facing->rotateSpeed == 0, about, "FormationRotation",
               "this has no effect while `rotateSpeed` is 0; try 5");
}

static void check_company(const ds_subject *about) {
    bool formation = SOME_HAVE(about, FormationComponentPointCloud) || SOME_HAVE(about, FormationComponentWireframe);
    ds_warn_if(ALL_HAVE(about, FormationComponentPointCloud) && LISTED(about, FormationComponentWireframe), about,
               "FormationComponentWireframe", "a wireframe has no effect beside a point cloud; keep one of them");
    if (!about->complete) return;

    ds_warn_if(LISTED(about, Boids) && !SOME_HAVE(about, SpatialPartition), about, "Boids",
               "Boids has no effect without SpatialPartition; add `\"SpatialPartition\": {}`");
    ds_warn_if(LISTED(about, SpatialPartition) && !SOME_HAVE(about, Boids), about, "SpatialPartition",
               "SpatialPartition has no effect without Boids, and takes time");
    ds_warn_if(LISTED(about, RandomSwirlAxisRequest) && !SOME_HAVE(about, Swirl), about, "RandomSwirlAxisRequest",
               "RandomSwirlAxisRequest has no effect without Swirl; add `\"Swirl\": {}`");
    bool moved = SOME_HAVE(about, Steering) || SOME_HAVE(about, Morph);
    const char *unmoved = "a formation moves no drone without Steering or Morph; add `\"Morph\": {}`";
    ds_warn_if(LISTED(about, FormationComponentWireframe) && !moved, about, "FormationComponentWireframe", unmoved);
    ds_warn_if(LISTED(about, FormationComponentPointCloud) && !moved, about, "FormationComponentPointCloud", unmoved);
    ds_warn_if(LISTED(about, Morph) && !formation, about, "Morph",
               "with no formation, Morph only brings the drones to rest; add a formation");
    ds_warn_if(LISTED(about, Orbit) && !formation && !ALL_HAVE(about, Morph), about, "Orbit",
               "with no formation, Orbit turns the last targets further in every tick, ever faster; add a formation");
}

static const vy_component *const movers[] = {
    &show_Steering_component,
    &show_Gravity_component,
    &show_Attraction_component,
    &show_Lift_component,
    &show_Swirl_component,
    &show_Boundary_component,
    &show_JitterMovement_component,
    &show_Wander_component,
    &show_Dart_component,
    &show_Boids_component,
    &show_Damping_component,
    &show_SpeedConstraint_component,
    &show_PlaneConstraint_component,
};
enum { MOVER_COUNT = sizeof movers / sizeof *movers };

static void check_what_morph_overrides(const ds_subject *about) {
    for (size_t k = 0; k < MOVER_COUNT && ALL_HAVE(about, Morph); k++) {
        ds_warn_if(ds_listed(about->listed, movers[k]), about, vy_component_describe(movers[k]).name,
                   "this has no effect beside Morph, which sets each drone's path; keep one of them");
    }
}

/* Velocity carries on, and under Morph a turn is a velocity. */
static void check_release(const ds_subject *about, const show_Sequence *next) {
    const show_Orbit *orbit = LISTED(about, Orbit);
    if (!orbit || orbit->speed == 0 || !SOME_HAVE(about, Morph)) return;
    ds_subject later = {.sequence = next, .inherited = about->inherited};
    bool moved = SOME_HAVE(&later, Morph) || SOME_HAVE(&later, RandomVelocityRequest);
    for (size_t k = 0; k < MOVER_COUNT; k++) moved |= ds_some_have(&later, movers[k]);
    ds_warn_if(!moved && (orbit->duration == 0 || orbit->duration > about->sequence->duration), about, "Orbit",
               "nothing holds the drones in the next sequence, so this turn flings them apart; list the formation and "
               "Morph there too");
}

void ds_advise_on_prefab(ds_source *source, const show_Prefab *prefab) {
    ds_subject about = {.source = source, .path = "components", .listed = prefab->components};
    check_values(&about);
    check_company(&about);
    if (!LISTED(&about, Drone)) {
        ds_source_problem(source, VY_LOG_WARNING, "components",
                          "the timeline has no effect on a prefab without Drone; add `\"Drone\": {}`");
    }
}

/* What a sequence lists is gone after it, even where the prefab had supplied it. */
static uint32_t drop_listed(vy_component_value *items, uint32_t count, vy_components listed) {
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        if (!ds_listed(listed, items[k].component)) items[kept++] = items[k];
    }
    return kept;
}

static void check_list(const ds_subject *about, const show_Sequence *next) {
    check_values(about);
    check_company(about);
    check_what_morph_overrides(about);
    check_release(about, next);
    ds_advise_on_colors(about, next);
    ds_warn_if(LISTED(about, Drone) && (about->group || !ds_listed(next->components, &show_Drone_component)), about,
               "Drone", "the drones lose Drone when this sequence ends, and the timeline then has no effect");
    double duration = about->sequence->duration;
    const show_ColorBlink *blink = LISTED(about, ColorBlink);
    ds_warn_if(blink && blink->delayTime >= duration, about, "ColorBlink.delayTime",
               "the blink has no effect, since the sequence ends before its delay does");
    const show_Morph *morph = LISTED(about, Morph);
    ds_warn_if(morph && morph->duration > duration && !ds_is_overridden(about, &show_Morph_component), about, "Morph",
               "the sequence ends before the drones arrive; give Morph a shorter `duration`");
}

static void check_groups(const ds_subject *all, uint32_t number, const show_Sequence *next) {
    const show_Sequence *sequence = all->sequence;
    ds_subject about = *all;
    if (sequence->groups.count > DS_MAX_GROUPS) {
        snprintf(about.path, sizeof about.path, "sequences[%u].groups", number);
        ds_source_problem(about.source, VY_LOG_ERROR, about.path,
                          "there are %u groups, and the limit is %d; put some into one formation",
                          sequence->groups.count, DS_MAX_GROUPS);
        return;
    }
    if (sequence->groups.count == 1 && sequence->groups.items->share < 1) {
        snprintf(about.path, sizeof about.path, "sequences[%u].groups[0]", number);
        ds_remark(&about, VY_LOG_WARNING, "share", "a group that is alone takes all the drones; add one for the rest");
    }
    for (uint32_t k = 0; k < sequence->groups.count; k++) {
        about.group = &sequence->groups.items[k];
        about.listed = about.group->components;
        snprintf(about.path, sizeof about.path, "sequences[%u].groups[%u].components", number, k);
        check_list(&about, next);
        for (uint32_t item = 0; item < about.listed.count; item++) {
            vy_component_info component = vy_component_describe(about.listed.items[item].component);
            if (component.storage == VY_STORAGE_SCENE)
                ds_remark(&about, VY_LOG_ERROR, component.name,
                          "this is for the whole scene; move it to the sequence's own `components`");
        }
    }
}

void ds_advise_on_timeline(ds_source *source, const show_Timeline *timeline, const show_Prefab *prefab) {
    uint32_t count = timeline->sequences.count;
    if (!count && source->status == VY_OK)
        ds_source_problem(source, VY_LOG_ERROR, "sequences", "a timeline needs one sequence at least");

    uint32_t left = prefab ? prefab->components.count : 0;
    vy_component_value inherited[left + 1]; /* a component is listed once, so the schema bounds this */
    for (uint32_t k = 0; k < left; k++) inherited[k] = prefab->components.items[k];

    show_Playhead playhead = {0};
    for (uint32_t k = 0; k < count; k++) {
        const show_Sequence *sequence = &timeline->sequences.items[k];
        ds_subject about = {source, "", sequence->components, {inherited, left}, prefab != NULL, sequence, NULL};
        snprintf(about.path, sizeof about.path, "sequences[%u].components", k);
        const show_Sequence *next = &timeline->sequences.items[(k + 1) % count];
        if (ds_source_is_sound(source, k)) {
            check_list(&about, next);
            check_groups(&about, k, next);
        }
        left = drop_listed(inherited, left, sequence->components);

        playhead = ds_playhead_next(timeline, playhead);
        if (playhead.end == UINT32_MAX && playhead.start < UINT32_MAX) {
            snprintf(about.path, sizeof about.path, "sequences[%u]", k);
            ds_remark(&about, VY_LOG_ERROR, "duration", "the timeline is longer than the limit of 828 days");
        }
    }
    if (source->status == VY_OK) ds_advise_on_tints(source, timeline);
}
