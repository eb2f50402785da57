#include "game/systems.h"

#include "model.h"

GAME_SYSTEM(Think) {
    mind self = {out->brain.mode, out->brain.timer, out->brain.energy, out->body.velocity.x, out->body.velocity.y};
    int change = think(&self, in->body.position.x, in->body.position.y, in->tick * AGENTS + in->brain.id);
    out->brain.mode = self.mode, out->brain.timer = self.timer, out->brain.energy = self.energy;
    out->body.velocity = vy_v2(self.vx, self.vy);
    if (change > 0) out->add_alert(out, in->entity, &(game_Alert){1});
    if (change < 0) out->remove_alert(out, in->entity);
}

GAME_SYSTEM(Move) {
    out->body.position = vy_add2(out->body.position, vy_scale2(in->body.velocity, DT));
}

GAME_SYSTEM(Worry) {
    out->alert.level *= 0.9F;
    out->brain.stress += out->alert.level;
}

int main(int argc, char **argv) {
    create_world(argc, argv);
    for (uint32_t id = 0; id < AGENTS; id++) {
        SPAWN(NULL, VY_WITH(game_Brain, id, game_Mode_Idle, roll_below(id, 7, 40), 60, 0),
              VY_WITH(game_Body, .position = {roll_between(id, 8, 0, 50), roll_between(id, 9, 0, 50)}));
    }
    measure(step, WARM, TICKS);
    double sum = 0;
    EACH_ROW(game_Agents) {
        game_Brain_columns brain = game_Brain_columns_of(it.span);
        sum += brain.energy[row] + brain.stress[row] + game_Body_columns_of(it.span).position.x[row];
    }
    return report(sum);
}
