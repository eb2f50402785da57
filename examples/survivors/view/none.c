#include "view.h"

static bool refuse(vy_error *error) {
    *error = (vy_error){.status = VY_ERROR_UNSUPPORTED, .message = "this build has no OpenGL, so it cannot draw"};
    return false;
}

bool view_play(session_options options, vy_tick end, vy_error *error) {
    (void)options, (void)end;
    return refuse(error);
}

bool view_save_picture(const peer *shown, const char *path, vy_error *error) {
    (void)shown, (void)path;
    return refuse(error);
}
