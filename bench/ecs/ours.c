/* Volery's side of the comparisons with EnTT. Every call's status is checked, as a careful user's would be. */
#include <stdio.h>
#include <stdlib.h>

#include "basics.h"
#include "fragmented.h"
#include "update.h"
#include "workload.h"

static vy_entity entities[MANY];

static void must(vy_status status) {
    if (status == VY_OK) return;
    fprintf(stderr, "error: %s\n", vy_status_text(status));
    exit(1);
}

static vy_world *create_world(const vy_schema *schema) {
    vy_world *world = NULL;
    must(vy_world_create(schema, &(vy_world_options){.threads = 1}, &world));
    return world;
}

static outcome finish(vy_world *world, double ms, double check) {
    vy_world_destroy(world);
    return (outcome){ms, check};
}

static vy_vec3 vector_of(uint32_t number) {
    return vy_v3(value_of(number, 0), value_of(number, 1), value_of(number, 2));
}

static double total(vy_vec3 vector) {
    return (double)vector.x + vector.y + vector.z;
}

static double time_ticks(vy_world *world, uint32_t ticks) {
    double from = now_ms();
    for (uint32_t tick = 0; tick < ticks; tick++) must(vy_world_step(world));
    return (now_ms() - from) / ticks;
}

static outcome update(void) {
    vy_world *world = create_world(&update_schema);
    for (uint32_t k = 0; k < MANY; k++) {
        make_up has = make_up_of(k);
        must(vy_spawn(world, VY_COMPONENTS(VY_WITH(update_Position, vector_of(k))), &entities[k]));
        vy_entity entity = entities[k];
        if (has.velocity) must(update_Velocity_add(world, entity, &(update_Velocity){vector_of(k + 1)}));
        if (has.acceleration) must(update_Acceleration_add(world, entity, &(update_Acceleration){vector_of(k + 2)}));
        if (has.health) must(update_Health_add(world, entity, &(update_Health){(int32_t)(k % 100), 100}));
        if (has.regeneration) must(update_Regeneration_add(world, entity, &(update_Regeneration){2}));
        if (has.poison) must(update_Poison_add(world, entity, &(update_Poison){3}));
        if (has.lifetime) must(update_Lifetime_add(world, entity, NULL));
        if (has.spin) must(update_Spin_add(world, entity, &(update_Spin){0, value_of(k, 0)}));
    }
    double ms = time_ticks(world, UPDATE_TICKS);
    double check = 0;
    for (uint32_t k = 0; k < MANY; k++) {
        update_Position position;
        update_Health health;
        update_Lifetime lifetime;
        update_Spin spin;
        if (update_Position_get(world, entities[k], &position) == VY_OK) check += total(position.value);
        if (update_Health_get(world, entities[k], &health) == VY_OK) check += health.points;
        if (update_Lifetime_get(world, entities[k], &lifetime) == VY_OK) check += lifetime.seconds;
        if (update_Spin_get(world, entities[k], &spin) == VY_OK) check += spin.angle;
    }
    return finish(world, ms, check);
}

static outcome fragmented(void) {
    const vy_component *extras[EXTRAS] = {
        &fragmented_Extra0_component, &fragmented_Extra1_component, &fragmented_Extra2_component,
        &fragmented_Extra3_component, &fragmented_Extra4_component, &fragmented_Extra5_component,
        &fragmented_Extra6_component, &fragmented_Extra7_component,
    };
    vy_world *world = create_world(&fragmented_schema);
    for (uint32_t k = 0; k < FRAGMENTED; k++) {
        must(vy_spawn(
            world,
            VY_COMPONENTS(VY_WITH(fragmented_Position, vector_of(k)), VY_WITH(fragmented_Velocity, vector_of(k + 1))),
            &entities[k]));
        for (uint32_t extra = 0; extra < EXTRAS; extra++) {
            if (k >> extra & 1) must(vy_component_add(world, entities[k], extras[extra], NULL));
        }
    }
    double ms = time_ticks(world, FRAGMENTED_TICKS);
    double check = 0;
    for (uint32_t k = 0; k < FRAGMENTED; k++) {
        fragmented_Position position = {0};
        must(fragmented_Position_get(world, entities[k], &position));
        check += total(position.value);
    }
    return finish(world, ms, check);
}

static void spawn_each(vy_world *world) {
    for (uint32_t k = 0; k < MANY; k++) {
        must(vy_spawn(world,
                      VY_COMPONENTS(VY_WITH(basics_Position, vector_of(k)), VY_WITH(basics_Velocity, vector_of(k + 1)),
                                    VY_WITH(basics_Scale, vector_of(k + 2))),
                      &entities[k]));
    }
}

