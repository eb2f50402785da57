/* Init and destroy for a system: once for the world, and for each entity as it starts and stops matching. */
#include "../must.h"
#include "lifecycle.h"
#include "lifecycle/systems.h"

/* Systems that write a resource run on the calling thread, so they may print. */
struct lifecycle_Mixer {
    uint32_t next_voice, busy;
};

LIFECYCLE_SYSTEM(OpenMixer) {
    *out->mixer = (lifecycle_Mixer){.next_voice = 1};
    puts("  the mixer opens");
}

LIFECYCLE_SYSTEM(TakeVoice) {
    out->sound.voice = out->mixer->next_voice++;
    out->mixer->busy++;
    printf("  %s takes voice %u\n", out->sound.name, out->sound.voice);
}

LIFECYCLE_SYSTEM(Play) {
    printf("  %s plays on voice %u\n", in->sound.name, in->sound.voice);
}

LIFECYCLE_SYSTEM(FreeVoice) {
    out->mixer->busy--;
    printf("  %s frees voice %u\n", in->sound.name, in->sound.voice);
}

LIFECYCLE_SYSTEM(CloseMixer) {
    printf("  the mixer closes with %u voices busy\n", out->mixer->busy);
}

int main(void) {
    lifecycle_Mixer mixer = {0};
    vy_world *world = NULL;
    vy_entity rain = 0, wind = 0;
    MUST(vy_world_create(&lifecycle_schema, NULL, &world));
    MUST(lifecycle_Mixer_bind(world, &mixer));

    puts("spawn rain and wind");
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(lifecycle_Sound, .name = "rain")), &rain));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(lifecycle_Sound, .name = "wind")), &wind));
    puts("step");
    MUST(vy_world_step(world));

    puts("mute rain");
    MUST(lifecycle_Muted_add(world, rain, NULL));
    puts("destroy wind");
    MUST(vy_destroy(world, wind));
    puts("unmute rain, and step");
    MUST(lifecycle_Muted_remove(world, rain));
    MUST(vy_world_step(world));

    puts("destroy the world");
    vy_world_destroy(world);
}
