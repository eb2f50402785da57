/* Rollback snapshots of one show, spread over the first time round its timeline, so that a seek need not start from the
 * first tick. They take at most 512 MiB, or 128 in a browser; a show too large for that has none. */
#ifndef DRONESHOW_VIEW_BOOKMARKS_H
#define DRONESHOW_VIEW_BOOKMARKS_H

#include <volery/snapshot.h>

enum { DS_MAX_BOOKMARKS = 64 };

typedef struct ds_bookmark {
    vy_snapshot *snapshot;
    vy_tick tick;
} ds_bookmark;

/* All zero holds none and takes none. */
typedef struct ds_bookmarks {
    uint32_t count;  /* of stretches of the timeline; each may have one bookmark */
    vy_tick stretch; /* in ticks */
    ds_bookmark items[DS_MAX_BOOKMARKS];
} ds_bookmarks;

/* Forgets all, and plans for a new show. */
void ds_bookmarks_plan(ds_bookmarks *bookmarks, uint32_t drones, vy_tick timeline_ticks);
/* Forgets all, and takes no more. */
void ds_bookmarks_clear(ds_bookmarks *bookmarks);

/* Takes one if the world's stretch has none. A lack of memory clears them. */
void ds_bookmarks_offer(ds_bookmarks *bookmarks, const vy_world *world);
/* The latest that is not after `tick`, or null. */
const ds_bookmark *ds_bookmarks_before(const ds_bookmarks *bookmarks, vy_tick tick);

#endif
