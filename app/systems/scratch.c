#include "systems/scratch.h"

#include <string.h>

#include "core/alloc.h"
#include "show/systems.h"

void ds_scratch_forget_matchings(show_Scratch *self) {
    memset(self->jobs, 0, sizeof self->jobs);
}

bool ds_scratch_reserve(show_Scratch *self, uint32_t drones) {
    if (drones <= self->capacity) return true;
    uint64_t size = (uint64_t)drones * DS_MATCHING_POINTS * sizeof(ds_point);
    ds_scratch_release(self);
    /* Zeroing it now spares a later tick the page faults. */
    self->points = vy_is_addressable(size) ? vy_allocate_zeroed(&self->allocator, (size_t)size) : NULL;
    if (self->points) self->capacity = drones;
    return self->points != NULL;
}

void ds_scratch_release(show_Scratch *self) {
    vy_release(&self->allocator, self->points);
    self->points = NULL;
    self->capacity = 0;
    ds_scratch_forget_matchings(self);
}

SHOW_SYSTEM(ClearScratch) {
    show_Scratch *self = out->scratch;
    self->seating = false;
    self->extent_count = 0;
    for (uint32_t group = 0; group < DS_MAX_GROUPS; group++) {
        self->headings[group] = vy_quat_identity();
        self->jobs[group].due = self->jobs[group].launches = false;
    }
}
