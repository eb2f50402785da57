/* Typed events, sent to an entity by systems or by the program. They arrive in the same order on every run. */
#include "../must.h"
#include "events.h"
#include "events/systems.h"

struct events_Story {
    FILE *file;
};

EVENTS_SYSTEM(Strike) {
    out->send_damage(out, in->weapon.target, &(events_Damage){.points = in->weapon.points, .cause = in->weapon.name});
}

/* Runs only for the entities that have events waiting. */
EVENTS_SYSTEM(Suffer) {
    for (uint32_t k = 0; k < in->damage.count && out->fighter.health > 0; k++) {
        out->fighter.health -= in->damage.items[k].points;
        fprintf(out->story->file, "tick %u: %s leaves the %s with %d\n", in->tick, in->damage.items[k].cause,
                out->fighter.name, out->fighter.health);
    }
    if (out->fighter.health <= 0) out->destroy(out, in->entity);
}

int main(void) {
    events_Story story = {stdout};
    vy_world *world = NULL;
    vy_entity troll = 0;
    MUST(vy_world_create(&events_schema, NULL, &world));
    MUST(events_Story_bind(world, &story));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(events_Fighter, "troll", 20)), &troll));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(events_Weapon, "a sword", 5, troll)), NULL));
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(events_Weapon, "an arrow", 2, troll)), NULL));

    MUST(vy_world_step(world));
    MUST(events_Damage_send(world, troll, &(events_Damage){.points = 8, .cause = "a falling rock"}));
    MUST(vy_world_step(world));
    MUST(vy_world_step(world)); /* Events for an entity that has gone are dropped. */
    printf("the troll is %s\n", vy_alive(world, troll) ? "alive" : "gone");
    vy_world_destroy(world);
}
