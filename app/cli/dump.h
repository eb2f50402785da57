/* The swarm as CSV, a row a drone in spawn order. */
#ifndef DRONESHOW_CLI_DUMP_H
#define DRONESHOW_CLI_DUMP_H

#include "show/show.h"

/* A file appears whole or not at all; a pipe or a device is written to directly. On failure errno has the cause. */
bool ds_dump(const vy_world *world, const char *path);

#endif
