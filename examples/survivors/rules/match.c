#include "rules.h"

SURVIVORS_SYSTEM(Control) {
    static const survivors_Mode next[] = {
        [survivors_Mode_Loading] = survivors_Mode_Loading, [survivors_Mode_Menu] = survivors_Mode_Playing,
        [survivors_Mode_Playing] = survivors_Mode_Paused,  [survivors_Mode_Paused] = survivors_Mode_Playing,
        [survivors_Mode_Lost] = survivors_Mode_Loading,    [survivors_Mode_Won] = survivors_Mode_Loading};
    if (!((in->pads.keys[0] | in->pads.keys[1]) & KEY_START)) return;
    out->game.mode = next[out->game.mode];
    out->send_cue(out, 0, &(survivors_Cue){.sound = survivors_Sound_Click});
}

/* Floor away from the middle, where the heroes start. A map that has none gets its middle. */
static vy_vec2 hiding_place(const survivors_Map *map, uint32_t key) {
    vy_vec2 middle = vy_scale2(map->size, 0.5F);
    for (uint32_t draw = 0; draw < 200; draw += 2) {
        vy_vec2 place = vy_mul2(map->size, vy_v2(vy_random(key, draw), vy_random(key, draw + 1)));
        if (map->tiles[tile_at(place)] == TILE_FLOOR && vy_length2(vy_sub2(place, middle)) > 8) return place;
    }
    return middle;
}

/* Clears the last game away. What a hero carries is its child, and goes with it. */
SURVIVORS_SYSTEM(Load) {
    const survivors_Level *level = out->game.level;
    for (uint32_t k = 0; k < in->bodies.count; k++) out->destroy(out, in->bodies.entities[k]);
    map_lay(&out->map, level);
    VY_SPAWN_LIST(out, level->things, 0, NULL);
    for (uint32_t k = 0; k < out->game.lurkers && level->lurkers.count; k++) {
        vy_vec2 place = hiding_place(&out->map, vy_hash2(in->random, k));
        out->spawn(out, VY_OVERRIDE(level->lurkers.items[k % level->lurkers.count],
                                    VY_FIELD(survivors_Body, position, place),
                                    VY_FIELD(survivors_Brain, due, k % THINK_TICKS)));
    }
    out->game.mode = survivors_Mode_Menu;
    out->game.clock = out->game.kills = 0;
}

SURVIVORS_SYSTEM(SendWaves) {
    const survivors_Level *level = in->game.level;
    uint32_t second = in->game.clock / TICK_RATE;
    for (uint32_t k = 0; k < level->waves.count && level->gates.count; k++) {
        const survivors_Wave *wave = &level->waves.items[k];
        if (second < wave->from || second >= wave->until || in->game.clock % wave->every) continue;
        uint32_t key = vy_hash2(in->random, k);
        vy_vec2 gate = level->gates.items[vy_random_below(key, 0, level->gates.count)];
        for (uint32_t n = 1; n <= wave->count; n++) {
            vy_vec2 place = vy_add2(gate, vy_scale2(vy_random_direction2(key, n), 0.45F));
            out->spawn(out, VY_OVERRIDE(wave->monster, VY_FIELD(survivors_Body, position, place)));
        }
    }
}

SURVIVORS_SYSTEM(Referee) {
    if (++out->game.clock / TICK_RATE >= out->game.level->seconds) out->game.mode = survivors_Mode_Won;
    if (!in->party.standing) out->game.mode = survivors_Mode_Lost;
}
