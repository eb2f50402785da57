#include "rules.h"

#include <string.h>

enum { UNREACHED = 5 }; /* the step that stays in place */

void map_lay(survivors_Map *map, const survivors_Level *level) {
    for (int k = 0; k < MAP_TILES; k++) map->tiles[k] = TILE_WALL;
    map->size = vy_v2(0, vy_min((float)level->rows.count, MAP_SIDE));
    for (uint32_t y = 1; y + 1 < level->rows.count && y + 1 < MAP_SIDE; y++) {
        const char *row = level->rows.items[y];
        size_t length = strlen(row) < MAP_SIDE ? strlen(row) : MAP_SIDE;
        for (size_t x = 1; x + 1 < length; x++) map->tiles[y * MAP_SIDE + x] = row[x] == '#' ? TILE_WALL : TILE_FLOOR;
        map->size.x = vy_max(map->size.x, (float)length);
    }
}

/* A breadth-first search from both heroes at once. It cuts no corner. */
static void flood(survivors_Map *map, const survivors_Party *party) {
    static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    uint16_t queue[MAP_TILES + 2];
    uint32_t count = 0;
    for (int k = 0; k < MAP_TILES; k++) map->flow[k] = UNREACHED;
    for (uint32_t k = 0; k < party->standing; k++) {
        vy_vec2 position = party->members[k].position;
        if (is_floor(map, position)) queue[count++] = (uint16_t)tile_at(position);
    }
    for (uint32_t next = 0; next < count; next++) {
        int from = queue[next];
        for (int k = 0; k < 8; k++) {
            int x = steps[k][0], y = steps[k][1], to = from + y * MAP_SIDE + x;
            if (map->flow[to] != UNREACHED || map->tiles[to] != TILE_FLOOR) continue;
            if (map->tiles[from + x] != TILE_FLOOR || map->tiles[to - x] != TILE_FLOOR) continue;
            map->flow[to] = (uint32_t)((1 - y) << 2 | (1 - x));
            queue[count++] = (uint16_t)to;
        }
    }
}

SURVIVORS_SYSTEM(Survey) {
    for (uint32_t k = 0; k < in->doors.count; k++) {
        survivors_Survey_lookup_Door door = in->lookup_door(in, in->doors.entities[k]);
        vy_vec2 middle = in->lookup_body(in, in->doors.entities[k]).position;
        for (uint32_t n = 0; n < door.width; n++) {
            uint32_t *tile =
                &out->map.tiles[tile_at(vy_v2(middle.x + (float)n - (float)(door.width - 1) / 2, middle.y))];
            if (*tile != TILE_WALL) *tile = door.open ? TILE_FLOOR : TILE_DOOR;
        }
    }
    flood(&out->map, &in->party);
}

SURVIVORS_SYSTEM(Pull) {
    for (uint32_t k = 0; k < in->party.standing && !out->lever.pulled; k++) {
        survivors_Member hero = in->party.members[k];
        if (!(hero.keys & KEY_USE) || vy_length2(vy_sub2(hero.position, in->body.position)) > LEVER_REACH) continue;
        out->lever.pulled = true;
        out->send_unlock(out, out->lever.opens, &survivors_Unlock_defaults);
    }
}

SURVIVORS_SYSTEM(Open) {
    out->door.open = true;
    out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Creak, in->body.position});
}

/* One axis at a time, so that a body slides along a wall. A step is too short to cross a tile. */
SURVIVORS_SYSTEM(Walk) {
    const float margin = 0.3F;
    vy_vec2 at = out->body.position, velocity = vy_limit_length2(out->body.velocity, TOP_SPEED);
    float x = at.x + velocity.x * in->dt + vy_copysign(margin, velocity.x);
    velocity.x = vy_select(is_floor(&in->map, vy_v2(x, at.y)), velocity.x, 0);
    at.x += velocity.x * in->dt;
    float y = at.y + velocity.y * in->dt + vy_copysign(margin, velocity.y);
    velocity.y = vy_select(is_floor(&in->map, vy_v2(at.x, y)), velocity.y, 0);
    at.y += velocity.y * in->dt;
    out->body.position = at;
    out->body.velocity = velocity;
}
