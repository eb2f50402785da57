#include "game/systems.h"

#include "model.h"

GAME_SEARCH(Aim) {
    return (vy_search){.center = {in->body.position.x, in->body.position.y, 0},
                       .radius = 1,
                       .filter = VY_GROUP_OTHER,
                       .group = in->unit.team,
                       .order = VY_NEAREST_FIRST};
}

GAME_SYSTEM(Aim) {
    out->weapon.target = in->space.items[0].entity;
}

GAME_SYSTEM(Attack) {
    out->target.health.points = -in->weapon.damage;
}

GAME_SYSTEM(Recover) {
    recover(&out->health.points, &out->health.deaths);
}

GAME_SYSTEM(Walk) {
    walk(&out->body.position.x, &out->body.velocity.x);
    walk(&out->body.position.y, &out->body.velocity.y);
}

int main(int argc, char **argv) {
    create_world(argc, argv);
    for (uint32_t id = 0; id < UNITS; id++) {
        SPAWN(NULL, VY_WITH(game_Unit, id, id % 2), VY_WITH(game_Weapon, .damage = damage_of(id)),
              VY_WITH(game_Health, .points = HEALTH),
              VY_WITH(game_Body, {start_of(id, 0), start_of(id, 1)}, {speed_of(id, 0), speed_of(id, 1)}));
    }
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Units) {
        game_Health_columns health = game_Health_columns_of(it.span);
        sum += score(game_Unit_columns_of(it.span).id[row], health.points[row], health.deaths[row]);
    }
    return report(sum);
}
