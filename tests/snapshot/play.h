/* A town, and a player who changes it at random. */
#ifndef VOLERY_TESTS_SNAPSHOT_PLAY_H
#define VOLERY_TESTS_SNAPSHOT_PLAY_H

#include <town.h>

/* All that is not in the world. Its hook saves it. */
struct town_Diary {
    uint64_t entries; /* a hash of what systems saw, in the order in which they saw it */
    uint64_t dice;    /* the player's */
};

/* What a frame shows sways the player's dice. */
struct town_Player {
    uint64_t *dice;
};

typedef struct game {
    vy_world *world;
    town_Player player;
    town_Diary diary;
    vy_snapshot_hook hook;
    vy_snapshot_options options;
    const town_Song *song;
} game;

/* Free its bytes. */
typedef struct saved {
    char *bytes;
    size_t size;
} saved;

#define MUST(call) must((call), #call)
void must(vy_status status, const char *call);
/* Aborts if the world breaks an invariant. Playing and taking a fingerprint both check that. */
void must_be_sound(const vy_world *world);

vy_snapshot_hook diary_hook(town_Diary *diary);

/* These abort if the library fails. A game must not move while it is open. */
void game_open(game *self, vy_world_options options);
void game_close(game *self);
void game_populate(game *self, uint32_t count);
/* Each frame has a length of its own, and some changes before and after it. */
void game_play(game *self, uint32_t frames);

/* Of the world's hash and time, the diary, the order of iteration and the index. */
uint64_t game_fingerprint(game *self);
/* Plays both, and tells whether they agreed at every frame. */
bool play_alike(game *a, game *b, uint32_t frames);

/* sample.c. Fills an empty world. */
void game_sample(game *self);
#define SAMPLE_ADA (UINT64_C(2) << 32 | 0)
#define SAMPLE_BO (UINT64_C(1) << 32 | 1)
#define SAMPLE_CY (UINT64_C(1) << 32 | 2)
#define SAMPLE_GONE (UINT64_C(1) << 32 | 3)

saved game_encode(game *self);
/* No bytes if there is no such file. */
saved read_whole(const char *path);
/* Makes a binary snapshot's size and checksum right again. It has SNAPSHOT_FRAME bytes at least. */
void mend(saved snapshot);
enum { SNAPSHOT_HEADER = 24, SNAPSHOT_FRAME = SNAPSHOT_HEADER + 4 };

#endif
