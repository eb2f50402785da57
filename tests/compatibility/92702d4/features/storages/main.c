/* One system over all four storages. Change a Storage word in the schema, and nothing here changes. */
#include "../must.h"
#include "storages.h"
#include "storages/systems.h"

/* An optional component that is absent reads as zero. */
STORAGES_SYSTEM(Suffer) {
    out->health.points -= in->poison.damage - in->amulet.protection;
}

int main(void) {
    enum { HEALTHY, POISONED, PROTECTED, ASLEEP, CURED, COUNT };
    const char *names[COUNT] = {"healthy", "poisoned", "protected", "asleep", "cured halfway"};
    vy_entity heroes[COUNT];
    vy_world *world = NULL;
    MUST(vy_world_create(&storages_schema, NULL, &world));
    MUST(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(storages_Health)), COUNT, heroes));

    for (int k = POISONED; k < COUNT; k++) MUST(storages_Poison_add(world, heroes[k], &(storages_Poison){.damage = 5}));
    MUST(storages_Amulet_add(world, heroes[PROTECTED], &(storages_Amulet){.protection = 4}));
    MUST(storages_Asleep_add(world, heroes[ASLEEP], NULL));

    MUST(vy_world_advance(world, 0.5));
    MUST(storages_Poison_remove(world, heroes[CURED]));
    MUST(vy_world_advance(world, 0.5));

    for (int k = 0; k < COUNT; k++) {
        storages_Health health = {0};
        MUST(storages_Health_get(world, heroes[k], &health));
        printf("%s: %d\n", names[k], health.points);
    }
    vy_world_destroy(world);
}
