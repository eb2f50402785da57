#include "cli/commands.h"

#ifdef DS_HAS_GL
#include "view/commands.h"
#define IF_GL(command) command
#else
#define IF_GL(command) no_window

static int no_window(const ds_options *options, ds_log *log) {
    (void)options;
    ds_say(ds_log_reporter(log), VY_LOG_ERROR,
           "this build has no window and cannot draw; install GLFW, libepoxy, cglm and stb and build again, or use "
           "`droneshow sim`");
    return DS_EXIT_FAILURE;
}
#endif

const ds_command ds_commands[] = {
    {"play", DS_PLAY, NULL, "play the show in a window", IF_GL(ds_play)},
    {"sim", DS_SIM, NULL, "play the timeline once without drawing, and report on it", ds_sim},
    {"render", DS_RENDER, NULL, "draw the show into a picture or a video", IF_GL(ds_render)},
    {"check", DS_CHECK, NULL, "report every problem in the show's files", ds_check},
    {"new", DS_NEW, "DIR", "make a small show to start from", ds_new},
    {0},
};
