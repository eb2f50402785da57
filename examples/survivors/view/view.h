/* The window and the picture. A build with no OpenGL has none.c in place of the rest of this folder. */
#ifndef SURVIVORS_VIEW_H
#define SURVIVORS_VIEW_H

#include "../session.h"

/* The keyboard is the first player, and a bot the second, until the window closes or the tick `end` comes. */
bool view_play(session_options options, vy_tick end, vy_error *error);

bool view_save_picture(const peer *shown, const char *path, vy_error *error);

#endif
