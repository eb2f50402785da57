#include "game/systems.h"

#include "model.h"

GAME_SYSTEM(Pull) {
    vy_vec3 along = vy_sub(in->b.point.position, in->a.point.position);
    out->a.point.force = vy_scale(along, tension(vy_dot(along, along), in->spring.rest));
    out->b.point.force = vy_scale(out->a.point.force, -1);
}

GAME_SYSTEM(Move) {
    out->point.velocity = vy_scale(vy_add(out->point.velocity, vy_scale(out->point.force, DT)), DAMPING);
    out->point.position = vy_add(out->point.position, vy_scale(out->point.velocity, DT));
    out->point.force = vy_v3(0, 0, 0);
}

int main(int argc, char **argv) {
    static vy_entity points[POINTS];
    create_world(argc, argv);
    for (uint32_t i = 0; i < POINTS; i++)
        SPAWN(&points[i], VY_WITH(game_Point, .position = {start_of(i, 0), start_of(i, 1), start_of(i, 2)}));
    for (uint32_t i = 0; i < POINTS; i++) {
        if (i % SIDE < SIDE - 1) SPAWN(NULL, VY_WITH(game_Spring, points[i], points[i + 1], REST));
        if (i / SIDE < SIDE - 1) SPAWN(NULL, VY_WITH(game_Spring, points[i], points[i + SIDE], REST));
    }
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Points) {
        game_Point_columns point = game_Point_columns_of(it.span);
        sum += vy_length_squared(vy_v3(point.velocity.x[row], point.velocity.y[row], point.velocity.z[row]));
    }
    return report(sum);
}
