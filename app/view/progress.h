/* A progress bar on standard error: one line that is redrawn on a terminal, and a line for each tenth elsewhere. */
#ifndef DRONESHOW_VIEW_PROGRESS_H
#define DRONESHOW_VIEW_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ds_progress {
    uint64_t total, done;
    double began, printed;
    bool terminal;
} ds_progress;

ds_progress ds_progress_begin(uint64_t frames);
/* One more frame is done. */
void ds_progress_step(ds_progress *progress);

#endif
