/* Each figure, from a few discs, boxes and triangles. */
#include "canvas.h"

static const vy_color INK = {16, 14, 26, 255}, WHITE = {255, 255, 255, 255}, WOOD = {120, 84, 52, 255};

/* Draws in units of the figure's radius, from its middle. */
typedef struct pen {
    canvas *canvas;
    vy_vec2 at;
    float radius;
} pen;

static void part(const pen *self, rd_mesh mesh, float x, float y, float width, float height, float angle,
                 vy_color color) {
    vy_vec2 at = vy_add2(self->at, vy_scale2(vy_v2(x, y), self->radius));
    draw_shape(self->canvas, mesh, at, vy_scale2(vy_v2(width, height), self->radius), angle, color);
}

/* An outline, a shaded ball, and eyes that look the way it goes. */
static void creature(const pen *self, vy_vec2 gaze, float squash, vy_color skin, vy_color eyes) {
    float rim = 0.05F / self->radius;
    part(self, RD_DISC, 0, 0, 1 + squash + rim, 1 - squash + rim, 0, INK);
    part(self, RD_DISC, 0, 0, 1 + squash, 1 - squash, 0, vy_color_mix(skin, INK, 0.3F));
    part(self, RD_DISC, -0.06F, -0.14F, 0.86F + squash, 0.8F - squash, 0, skin);
    for (int side = -1; side <= 1; side += 2) {
        float x = 0.36F * (float)side + 0.22F * gaze.x, y = 0.16F * gaze.y - 0.12F;
        part(self, RD_DISC, x, y, 0.26F, 0.3F, 0, eyes);
        part(self, RD_DISC, x + 0.1F * gaze.x, y + 0.1F * gaze.y, 0.13F, 0.17F, 0, INK);
    }
}

static void draw_monster(const pen *self, vy_entity entity, survivors_Look look, vy_vec2 gaze, float beat) {
    survivors_Brain brain = {0};
    survivors_Brain_get(self->canvas->peer->world, entity, &brain);
    bool crouching = brain.mood == survivors_Mood_Crouching;
    if (crouching) {
        gaze = brain.heading;
        part(self, RD_TRIANGLE, 1.9F * gaze.x, 1.9F * gaze.y, 0.6F, 0.6F, vy_atan2(gaze.y, gaze.x),
             vy_rgba(255, 70, 60, 255));
    }
    for (int k = -1; k <= 1; k += 2) {
        float side = (float)k, outwards = k < 0 ? VY_PI : 0;
        if (look.figure == survivors_Figure_Bat)
            part(self, RD_TRIANGLE, 1.2F * side, -0.3F * beat, 1.1F, 0.8F, outwards - 0.6F * side * beat,
                 vy_color_mix(look.color, INK, 0.35F));
        if (look.figure == survivors_Figure_Beast)
            part(self, RD_TRIANGLE, 0.7F * side, -0.85F, 0.6F, 0.3F, outwards - 1.1F * side,
                 vy_rgba(240, 228, 200, 255));
    }
    bool angry = brain.mood != survivors_Mood_Tracking && look.figure == survivors_Figure_Beast;
    creature(self, gaze, crouching ? 0.2F : 0.07F * beat, look.color, angry ? vy_rgba(255, 230, 90, 255) : WHITE);
}

static void draw_hero(const pen *self, vy_entity entity, vy_color color, vy_vec2 gaze, float beat) {
    survivors_Hero hero = {0};
    survivors_Hero_get(self->canvas->peer->world, entity, &hero);
    if (hero.down > 0) color = vy_color_mix(color, INK, 0.65F);
    part(self, RD_DISC, 0, 0, 1.3F, 1.3F, 0, hero.dash > 0 || hero.down > 0 ? INK : WHITE);
    creature(self, gaze, hero.down > 0 ? 0.3F : 0.04F * beat, color, WHITE);
    part(self, RD_TRIANGLE, 0, -1.2F, 1.1F, 1.05F, -VY_PI / 2, color);
    part(self, RD_DISC, 0, -0.7F, 1.25F, 0.22F, 0, vy_color_mix(color, WHITE, 0.5F));
}

