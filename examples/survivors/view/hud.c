/* The text over the game: sounds, health, the bag, buffs, the clock and the menus. */
#include "canvas.h"

#include "../bot.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <volery/live.h>

static const vy_color TEXT = {236, 238, 248, 255}, FAINT = {160, 166, 192, 255}, PANEL = {10, 10, 20, 205};
static const char KEYS[] = "Arrows, WASD  run       Space  dash\n"
                           "1 to 6        use bag   E      pull the lever\n"
                           "F5, F9        save, load\n"
                           "Enter         pause     Esc    leave";

static void centered(const canvas *self, float x, float y, float size, vy_color color, const char *text) {
    rd_overlay_text(self->renderer, x - rd_overlay_measure(self->renderer, size, text).x / 2, y, size, color, text);
}

static void bar(const canvas *self, rd_rect rect, float share, vy_color color) {
    rd_overlay_rect(self->renderer, rect, PANEL);
    rect.width *= vy_clamp(share, 0, 1);
    rd_overlay_rect(self->renderer, rect, color);
}

static void draw_burst(const canvas *self, vy_vec2 at, float age, uint32_t key) {
    for (uint32_t k = 0; k < 7; k++) {
        vy_vec2 way = vy_random_direction2(key, k), from = vy_add2(at, vy_scale2(way, 4 + 24 * vy_sqrt(age)));
        rd_overlay_line(self->renderer, from, vy_add2(from, vy_scale2(way, 7 * (1 - age))), 2,
                        vy_rgba(255, 244, 200, 255 * (1 - age)));
    }
}

/* A pop is a burst of sparks. The others are words that float up and fade, but for those too common to show. */
static void draw_sounds(const canvas *self) {
    enum { SHOWN_TICKS = 30 };
    static const char *const words[SOUND_KINDS] = {
        [survivors_Sound_Growl] = "grr",   [survivors_Sound_Ouch] = "OUCH", [survivors_Sound_Dash] = "whoosh",
        [survivors_Sound_Pickup] = "ding", [survivors_Sound_Gulp] = "gulp", [survivors_Sound_Creak] = "CREAK"};
    const sounds *heard = &self->peer->heard;
    for (uint32_t k = 0; k < heard->count && k < RECENT_SOUNDS; k++) {
        survivors_Cue cue = heard->recent[k].cue;
        float age = (float)(vy_world_tick(self->peer->world) - heard->recent[k].tick) / SHOWN_TICKS;
        vy_vec2 at;
        if (age >= 1 || !rd_camera_project(&self->camera, self->size, vy_v3(cue.position.x, -cue.position.y, 0), &at))
            continue;
        if (cue.sound == survivors_Sound_Pop) draw_burst(self, at, age, k);
        if (words[cue.sound])
            centered(self, at.x, at.y - 44 - 24 * age, 16, vy_rgba(255, 244, 200, 255 * (1 - age * age)),
                     words[cue.sound]);
    }
}

static const char *name_of(const vy_world *world, vy_entity entity) {
    survivors_Item item = {.name = ""};
    survivors_Item_get(world, entity, &item);
    return item.name;
}

static void draw_status(const canvas *self, uint32_t player, float x) {
    const vy_world *world = self->peer->world;
    vy_entity hero = hero_of(world, player);
    survivors_Health health = {0};
    survivors_Look look = {0};
    survivors_Gear gear = {0};
    survivors_Buffs buffs = {0};
    survivors_Health_get(world, hero, &health);
    survivors_Look_get(world, hero, &look);
    survivors_Gear_get(world, hero, &gear);
    survivors_Buffs_get(world, hero, &buffs);

    char text[96];
    rd_overlay_rect(self->renderer, (rd_rect){x, 12, 240, 52 + 22 * (float)buffs.active.count}, PANEL);
    snprintf(text, sizeof text, "%s  %s %s", player == self->peer->player ? "You" : "Friend",
             name_of(world, gear.weapon), name_of(world, gear.armour));
    rd_overlay_text(self->renderer, x + 10, 18, 18, TEXT, text);
    bar(self, (rd_rect){x + 10, 42, 220, 12}, health.points / FULL_HEALTH, look.color);
    for (uint32_t k = 0; k < buffs.active.count; k++) {
        survivors_Buff buff = buffs.active.items[k];
        bool haste = buff.boon == survivors_Boon_Haste;
        vy_color color = haste ? vy_rgba(90, 236, 255, 255) : vy_rgba(255, 140, 60, 255);
        snprintf(text, sizeof text, "%s x%" PRIu32, haste ? "haste" : "fury", buff.stacks);
        rd_overlay_text(self->renderer, x + 10, 60 + 22 * (float)k, 18, color, text);
        bar(self, (rd_rect){x + 110, 67 + 22 * (float)k, 120, 5}, buff.seconds / BUFF_SECONDS, color);
    }
}

