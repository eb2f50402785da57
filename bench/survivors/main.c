/* usage: survivors ROUNDS
 *
 * Plays the whole game with 20,000 monsters in an arena, and plain.c from the same start, a tick of each in turn.
 * Prints a line for each round: the milliseconds of a playing tick, of a plain one, and of a paused one. */
#include "bot.h"
#include "plain.h"
#include "rules/tiles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TICKS = 600, PAUSED_TICKS = 10000 };

static vy_entity monsters[MONSTERS];
static horde plain, ours;

static void must(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "survivors: error: failed: %s\n", what);
    exit(1);
}
#define MUST(condition) must(condition, #condition)

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The game's level, with no waves, on the largest map. It has a pillar in each 8 by 8 tiles. */
static survivors_Level arena_of(survivors_Level level) {
    static char text[SIDE][SIDE + 1];
    static const char *rows[SIDE];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) text[y][x] = x % 8 / 2 == 2 && y % 8 / 2 == 2 ? '#' : '.';
        rows[y] = text[y];
    }
    level.rows.items = rows;
    level.rows.count = SIDE;
    level.waves.count = 0;
    return level;
}

static void set_mode(vy_world *world, survivors_Mode mode) {
    survivors_Game game;
    MUST(survivors_Game_get(world, &game) == VY_OK);
    game.mode = mode;
    MUST(survivors_Game_set(world, &game) == VY_OK);
}

/* The heroes stand in the middle and shoot. Nobody dies, so that the count holds. */
static vy_world *start(const survivors_Level *level) {
    vy_world *world = NULL;
    MUST(vy_world_create(&survivors_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
    MUST(survivors_Game_set(world, &(survivors_Game){.level = level, .lurkers = MONSTERS}) == VY_OK);
    MUST(vy_world_step(world) == VY_OK);
    MUST(vy_query_in_order(world, &survivors_Monsters, 0, monsters, MONSTERS) == MONSTERS);
    MUST(vy_query_add(world, &survivors_Bodies, &survivors_Health_component, &(survivors_Health){1e6F}) == VY_OK);
    for (uint32_t player = 0; player < 2; player++) {
        survivors_Body body = {{63 + 2 * (float)player, 64}, .radius = 0.42F};
        MUST(survivors_Body_set(world, hero_of(world, player), &body) == VY_OK);
        plain.hero_x[player] = body.position.x, plain.hero_y[player] = body.position.y;
    }
    set_mode(world, survivors_Mode_Playing);
    return world;
}

static void copy_monsters(const vy_world *world, horde *to) {
    for (int i = 0; i < MONSTERS; i++) {
        survivors_Body body;
        survivors_Brain brain;
        survivors_Monster monster;
        MUST(!survivors_Body_get(world, monsters[i], &body) && !survivors_Brain_get(world, monsters[i], &brain) &&
             !survivors_Monster_get(world, monsters[i], &monster));
        to->x[i] = body.position.x, to->y[i] = body.position.y, to->radius[i] = body.radius;
        to->vx[i] = body.velocity.x, to->vy[i] = body.velocity.y;
        to->speed[i] = monster.speed, to->charge[i] = monster.charge;
        to->mood[i] = brain.mood, to->due[i] = brain.due;
        to->heading_x[i] = brain.heading.x, to->heading_y[i] = brain.heading.y;
        to->largest_radius = fmaxf(to->largest_radius, body.radius);
    }
}

static void copy_map(const vy_world *world) {
    static survivors_Map map;
    MUST(survivors_Map_get(world, &map) == VY_OK);
    for (int k = 0; k < MAP_TILES; k++) plain.floor[k] = map.tiles[k] == TILE_FLOOR;
}

/* From one state, a tick of each side gives each monster the same mood and velocity, unless it touches more than it
 * can heed: each side then takes a sample of its own. A few differ by rounding at a wall, or were shot. */
static void check_a_tick(vy_world *world, uint32_t now) {
    copy_monsters(world, &plain);
    plain_tick(&plain, now);
    MUST(vy_world_step(world) == VY_OK);
    copy_monsters(world, &ours);
    const vy_space *crowd = survivors_Crowd_of(world);
    uint32_t compared = 0, unlike = 0, found[NEIGHBOURS + 2];
    for (uint32_t i = 0; i < MONSTERS; i++) {
        survivors_Crowd_item item = survivors_Crowd_get(crowd, i);
        vy_search touching = {.center = {item.body.position.x, item.body.position.y, 0}, .radius = item.body.radius};
        bool sampled = vy_space_search(crowd, &touching, found, NEIGHBOURS + 2) == NEIGHBOURS + 2;
        compared += !sampled;
        unlike += ours.mood[i] != plain.mood[i] || ours.due[i] != plain.due[i] ||
                  (!sampled && hypotf(ours.vx[i] - plain.vx[i], ours.vy[i] - plain.vy[i]) > 1e-3F);
    }
    MUST(compared > MONSTERS / 10 && unlike < MONSTERS / 1000);
}

static double mean_distance(const horde *side) {
    double sum = 0;
    for (int i = 0; i < MONSTERS; i++) sum += hypotf(side->x[i] - 64, side->y[i] - 64);
    return sum / MONSTERS;
}

static void run_round(const survivors_Level *level) {
    vy_world *world = start(level);
    MUST(vy_world_step(world) == VY_OK); /* shuts the door */
    copy_map(world);
    uint32_t now = 1;
    for (; now < 10; now++) MUST(vy_world_step(world) == VY_OK);
    check_a_tick(world, now++);

    double playing = 0, by_hand = 0, before = mean_distance(&ours);
    for (int tick = 0; tick < TICKS; tick++) {
        double first = now_ms();
        MUST(vy_world_step(world) == VY_OK);
        double second = now_ms();
        plain_tick(&plain, now++);
        playing += second - first, by_hand += now_ms() - second;
    }
    /* Both crowds have closed in, and by as much. */
    copy_monsters(world, &ours);
    double gained = before - mean_distance(&ours), plain_gained = before - mean_distance(&plain);
    MUST(gained > 10 && fabs(gained / plain_gained - 1) < 0.03);
    check_a_tick(world, now);

    set_mode(world, survivors_Mode_Paused);
    double from = now_ms();
    for (int tick = 0; tick < PAUSED_TICKS; tick++) MUST(vy_world_step(world) == VY_OK);
    printf("%f %f %f\n", playing / TICKS, by_hand / TICKS, (now_ms() - from) / PAUSED_TICKS);
    vy_world_destroy(world);
}

int main(int argc, char **argv) {
    vy_assets *assets = vy_assets_create(SURVIVORS_DATA, NULL);
    const void *level = NULL;
    MUST(assets && vy_assets_load(assets, &survivors_Level_type, "level.json", NULL, &level, NULL) == VY_OK);
    survivors_Level arena = arena_of(*(const survivors_Level *)level);
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 1; round > 0; round--) run_round(&arena);
    vy_assets_destroy(assets);
    return 0;
}
