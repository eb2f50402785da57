#include "game/systems.h"

#include "model.h"

GAME_SEARCH(Steer) {
    return (vy_search){.center = in->body.position, .radius = 1, .order = VY_NEAREST_FIRST};
}

GAME_SYSTEM(Steer) {
    vy_vec3 sum = {0};
    VY_EACH_FOUND(k, in->space) sum = vy_add(sum, in->space.items[k].body.velocity);
    out->turn.by = vy_scale(vy_sub(vy_scale(sum, 1 / (float)in->space.count), in->body.velocity), AGILITY);
}

GAME_SYSTEM(Move) {
    fly(&out->body.position.x, &out->body.velocity.x, in->turn.by.x);
    fly(&out->body.position.y, &out->body.velocity.y, in->turn.by.y);
    fly(&out->body.position.z, &out->body.velocity.z, in->turn.by.z);
}

int main(int argc, char **argv) {
    create_world(argc, argv);
    for (uint32_t id = 0; id < BIRDS; id++) {
        vy_vec3 position = {start_of(id, 0), start_of(id, 1), start_of(id, 2)};
        vy_vec3 velocity = {speed_of(id, 0), speed_of(id, 1), speed_of(id, 2)};
        SPAWN(NULL, VY_WITH(game_Body, position, velocity), VY_DEFAULT(game_Turn));
    }
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Birds) {
        game_Body_columns body = game_Body_columns_of(it.span);
        sum += vy_length_squared(vy_v3(body.velocity.x[row], body.velocity.y[row], body.velocity.z[row]));
    }
    return report(sum);
}
