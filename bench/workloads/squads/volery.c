#include "game/systems.h"

#include "model.h"

VY_INLINE pose from_game(game_Pose p) {
    return (pose){p.position.x, p.position.y, p.heading.x, p.heading.y};
}

VY_INLINE game_Pose to_game(pose p) {
    return (game_Pose){{p.x, p.y}, {p.c, p.s}};
}

GAME_SYSTEM(March) {
    out->global.pose = to_game(march(from_game(out->global.pose)));
}

GAME_SYSTEM(Roam) {
    out->local.pose.position.y *= DRIFT;
}

GAME_SYSTEM(Charge) {
    out->shield.charge = charged(out->shield.charge);
}

GAME_SYSTEM(Place) {
    out->global.pose = to_game(compose(from_game(in->parent.global.pose), from_game(in->local.pose)));
}

GAME_SYSTEM(Disband) {
    out->destroy(out, in->entity);
}

GAME_SYSTEM(Muster) {
    if (!musters(in->camp.id, in->tick)) return;
    uint32_t key = key_of(in->camp.id, in->tick);
    vy_entity leader = out->spawn(out, VY_COMPONENTS(VY_WITH(game_Leader, in->tick + lifetime_of(key)),
                                                     VY_WITH(game_Global, to_game(start_of(key)))));
    for (uint32_t k = 0; k < size_of(key); k++) {
        vy_entity member =
            out->spawn(out, VY_COMPONENTS(VY_WITH(game_Local, to_game(place_of(k))), VY_DEFAULT(game_Global)));
        if (role_of(key, k) == GUARD) out->add_shield(out, member, NULL);
        if (role_of(key, k) == SCOUT) out->add_scout(out, member, NULL);
        out->reparent(out, member, leader);
    }
}

int main(int argc, char **argv) {
    create_world(argc, argv);
    for (uint32_t id = 0; id < CAMPS; id++) SPAWN(NULL, VY_WITH(game_Camp, id));
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Members) {
        game_Global_columns global = game_Global_columns_of(it.span);
        sum += vy_length_squared(vy_v3(global.pose.position.x[row], global.pose.position.y[row], 0));
    }
    EACH_ROW(game_Guards) sum += game_Shield_columns_of(it.span).charge[row];
    return report(sum);
}
