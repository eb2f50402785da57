#include "view/shoot.h"

#include <math.h>

#include "os/host.h"

/* Seconds that mean a whole tick may miss it by rounding. */
static const double TICK_TOLERANCE = 1e-6;
/* Late enough in a sequence for the drones to have arrived. */
static const double TELLING_SHARE = 0.75;

bool ds_shoot_open(ds_shoot *shoot, const ds_options *options, ds_log *log) {
    *shoot = (ds_shoot){.options = options, .reporter = ds_log_reporter(log)};
    os_catch_interrupts(); /* so that an export can clear up */
    ds_script_options script_options = ds_options_for_script(options, shoot->reporter);
    if (ds_script_load(&script_options, &shoot->script) != VY_OK) return false;
    ds_show_options show_options = ds_options_for_show(options, shoot->script, shoot->reporter);
    return ds_show_open(shoot->script, &show_options, &shoot->show) == VY_OK &&
           ds_screen_open(&shoot->screen, options, shoot->script, shoot->reporter, true);
}

void ds_shoot_close(ds_shoot *shoot) {
    rd_image_free(&shoot->image);
    ds_screen_close(&shoot->screen);
    ds_show_close(shoot->show);
    ds_script_free(shoot->script);
    os_end_if_interrupted();
}

/* The first tick always runs: before it, drones lack the first sequence's shape and colour. */
bool ds_shoot_reach(ds_shoot *shoot, double moment) {
    while (!os_is_interrupted() && vy_world_tick(ds_show_world(shoot->show)) < fmax(moment - TICK_TOLERANCE, 1)) {
        if (ds_show_step(shoot->show) != VY_OK) return false;
    }
    return !os_is_interrupted();
}

bool ds_shoot_draw(ds_shoot *shoot, double moment) {
    if (!ds_shoot_reach(shoot, moment)) return false;
    double behind = vy_world_tick(ds_show_world(shoot->show)) - moment;
    if (behind < TICK_TOLERANCE) behind = 0;
    return ds_picture_begin(&shoot->screen, shoot->show, ds_picture_camera(shoot->show, behind), behind) &&
           ds_picture_end(&shoot->screen);
}

bool ds_shoot_take(ds_shoot *shoot, double moment, rd_image *image) {
    vy_error error;
    return ds_shoot_draw(shoot, moment) &&
           ds_succeeded(shoot->reporter, rd_read(shoot->screen.renderer, image, &error), &error);
}

double ds_telling_moment(const ds_script *script, uint32_t sequence) {
    vy_tick start = ds_script_start(script, sequence);
    return start + ceil((ds_script_start(script, sequence + 1) - start) * TELLING_SHARE);
}

bool ds_shoot_range(const ds_shoot *shoot, double *from, double *to) {
    const ds_options *options = shoot->options;
    *from = options->from.value * DS_TICK_RATE;
    *to = options->to.given ? options->to.value * DS_TICK_RATE : ds_script_ticks(shoot->script);
    if (*from < *to) return true;
    ds_say(shoot->reporter, VY_LOG_ERROR, "--from is %g s, but the timeline ends at %g s; give --to as well to loop",
           options->from.value, *to / DS_TICK_RATE);
    return false;
}
