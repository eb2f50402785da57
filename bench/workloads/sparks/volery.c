#include "game/systems.h"

#include "model.h"

VY_INLINE game_Spark to_game(spark s) {
    return (game_Spark){{s.x, s.y, s.z}, {s.vx, s.vy, s.vz}, s.heat};
}

GAME_SYSTEM(Fly) {
    vy_vec3 at = out->spark.position, speed = out->spark.velocity;
    game_Spark next = to_game(flown((spark){at.x, at.y, at.z, speed.x, speed.y, speed.z, out->spark.heat}));
    out->spark.position = next.position, out->spark.velocity = next.velocity, out->spark.heat = next.heat;
    if (next.position.y < 0) out->destroy(out, in->entity);
    if (next.heat < COLD) out->add_cooled(out, in->entity, NULL);
}

GAME_SYSTEM(Sweep) {
    out->destroy(out, in->entity);
}

GAME_SYSTEM(Strike) {
    for (uint32_t k = 0; k < BURST; k++) {
        game_Spark made = to_game(struck(in->forge.id, in->tick, k));
        out->spawn(out, VY_COMPONENTS({&game_Spark_component, &made}));
    }
}

int main(int argc, char **argv) {
    create_world(argc, argv);
    for (uint32_t id = 0; id < FORGES; id++) SPAWN(NULL, VY_WITH(game_Forge, id));
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Sparks)
    sum += game_Spark_columns_of(it.span).position.y[row] + game_Spark_columns_of(it.span).heat[row];
    return report(sum);
}
