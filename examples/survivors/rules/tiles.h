/* Questions about the tile map, for the rules, the bots and the view. */
#ifndef SURVIVORS_TILES_H
#define SURVIVORS_TILES_H

#include "survivors.h"

enum { MAP_SIDE = 128, MAP_TILES = MAP_SIDE * MAP_SIDE };
enum { TILE_WALL, TILE_FLOOR, TILE_DOOR };

/* Fills the map from the level's rows. Its rim is always wall. */
void map_lay(survivors_Map *map, const survivors_Level *level);

/* Wraps round, so any position gives a tile. */
VY_INLINE int tile_at(vy_vec2 position) {
    return (vy_to_i32(position.y) & (MAP_SIDE - 1)) * MAP_SIDE + (vy_to_i32(position.x) & (MAP_SIDE - 1));
}

VY_INLINE bool is_floor(const survivors_Map *map, vy_vec2 position) {
    return map->tiles[tile_at(position)] == TILE_FLOOR;
}

/* A step of the flow field is two bits of x and two of y, each one more than the move. */
VY_INLINE vy_vec2 flow_at(const survivors_Map *map, vy_vec2 position) {
    int step = (int)map->flow[tile_at(position)];
    return vy_v2((float)((step & 3) - 1), (float)((step >> 2) - 1));
}

/* Line of sight, tested every half a tile or less. */
VY_INLINE bool in_sight(const survivors_Map *map, vy_vec2 from, vy_vec2 to) {
    int steps = vy_to_i32(2 * vy_length2(vy_sub2(to, from))) + 1;
    vy_vec2 step = vy_scale2(vy_sub2(to, from), 1 / (float)steps);
    for (int k = 1; k <= steps; k++) {
        if (!is_floor(map, vy_add2(from, vy_scale2(step, (float)k)))) return false;
    }
    return true;
}

#endif
