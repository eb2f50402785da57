/* Commands and events that a kernel holds back keep their order and their values, however many a row gives. */
#include "held/systems.h"

#include "one_world.h"

/* A script has three bits for each action, the first lowest. */
enum { NOTHING, ADD, ADD_DEFAULT, REMOVE, CALL, CALL_DEFAULT, DESTROY, ACTIONS };

static held_Badge badge_for(uint32_t actions) {
    return (held_Badge){(int8_t) - (int)(actions % 100), actions & 8 ? held_Mood_Wild : held_Mood_Calm, actions & 16,
                        (float)actions};
}

static int16_t word_for(uint32_t actions) {
    return (int16_t) - (int)(actions % 30000);
}

HELD_SYSTEM(Act) {
    for (uint32_t left = in->script.actions; left; left /= 8) {
        held_Badge badge = badge_for(left);
        if (left % 8 == ADD) out->add_badge(out, in->script.next, &badge);
        if (left % 8 == ADD_DEFAULT) out->add_badge(out, in->script.next, NULL);
        if (left % 8 == REMOVE) out->remove_badge(out, in->script.next);
        if (left % 8 == CALL) out->send_call(out, in->script.next, &(held_Call){word_for(left)});
        if (left % 8 == CALL_DEFAULT) out->send_call(out, in->script.next, NULL);
        if (left % 8 == DESTROY) out->destroy(out, in->script.next);
    }
}

HELD_SYSTEM(Hear) {
    for (uint32_t k = 0; k < in->call.count; k++)
        out->script.heard = 31 * out->script.heard + (uint32_t)in->call.items[k].word;
}

typedef struct model {
    bool dead, has_badge;
    held_Badge badge;
    uint32_t heard;
} model;

static void act_on(model *target, uint32_t left) {
    for (; left; left /= 8) {
        if (left % 8 == ADD) target->badge = badge_for(left), target->has_badge = true;
        if (left % 8 == ADD_DEFAULT) target->badge = (held_Badge){.level = 9}, target->has_badge = true;
        if (left % 8 == REMOVE) target->has_badge = false;
        if (left % 8 == CALL) target->heard = 31 * target->heard + (uint32_t)word_for(left);
        if (left % 8 == CALL_DEFAULT) target->heard = 31 * target->heard + 7;
        if (left % 8 == DESTROY) target->dead = true;
    }
}

static void play_scripts(uint32_t seed, uint32_t threads) {
    static model models[CROWD];
    uint32_t draws = 0;
    memset(models, 0, sizeof models);
    REQUIRE(vy_world_create(&held_schema, &(vy_world_options){.threads = threads}, &world) == VY_OK);
    for (uint32_t k = 0; k < CROWD; k++) crowd[k] = spawn(VY_NO_COMPONENTS);
    for (uint32_t k = 0; k < CROWD; k++) {
        uint32_t actions = 0, next = vy_random_below(seed, draws++, CROWD);
        for (uint32_t n = vy_random_below(seed, draws++, 7); n; n--)
            actions = 8 * actions + vy_random_below(seed, draws++, k % 16 ? DESTROY : ACTIONS);
        REQUIRE(held_Script_set(world, crowd[k], &(held_Script){actions, crowd[next], 0}) == VY_OK);
        act_on(&models[next], actions);
    }
    step(1);
    for (uint32_t k = 0; k < CROWD; k++) {
        model own = models[k];
        REQUIRE(vy_alive(world, crowd[k]) == !own.dead);
        if (own.dead) continue;
        REQUIRE(GET(held_Script, crowd[k]).heard == own.heard && held_Badge_has(world, crowd[k]) == own.has_badge);
        if (!own.has_badge) continue;
        held_Badge badge = GET(held_Badge, crowd[k]);
        REQUIRE(badge.level == own.badge.level && badge.mood == own.badge.mood);
        REQUIRE(badge.lit == own.badge.lit && badge.weight == own.badge.weight);
    }
    vy_world_destroy(world);
}

static void scripts_act_as_if_played_one_by_one(void) {
    for (uint32_t seed = 0; seed < 4; seed++) play_scripts(seed, 1 + seed % 2);
}

TEST_MAIN(TEST(scripts_act_as_if_played_one_by_one))
