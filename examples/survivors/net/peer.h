/* One player's copy of the game, in lockstep with rollback. It acts on its own keys at once, and guesses that the other
 * player holds on to theirs. When the true keys differ, it goes back to that tick and plays forward again. */
#ifndef SURVIVORS_PEER_H
#define SURVIVORS_PEER_H

#include "../rules/numbers.h"
#include "../sounds.h"
#include "link.h"

/* With so many ticks resting on guesses, it waits. */
enum { MOST_GUESSES = 16 };

/* Is asked once for each tick, and not again when that is replayed. */
typedef struct controller {
    uint32_t (*keys)(void *user, const vy_world *world, uint32_t player);
    void *user;
} controller;

typedef struct peer {
    vy_world *world;
    uint32_t player;
    controller controller;
    uint32_t keys[PLAYERS][PACKET_KEYS]; /* rings by tick, like `snapshots` */
    vy_tick known[PLAYERS];              /* the keys of ticks before this are true */
    vy_tick acknowledged;                /* the other has ours before this */
    vy_snapshot *snapshots[MOST_GUESSES];
    double clock, lag; /* seconds in all, and those not yet spent on a tick */
    uint32_t rollbacks;
    sounds heard;
} peer;

/* The world's `before_tick`, with the peer as its user. */
void peer_give_keys(void *user, vy_world *world, vy_tick tick);

/* Starts from the world as it is, which must be the same as the other's. */
void peer_start(peer *self);

/* One frame: takes in packets, mends wrong guesses, runs the ticks that are due before `end`, and sends a packet. */
vy_status peer_frame(peer *self, double seconds, vy_tick end, net_link *in, net_link *out);

/* No tick before this will be rolled back. */
vy_tick peer_confirmed(const peer *self);

void peer_close(peer *self);

#endif
