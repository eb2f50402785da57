/* The commands that draw. Each returns its exit status. */
#ifndef DRONESHOW_VIEW_COMMANDS_H
#define DRONESHOW_VIEW_COMMANDS_H

#include "cli/options.h"

int ds_play(const ds_options *options, ds_log *log);
int ds_render(const ds_options *options, ds_log *log);

/* What `play` does when there is no display: saves one picture under a name that is free, and says where. */
int ds_render_instead(const ds_options *options, ds_log *log);

#endif
