/* A spatial index: all within a radius, the nearest k, and a filter by group. */
#include "../must.h"
#include "spatial.h"
#include "spatial/systems.h"

#include <math.h>

SPATIAL_SYSTEM(CountFriends) {
    vy_search search = {.center = {in->unit.position.x, in->unit.position.y, 0},
                        .radius = 10,
                        .min_distance_squared = 1e-6F, /* leaves out the unit itself */
                        .filter = VY_GROUP_SAME,
                        .group = in->unit.team};
    uint32_t items[8];
    out->sight.friends = vy_space_search(in->space, &search, items, 8);
}

SPATIAL_SEARCH(FindEnemy) {
    return (vy_search){.center = {in->unit.position.x, in->unit.position.y, 0},
                       .radius = INFINITY,
                       .filter = VY_GROUP_OTHER,
                       .group = in->unit.team,
                       .order = VY_NEAREST_FIRST};
}

SPATIAL_SYSTEM(FindEnemy) {
    out->sight.enemy = in->space.count ? in->space.items[0].unit.name : "";
}

int main(void) {
    enum { COUNT = 5 };
    const spatial_Unit units[COUNT] = {{"ant", spatial_Team_Red, {0, 0}},
                                       {"bee", spatial_Team_Red, {6, 6}},
                                       {"cod", spatial_Team_Red, {12, 0}},
                                       {"doe", spatial_Team_Blue, {13, 1}},
                                       {"elk", spatial_Team_Blue, {-1e6F, 0}}};
    vy_entity entities[COUNT];
    vy_world *world = NULL;
    MUST(vy_world_create(&spatial_schema, NULL, &world));
    for (int k = 0; k < COUNT; k++)
        MUST(vy_spawn(world, VY_COMPONENTS({&spatial_Unit_component, &units[k]}, VY_DEFAULT(spatial_Sight)),
                      &entities[k]));
    MUST(vy_world_step(world));

    for (int k = 0; k < COUNT; k++) {
        spatial_Sight sight = {0};
        MUST(spatial_Sight_get(world, entities[k], &sight));
        printf("%s: friends near %u, nearest enemy %s\n", units[k].name, sight.friends, sight.enemy);
    }

    /* The program can search it too. */
    const vy_space *space = spatial_Space_of(world);
    uint32_t items[3];
    vy_search search = {.center = {14, 2, 0}, .radius = INFINITY, .order = VY_NEAREST_FIRST};
    uint32_t count = vy_space_search(space, &search, items, 3);
    printf("nearest to 14, 2:");
    for (uint32_t k = 0; k < count; k++) printf(" %s", spatial_Space_get(space, items[k]).unit.name);
    puts("");
    vy_world_destroy(world);
}
