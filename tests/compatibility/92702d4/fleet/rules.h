/* The numbers of the game, and where its stations stand. */
#ifndef FLEET_RULES_H
#define FLEET_RULES_H

#include <volery/random.h>

enum { STARTING_MONEY = 100, SHIP_PRICE = 1, SHIP_BOUNTY = 1 };
enum { SHIP_SHIELDS = 1, SHIP_RECHARGE = 2 * 60, STATION_SHIELDS = 5, STATION_RECHARGE = 5 * 60 };
enum { MOST_NEIGHBOURS = 32 };

#define SHIP_RADIUS 0.8F
#define SHIP_SPEED 16.0F
#define SHIP_AGILITY 4.0F
#define LAUNCH_SPEED 48.0F
#define STATION_RADIUS 3.0F
#define STATION_SPACING 80.0F

/* Stations stand roughly on a grid with the shape of the window. */
VY_INLINE vy_vec2 grid_for(uint32_t count) {
    uint32_t columns = (uint32_t)(vy_sqrt((float)count * 16 / 9) + 0.5F);
    uint32_t rows = (count + columns - 1) / columns;
    return vy_v2((float)columns, (float)rows);
}

VY_INLINE vy_vec2 station_position(uint32_t k, uint32_t count) {
    vy_vec2 grid = grid_for(count);
    uint32_t row = k / (uint32_t)grid.x, column = k % (uint32_t)grid.x;
    vy_vec2 cell = {(float)column + vy_random_range(k, 0, 0.25F, 0.75F),
                    (float)row + vy_random_range(k, 1, 0.25F, 0.75F)};
    return vy_scale2(vy_sub2(cell, vy_scale2(grid, 0.5F)), STATION_SPACING);
}

#endif
