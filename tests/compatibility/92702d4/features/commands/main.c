/* Spawning from a prefab, destroying, adding and removing, all from systems that run on many threads. */
#include "../must.h"
#include "commands.h"
#include "commands/systems.h"

#include <string.h>

static const char FLARE[] = "{\"components\": {\"Shell\": {\"kind\": \"flare\", \"fuse\": 2}}}";

struct commands_Armoury {
    commands_Prefab *flare;
};

/* The id can be stored at once, though the shell comes to be only at the end of the phase. */
COMMANDS_SYSTEM(Fire) {
    out->gun.last_shot = out->spawn(out, in->armoury->flare->components);
    out->add_empty(out, in->entity, NULL);
}

COMMANDS_SYSTEM(Reload) {
    out->remove_empty(out, in->entity);
}

COMMANDS_SYSTEM(Burn) {
    if (--out->shell.fuse == 0) out->destroy(out, in->entity);
}

int main(void) {
    commands_Armoury armoury = {0};
    MUST(commands_Prefab_parse(FLARE, strlen(FLARE), NULL, &armoury.flare, NULL));

    enum { GUNS = 2000 };
    vy_entity guns[GUNS];
    vy_world *world = NULL;
    MUST(vy_world_create(&commands_schema, &(vy_world_options){.threads = 4}, &world));
    MUST(commands_Armoury_bind(world, &armoury));
    MUST(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(commands_Gun)), GUNS, guns));

    for (int tick = 0; tick < 5; tick++) {
        commands_Gun gun = {0};
        commands_Shell shell = {0};
        MUST(vy_world_step(world));
        MUST(commands_Gun_get(world, guns[GUNS - 1], &gun));
        printf("tick %d: %u shells; the last gun is %s, and its shot is ", tick,
               vy_query_count(world, &commands_Shells), commands_Empty_has(world, guns[GUNS - 1]) ? "empty" : "loaded");
        if (commands_Shell_get(world, gun.last_shot, &shell) == VY_OK) {
            printf("a %s with fuse %u\n", shell.kind, shell.fuse);
        } else {
            puts("gone");
        }
    }
    vy_world_destroy(world);
    vy_json_free(armoury.flare);
}
