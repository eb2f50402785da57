#include "bot.h"

#include "rules/keys.h"
#include "rules/numbers.h"
#include "rules/tiles.h"

#include <math.h>

enum { REACTION_TICKS = 6, MOST_THREATS = 24 };

vy_entity hero_of(const vy_world *world, uint32_t player) {
    for (vy_iter it = vy_query_iter(world, &survivors_Heroes); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            if (survivors_Hero_columns_of(it.span).player[row] == player) return it.span.entities[row];
        }
    }
    return 0;
}

static vy_vec2 position_of(const vy_world *world, vy_entity entity) {
    survivors_Body body = {0};
    survivors_Body_get(world, entity, &body);
    return body.position;
}

static float distance(vy_vec2 from, vy_vec2 to) {
    return vy_length2(vy_sub2(to, from));
}

/* Moves `goal` to the nearest of a query that is in sight and still of use, if there is one. */
static bool seek(const vy_world *world, const survivors_Map *map, const vy_query *query, vy_vec2 at, vy_vec2 *goal) {
    float nearest = INFINITY;
    for (vy_iter it = vy_query_iter(world, query); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            survivors_Lever lever = {0};
            survivors_Lever_get(world, it.span.entities[row], &lever);
            vy_vec2 place = position_of(world, it.span.entities[row]);
            if (lever.pulled || distance(at, place) >= nearest || !in_sight(map, at, place)) continue;
            nearest = distance(at, place);
            *goal = place;
        }
    }
    return nearest < INFINITY;
}

/* Tries a step in each direction, for the one that is nearest to the goal and furthest from harm. */
static uint32_t run_towards(const vy_world *world, const survivors_Map *map, vy_vec2 at, vy_vec2 goal) {
    const vy_space *crowd = survivors_Crowd_of(world);
    vy_search near = {.center = {at.x, at.y, 0}, .radius = 4, .order = VY_NEAREST_FIRST};
    uint32_t threats[MOST_THREATS], count = vy_space_search(crowd, &near, threats, MOST_THREATS), best = 0;
    float least = INFINITY;
    for (int k = 0; k < 9; k++) {
        int x = k % 3 - 1, y = k / 3 - 1;
        vy_vec2 place = vy_add2(at, vy_normalize2(vy_v2((float)x, (float)y)));
        float cost = distance(place, goal);
        for (uint32_t n = 0; n < count; n++) {
            survivors_Crowd_item threat = survivors_Crowd_get(crowd, threats[n]);
            float gap = vy_max(distance(place, threat.body.position) - threat.body.radius, 0.2F);
            cost += 3 / (gap * gap);
        }
        if (cost >= least || !in_sight(map, at, place)) continue;
        least = cost;
        best = (x < 0) * KEY_LEFT | (x > 0) * KEY_RIGHT | (y < 0) * KEY_UP | (y > 0) * KEY_DOWN;
    }
    bool cornered = count && distance(at, survivors_Crowd_get(crowd, threats[0]).body.position) < 1;
    return best | (cornered ? KEY_DASH : 0);
}

/* It drinks when it is hurt, and wears anything that it has not tried. A bow is the only weapon with no Look. */
static uint32_t rummage(const vy_world *world, vy_entity hero, const survivors_Bag *bag) {
    survivors_Health health = {0};
    survivors_Gear gear = {0};
    survivors_Health_get(world, hero, &health);
    survivors_Gear_get(world, hero, &gear);
    for (uint32_t slot = 0; slot < bag->items.count; slot++) {
        vy_entity item = bag->items.items[slot];
        if (survivors_Potion_has(world, item)   ? health.points < FULL_HEALTH * 0.6F
            : survivors_Weapon_has(world, item) ? !survivors_Look_has(world, gear.weapon)
                                                : !gear.armour)
            return KEY_BAG << slot;
    }
    return 0;
}

uint32_t bot_keys(void *user, const vy_world *world, uint32_t player) {
    (void)user;
    survivors_Game game;
    survivors_Game_get(world, &game);
    if (game.mode != survivors_Mode_Playing) return player == 0 && game.mode == survivors_Mode_Menu ? KEY_START : 0;
    survivors_Pads last;
    survivors_Pads_get(world, &last);
    if (vy_world_tick(world) % REACTION_TICKS) return last.keys[player] & KEYS_HELD;

    static survivors_Map map; /* too large for some stacks */
    survivors_Bag bag = {0};
    vy_entity hero = hero_of(world, player);
    survivors_Map_get(world, &map);
    survivors_Bag_get(world, hero, &bag);
    vy_vec2 at = position_of(world, hero), goal = vy_v2(map.size.x / 2 + (player ? 2 : -2), map.size.y / 2);
    bool to_lever = player == 0 && seek(world, &map, &survivors_Levers, at, &goal);
    /* With something in its bag, it leaves the rest for its friend. */
    if (!to_lever) seek(world, &map, bag.items.count ? &survivors_Charms : &survivors_Loot, at, &goal);
    uint32_t pull = to_lever && distance(at, goal) < LEVER_REACH ? KEY_USE : 0;
    return run_towards(world, &map, at, goal) | rummage(world, hero, &bag) | pull;
}
