/* The sounds that have left a world. A game with a loudspeaker would play them; this one shows and counts them. */
#ifndef SURVIVORS_SOUNDS_H
#define SURVIVORS_SOUNDS_H

#include "survivors.h"

enum { SOUND_KINDS = survivors_Sound_Creak + 1, RECENT_SOUNDS = 128 };

typedef struct echo {
    survivors_Cue cue;
    vy_tick tick; /* when it was heard */
} echo;

typedef struct sounds {
    uint32_t count, of_kind[SOUND_KINDS];
    uint32_t digest;            /* of each sound's tick, kind and sender, in order */
    echo recent[RECENT_SOUNDS]; /* a ring, by `count` */
} sounds;

/* Takes the sounds of the ticks before `before`. */
void sounds_drain(sounds *self, vy_world *world, vy_tick before);

#endif
