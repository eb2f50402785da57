#include "view/bookmarks.h"

#include "show/show.h"

/* With 32-bit addresses this is a page, which a phone ends if it grows large. */
enum {
    BUDGET_BYTES = (sizeof(void *) > 4 ? 512 : 128) << 20,
    MOST_DRONE_BYTES = 300,
    SHORTEST_STRETCH = DS_TICK_RATE / 2
};

void ds_bookmarks_plan(ds_bookmarks *bookmarks, uint32_t drones, vy_tick timeline_ticks) {
    ds_bookmarks_clear(bookmarks);
    uint32_t count = BUDGET_BYTES / MOST_DRONE_BYTES / (drones + 1);
    if (!count) return;
    if (count > DS_MAX_BOOKMARKS) count = DS_MAX_BOOKMARKS;
    vy_tick stretch = (timeline_ticks - 1) / count + 1;
    bookmarks->stretch = stretch < SHORTEST_STRETCH ? SHORTEST_STRETCH : stretch;
    bookmarks->count = (timeline_ticks - 1) / bookmarks->stretch + 1;
}

void ds_bookmarks_clear(ds_bookmarks *bookmarks) {
    for (uint32_t k = 0; k < bookmarks->count; k++) vy_snapshot_destroy(bookmarks->items[k].snapshot);
    *bookmarks = (ds_bookmarks){0};
}

void ds_bookmarks_offer(ds_bookmarks *bookmarks, const vy_world *world) {
    vy_tick tick = vy_world_tick(world);
    if (!bookmarks->count || !tick) return;
    uint32_t index = (tick - 1) / bookmarks->stretch;
    if (index >= bookmarks->count || bookmarks->items[index].snapshot) return;
    bookmarks->items[index].tick = tick;
    if (vy_snapshot_take(world, NULL, &bookmarks->items[index].snapshot) != VY_OK) ds_bookmarks_clear(bookmarks);
}

const ds_bookmark *ds_bookmarks_before(const ds_bookmarks *bookmarks, vy_tick tick) {
    for (uint32_t k = bookmarks->count; k > 0; k--) {
        const ds_bookmark *bookmark = &bookmarks->items[k - 1];
        if (bookmark->snapshot && bookmark->tick <= tick) return bookmark;
    }
    return NULL;
}
