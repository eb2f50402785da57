#include "game/systems.h"

#include "model.h"

VY_INLINE float approach2(vy_vec2 *position, vy_vec2 target, float speed) {
    return approach(&position->x, &position->y, target.x, target.y, speed);
}

GAME_SYSTEM(Seek) {
    if (--out->missile.fuel <= 0) {
        out->destroy(out, in->entity);
    } else if (in->target.found && approach2(&out->missile.position, in->target.ship.position, CRUISE) < LOCK_RANGE) {
        out->add_locked(out, in->entity, NULL);
    }
}

GAME_SYSTEM(Dive) {
    out->missile.fuel--;
    bool hit = in->target.found && approach2(&out->missile.position, in->target.ship.position, DIVE) < HIT_RANGE;
    out->target.ship.hull = -hit;
    out->owner.base.score = hit;
    if (hit || out->missile.fuel <= 0) {
        out->destroy(out, in->entity);
    } else if (!in->target.found) {
        out->remove_locked(out, in->entity);
    }
}

GAME_SYSTEM(Sail) {
    out->ship.position = vy_add2(out->ship.position, in->ship.velocity);
    if (in->ship.hull <= 0) out->destroy(out, in->entity);
}

GAME_SYSTEM(Build) {
    if (in->ship.found) return;
    vy_vec2 course = {course_of(in->base.id, in->tick, 0), course_of(in->base.id, in->tick, 1)};
    out->dock.ship = out->spawn(out, VY_COMPONENTS(VY_WITH(game_Ship, in->base.site, course, HULL)));
}

GAME_SYSTEM(Fire) {
    if (in->missile.found) return;
    out->launcher.missile =
        out->spawn(out, VY_COMPONENTS(VY_WITH(game_Missile, in->base.site, FUEL, in->entity, in->rival.dock.ship)));
}

int main(int argc, char **argv) {
    static vy_entity bases[BASES];
    create_world(argc, argv);
    must(vy_spawn_many(world, VY_COMPONENTS(VY_DEFAULT(game_Base), VY_DEFAULT(game_Dock), VY_DEFAULT(game_Launcher)),
                       BASES, bases));
    for (uint32_t i = 0; i < BASES; i++)
        must(game_Base_set(world, bases[i], &(game_Base){i, {site_of(i, 0), site_of(i, 1)}, bases[rival_of(i)], 0}));
    measure(step, WARM, TICKS);
    uint32_t sum = 0;
    EACH_ROW(game_Bases) {
        game_Base_columns base = game_Base_columns_of(it.span);
        sum = checksum(sum, base.id[row], base.score[row]);
    }
    return report(1 + sum);
}
