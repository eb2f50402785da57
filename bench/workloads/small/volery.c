#include "game/systems.h"

#include "model.h"

VY_INLINE vy_vec2 blend2(vy_vec2 own, vy_vec2 other) {
    return vy_v2(blend(own.x, other.x), blend(own.y, other.y));
}

#define BLEND(name, to, from)                                  \
    GAME_SYSTEM(name) {                                        \
        out->to.value = blend2(out->to.value, in->from.value); \
    }
#define FOLLOW(name, to, from)                                        \
    GAME_SYSTEM(name) {                                               \
        out->to.value = blend2(out->to.value, in->target.from.value); \
    }
SYSTEMS

GAME_SYSTEM(Fire) {
    out->spawn(out, VY_COMPONENTS(VY_WITH(game_Shot, in->tick + SHOT_TICKS)));
}

GAME_SYSTEM(Expire) {
    out->destroy(out, in->entity);
}

static const vy_component *const parts[PARTS] = {
    &game_A_component, &game_B_component, &game_C_component, &game_D_component, &game_E_component,
    &game_F_component, &game_G_component, &game_H_component, &game_I_component, &game_J_component};

int main(int argc, char **argv) {
    static vy_entity entities[ENTITIES];
    create_world(argc, argv);
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        vy_component_value values[PARTS + 1] = {VY_DEFAULT(game_Link)};
        uint32_t count = 1, first = first_of(kind);
        for (int part = 0; part < PARTS; part++) {
            if (parts_of(kind) >> part & 1) values[count++].component = parts[part];
        }
        must(vy_spawn_many(world, (vy_components){values, count}, first_of(kind + 1) - first, entities + first));
    }
    for (uint32_t i = 0; i < ENTITIES; i++)
        must(game_Link_set(world, entities[i], &(game_Link){entities[target_of(i)]}));
    measure(step, WARM, TICKS);
    double sum = vy_world_entities(world) - ENTITIES;
    for (uint32_t i = 0; i < ENTITIES * PARTS; i++) {
        vy_vec2 value;
        if (vy_component_get(world, entities[i / PARTS], parts[i % PARTS], &value) == VY_OK) sum += value.x + value.y;
    }
    return report(sum);
}
