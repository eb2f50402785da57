/* A town, and a player who changes it at random. */
#ifndef VOLERY_TESTS_SNAPSHOT_PLAY_H
#define VOLERY_TESTS_SNAPSHOT_PLAY_H

#include <town.h>

/* All that is not in the world. Its hook saves it. */
struct town_Diary {
    uint64_t entries; /* a hash of what systems saw, in the order in which they saw it */
    uint64_t dice;    /* the player's */
};

typedef struct game {
    vy_world *world;
    town_Diary diary;
    vy_snapshot_hook hook;
    vy_snapshot_options options;
    const town_Song *song;
} game;

/* These abort if the library fails. A game must not move while it is open. */
void game_open(game *self, vy_world_options options);
void game_close(game *self);
void game_populate(game *self, uint32_t count);
/* Each frame has a length of its own, and some changes before and after it. */
void game_play(game *self, uint32_t frames);

/* Of the world's hash and time, the diary, the order of iteration and the index. */
uint64_t game_fingerprint(game *self);

#endif
