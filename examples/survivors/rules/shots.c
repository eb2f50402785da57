#include "rules.h"

enum { CANDIDATES = 8, MOST_HITS = 16 };
static const float RANGE = 9, FAN = 0.035F /* turns between barrels */, KNOCKBACK = 1.5F;

/* Zero if no monster is in sight. */
static vy_vec2 aim(const vy_space *crowd, const survivors_Map *map, vy_vec2 from) {
    vy_search near = around(from, RANGE, VY_NEAREST_FIRST);
    uint32_t items[CANDIDATES];
    uint32_t count = vy_space_search(crowd, &near, items, CANDIDATES);
    for (uint32_t k = 0; k < count; k++) {
        vy_vec2 target = survivors_Crowd_get(crowd, items[k]).body.position;
        if (in_sight(map, from, target)) return vy_normalize2(vy_sub2(target, from));
    }
    return vy_v2(0, 0);
}

static vy_vec2 turned(vy_vec2 v, float turns) {
    float cosine = vy_cos_turns(turns), sine = vy_sin_turns(turns);
    return vy_v2(v.x * cosine - v.y * sine, v.x * sine + v.y * cosine);
}

SURVIVORS_SYSTEM(Shoot) {
    float haste = 1 + 0.2F * stacks_of(&in->buffs, survivors_Boon_Haste);
    out->gear.reload = vy_max(out->gear.reload - in->dt * haste, 0);
    if (out->gear.reload > 0 || in->hero.down > 0 || !in->weapon.found) return;
    vy_vec2 way = aim(in->crowd, &in->map, in->body.position);
    if (vy_length_squared2(way) == 0) return;

    const survivors_Weapon *weapon = &in->weapon.weapon;
    const survivors_Shot *shot = VY_FIND(survivors_Shot, weapon->shot->components);
    float damage = (shot ? shot->damage : 0) * (1 + 0.25F * stacks_of(&in->buffs, survivors_Boon_Fury));
    for (uint32_t k = 0; k < weapon->barrels; k++) {
        vy_vec2 velocity = vy_scale2(turned(way, FAN * ((float)k - (float)(weapon->barrels - 1) / 2)), weapon->speed);
        out->spawn(out,
                   VY_OVERRIDE(weapon->shot->components, VY_FIELD(survivors_Body, position, in->body.position),
                               VY_FIELD(survivors_Body, velocity, velocity), VY_FIELD(survivors_Shot, damage, damage)));
    }
    out->gear.reload = weapon->reload;
    out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Shoot, in->body.position});
}

static bool has_struck(const survivors_Shot *shot, vy_entity monster) {
    for (uint32_t k = 0; k < shot->struck.count; k++) {
        if (shot->struck.items[k] == monster) return true;
    }
    return false;
}

/* A ray covers the whole of the tick's flight, so a fast shot cannot skip a small body. */
SURVIVORS_SYSTEM(Fly) {
    survivors_Shot *shot = &out->shot;
    vy_vec2 from = out->body.position, step = vy_scale2(out->body.velocity, in->dt);
    vy_ray ray = {.origin = {from.x, from.y, 0},
                  .direction = {step.x, step.y, 0},
                  .length = vy_length2(step),
                  .radius = out->body.radius};
    vy_hit hits[MOST_HITS];
    uint32_t count = vy_space_cast(in->crowd, &ray, hits, MOST_HITS);
    for (uint32_t k = 0; k < count && shot->struck.count < shot->pierce; k++) {
        vy_entity monster = survivors_Crowd_get(in->crowd, hits[k].item).entity;
        if (has_struck(shot, monster)) continue;
        shot->struck.items[shot->struck.count++] = monster;
        out->send_hit(out, monster, &(survivors_Hit){shot->damage, vy_scale2(vy_normalize2(step), KNOCKBACK)});
    }
    out->body.position = vy_add2(from, step);
    if (shot->struck.count == shot->pierce || !in_sight(&in->map, from, out->body.position))
        out->destroy(out, in->entity);
}
