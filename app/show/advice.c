#include "show/advice.h"

#include <stdio.h>

#include "systems/timeline.h"

/* A prefab or a sequence. */
typedef struct subject {
    ds_source *source;
    char path[48];
    vy_components listed;
    vy_components inherited; /* what is left of the prefab's */
    bool complete;           /* the drones are known to have nothing else */
} subject;

static const void *find(vy_components components, const vy_component *component) {
    for (uint32_t k = 0; k < components.count; k++) {
        vy_component_value item = components.items[k];
        if (item.component == component) return item.value ? item.value : vy_component_describe(component).defaults;
    }
    return NULL;
}

#define LISTED(subject, name) ((const show_##name *)find((subject)->listed, &show_##name##_component))
#define HAS(subject, name) (LISTED(subject, name) || find((subject)->inherited, &show_##name##_component))

/* `where` is a component, or one of its fields. */
static void say(const subject *about, vy_log_level level, const char *where, const char *message) {
    char path[128];
    snprintf(path, sizeof path, "%s.%s", about->path, where);
    ds_source_problem(about->source, level, path, "%s", message);
}

static void warn_if(bool condition, const subject *about, const char *where, const char *message) {
    if (condition) say(about, VY_LOG_WARNING, where, message);
}

static bool is_zero(vy_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* The schema's tables say which fields are formations and directions, so a new component needs no rule here. */
static void check_fields(const subject *about, vy_component_value item) {
    vy_component_info component = vy_component_describe(item.component);
    for (uint32_t k = 0; item.value && k < component.field_count; k++) {
        vy_field_info field = vy_component_field(item.component, k);
        const void *value = (const char *)item.value + field.offset;
        char where[80];
        snprintf(where, sizeof where, "%s.%s", component.name, field.json_name);
        if (field.kind == VY_KIND_ASSET && field.element == &show_Formation_type) {
            const show_Formation *formation = *(const show_Formation *const *)value;
            if (formation && !formation->points.count)
                say(about, VY_LOG_ERROR, where, "this formation has no points; give it one at least");
        }
        if (field.kind == VY_KIND_VEC3 && field.normalized) {
            const vy_vec3 *usual = (const void *)((const char *)component.defaults + field.offset);
            warn_if(is_zero(*(const vy_vec3 *)value) && !is_zero(*usual), about, where,
                    "this vector is too short to have a direction, so it has no effect");
        }
    }
}

static void check_values(const subject *about) {
    for (uint32_t k = 0; k < about->listed.count; k++) check_fields(about, about->listed.items[k]);

    const show_SpinAnimationRequest *spin = LISTED(about, SpinAnimationRequest);
    warn_if(spin && !spin->isRandomAxis && is_zero(spin->axis) && (spin->minSpeed != 0 || spin->maxSpeed > 0), about,
            "SpinAnimationRequest", "a spin with no axis has no effect; give `axis` or `isRandomAxis`");
    const show_SpeedConstraint *speed = LISTED(about, SpeedConstraint);
    warn_if(speed && speed->min > speed->max, about, "SpeedConstraint.min",
            "`min` has no effect, since it is above `max`; raise `max`");
    const show_MaterialRequest *material = LISTED(about, MaterialRequest);
    warn_if(material && !material->color.present && !material->shaderType.present, about, "MaterialRequest",
            "this has no effect; give `color` or `shaderType`");
    const show_FormationRotation *facing = LISTED(about, FormationRotation);
    warn_if(facing && facing->rotateSpeed == 0, about, "FormationRotation",
            "this has no effect while `rotateSpeed` is 0; try 5");
}

static void check_company(const subject *about) {
    bool cloud = HAS(about, FormationComponentPointCloud);
    bool formation = cloud || HAS(about, FormationComponentWireframe);
    warn_if(cloud && LISTED(about, FormationComponentWireframe), about, "FormationComponentWireframe",
            "a wireframe has no effect beside a point cloud; keep one of them");
    if (!about->complete) return;

    warn_if(LISTED(about, Boids) && !HAS(about, SpatialPartition), about, "Boids",
            "Boids has no effect without SpatialPartition; add `\"SpatialPartition\": {}`");
    warn_if(LISTED(about, SpatialPartition) && !HAS(about, Boids), about, "SpatialPartition",
            "SpatialPartition has no effect without Boids, and takes time");
    warn_if(LISTED(about, RandomSwirlAxisRequest) && !HAS(about, Swirl), about, "RandomSwirlAxisRequest",
            "RandomSwirlAxisRequest has no effect without Swirl; add `\"Swirl\": {}`");
    const char *unsteered = "a formation moves no drone without Steering; add `\"Steering\": {}`";
    warn_if(LISTED(about, FormationComponentWireframe) && !HAS(about, Steering), about, "FormationComponentWireframe",
            unsteered);
    warn_if(LISTED(about, FormationComponentPointCloud) && !HAS(about, Steering), about, "FormationComponentPointCloud",
            unsteered);
    warn_if(LISTED(about, Orbit) && !formation, about, "Orbit",
            "with no formation, Orbit turns the last targets further in every tick, ever faster; add a formation");
}

void ds_advise_on_prefab(ds_source *source, const show_Prefab *prefab) {
    subject about = {.source = source, .path = "components", .listed = prefab->components};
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
        if (!find(listed, items[k].component)) items[kept++] = items[k];
    }
    return kept;
}

static void check_sequence(const subject *about, const show_Sequence *sequence, const show_Sequence *next) {
    check_values(about);
    check_company(about);
    warn_if(LISTED(about, Drone) && !find(next->components, &show_Drone_component), about, "Drone",
            "the drones lose Drone when this sequence ends, and the timeline then has no effect");
    const show_ColorBlink *blink = LISTED(about, ColorBlink);
    warn_if(blink && blink->delayTime >= sequence->duration, about, "ColorBlink.delayTime",
            "the blink has no effect, since the sequence ends before its delay does");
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
        subject about = {source, "", sequence->components, {inherited, left}, prefab != NULL};
        snprintf(about.path, sizeof about.path, "sequences[%u].components", k);
        if (ds_source_is_sound(source, k))
            check_sequence(&about, sequence, &timeline->sequences.items[(k + 1) % count]);
        left = drop_listed(inherited, left, sequence->components);

        playhead = ds_playhead_next(timeline, playhead);
        if (playhead.end == UINT32_MAX && playhead.start < UINT32_MAX) {
            snprintf(about.path, sizeof about.path, "sequences[%u]", k);
            say(&about, VY_LOG_ERROR, "duration", "the timeline is longer than the limit of 828 days");
        }
    }
}
