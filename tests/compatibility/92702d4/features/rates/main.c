/* Systems at lower rates. Each gets its own dt, so all count the same two seconds. */
#include "../must.h"
#include "rates.h"
#include "rates/systems.h"

static rates_Clock tick(rates_Clock clock, float dt) {
    return (rates_Clock){clock.runs + 1, clock.seconds + dt};
}

RATES_SYSTEM(Always) {
    out->clocks.always = tick(out->clocks.always, in->dt);
}

RATES_SYSTEM(Third) {
    out->clocks.third = tick(out->clocks.third, in->dt);
}

RATES_SYSTEM(Timed) {
    out->clocks.timed = tick(out->clocks.timed, in->dt);
}

RATES_SYSTEM(Sliced) {
    out->clocks.sliced = tick(out->clocks.sliced, in->dt);
}

RATES_SYSTEM(Budgeted) {
    out->clocks.budgeted = tick(out->clocks.budgeted, in->dt);
}

static void show(const char *rate, rates_Clock clock) {
    printf("%s: %u runs, %.2f s\n", rate, clock.runs, clock.seconds);
}

int main(void) {
    enum { COUNT = 100 };
    vy_entity entities[COUNT];
    vy_world *world = NULL;
    MUST(vy_world_create(&rates_schema, NULL, &world));
    MUST(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(rates_Clocks)), COUNT, entities));

    rates_Clocks clocks = {0};
    uint32_t sliced = 0;
    MUST(vy_world_step(world));
    for (int k = 0; k < COUNT; k++) {
        MUST(rates_Clocks_get(world, entities[k], &clocks));
        sliced += clocks.sliced.runs;
    }
    printf("the first tick's slice held %u of %d entities\n", sliced, COUNT);

    while (vy_world_tick(world) < 120) MUST(vy_world_step(world));
    MUST(rates_Clocks_get(world, entities[COUNT - 1], &clocks));
    show("every tick", clocks.always);
    show("every 3 ticks", clocks.third);
    show("every 0.5 seconds", clocks.timed);
    show("sliced 4", clocks.sliced);
    printf("sliced 1 ms: %s\n", clocks.budgeted.runs ? "as often as the machine allowed" : "never");
    vy_world_destroy(world);
}
