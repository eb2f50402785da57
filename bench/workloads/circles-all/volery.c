#include "game/systems.h"

#include "model.h"

VY_INLINE vy_vec2 push(vy_vec2 to) {
    return vy_scale2(to, pull(vy_dot2(to, to)));
}

GAME_SYSTEM(Push) {
    vy_vec2 self = in->body.position;
    vy_search near = {.center = {self.x, self.y, 0}, .radius = 1};
    out->body.move = VY_SUM_FOUND(game_Space, in->space, &near, other, push(vy_sub2(other.body.position, self)));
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
