#include "trial.h"

#include "bot.h"

#include <stdlib.h>

static uint32_t record(void *user, const vy_world *world, uint32_t player) {
    trial *self = user;
    return self->keys[vy_world_tick(world)].keys[player] = bot_keys(NULL, world, player);
}

static void replay(void *user, vy_world *world, vy_tick tick) {
    survivors_Pads_set(world, &((trial *)user)->keys[tick]);
}

bool trial_run(trial *self, session_options options, const double frame_rates[PLAYERS], vy_tick ticks) {
    *self = (trial){.keys = calloc(ticks, sizeof *self->keys)};
    session *game = &self->session;
    if (!self->keys) return session_check(game, VY_ERROR_MEMORY);
    options.controllers[0] = options.controllers[1] = (controller){record, self};
    if (!session_open(game, &options) || !session_run(game, frame_rates, ticks)) return false;

    vy_world_options plain = {.threads = 1, .isa = VY_ISA_BASELINE, .before_tick = replay, .tick_user = self};
    if (!session_new_world(game, &plain, &self->unbroken)) return false;
    while (vy_world_tick(self->unbroken) < ticks) {
        if (!session_check(game, vy_world_step(self->unbroken))) return false;
        sounds_drain(&self->heard, self->unbroken, VY_ANY_TICK);
    }
    return true;
}

bool trial_agrees(const trial *self) {
    for (const peer *each = self->session.peers; each < self->session.peers + PLAYERS; each++) {
        if (vy_world_hash(each->world) != vy_world_hash(self->unbroken)) return false;
        if (each->heard.count != self->heard.count || each->heard.digest != self->heard.digest) return false;
    }
    return true;
}

void trial_close(trial *self) {
    vy_world_destroy(self->unbroken);
    session_close(&self->session);
    free(self->keys);
}
