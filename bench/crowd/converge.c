/* usage: converge COUNT
 * For the grid order and then a fair sample, prints a line: the milliseconds of a tick while the crowd converges; how
 * far its middle ends from the goal; the largest share of it on one side of an axis; and the milliseconds of a tick
 * with the crowd held still where the fair sample left it, which is the same work for both. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "crowd/systems.h"

enum { TICKS = 600 };

CROWD_SEARCH(Press) {
    return (vy_search){.center = {out->body.position.x, out->body.position.y, 0},
                       .radius = 1,
                       .min_distance_squared = 1e-9F,
                       .order = (vy_search_order)in->rules.order};
}

CROWD_SYSTEM(Press) {
    vy_vec2 self = out->body.position, step = vy_scale2(vy_normalize2(self), -4);
    VY_EACH_FOUND(k, in->near) step = vy_add2(step, vy_normalize2(vy_sub2(self, in->near.items[k].body.position)));
    out->body.position = vy_add2(self, vy_scale2(step, in->rules.speed * in->dt));
}

static vy_world *populate(uint32_t count) {
    vy_world *world = NULL;
    if (vy_world_create(&crowd_schema, &(vy_world_options){.threads = 1}, &world) != VY_OK) exit(1);
    for (uint32_t k = 0; k < count; k++) {
        vy_vec2 at = {40 * vy_random(k, 0) - 20, 40 * vy_random(k, 1) - 20};
        if (vy_spawn(world, VY_COMPONENTS(VY_WITH(crowd_Body, at)), NULL) != VY_OK) exit(1);
    }
    return world;
}

static double play(vy_world *world, vy_search_order order, float speed, int ticks) {
    if (crowd_Rules_set(world, &(crowd_Rules){order, speed}) != VY_OK) exit(1);
    clock_t start = clock();
    for (int tick = 0; tick < ticks; tick++)
        if (vy_world_step(world) != VY_OK) exit(1);
    return (double)(clock() - start) * 1000 / CLOCKS_PER_SEC / ticks;
}

static void print_balance(const vy_space *space) {
    vy_vec2 middle = {0, 0}, above = {0, 0};
    float share = 1 / (float)vy_space_count(space);
    for (uint32_t k = 0; k < vy_space_count(space); k++) {
        vy_vec2 at = crowd_Near_get(space, k).body.position;
        middle = vy_add2(middle, vy_scale2(at, share));
        above = vy_add2(above, (vy_vec2){at.x > 0 ? share : 0, at.y > 0 ? share : 0});
    }
    printf(" %f %f", (double)vy_length2(middle), 0.5 + (double)fmaxf(fabsf(above.x - 0.5F), fabsf(above.y - 0.5F)));
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    const vy_search_order orders[2] = {VY_GRID_ORDER, VY_FAIR_SAMPLE};
    vy_world *worlds[2];
    double converging[2], still[2];
    for (int k = 0; k < 2; k++) {
        worlds[k] = populate((uint32_t)strtoul(argv[1], NULL, 10));
        converging[k] = play(worlds[k], orders[k], 1, TICKS);
    }
    for (int k = 0; k < 2; k++) still[k] = play(worlds[1], orders[k], 0, TICKS / 4);
    for (int k = 0; k < 2; k++) {
        printf("%f", converging[k]);
        print_balance(crowd_Near_of(worlds[k]));
        printf(" %f\n", still[k]);
        vy_world_destroy(worlds[k]);
    }
    return 0;
}
