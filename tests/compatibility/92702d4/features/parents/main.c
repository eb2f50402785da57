/* Parents and children: their order, reparenting, a cycle, and destroying a whole branch. */
#include "../must.h"
#include "parents.h"
#include "parents/systems.h"

/* A root's parent reads as zero. */
PARENTS_SYSTEM(Place) {
    out->thing.position = in->parent.thing.position + in->thing.offset;
}

static vy_entity make(vy_world *world, const char *name, float offset) {
    vy_entity thing = 0;
    MUST(vy_spawn(world, VY_COMPONENTS(VY_WITH(parents_Thing, .name = name, .offset = offset)), &thing));
    return thing;
}

static void show(const vy_world *world, vy_entity entity, int depth) {
    parents_Thing thing = {0};
    MUST(parents_Thing_get(world, entity, &thing));
    printf("%*s%s at %g\n", 2 * depth, "", thing.name, thing.position);
    for (vy_entity child = vy_first_child(world, entity); child; child = vy_next_sibling(world, child))
        show(world, child, depth + 1);
}

int main(void) {
    vy_world *world = NULL;
    MUST(vy_world_create(&parents_schema, NULL, &world));
    vy_entity parrot = make(world, "parrot", 1);
    vy_entity sailor = make(world, "sailor", 10);
    vy_entity mast = make(world, "mast", 20);
    vy_entity ship = make(world, "ship", 100);
    MUST(vy_set_parent(world, parrot, sailor));
    MUST(vy_set_parent(world, sailor, ship));
    MUST(vy_set_parent(world, mast, ship));
    MUST(vy_world_step(world));
    show(world, ship, 0);

    puts("the parrot flies to the mast");
    MUST(vy_set_parent(world, parrot, mast));
    MUST(vy_world_step(world));
    show(world, ship, 0);

    bool refused = vy_set_parent(world, ship, parrot) == VY_ERROR_CYCLE;
    printf("the parrot %s carry the ship\n", refused ? "cannot" : "can");

    MUST(vy_set_parent(world, sailor, 0));
    MUST(vy_destroy(world, ship));
    MUST(vy_world_step(world));
    printf("the sailor jumps, the ship sinks, and %u entity is left\n", vy_world_entities(world));
    show(world, sailor, 0);
    vy_world_destroy(world);
}
