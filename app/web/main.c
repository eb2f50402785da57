/* droneshow in a browser. page.js calls main with the options of `droneshow play` each time that the show is started,
 * and the browser then calls for each frame. */
#include <emscripten.h>
#include <emscripten/html5.h>

#include "view/viewer.h"

/* The widest formation of our show needs a picture of this shape. */
static const float LEAST_ASPECT = 1.5F;

// clang-format off
EM_JS(void, tell_frame, (uint32_t drones, bool paused, bool by_hand), { Module["onFrame"](drones, paused, by_hand); })
EM_JS(void, tell_end, (bool failed), { Module["onEnd"](failed); })
// clang-format on

static ds_options options;
static ds_log messages;
static ds_viewer viewer;

static void end(bool failed) {
    ds_viewer_close(&viewer);
    tell_end(failed);
}

/* Returns whether there is to be another. */
static EM_BOOL run_frame(double milliseconds, void *user) {
    (void)user;
    double now = milliseconds / 1e3;
    bool stirred = ds_viewer_take_input(&viewer);
    if (!stirred && ds_viewer_is_idle(&viewer, now)) return true;
    if (viewer.quit || !ds_viewer_frame(&viewer, now)) {
        end(!viewer.quit);
        return false;
    }
    tell_frame(viewer.player.options.drones, viewer.player.paused, viewer.by_hand);
    return true;
}

static bool start(void) {
    if (options.at.given && options.from.given) return !ds_options_refuse("choose one of --at and --from");
    options.root = "/";
    messages = (ds_log){.level = options.log_level};
    viewer.notices.next = ds_log_reporter(&messages);
    ds_script_options reading = ds_options_for_script(&options, ds_notices_reporter(&viewer.notices));
    ds_script *script = NULL;
    if (ds_script_load(&reading, &script) == VY_OK) return ds_viewer_open(&viewer, script);
    ds_script_free(script);
    return false;
}

const ds_command ds_commands[] = {{"play", DS_PLAY, NULL, "play the show in a page", NULL}, {0}};

int main(int argc, char **argv) {
    /* The page has buttons where a window names keys. */
    viewer = (ds_viewer){.options = &options, .least_aspect = LEAST_ASPECT, .no_hints = true};
    if (ds_options_parse(argc, argv, &options) && start()) {
        emscripten_request_animation_frame_loop(run_frame, NULL);
    } else {
        end(true);
    }
    return DS_EXIT_OK;
}
