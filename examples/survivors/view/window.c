/* The keyboard and the frame loop. */
#include "view.h"

#include "../bot.h"
#include "../rules/keys.h"
#include "canvas.h"

#include <stdio.h>
#include <volery/live.h>

static const char SAVE_FILE[] = "survivors.snap";

/* What outlives a live reload. */
typedef struct devices {
    rd_surface *surface;
    rd_renderer *renderer;
    keyboard keyboard;
} devices;

typedef struct window {
    devices *devices;
    session session;
    char notice[2048];
    double last_frame, notice_until;
    bool closed;
} window;

static uint32_t key_for(int key) {
    switch (key) {
    case 'A':
    case RD_KEY_LEFT: return KEY_LEFT;
    case 'D':
    case RD_KEY_RIGHT: return KEY_RIGHT;
    case 'W':
    case RD_KEY_UP: return KEY_UP;
    case 'S':
    case RD_KEY_DOWN: return KEY_DOWN;
    case ' ': return KEY_DASH;
    case 'E': return KEY_USE;
    case RD_KEY_ENTER: return KEY_START;
    default: return key >= '1' && key < '1' + BAG_SLOTS ? KEY_BAG << (key - '1') : 0;
    }
}

static uint32_t take_keys(void *user, const vy_world *world, uint32_t player) {
    (void)world, (void)player;
    return keyboard_take(user);
}

static void announce(window *self, bool succeeded, const char *done) {
    if (succeeded) snprintf(self->notice, sizeof self->notice, "%s %s", done, SAVE_FILE);
    if (!succeeded) vy_error_format(&self->session.error, "error", self->notice, sizeof self->notice);
    self->notice_until = rd_now() + 3;
}

static void take_event(window *self, const rd_event *event) {
    if (event->type == RD_EVENT_CLOSE) self->closed = true;
    if (event->type == RD_EVENT_KEY_UP) keyboard_release(&self->devices->keyboard, key_for(event->key));
    if (event->type != RD_EVENT_KEY_DOWN || event->repeat) return;
    keyboard_press(&self->devices->keyboard, key_for(event->key));
    if (event->key == RD_KEY_ESCAPE) self->closed = true;
    if (event->key == RD_KEY_F1 + 4) announce(self, session_save(&self->session, SAVE_FILE), "Saved");
    if (event->key == RD_KEY_F1 + 8) announce(self, session_load(&self->session, SAVE_FILE), "Loaded");
}

/* A slow machine falls behind instead of owing ever more ticks. */
static bool frame(window *self, vy_tick end) {
    for (rd_event event; rd_surface_poll(self->devices->surface, &event);) take_event(self, &event);
    double now = rd_now(), seconds = vy_min((float)(now - self->last_frame), 0.1F);
    self->last_frame = now;
    session *game = &self->session;
    return session_frame(game, 0, seconds, end) && session_frame(game, 1, seconds, end) &&
           draw_frame(self->devices->renderer, rd_surface_size(self->devices->surface), &game->peers[0],
                      now < self->notice_until ? self->notice : "", &game->error) == VY_OK;
}

static bool open_surface(devices *self, rd_surface_desc desc, vy_error *error) {
    self->surface = rd_surface_open(&desc, error);
    self->renderer = self->surface ? rd_renderer_create(self->surface, error) : NULL;
    return self->renderer != NULL;
}

static void close_surface(devices *self) {
    rd_renderer_destroy(self->renderer);
    rd_surface_close(self->surface);
}

bool view_play(session_options options, vy_tick end, vy_error *error) {
    static window self;
    static devices first;
    self.devices = vy_live_keep("devices", &first, sizeof first);
    options.controllers[0] = (controller){take_keys, &self.devices->keyboard};
    options.controllers[1] = (controller){bot_keys, NULL};
    const peer *mine = &self.session.peers[0];
    bool sound = session_open(&self.session, &options) && session_resume(&self.session) &&
                 (self.devices->surface ||
                  open_surface(self.devices, (rd_surface_desc){.title = "survivors"}, &self.session.error));
    self.last_frame = rd_now();
    while (sound && !self.closed && peer_confirmed(mine) < end && !vy_live_reload(mine->world, NULL))
        sound = frame(&self, end);
    *error = self.session.error;
    if (!vy_live_goes_on()) close_surface(self.devices);
    session_close(&self.session);
    return sound;
}

bool view_save_picture(const peer *shown, const char *path, vy_error *error) {
    devices self = {0};
    bool saved = open_surface(&self, (rd_surface_desc){.offscreen = true}, error) &&
                 draw_frame(self.renderer, rd_surface_size(self.surface), shown, "", error) == VY_OK &&
                 rd_save_png(self.renderer, path, error) == VY_OK;
    close_surface(&self);
    return saved;
}