static void draw_bag(const canvas *self, float middle, float y) {
    survivors_Bag bag = {0};
    survivors_Bag_get(self->peer->world, hero_of(self->peer->world, self->peer->player), &bag);
    for (uint32_t slot = 0; slot < BAG_SLOTS; slot++) {
        float x = middle + 76 * ((float)slot - BAG_SLOTS / 2.0F) + 2;
        rd_overlay_rect(self->renderer, (rd_rect){x, y, 72, 44}, PANEL);
        rd_overlay_text(self->renderer, x + 4, y + 2, 14, FAINT, (char[]){(char)('1' + slot), 0});
        if (slot < bag.items.count)
            centered(self, x + 36, y + 19, 18, TEXT, name_of(self->peer->world, bag.items.items[slot]));
    }
}

static void draw_menu(const canvas *self, vy_vec2 middle) {
    static const char *const pages[][2] = {
        [survivors_Mode_Menu] = {"SURVIVORS", "Last two minutes. The lever in the south opens the armoury.\n"
                                              "                    Press Enter to start."},
        [survivors_Mode_Paused] = {"PAUSED", "Press Enter to go on."},
        [survivors_Mode_Lost] = {"GAME OVER", "Press Enter to try again."},
        [survivors_Mode_Won] = {"YOU SURVIVED", "Press Enter to play again."}};
    const char *const *page = pages[self->game.mode];
    if (!page[0]) return;
    rd_overlay_rect(self->renderer, (rd_rect){middle.x - 340, middle.y - 150, 680, 290}, vy_rgba(10, 10, 20, 235));
    centered(self, middle.x, middle.y - 130, 64, vy_rgba(255, 208, 84, 255), page[0]);
    centered(self, middle.x, middle.y - 50, 20, TEXT, page[1]);
    centered(self, middle.x, middle.y + 30, 20, FAINT, KEYS);
}

/* Why the last save is not running. Long lines are folded between characters, and the terminal has what does not fit.
 */
static void draw_problem(const canvas *self, float width, const char *problem) {
    enum { MOST_LINES = 10, SIZE = 16 };
    char text[2048];
    size_t length = 0;
    int lines = 0;
    for (const char *at = problem; *at && lines < MOST_LINES; lines++) {
        size_t fits = rd_overlay_fit(self->renderer, SIZE, at, width - 48), whole = strcspn(at, "\n");
        if (fits > whole) fits = whole;
        if (length + fits + 2 > sizeof text) break;
        memcpy(text + length, at, fits);
        length += fits;
        text[length++] = '\n';
        at += fits + (at[fits] == '\n');
    }
    text[length] = 0;
    rd_overlay_rect(self->renderer, (rd_rect){12, 84, width - 24, 46 + (float)(SIZE * lines)},
                    vy_rgba(70, 12, 20, 245));
    rd_overlay_text(self->renderer, 24, 92, 20, vy_rgba(255, 208, 84, 255), "Not reloaded: the game runs on as it was");
    rd_overlay_text(self->renderer, 24, 120, SIZE, TEXT, text);
}

void draw_hud(const canvas *self, const char *notice) {
    float width = (float)self->size.width / self->size.scale, height = (float)self->size.height / self->size.scale;
    draw_sounds(self);
    draw_status(self, self->peer->player, 12);
    draw_status(self, 1 - self->peer->player, width - 252);
    draw_bag(self, width / 2, height - 56);

    char text[96];
    uint32_t left = self->game.level->seconds - self->game.clock / TICK_RATE;
    rd_overlay_rect(self->renderer, (rd_rect){width / 2 - 64, 12, 128, 62}, PANEL);
    snprintf(text, sizeof text, "%" PRIu32 ":%02" PRIu32, left / 60, left % 60);
    centered(self, width / 2, 14, 36, TEXT, text);
    snprintf(text, sizeof text, "%" PRIu32 " slain", self->game.kills);
    centered(self, width / 2, 52, 16, FAINT, text);
    snprintf(text, sizeof text, "%" PRIu32 " sounds, %" PRIu32 " rollbacks", self->peer->heard.count,
             self->peer->rollbacks);
    rd_overlay_text(self->renderer, 12, height - 26, 16, FAINT, text);
    centered(self, width / 2, height - 86, 18, TEXT, notice);
    draw_menu(self, vy_v2(width / 2, height / 2));
    if (*vy_live_problem()) draw_problem(self, width, vy_live_problem());
}
