#include "rules.h"

enum { CROUCH_TICKS = 36, CHARGE_TICKS = 36, SPLITS = 3, NEIGHBOURS = 4 };
static const float SIGHT = 12, CHARGE_RANGE = 5, AGILITY = 8, SHOVE = 240;

SURVIVORS_SYSTEM(Think) {
    survivors_Brain *brain = &out->brain;
    if (brain->mood == survivors_Mood_Crouching) {
        brain->mood = survivors_Mood_Charging;
        brain->due = in->tick + CHARGE_TICKS;
        return;
    }
    vy_vec2 at = in->body.position, prey = nearest_hero(&in->party, at);
    float distance = vy_length2(vy_sub2(prey, at));
    bool sees = distance < SIGHT && in_sight(&in->map, at, prey);
    if (sees && in->monster.charge > 0 && distance < CHARGE_RANGE && brain->mood != survivors_Mood_Charging) {
        *brain = (survivors_Brain){survivors_Mood_Crouching, vy_normalize2(vy_sub2(prey, at)), in->tick + CROUCH_TICKS};
        out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Growl, at});
        return;
    }
    brain->mood = sees ? survivors_Mood_Chasing : survivors_Mood_Tracking;
    /* It keeps its place in the round, so that a crowd does not think all in one tick. */
    brain->due = in->tick + THINK_TICKS - (in->tick - brain->due) % THINK_TICKS;
}

SURVIVORS_SYSTEM(Steer) {
    vy_vec2 at = in->body.position;
    vy_vec2 way = vy_select2(in->brain.mood == survivors_Mood_Chasing, vy_sub2(nearest_hero(&in->party, at), at),
                             flow_at(&in->map, at));
    float speed = vy_select(in->brain.mood == survivors_Mood_Crouching, 0, in->monster.speed);
    vy_vec2 wanted = vy_select2(in->brain.mood == survivors_Mood_Charging,
                                vy_scale2(in->brain.heading, in->monster.charge), vy_scale2(vy_normalize2(way), speed));
    out->body.velocity = vy_snap2(vy_mix2(out->body.velocity, wanted, AGILITY * in->dt));
}

SURVIVORS_SEARCH(KeepApart) {
    vy_search touching = around(in->body.position, in->body.radius, VY_FAIR_SAMPLE);
    touching.min_distance_squared = 1e-6F; /* not itself */
    return touching;
}

/* Of two that overlap, the smaller gives more ground. A place with nobody in it has a radius of 0, and adds nothing. */
SURVIVORS_SYSTEM(KeepApart) {
    vy_vec2 push = {0, 0};
    for (int k = 0; k < NEIGHBOURS; k++) {
        vy_vec2 away = vy_sub2(in->body.position, in->crowd.items[k].body.position);
        float other = in->crowd.items[k].body.radius;
        push = vy_add2(push, vy_scale2(away, other / vy_length2(away) - other / (other + in->body.radius)));
    }
    out->body.velocity = vy_add2(out->body.velocity, vy_scale2(push, SHOVE * in->dt));
}

/* Null for nothing, which is the usual luck. */
static const vy_components *roll_drop(const survivors_Level *level, float roll) {
    for (uint32_t k = 0; k < level->drops.count; k++) {
        roll -= level->drops.items[k].chance;
        if (roll < 0) return &level->drops.items[k].item;
    }
    return NULL;
}

SURVIVORS_SYSTEM(Suffer) {
    for (uint32_t k = 0; k < in->hit.count; k++) {
        out->health.points -= in->hit.items[k].damage;
        out->body.velocity = vy_add2(out->body.velocity, vy_scale2(in->hit.items[k].push, 1 / in->body.radius));
    }
    if (out->health.points > 0) {
        out->add_flash(out, in->entity, NULL);
        return;
    }
    vy_vec2 at = in->body.position;
    const vy_components *drop = roll_drop(in->game.level, vy_random(in->random, 0));
    if (drop) out->spawn(out, VY_OVERRIDE(*drop, VY_FIELD(survivors_Body, position, at)));
    for (uint32_t k = 1; k <= SPLITS && in->monster.splits; k++) {
        vy_vec2 burst = vy_scale2(vy_random_direction2(in->random, k), 8);
        out->spawn(out, VY_OVERRIDE(in->monster.splits->components, VY_FIELD(survivors_Body, position, at),
                                    VY_FIELD(survivors_Body, velocity, burst)));
    }
    out->game.kills = 1;
    out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Pop, at});
    out->destroy(out, in->entity);
}

SURVIVORS_SYSTEM(Fade) {
    out->flash.seconds -= in->dt;
    if (out->flash.seconds <= 0) out->remove_flash(out, in->entity);
}
