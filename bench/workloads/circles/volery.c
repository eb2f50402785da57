#include "game/systems.h"

#include "model.h"

GAME_SYSTEM(Push) {
    vy_vec2 self = in->body.position, move = {0};
    uint32_t items[256];
    uint32_t count = vy_space_search(in->space, &(vy_search){.center = {self.x, self.y, 0}, .radius = 1}, items, 256);
    for (uint32_t k = 0; k < count; k++) {
        vy_vec2 to = vy_sub2(game_Space_get(in->space, items[k]).body.position, self);
        move = vy_add2(move, vy_scale2(to, pull(vy_dot2(to, to))));
    }
    out->body.move = move;
}

GAME_SYSTEM(Move) {
    vy_vec2 next = vy_add2(out->body.position, in->body.move);
    out->body.position = vy_v2(vy_clamp(next.x, -EDGE, EDGE), vy_clamp(next.y, -EDGE, EDGE));
}

int main(int argc, char **argv) {
    create_world(argc, argv);
    for (uint32_t id = 0; id < AGENTS; id++)
        SPAWN(NULL, VY_WITH(game_Body, .position = {start_of(id, 0), start_of(id, 1)}));
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Agents) {
        game_Body_columns body = game_Body_columns_of(it.span);
        sum += body.move.x[row] * body.move.x[row] + body.move.y[row] * body.move.y[row];
    }
    return report(sum);
}
