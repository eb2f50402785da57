#include "show/show.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/timestep.h"
#include "os/host.h"
#include "show/latecomers.h"
#include "show/prepare.h"
#include "show/source.h"
#include "systems/camera.h"
#include "systems/scratch.h"

/* The least that a drone takes, whatever the show. */
enum { DRONE_BYTES = 128 };

struct ds_show {
    const ds_script *script;
    vy_world *world;
    show_Programme programme;
    show_Scratch scratch;
    ds_reporter reporter;
    vy_components prefab; /* less its Scene components, which are set once */
    double lag;           /* in ticks */
    bool told_of_positions;
    vy_component_value prefab_items[];
};

static void hear_world(void *user, vy_log_level level, const char *message) {
    const ds_show *show = user;
    ds_say(show->reporter, level, "%s", message);
}

static show_Playhead playhead_of(const ds_show *show) {
    show_Playhead playhead = {0};
    show_Playhead_get(show->world, &playhead);
    return playhead;
}

static vy_status set_scene(ds_show *show) {
    show_SceneLighting lighting = show_SceneLighting_defaults;
    lighting.fillColor = vy_rgba(3, 3, 13, 255);
    vy_status status = show_SceneLighting_set(show->world, &lighting);
    show_CameraRig rig = ds_camera_rig(ds_script_config(show->script)->camera.position);
    if (status == VY_OK) status = show_CameraRig_set(show->world, &rig);

    vy_components prefab = ds_script_prefab(show->script)->components;
    show->prefab.items = show->prefab_items;
    for (uint32_t k = 0; k < prefab.count && status == VY_OK; k++) {
        vy_component_value item = prefab.items[k];
        if (vy_component_describe(item.component).storage == VY_STORAGE_SCENE) {
            status = vy_scene_set(show->world, item.component, item.value);
        } else {
            show->prefab_items[show->prefab.count++] = item;
        }
    }
    return status;
}

static vy_status create_world(ds_show *show, const ds_show_options *options) {
    if (options->isa != VY_ISA_BEST && !vy_isa_supported(options->isa)) {
        ds_say(show->reporter, VY_LOG_ERROR, "this processor or this build cannot run %s; leave out --isa",
               vy_isa_name(options->isa));
        return VY_ERROR_UNSUPPORTED;
    }
    vy_world_options world_options = {.threads = options->threads,
                                      .seed = options->seed,
                                      .isa = options->isa,
                                      .allocator = options->allocator,
                                      .log = hear_world,
                                      .log_user = show};
    vy_status status = vy_world_create(&show_schema, &world_options, &show->world);
    if (status == VY_OK) status = show_Programme_bind(show->world, &show->programme);
    show->scratch = (show_Scratch){.world = show->world, .allocator = options->allocator};
    if (status == VY_OK) status = show_Scratch_bind(show->world, &show->scratch);
    if (status == VY_OK) status = set_scene(show);
    if (status == VY_OK && options->inspect) status = options->inspect(show->world);
    if (status != VY_OK) {
        ds_say(show->reporter, VY_LOG_ERROR, "cannot start the show: %s%s", vy_status_text(status),
               options->threads > 1 ? "; try fewer threads" : "");
    }
    return status;
}

vy_status ds_show_open(const ds_script *script, const ds_show_options *options, ds_show **opened) {
    *opened = NULL;
    ds_show *show = calloc(1, sizeof *show + ds_script_prefab(script)->components.count * sizeof *show->prefab_items);
    if (!show) {
        ds_say(options->reporter, VY_LOG_ERROR, "out of memory");
        return VY_ERROR_MEMORY;
    }
    show->script = script;
    show->programme.timeline = ds_script_timeline(script);
    show->reporter = options->reporter;
    vy_status status = create_world(show, options);
    if (status == VY_OK) status = ds_show_add_drones(show, options->drones);
    if (status == VY_OK) ds_show_prepare(show);
    if (status != VY_OK) {
        ds_show_close(show);
        return status;
    }
    ds_say(show->reporter, VY_LOG_INFO, "timeline `%s`: %u drones, %u threads, %s", show->programme.timeline->name,
           options->drones, vy_world_threads(show->world), vy_isa_name(vy_world_isa(show->world)));
    *opened = show;
    return VY_OK;
}

void ds_show_close(ds_show *show) {
    if (!show) return;
    vy_world_destroy(show->world);
    ds_scratch_release(&show->scratch);
    free(show);
}

void ds_show_prepare(ds_show *show) {
    if (ds_prepare_switches(show->world, show->programme.timeline))
        (void)ds_scratch_reserve(&show->scratch, vy_query_count(show->world, &show_Drones));
}

vy_world *ds_show_world(const ds_show *show) {
    return show->world;
}

