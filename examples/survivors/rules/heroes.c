#include "rules.h"

static const float RUN_SPEED = 5.5F, DASH_SPEED = 17, DASH_SECONDS = 0.2F, SAFE_SECONDS = 0.5F, DOWN_SECONDS = 10;

SURVIVORS_SYSTEM(Muster) {
    out->party = (survivors_Party){.standing = 0};
    for (uint32_t k = 0; k < in->heroes.count && k < PLAYERS; k++) {
        vy_entity entity = in->heroes.entities[k];
        survivors_Muster_lookup_Hero hero = in->lookup_hero(in, entity);
        if (hero.down > 0) continue;
        survivors_Member member = {entity, in->lookup_body(in, entity).position, in->pads.keys[hero.player]};
        out->party.members[out->party.standing++] = out->party.members[1] = member;
    }
}

/* A dash keeps its direction, and nothing bites during it. */
SURVIVORS_SYSTEM(Run) {
    survivors_Hero *hero = &out->hero;
    uint32_t keys = hero->down > 0 ? 0 : in->pads.keys[hero->player];
    hero->dash = vy_max(hero->dash - in->dt, 0);
    if (hero->dash > DASH_RECOVERY - DASH_SECONDS) return;

    vy_vec2 way = vy_normalize2(
        vy_v2((float)(!!(keys & KEY_RIGHT) - !!(keys & KEY_LEFT)), (float)(!!(keys & KEY_DOWN) - !!(keys & KEY_UP))));
    float speed = RUN_SPEED * (1 + 0.06F * stacks_of(&in->buffs, survivors_Boon_Haste));
    out->body.velocity = vy_snap2(vy_mix2(out->body.velocity, vy_scale2(way, speed), 20 * in->dt));
    if (!(keys & KEY_DASH) || !(keys & KEYS_HELD) || hero->dash > 0) return;
    hero->dash = DASH_RECOVERY;
    hero->safe = SAFE_SECONDS;
    out->body.velocity = vy_scale2(way, DASH_SPEED);
    out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Dash, in->body.position});
}

SURVIVORS_SYSTEM(Endure) {
    survivors_Hero *hero = &out->hero;
    if (hero->down > 0) {
        hero->down = vy_max(hero->down - in->dt, 0);
        hero->safe = 4 * SAFE_SECONDS;
        out->health.points = hero->down > 0 ? 0 : FULL_HEALTH / 2;
        return;
    }
    hero->safe = vy_max(hero->safe - in->dt, 0);
    vy_search touching = around(in->body.position, in->body.radius, VY_NEAREST_FIRST);
    uint32_t item = 0;
    if (hero->safe > 0 || !vy_space_search(in->crowd, &touching, &item, 1)) return;

    float bite = in->lookup_monster(in, survivors_Crowd_get(in->crowd, item).entity).bite;
    out->health.points = vy_max(out->health.points - bite * (1 - in->armour.armour.blocks), 0);
    hero->safe = SAFE_SECONDS;
    if (out->health.points <= 0) hero->down = DOWN_SECONDS;
    out->add_flash(out, in->entity, NULL);
    out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Ouch, in->body.position});
}
