/* Reading other entities, which may have gone. */
#include "../must.h"
#include "lookup.h"
#include "lookup/systems.h"

LOOKUP_SYSTEM(Chase) {
    out->body.speed = in->prey.found ? (in->prey.body.position - in->body.position) / 2 : 0;
}

LOOKUP_SYSTEM(Flee) {
    out->body.speed = 0;
    for (int k = 0; k < 2; k++) {
        lookup_Flee_lookup_Body hunter = in->lookup_body(in, in->prey.hunters[k]);
        if (hunter.found) out->body.speed += hunter.position < in->body.position ? 2 : -2;
    }
}

LOOKUP_SYSTEM(Move) {
    out->body.position += out->body.speed * in->dt;
}

static void show(const vy_world *world, const char *name, vy_entity entity, const char *end) {
    lookup_Body body = {0};
    if (lookup_Body_get(world, entity, &body) == VY_OK) {
        printf("%s at %g%s", name, body.position, end);
    } else {
        printf("no %s%s", name, end);
    }
}

int main(void) {
    vy_world *world = NULL;
    vy_entity hare = 0, fox = 0;
    MUST(vy_world_create(&lookup_schema, NULL, &world));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(lookup_Body, .position = 20)), &hare));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(lookup_Body), VY_WITH(lookup_Hunter, .prey = hare)), &fox));
    MUST(lookup_Prey_add(world, hare, &(lookup_Prey){.hunters = {fox}}));

    for (int tick = 0; tick < 4; tick++) {
        if (tick == 3) MUST(vy_destroy(world, hare));
        MUST(vy_world_step(world));
        show(world, "fox", fox, ", ");
        show(world, "hare", hare, "\n");
    }
    vy_world_destroy(world);
}
