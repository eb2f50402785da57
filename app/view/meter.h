/* The overlay's figures: the frame rate, and where the time goes. */
#ifndef DRONESHOW_VIEW_METER_H
#define DRONESHOW_VIEW_METER_H

#include "render/render.h"
#include "view/player.h"

enum { DS_METER_FRAMES = 120, DS_METER_ROWS = 8 };

typedef struct ds_cost {
    const char *name;
    double ms;
} ds_cost;

/* The dearest first. */
typedef struct ds_costs {
    ds_cost rows[DS_METER_ROWS];
    uint32_t count;
} ds_costs;

/* In seconds. */
typedef struct ds_frame_times {
    double whole, simulate, fill, draw;
} ds_frame_times;

/* Starts as all zero. What it shows is a mean over half a second, so that it can be read. */
typedef struct ds_meter {
    float graph[DS_METER_FRAMES]; /* ms a frame, the newest last */
    ds_frame_times sums, means;
    uint32_t frames;
    vy_tick since;
    ds_costs phases, systems; /* for each tick */
} ds_meter;

/* Counts a frame that played. The world's systems are timed only while `profiling`. */
void ds_meter_count(ds_meter *meter, vy_world *world, ds_frame_times times, bool profiling);
/* After frames that did not play, since the world may have jumped. */
void ds_meter_skip(ds_meter *meter, vy_world *world);

/* Returns its panel. */
rd_rect ds_meter_draw(const ds_meter *meter, rd_renderer *renderer, const ds_player *player, float top);

#endif
