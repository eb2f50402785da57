/* Each command returns its exit status. */
#ifndef DRONESHOW_CLI_COMMANDS_H
#define DRONESHOW_CLI_COMMANDS_H

#include "cli/options.h"

int ds_sim(const ds_options *options, ds_log *log);
int ds_check(const ds_options *options, ds_log *log);
int ds_new(const ds_options *options, ds_log *log);

#endif
