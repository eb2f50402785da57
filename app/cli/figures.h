/* What `sim` measures, and how it prints that. */
#ifndef DRONESHOW_CLI_FIGURES_H
#define DRONESHOW_CLI_FIGURES_H

#include <stdio.h>

#include "show/show.h"

/* Of the whole swarm at one moment. */
typedef struct ds_sample {
    double time;
    double centroid[3], spread[3]; /* the mean and the standard deviation of position */
    double speed;                  /* the mean */
    double polarization;           /* the length of the mean unit velocity */
    double color[3];               /* the mean */
} ds_sample;

/* One run through a sequence, or through as much of it as was played. */
typedef struct ds_pass {
    const char *name;
    uint32_t steps, sample_count;
    double total_ms, median_ms, max_ms, switch_ms;
    uint64_t searches;
    ds_sample samples[2]; /* at its middle and at its end */
} ds_pass;

typedef struct ds_run {
    ds_pass *passes;
    size_t count;
    double total_ms; /* also of passes that were not kept */
    bool profiled;
} ds_run;

ds_sample ds_sample_of(const vy_world *world);

void ds_print_json(const ds_show *show, const ds_run *run);
void ds_print_pass(const ds_pass *pass, bool first);
void ds_print_totals(const ds_show *show, const ds_run *run);
void ds_print_profile(const vy_world *world);

#endif
