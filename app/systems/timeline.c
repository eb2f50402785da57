#include "systems/timeline.h"

#include "show/systems.h"

SHOW_SYSTEM(Direct) {
    if (in->tick < out->playhead.end) return;
    const show_Timeline *timeline = in->programme->timeline;
    vy_components previous = VY_NO_COMPONENTS;
    if (out->playhead.end) previous = ds_playing(timeline, out->playhead)->components;
    out->playhead = ds_playhead_next(timeline, out->playhead);
    out->assign_drones(out, ds_playing(timeline, out->playhead)->components, previous);
}
