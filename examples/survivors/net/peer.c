#include "peer.h"

#include "../rules/keys.h"

#include <string.h>

void peer_give_keys(void *user, vy_world *world, vy_tick tick) {
    peer *self = user;
    uint32_t me = self->player, other = 1 - me, at = tick % PACKET_KEYS;
    if (tick == self->known[me]) {
        self->keys[me][at] = self->controller.keys(self->controller.user, world, me);
        self->known[me]++;
    }
    if (tick >= self->known[other])
        self->keys[other][at] = self->keys[other][(self->known[other] - 1) % PACKET_KEYS] & KEYS_HELD;
    survivors_Pads_set(world, &(survivors_Pads){{self->keys[0][at], self->keys[1][at]}});
}

void peer_start(peer *self) {
    self->known[0] = self->known[1] = self->acknowledged = vy_world_tick(self->world);
    memset(self->keys, 0, sizeof self->keys);
    memset(self->heard.recent, 0, sizeof self->heard.recent);
}

vy_tick peer_confirmed(const peer *self) {
    return self->known[0] < self->known[1] ? self->known[0] : self->known[1];
}

/* Returns the first tick that ran on a wrong guess, or else the present one. */
static vy_tick receive(peer *self, net_link *in) {
    uint32_t other = 1 - self->player;
    vy_tick wrong = vy_world_tick(self->world);
    for (packet news; link_receive(in, self->clock, &news);) {
        if (news.received > self->acknowledged) self->acknowledged = news.received;
        for (; self->known[other] < news.end; self->known[other]++) {
            vy_tick tick = self->known[other];
            uint32_t *keys = &self->keys[other][tick % PACKET_KEYS];
            if (tick < wrong && *keys != news.keys[tick - news.first]) wrong = tick;
            *keys = news.keys[tick - news.first];
        }
    }
    return wrong;
}

static void send_keys(const peer *self, net_link *out) {
    uint32_t me = self->player;
    packet news = {.first = self->acknowledged, .end = self->known[me], .received = self->known[1 - me]};
    for (vy_tick tick = news.first; tick < news.end; tick++)
        news.keys[tick - news.first] = self->keys[me][tick % PACKET_KEYS];
    link_send(out, self->clock, &news);
}

/* Only a tick that rests on a guess needs a snapshot. */
static vy_status run_tick(peer *self) {
    vy_tick tick = vy_world_tick(self->world);
    bool guessing = tick >= self->known[1 - self->player];
    vy_status status = guessing ? vy_snapshot_take(self->world, NULL, &self->snapshots[tick % MOST_GUESSES]) : VY_OK;
    return status == VY_OK ? vy_world_run_tick(self->world) : status;
}

static bool must_wait(const peer *self) {
    vy_tick tick = vy_world_tick(self->world);
    return tick - peer_confirmed(self) >= MOST_GUESSES || tick - self->acknowledged >= PACKET_KEYS;
}

vy_status peer_frame(peer *self, double seconds, vy_tick end, net_link *in, net_link *out) {
    const double tick_seconds = 1.0 / TICK_RATE;
    self->clock += seconds;
    vy_status status = VY_OK;
    vy_tick present = vy_world_tick(self->world), wrong = receive(self, in);
    if (wrong < present) {
        self->rollbacks++;
        status = vy_snapshot_restore(self->world, NULL, self->snapshots[wrong % MOST_GUESSES]);
        while (status == VY_OK && vy_world_tick(self->world) < present) status = run_tick(self);
    }
    self->lag += seconds;
    while (status == VY_OK && self->lag >= tick_seconds) {
        self->lag -= tick_seconds;
        if (vy_world_tick(self->world) < end && !must_wait(self)) status = run_tick(self);
    }
    send_keys(self, out);
    sounds_drain(&self->heard, self->world, peer_confirmed(self));
    return status == VY_OK ? vy_world_run_frame(self->world, seconds) : status;
}

void peer_close(peer *self) {
    for (int k = 0; k < MOST_GUESSES; k++) vy_snapshot_destroy(self->snapshots[k]);
    vy_world_destroy(self->world);
}
