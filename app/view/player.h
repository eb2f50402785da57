/* Plays, pauses and seeks a show. Seeking gives the state that playing would, and is spread over frames, so that the
 * window stays alive. Functions that return false have reported why. */
#ifndef DRONESHOW_VIEW_PLAYER_H
#define DRONESHOW_VIEW_PLAYER_H

#include "show/show.h"
#include "view/bookmarks.h"

typedef struct ds_take {
    ds_script *script;
    ds_show *show;
} ds_take;

/* Starts as all zero but for `options` and `last_tick`. */
typedef struct ds_player {
    ds_show_options options; /* `drones` follows the show */
    vy_tick last_tick;       /* playing stops here */
    ds_take live;
    ds_take held;           /* the one before `live`, which stays on screen until that has caught up */
    vy_tick goal;           /* of the seek; 0 when there is none */
    ds_bookmarks bookmarks; /* of `live` */
    bool jumped_back;       /* to a bookmark, since the last frame */
    bool paused;
    bool on_tick; /* the picture shows the end of the last tick, and not a moment inside it */
} ds_player;

/* Where a player is, or is going, in the timeline. */
typedef struct ds_place {
    uint32_t sequence;
    vy_tick tick; /* as counted the first time round: from 1 to the timeline's length */
} ds_place;

/* Takes the script, and plays it up to `tick`. On failure it frees the script, and the old one plays on. */
bool ds_player_load(ds_player *player, ds_script *script, uint32_t drones, vy_tick tick);
void ds_player_close(ds_player *player);

/* Plays for `seconds`, or seeks for about `budget` seconds. */
bool ds_player_update(ds_player *player, double seconds, double budget);

void ds_player_pause(ds_player *player, bool paused);
/* Pauses, one tick later or earlier. */
void ds_player_step(ds_player *player, bool forwards);
/* Goes on from the nearest bookmark. Going back after the count has changed starts the show again, with that count. */
void ds_player_seek(ds_player *player, vy_tick tick);
/* Adds drones, or removes them when `change` is negative. */
void ds_player_add_drones(ds_player *player, int64_t change);

ds_place ds_player_place(const ds_player *player);
/* The tick of another script that is as far into the same sequence. */
vy_tick ds_player_tick_in(const ds_player *player, const ds_script *other);

/* What to draw, and its `behind` for ds_picture_begin. */
const ds_show *ds_player_shown(const ds_player *player);
double ds_player_behind(const ds_player *player);

/* The sequence that a tick from 1 to the timeline's length belongs to, and its name. */
uint32_t ds_sequence_at(const ds_script *script, vy_tick tick);
const char *ds_sequence_name(const ds_script *script, uint32_t sequence);

/* A moment as 1:05.25, with the gap that follows it in a label. */
typedef struct ds_clock_time {
    char text[32];
} ds_clock_time;

ds_clock_time ds_time_of(double ticks);

#endif
