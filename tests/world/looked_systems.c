#include "looked/systems.h"

LOOKED_SYSTEM(Expire) {
    if (in->unit.fuse <= in->tick) out->destroy(out, in->entity);
}

LOOKED_SYSTEM(Rank) {
    out->trace.ranks = 3 * out->trace.ranks + in->army.rank + 1;
}

LOOKED_SYSTEM(Count) {
    out->trace.counts++;
}

LOOKED_SYSTEM(Inherit) {
    out->trace.parents = 3 * out->trace.parents + in->parent.team.side + 1;
}

LOOKED_SYSTEM(Chase) {
    out->trace.goals = 3 * out->trace.goals + in->goal.team.side + 1;
}

LOOKED_SYSTEM(Start) {
    out->trace.starts++;
}

LOOKED_SYSTEM(Near) {
    vy_search near = {.center = {in->unit.at.x, in->unit.at.y, 0}, .radius = 1};
    out->trace.near = VY_SUM_FOUND(looked_Space, in->space, &near, other, other.unit.at.x);
}

LOOKED_SYSTEM(Push) {
    out->trace.push = (float)(in->marked.rank + 1000 * in->army.count);
}

LOOKED_SYSTEM(Weigh) {
    out->totals.sum = in->unit.at.x;
}

/* What it spawns is gone again before any fixed system has counted it. */
LOOKED_SYSTEM(Breed) {
    if (in->tick % 4 == 3 || in->random % 64) return;
    out->spawn(
        out, VY_COMPONENTS(VY_WITH(looked_Unit, .at = in->unit.at), VY_DEFAULT(looked_Armed), VY_DEFAULT(looked_Mark)));
    out->send_ping(out, in->entity, &(looked_Ping){in->tick});
    if (in->random % 1024 == 0) out->add_armed(out, in->entity, NULL);
    if (in->random % 1024 == 64) out->add_mark(out, in->entity, NULL);
}

LOOKED_SYSTEM(Pick) {
    uint32_t item = 0;
    (void)vy_space_search(in->screen, &(vy_search){.center = {in->unit.at.x, in->unit.at.y, 0}, .radius = 2}, &item, 1);
}

LOOKED_SYSTEM(Listen) {}
LOOKED_SYSTEM(Hud) {}
LOOKED_SYSTEM(Label) {}
LOOKED_SYSTEM(Pose) {}
LOOKED_SYSTEM(Show) {}
LOOKED_SYSTEM(Hide) {}