static void draw_door(const pen *self, vy_entity entity, vy_color color) {
    survivors_Door door = {0};
    survivors_Door_get(self->canvas->peer->world, entity, &door);
    pen tiles = {self->canvas, self->at, 1};
    for (uint32_t bar = 0, bars = 3 * door.width; bar < bars; bar++) {
        float x = ((float)bar + 0.5F - (float)bars / 2) / 3;
        if (!door.open || bar == 0 || bar == bars - 1) part(&tiles, RD_CUBE, x, 0, 0.14F, 0.5F, 0, color);
    }
    if (!door.open) part(&tiles, RD_CUBE, 0, 0, (float)door.width / 2, 0.08F, 0, WOOD);
}

static void draw_lever(const pen *self, vy_entity entity, vy_color color) {
    survivors_Lever lever = {0};
    survivors_Lever_get(self->canvas->peer->world, entity, &lever);
    float lean = lever.pulled ? 1 : -1;
    part(self, RD_CUBE, 0.7F * lean, -1, 0.2F, 1.5F, 0.6F * lean, WOOD);
    part(self, RD_DISC, 1.5F * lean, -2.2F, 0.65F, 0.65F, 0, color);
    part(self, RD_CUBE, 0, 0.4F, 1.5F, 0.55F, 0, vy_rgba(150, 156, 180, 255));
}

static void draw_item(const pen *self, survivors_Look look) {
    vy_color shine = vy_color_mix(look.color, WHITE, 0.65F);
    if (look.figure == survivors_Figure_Gem) {
        part(self, RD_CUBE, 0, 0, 0.6F, 0.6F, VY_PI / 4, look.color);
        part(self, RD_CUBE, 0, -0.2F, 0.28F, 0.28F, VY_PI / 4, shine);
    } else if (look.figure == survivors_Figure_Flask) {
        part(self, RD_CUBE, 0, -1, 0.35F, 0.5F, 0, shine);
        part(self, RD_DISC, 0, 0, 1, 1, 0, shine);
        part(self, RD_DISC, 0, 0.08F, 0.82F, 0.78F, 0, look.color);
    } else if (look.figure == survivors_Figure_Blade) {
        part(self, RD_TRIANGLE, 0, -0.4F, 2, 0.6F, -VY_PI / 2, look.color);
        part(self, RD_CUBE, 0, 0.7F, 1, 0.18F, 0, shine);
        part(self, RD_CUBE, 0, 1.3F, 0.2F, 0.45F, 0, WOOD);
    } else {
        part(self, RD_DISC, 0, 0, 1.3F, 1.5F, 0, look.color);
        part(self, RD_DISC, 0, 0, 0.5F, 0.6F, 0, WOOD);
    }
}

void draw_figure(canvas *self, vy_entity entity, const survivors_Body *body) {
    survivors_Look look = {0};
    survivors_Look_get(self->peer->world, entity, &look);
    if (survivors_Flash_has(self->peer->world, entity)) look.color = WHITE;
    pen figure = {self, body->position, body->radius};
    vy_vec2 gaze = vy_normalize2(body->velocity);
    float beat = vy_sin_turns(2.5F * self->seconds + vy_random((uint32_t)entity, 0));
    switch (look.figure) {
    case survivors_Figure_Blob:
    case survivors_Figure_Bat:
    case survivors_Figure_Beast: draw_monster(&figure, entity, look, gaze, beat); break;
    case survivors_Figure_Hero: draw_hero(&figure, entity, look.color, gaze, beat); break;
    case survivors_Figure_Door: draw_door(&figure, entity, look.color); break;
    case survivors_Figure_Lever: draw_lever(&figure, entity, look.color); break;
    case survivors_Figure_Shot:
        part(&figure, RD_DISC, 0, 0, 4, 0.8F, vy_atan2(gaze.y, gaze.x), look.color);
        part(&figure, RD_DISC, gaze.x, gaze.y, 2.4F, 0.4F, vy_atan2(gaze.y, gaze.x), WHITE);
        break;
    default: figure.at.y += 0.05F * beat; draw_item(&figure, look);
    }
}
