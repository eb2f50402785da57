#include "sounds.h"

void sounds_drain(sounds *self, vy_world *world, vy_tick before) {
    survivors_Cue cue;
    vy_envelope from;
    while (survivors_Cue_drain(world, before, &cue, &from)) {
        self->recent[self->count++ % RECENT_SOUNDS] = (echo){cue, vy_world_tick(world)};
        self->of_kind[cue.sound]++;
        self->digest = vy_hash2(vy_hash2(self->digest, from.tick), vy_hash2(cue.sound, (uint32_t)from.sender));
    }
}
