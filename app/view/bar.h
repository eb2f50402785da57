/* The timeline bar along the bottom of the window, with the names of the sequences. */
#ifndef DRONESHOW_VIEW_BAR_H
#define DRONESHOW_VIEW_BAR_H

#include "render/render.h"
#include "view/player.h"

/* Sizes and positions are in points. */
bool ds_bar_holds(vy_vec2 window, vy_vec2 pointer);
vy_tick ds_bar_tick(const ds_script *script, vy_vec2 window, float x);

/* `pointer` is null unless it is over the bar; then the bar tells what a click would go to. */
void ds_bar_draw(rd_renderer *renderer, const ds_player *player, vy_vec2 window, const vy_vec2 *pointer);

#endif
