#include "session.h"

#include <stdio.h>
#include <volery/live.h>

bool session_check(session *self, vy_status status) {
    if (status == VY_OK) return true;
    self->error = (vy_error){.status = status};
    snprintf(self->error.message, sizeof self->error.message, "%s", vy_status_text(status));
    return false;
}

bool session_new_world(session *self, const vy_world_options *options, vy_world **world) {
    return session_check(self, vy_world_create(&survivors_schema, options, world)) &&
           session_check(self, survivors_Game_set(*world, &self->start));
}

bool session_open(session *self, const session_options *options) {
    *self = (session){.assets = vy_assets_create(options->data, NULL), .keep_time = options->keep_time};
    if (!self->assets) return session_check(self, VY_ERROR_MEMORY);
    const void *level = NULL;
    if (vy_assets_load(self->assets, &survivors_Level_type, "level.json", NULL, &level, &self->error)) return false;
    self->start = (survivors_Game){.level = level, .lurkers = options->lurkers};
    for (uint32_t player = 0; player < PLAYERS; player++) {
        peer *each = &self->peers[player];
        each->player = player;
        each->controller = options->controllers[player];
        vy_world_options world = options->worlds[player];
        world.before_tick = peer_give_keys;
        world.tick_user = each;
        if (!session_new_world(self, &world, &each->world)) return false;
        self->links[player].quality = options->link;
        self->links[player].seed = player;
    }
    return !options->inspect || session_check(self, options->inspect(self->peers[0].world));
}

void session_close(session *self) {
    for (uint32_t player = 0; player < PLAYERS; player++) peer_close(&self->peers[player]);
    vy_assets_destroy(self->assets);
}

bool session_frame(session *self, uint32_t player, double seconds, vy_tick end) {
    net_link *in = &self->links[1 - player], *out = &self->links[player];
    return session_check(self, peer_frame(&self->peers[player], seconds, end, in, out));
}

bool session_run(session *self, const double frame_rates[PLAYERS], vy_tick end) {
    while (peer_confirmed(&self->peers[0]) < end || peer_confirmed(&self->peers[1]) < end) {
        uint32_t behind = self->peers[1].clock < self->peers[0].clock;
        if (self->keep_time && behind == 0) self->keep_time(1 / frame_rates[0]);
        if (!session_frame(self, behind, 1 / frame_rates[behind], end)) return false;
    }
    return true;
}

bool session_save(session *self, const char *path) {
    return vy_world_save(self->peers[0].world, path, NULL, &self->error) == VY_OK;
}

/* The rules index arrays by what the world holds, so the file's values are checked. */
bool session_load(session *self, const char *path) {
    vy_snapshot_options options = {.assets = self->assets, .untrusted = true};
    for (uint32_t player = 0; player < PLAYERS; player++) {
        if (vy_world_load(self->peers[player].world, path, &options, &self->error) != VY_OK) return false;
        peer_start(&self->peers[player]);
        self->links[player].count = 0;
    }
    return true;
}

bool session_resume(session *self) {
    vy_snapshot_options options = {.assets = self->assets};
    for (uint32_t player = 0; player < PLAYERS; player++) {
        if (vy_live_resume(self->peers[player].world, &options, &self->error) != VY_OK) return false;
        peer_start(&self->peers[player]);
    }
    return true;
}
