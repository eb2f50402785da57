/* The camera, the map, and the order of drawing. */
#include "canvas.h"

#include "../bot.h"
#include "../rules/tiles.h"

#include <stdlib.h>

static const float VIEW_HEIGHT = 23, LAYER = 0.003F;
static const vy_color NIGHT = {13, 14, 24, 255};

void draw_shape(canvas *self, rd_mesh mesh, vy_vec2 at, vy_vec2 half, float angle, vy_color color) {
    self->depth += LAYER;
    rd_add(self->renderer, &(rd_instance){.mesh = mesh,
                                          .shader = RD_UNLIT,
                                          .position = {at.x, -at.y, self->depth},
                                          .rotation = vy_quat_axis_angle(vy_v3(0, 0, -1), angle),
                                          .scale = {half.x, half.y, LAYER / 4},
                                          .color = color});
}

/* Between its places after the last two ticks. */
static vy_vec2 interpolated(const canvas *self, const survivors_Body *body) {
    return vy_sub2(body->position, vy_scale2(body->velocity, self->rewind));
}

/* Keeps a view of that half size on a map of that size, or else in its middle. The margin is for the HUD. */
static float keep_inside(float center, float half, float size) {
    const float edge = half - 2;
    return 2 * edge < size ? vy_clamp(center, edge, size - edge) : size / 2;
}

/* Tiles are lit by their distance from the hero, and are darker where it cannot see. A wall shows its face. */
static void draw_map(canvas *self, const survivors_Map *map, vy_vec2 torch) {
    for (int y = 0; y < (int)map->size.y; y++) {
        for (int x = 0; x < (int)map->size.x; x++) {
            vy_vec2 at = vy_v2((float)x + 0.5F, (float)y + 0.5F);
            float light = 0.3F + 0.7F / (1 + vy_length_squared2(vy_sub2(at, torch)) / 110);
            float grain = 0.92F + 0.08F * vy_random(tile_at(at), 0);
            if (map->tiles[tile_at(at)] != TILE_WALL) {
                light *= in_sight(map, at, torch) ? grain : 0.6F * grain;
                draw_shape(self, RD_CUBE, at, vy_v2(0.48F, 0.48F), 0,
                           vy_color_mix(NIGHT, vy_rgba(62, 66, 88, 255), light));
                continue;
            }
            vy_color stone = vy_color_mix(NIGHT, vy_rgba(150, 156, 196, 255), light * grain);
            draw_shape(self, RD_CUBE, at, vy_v2(0.5F, 0.5F), 0, stone);
            if (map->tiles[tile_at(vy_v2(at.x, at.y + 1))] != TILE_WALL)
                draw_shape(self, RD_CUBE, vy_v2(at.x, at.y + 0.3F), vy_v2(0.5F, 0.2F), 0,
                           vy_color_mix(stone, NIGHT, 0.5F));
        }
    }
    for (uint32_t k = 0; k < self->game.level->gates.count; k++) {
        draw_shape(self, RD_DISC, self->game.level->gates.items[k], vy_v2(1, 0.8F), 0, vy_rgba(104, 48, 124, 255));
        draw_shape(self, RD_DISC, self->game.level->gates.items[k], vy_v2(0.85F, 0.66F), 0, NIGHT);
    }
}

/* What is lower on the screen is nearer, and is drawn later. */
static vy_status draw_sprites(canvas *self) {
    const vy_world *world = self->peer->world;
    uint32_t count = vy_query_count(world, &survivors_Sprites);
    vy_entity *sprites = malloc((count + 1) * sizeof *sprites);
    if (!sprites) return VY_ERROR_MEMORY;
    vy_status status =
        vy_query_sorted(world, &survivors_Sprites, VY_ORDER_BY(survivors_Body, position.y), sprites, count, &count);
    for (uint32_t k = 0; k < count && status == VY_OK; k++) {
        survivors_Body body = {0};
        status = survivors_Body_get(world, sprites[k], &body);
        body.position = interpolated(self, &body);
        draw_figure(self, sprites[k], &body);
    }
    free(sprites);
    return status;
}

vy_status draw_frame(rd_renderer *renderer, rd_size size, const peer *shown, const char *notice, vy_error *error) {
    canvas self = {.renderer = renderer, .size = size, .peer = shown, .depth = -8000};
    static survivors_Map map; /* too large for some stacks */
    survivors_Body hero = {0};
    survivors_Game_get(shown->world, &self.game);
    survivors_Map_get(shown->world, &map);
    survivors_Body_get(shown->world, hero_of(shown->world, shown->player), &hero);
    self.rewind = self.game.mode == survivors_Mode_Playing ? 1.0F / TICK_RATE - (float)shown->lag : 0;
    self.seconds = (float)self.game.clock / TICK_RATE - self.rewind;

    vy_vec2 focus = interpolated(&self, &hero);
    float half_width = VIEW_HEIGHT / 2 * (float)size.width / (float)size.height;
    vy_vec2 center = {keep_inside(focus.x, half_width, map.size.x), -keep_inside(focus.y, VIEW_HEIGHT / 2, map.size.y)};
    self.camera = rd_camera_2d(center, VIEW_HEIGHT);
    vy_status status =
        rd_begin(renderer, &(rd_frame){.camera = self.camera, .background = &NIGHT, .no_glow = true}, error);
    if (status != VY_OK) return status;
    draw_map(&self, &map, focus);
    if (draw_sprites(&self) != VY_OK) notice = "Out of memory: not all is drawn";
    draw_hud(&self, notice);
    return rd_end(renderer, error);
}