ds_sequence ds_show_sequence(const ds_show *show) {
    const show_Timeline *timeline = show->programme.timeline;
    show_Playhead playhead = playhead_of(show);
    if (!playhead.end) playhead = ds_playhead_next(timeline, playhead);
    const char *name = ds_playing(timeline, playhead)->name;
    return (ds_sequence){name ? name : "", playhead.sequence, playhead.start, playhead.end - playhead.start};
}

static uint32_t count_lost(vy_span span) {
    show_Transform_columns transform = show_Transform_columns_of(span);
    uint32_t lost = 0;
    for (uint32_t row = 0; row < span.count; row++) {
        /* Zero times a number that is not finite is NaN. */
        float zero = 0 * transform.position.x[row] + 0 * transform.position.y[row] + 0 * transform.position.z[row];
        lost += zero != 0;
    }
    return lost;
}

void ds_show_check_positions(ds_show *show) {
    if (show->told_of_positions) return;
    uint32_t lost = 0;
    for (vy_iter it = vy_query_iter(show->world, &show_Swarm); vy_iter_next(&it);) lost += count_lost(it.span);
    if (!lost) return;

    show->told_of_positions = true;
    ds_sequence sequence = ds_show_sequence(show);
    char path[32];
    snprintf(path, sizeof path, "sequences[%u]", sequence.index);
    ds_source timeline = {&show_Timeline_type, ds_script_timeline_file(show->script), .reporter = show->reporter};
    ds_source_problem(&timeline, VY_LOG_WARNING, path,
                      "in sequence `%s`, the position of %u of %u drones is no longer finite at %.2f s; weaken its "
                      "forces or its Steering",
                      sequence.name, lost, ds_show_drones(show), (double)vy_world_tick(show->world) / DS_TICK_RATE);
}

vy_status ds_show_step(ds_show *show) {
    show->scratch.out_of_memory = false;
    vy_status status = vy_world_step(show->world);
    if (show->scratch.out_of_memory) status = VY_ERROR_MEMORY;
    ds_sequence sequence = ds_show_sequence(show);
    if (status != VY_OK) {
        ds_say(show->reporter, VY_LOG_ERROR, "the show stopped in sequence `%s`: %s%s", sequence.name,
               vy_status_text(status), status == VY_ERROR_MEMORY ? "; try fewer drones" : "");
        return status;
    }
    vy_tick done = vy_world_tick(show->world) - sequence.start;
    if (done == 1) {
        ds_say(show->reporter, VY_LOG_INFO, "sequence `%s` starts at %.2f s", sequence.name,
               (double)sequence.start / DS_TICK_RATE);
    }
    if (done == sequence.length || done % DS_TICK_RATE == 0) ds_show_check_positions(show);
    return VY_OK;
}

vy_status ds_show_advance(ds_show *show, double seconds) {
    vy_tick ticks = vy_timestep_take(show->lag + fmin(fmax(seconds, 0), 0.1) * DS_TICK_RATE, &show->lag);
    /* Not vy_world_advance, which would run them all as one frame: the show checks and reports after each. */
    vy_status status = VY_OK;
    for (; ticks && status == VY_OK; ticks--) status = ds_show_step(show);
    return status;
}

double ds_show_lag(const ds_show *show) {
    return vy_timestep_lag_seconds(show->lag, DS_TICK_RATE);
}

uint32_t ds_show_drones(const ds_show *show) {
    return vy_world_entities(show->world);
}

/* Linux promises memory that it does not have, and kills the program that touches it. */
static bool could_fit(uint64_t drones) {
    uint64_t memory = os_physical_memory();
    return !memory || drones * DRONE_BYTES < memory;
}

vy_status ds_show_add_drones(ds_show *show, uint32_t count) {
    if (!count) return VY_OK;
    uint64_t total = (uint64_t)ds_show_drones(show) + count;
    if (total > DS_MAX_DRONES) {
        ds_say(show->reporter, VY_LOG_ERROR, "cannot add %u drones: the limit is %d in all", count, DS_MAX_DRONES);
        return VY_ERROR_LIMIT;
    }
    vy_status status =
        could_fit(total) ? ds_join(show->world, show->programme.timeline, show->prefab, count) : VY_ERROR_MEMORY;
    if (status != VY_OK)
        ds_say(show->reporter, VY_LOG_ERROR, "cannot add %u drones: %s; try fewer", count, vy_status_text(status));
    return status;
}

vy_status ds_show_remove_drones(ds_show *show, uint32_t count) {
    uint32_t present = ds_show_drones(show);
    if (count > present) count = present;
    if (!count) return VY_OK;
    vy_status status = ds_leave(show->world, show->programme.timeline, count);
    if (status != VY_OK) ds_say(show->reporter, VY_LOG_ERROR, "cannot remove drones: %s", vy_status_text(status));
    return status;
}
