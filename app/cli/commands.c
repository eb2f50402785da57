#include "cli/commands.h"

static int no_window(const ds_options *options, ds_log *log) {
    (void)options;
    ds_say(ds_log_reporter(log), VY_LOG_ERROR,
           "this build has no window and cannot draw; install GLFW, libepoxy, cglm and stb and build again, or use "
           "`droneshow sim`");
    return DS_EXIT_FAILURE;
}

const ds_command ds_commands[] = {
    {"play", DS_PLAY, NULL, "play the show in a window", no_window},
    {"sim", DS_SIM, NULL, "play the timeline once without drawing, and report on it", ds_sim},
    {"render", DS_RENDER, NULL, "draw the show into a picture or a video", no_window},
    {"check", DS_CHECK, NULL, "report every problem in the show's files", ds_check},
    {0},
};
