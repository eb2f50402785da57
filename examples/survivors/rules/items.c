#include "rules.h"

enum { MOST_STACKS = 5 };
static const float MAGNET_REACH = 3, MAGNET_SPEED = 9, GRASP = 0.8F;

SURVIVORS_SYSTEM(Attract) {
    vy_vec2 to = vy_sub2(nearest_hero(&in->party, out->body.position), out->body.position);
    out->body.velocity = vy_scale2(vy_normalize2(to), vy_select(vy_length2(to) < MAGNET_REACH, MAGNET_SPEED, 0));
    out->body.position = vy_add2(out->body.position, vy_scale2(out->body.velocity, in->dt));
}

/* The item chooses, so two heroes never take the same one. */
SURVIVORS_SYSTEM(Offer) {
    survivors_Member hero = in->party.members[second_is_nearer(&in->party, in->body.position)];
    if (in->party.standing && vy_length2(vy_sub2(hero.position, in->body.position)) < GRASP)
        out->send_touch(out, hero.entity, &(survivors_Touch){in->entity});
}

static void add_stack(survivors_Buffs *buffs, survivors_Boon boon) {
    uint32_t k = 0;
    while (k < buffs->active.count && buffs->active.items[k].boon != boon) k++;
    survivors_Buff *buff = &buffs->active.items[k];
    if (k == buffs->active.count) {
        *buff = (survivors_Buff){.boon = boon};
        buffs->active.count++;
    }
    buff->stacks += buff->stacks < MOST_STACKS;
    buff->seconds = BUFF_SECONDS;
}

SURVIVORS_SYSTEM(Take) {
    for (uint32_t k = 0; k < in->touch.count; k++) {
        vy_entity item = in->touch.items[k].item;
        survivors_Take_lookup_Charm charm = in->lookup_charm(in, item);
        if (charm.found) {
            add_stack(&out->buffs, charm.boon);
            out->destroy(out, item);
        } else if (out->bag.items.count < BAG_SLOTS) {
            out->bag.items.items[out->bag.items.count++] = item;
            out->remove_body(out, item);
            out->reparent(out, item, in->entity);
        } else {
            continue;
        }
        out->send_cue(out, 0, &(survivors_Cue){survivors_Sound_Pickup, in->body.position});
    }
}

/* A potion is drunk. Equipment changes places with what was worn. */
SURVIVORS_SYSTEM(Use) {
    uint32_t slot = 0, keys = in->pads.keys[in->hero.player];
    while (slot < out->bag.items.count && !(keys & KEY_BAG << slot)) slot++;
    if (slot == out->bag.items.count || in->hero.down > 0) return;

    vy_entity *items = out->bag.items.items, item = items[slot];
    vy_entity *worn = in->lookup_weapon(in, item).found   ? &out->gear.weapon
                      : in->lookup_armour(in, item).found ? &out->gear.armour
                                                          : NULL;
    items[slot] = worn ? *worn : 0;
    if (worn) {
        *worn = item;
    } else {
        out->health.points = vy_min(out->health.points + in->lookup_potion(in, item).heals, FULL_HEALTH);
        out->destroy(out, item);
    }
    if (!items[slot]) {
        for (out->bag.items.count--; slot < out->bag.items.count; slot++) items[slot] = items[slot + 1];
    }
    out->send_cue(out, 0, &(survivors_Cue){worn ? survivors_Sound_Pickup : survivors_Sound_Gulp, in->body.position});
}

/* Stacks go one at a time. */
SURVIVORS_SYSTEM(WearOff) {
    uint32_t kept = 0;
    for (uint32_t k = 0; k < out->buffs.active.count; k++) {
        survivors_Buff buff = out->buffs.active.items[k];
        buff.seconds -= in->dt;
        if (buff.seconds <= 0) buff = (survivors_Buff){buff.boon, buff.stacks - 1, BUFF_SECONDS / 4};
        if (buff.stacks) out->buffs.active.items[kept++] = buff;
    }
    out->buffs.active.count = kept;
}

SURVIVORS_SYSTEM(Expire) {
    out->fleeting.seconds -= in->dt;
    if (out->fleeting.seconds <= 0) out->destroy(out, in->entity);
}