static outcome create(void) {
    vy_world *world = create_world(&basics_schema);
    double from = now_ms();
    spawn_each(world);
    double ms = now_ms() - from;
    double check = 0;
    for (uint32_t k = 0; k < MANY; k++) {
        basics_Scale scale = {0};
        must(basics_Scale_get(world, entities[k], &scale));
        check += total(scale.value);
    }
    return finish(world, ms, check);
}

static outcome destroy(void) {
    vy_world *world = create_world(&basics_schema);
    spawn_each(world);
    double before = vy_query_count(world, &basics_All);
    double from = now_ms();
    for (uint32_t k = 0; k < MANY; k++) must(vy_destroy(world, entities[k]));
    double ms = now_ms() - from;
    return finish(world, ms, before - vy_query_count(world, &basics_All));
}

static outcome bulk(void) {
    vy_world *world = create_world(&basics_schema);
    spawn_each(world);
    uint32_t check = 0;
    double from = now_ms();
    for (uint32_t round = 0; round < BULK_ROUNDS; round++) {
        must(vy_query_add(world, &basics_All, &basics_Impulse_component, &(basics_Impulse){vector_of(round)}));
        for (vy_iter it = vy_query_iter(world, &basics_Pushed); vy_iter_next(&it);) {
            basics_Impulse_columns impulse = basics_Impulse_columns_of(it.span);
            for (uint32_t row = 0; row < it.span.count; row++) {
                check += bits_of(impulse.value.x[row] + impulse.value.y[row] + impulse.value.z[row]) >> 16;
            }
        }
        must(vy_query_remove(world, &basics_All, &basics_Impulse_component));
    }
    double ms = (now_ms() - from) / BULK_ROUNDS;
    return finish(world, ms, (double)check + vy_query_count(world, &basics_Pushed));
}

static outcome churn(void) {
    vy_world *world = create_world(&basics_schema);
    spawn_each(world);
    double from = now_ms();
    for (uint32_t k = 0; k < MANY; k++) must(basics_Stunned_add(world, entities[k], &(basics_Stunned){vector_of(k)}));
    double ms = now_ms() - from;
    double added = vy_query_count(world, &basics_Dazed);
    from = now_ms();
    for (uint32_t k = 0; k < MANY; k++) must(basics_Stunned_remove(world, entities[k]));
    ms += now_ms() - from;
    return finish(world, ms, added - vy_query_count(world, &basics_Dazed));
}

static vy_entity wanted[MANY];

static vy_world *create_anchors(void) {
    vy_world *world = create_world(&basics_schema);
    for (uint32_t k = 0; k < MANY; k++) {
        must(vy_spawn(world, VY_COMPONENTS(VY_WITH(basics_Anchor, vector_of(k))), &entities[k]));
    }
    const uint32_t *order = shuffled();
    for (uint32_t k = 0; k < MANY; k++) wanted[k] = entities[order[k]];
    return world;
}

static uint32_t digest(basics_Anchor anchor) {
    return bits_of(anchor.value.x + anchor.value.y + anchor.value.z) >> 16;
}

static outcome lookup(void) {
    vy_world *world = create_anchors();
    uint32_t check = 0;
    double from = now_ms();
    for (uint32_t k = 0; k < MANY; k++) {
        basics_Anchor anchor = {0};
        must(basics_Anchor_get(world, wanted[k], &anchor));
        check += digest(anchor);
    }
    return finish(world, now_ms() - from, check);
}

static outcome lookup_many(void) {
    enum { BATCH = 2000 };
    vy_world *world = create_anchors();
    uint32_t check = 0;
    double from = now_ms();
    for (uint32_t first = 0; first < MANY; first += BATCH) {
        basics_Anchor anchors[BATCH];
        must(basics_Anchor_get_many(world, wanted + first, BATCH, anchors));
        for (uint32_t k = 0; k < BATCH; k++) check += digest(anchors[k]);
    }
    return finish(world, now_ms() - from, check);
}

int main(int argc, char **argv) {
    const workload workloads[] = {
        {"update", update}, {"fragmented", fragmented}, {"create", create}, {"destroy", destroy},
        {"bulk", bulk},     {"churn", churn},           {"lookup", lookup}, {"lookup-many", lookup_many},
    };
    return workload_main(argc, argv, workloads, sizeof workloads / sizeof *workloads);
}
