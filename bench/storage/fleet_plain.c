/* The fleet example with no ECS: one array of structs, a grid and an update loop. The rules and rates are the same, but
 * ships fall into other slices, so the two battles agree only in their statistics.
 *
 * usage: fleet_plain STATIONS TICKS */
#define _POSIX_C_SOURCE 200809L

#include "../../examples/fleet/rules.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COLLIDE_EVERY = 2, LAUNCH_EVERY = 4, TARGET_SLICES = 16 };
static const float DT = 1.0F / 60, CELL = 8;
static const uint32_t NEVER = UINT32_MAX, NOBODY = UINT32_MAX;

/* A slot is reused, so a target is a slot and its generation. Station k is unit k, and its team is k. */
typedef struct unit {
    vy_vec2 position, velocity;
    uint32_t team, generation, target, target_generation;
    uint32_t shields, shield_due;
    bool alive, wrecked;
} unit;

typedef struct station {
    uint32_t money, ships, wrecked_by;
} station;

typedef struct item {
    vy_vec2 position, velocity;
    uint32_t team, slot, generation;
} item;

typedef struct grid {
    int width, height;
    vy_vec2 corner;
    uint32_t *starts; /* of each cell in `items`, and the end */
    item *items;
} grid;

typedef struct battle {
    unit *units;
    station *stations;
    uint32_t *free_slots, *wrecks;
    uint32_t station_count, slot_count, free_count, wreck_count, tick;
    uint64_t launched, kills, buried;
    grid grid;
} battle;

static int cell_along(float at, float corner, int cells) {
    return (int)vy_clamp((at - corner) / CELL, 0, (float)(cells - 1));
}

static int cell_of(const grid *g, vy_vec2 at) {
    return cell_along(at.y, g->corner.y, g->height) * g->width + cell_along(at.x, g->corner.x, g->width);
}

static void build_grid(battle *b) {
    grid *g = &b->grid;
    int cells = g->width * g->height;
    memset(g->starts, 0, ((size_t)cells + 2) * sizeof *g->starts);
    for (const unit *u = b->units; u < b->units + b->slot_count; u++) {
        if (u->alive) g->starts[cell_of(g, u->position) + 2]++;
    }
    for (int cell = 2; cell <= cells + 1; cell++) g->starts[cell] += g->starts[cell - 1];
    for (uint32_t slot = 0; slot < b->slot_count; slot++) {
        const unit *u = &b->units[slot];
        if (!u->alive) continue;
        g->items[g->starts[cell_of(g, u->position) + 1]++] =
            (item){u->position, u->velocity, u->team, slot, u->generation};
    }
}

static float radius_of(const battle *b, uint32_t slot) {
    return slot < b->station_count ? STATION_RADIUS : SHIP_RADIUS;
}

static void hit(battle *b, uint32_t slot, uint32_t by) {
    unit *u = &b->units[slot];
    bool is_station = slot < b->station_count;
    if (u->wrecked) return;
    if (u->shield_due == NEVER) u->shield_due = b->tick + (is_station ? STATION_RECHARGE : SHIP_RECHARGE);
    if (u->shields) {
        u->shields--;
        return;
    }
    u->wrecked = true;
    b->wrecks[b->wreck_count++] = slot;
    if (is_station) {
        b->stations[slot].wrecked_by = by;
    } else {
        b->stations[by].money += SHIP_BOUNTY;
        b->stations[u->team].ships--;
        b->kills++;
    }
}

/* In the grid's order, which keeps neighbours in the cache. */
static void collide(battle *b) {
    const grid *g = &b->grid;
    for (const item *self = g->items; self < g->items + g->starts[g->width * g->height]; self++) {
        float radius = radius_of(b, self->slot), range = radius + STATION_RADIUS;
        int left = cell_along(self->position.x - range, g->corner.x, g->width);
        int right = cell_along(self->position.x + range, g->corner.x, g->width);
        int top = cell_along(self->position.y + range, g->corner.y, g->height);
        for (int y = cell_along(self->position.y - range, g->corner.y, g->height); y <= top; y++) {
            const item *end = g->items + g->starts[y * g->width + right + 1];
            for (const item *other = g->items + g->starts[y * g->width + left]; other < end; other++) {
                if (other->team == self->team) continue;
                vy_vec2 offset = vy_sub2(other->position, self->position);
                float reach = radius + radius_of(b, other->slot);
                if (vy_length_squared2(offset) >= reach * reach) continue;
                if (vy_dot2(vy_sub2(self->velocity, other->velocity), offset) <= 0) continue;
                hit(b, other->slot, self->team);
                if (self->slot >= b->station_count)
                    b->units[self->slot].velocity = vy_scale2(vy_normalize2(offset), -SHIP_SPEED);
            }
        }
    }
}

static void release(battle *b, uint32_t slot) {
    b->units[slot].alive = false;
    b->units[slot].generation++;
    if (slot >= b->station_count) b->free_slots[b->free_count++] = slot;
}

static void settle(battle *b) {
    bool any_fell = false;
    for (const uint32_t *slot = b->wrecks; slot < b->wrecks + b->wreck_count; slot++) {
        if (*slot >= b->station_count) continue;
        b->stations[b->stations[*slot].wrecked_by].money += b->stations[*slot].ships * SHIP_BOUNTY;
        any_fell = true;
    }
    for (const uint32_t *slot = b->wrecks; slot < b->wrecks + b->wreck_count; slot++) {
        if (*slot < b->station_count) b->buried += b->stations[*slot].money;
        release(b, *slot);
    }
    for (uint32_t slot = b->station_count; any_fell && slot < b->slot_count; slot++) {
        if (b->units[slot].alive && !b->units[b->units[slot].team].alive) release(b, slot);
    }
    b->wreck_count = 0;
}

static void scan_row(const grid *g, int y, int left, int right, unit *ship, float *best) {
    left = left < 0 ? 0 : left;
    right = right < g->width ? right : g->width - 1;
    if (y < 0 || y >= g->height || left > right) return;
    const item *end = g->items + g->starts[y * g->width + right + 1];
    for (const item *other = g->items + g->starts[y * g->width + left]; other < end; other++) {
        if (other->team == ship->team) continue;
        float squared = vy_length_squared2(vy_sub2(other->position, ship->position));
        if (squared >= *best) continue;
        *best = squared;
        ship->target = other->slot;
        ship->target_generation = other->generation;
    }
}

/* Ring by ring, until no ring can hold anything nearer. */
static void find_target(const grid *g, unit *ship) {
    int x = cell_along(ship->position.x, g->corner.x, g->width),
        y = cell_along(ship->position.y, g->corner.y, g->height);
    float best = INFINITY;
    ship->target = NOBODY;
    scan_row(g, y, x, x, ship, &best);
    for (int ring = 1; ring < g->width || ring < g->height; ring++) {
        float cleared = (float)(ring - 1) * CELL;
        if (best <= cleared * cleared) return;
        scan_row(g, y - ring, x - ring, x + ring, ship, &best);
        scan_row(g, y + ring, x - ring, x + ring, ship, &best);
        for (int row = y - ring + 1; row < y + ring; row++) {
            scan_row(g, row, x - ring, x - ring, ship, &best);
            scan_row(g, row, x + ring, x + ring, ship, &best);
        }
    }
}

static void recharge(const battle *b, unit *u, uint32_t full, uint32_t period) {
    if (u->shield_due <= b->tick) u->shield_due = ++u->shields < full ? b->tick + period : NEVER;
}

static void fly(battle *b) {
    for (uint32_t slot = b->station_count; slot < b->slot_count; slot++) {
        unit *ship = &b->units[slot];
        if (!ship->alive) continue;
        recharge(b, ship, SHIP_SHIELDS, SHIP_RECHARGE);
        if (slot % TARGET_SLICES == b->tick % TARGET_SLICES) find_target(&b->grid, ship);
        vy_vec2 wanted = {0, 0};
        if (ship->target != NOBODY && b->units[ship->target].generation == ship->target_generation)
            wanted = vy_scale2(vy_normalize2(vy_sub2(b->units[ship->target].position, ship->position)), SHIP_SPEED);
        ship->velocity = vy_snap2(vy_mix2(ship->velocity, wanted, SHIP_AGILITY * DT));
    }
    for (unit *ship = b->units + b->station_count; ship < b->units + b->slot_count; ship++)
        ship->position = vy_add2(ship->position, vy_scale2(ship->velocity, DT));
}

static void launch(battle *b, uint32_t team) {
    b->stations[team].money -= SHIP_PRICE;
    b->stations[team].ships++;
    b->launched++;
    vy_vec2 heading = vy_random_direction2(team, b->tick);
    unit *ship = &b->units[b->free_count ? b->free_slots[--b->free_count] : b->slot_count++];
    *ship = (unit){.position = vy_add2(b->units[team].position, vy_scale2(heading, STATION_RADIUS)),
                   .velocity = vy_scale2(heading, LAUNCH_SPEED),
                   .team = team,
                   .generation = ship->generation,
                   .target = NOBODY,
                   .shields = SHIP_SHIELDS,
                   .shield_due = NEVER,
                   .alive = true};
}

static void update(battle *b) {
    if (b->tick % COLLIDE_EVERY == 0) {
        build_grid(b);
        collide(b);
        settle(b);
    }
    fly(b);
    for (uint32_t team = 0; team < b->station_count; team++) {
        if (!b->units[team].alive) continue;
        recharge(b, &b->units[team], STATION_SHIELDS, STATION_RECHARGE);
        if (b->tick % LAUNCH_EVERY == 0 && b->stations[team].money >= SHIP_PRICE) launch(b, team);
    }
    b->tick++;
}

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (memory) return memory;
    fputs("fleet_plain: error: out of memory\n", stderr);
    exit(1);
}

static void begin(battle *b, uint32_t count) {
    size_t most = (size_t)count * (1 + STARTING_MONEY / SHIP_PRICE);
    vy_vec2 size = vy_scale2(grid_for(count), STATION_SPACING);
    *b = (battle){.units = allocate(most, sizeof(unit)),
                  .stations = allocate(count, sizeof(station)),
                  .free_slots = allocate(most, sizeof(uint32_t)),
                  .wrecks = allocate(most, sizeof(uint32_t)),
                  .station_count = count,
                  .slot_count = count,
                  .grid = {(int)(size.x / CELL), (int)(size.y / CELL), vy_scale2(size, -0.5F), NULL, NULL}};
    b->grid.starts = allocate((size_t)b->grid.width * b->grid.height + 2, sizeof(uint32_t));
    b->grid.items = allocate(most, sizeof(item));
    for (uint32_t k = 0; k < count; k++) {
        b->stations[k].money = STARTING_MONEY;
        b->units[k] = (unit){.position = station_position(k, count),
                             .team = k,
                             .shields = STATION_SHIELDS,
                             .shield_due = NEVER,
                             .alive = true};
    }
}

static bool report(const battle *b) {
    uint64_t money = 0, stations = 0, ships = 0;
    for (uint32_t slot = 0; slot < b->slot_count; slot++) {
        if (!b->units[slot].alive) continue;
        if (slot < b->station_count) money += b->stations[slot].money;
        ++*(slot < b->station_count ? &stations : &ships);
    }
    bool passed = money + ships * SHIP_PRICE + b->buried == (uint64_t)b->station_count * STARTING_MONEY;
    printf("stations: %" PRIu64 "\nships: %" PRIu64 "\nlaunched: %" PRIu64 "\nkills: %" PRIu64 "\ncheck: %s\n",
           stations, ships, b->launched, b->kills, passed ? "passed" : "FAILED");
    return passed;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

int main(int argc, char **argv) {
    long count = argc == 3 ? strtol(argv[1], NULL, 10) : 0, ticks = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > 100000 || ticks < 1 || ticks > INT32_MAX) {
        fputs("usage: fleet_plain STATIONS TICKS\n", stderr);
        return 2;
    }
    static battle b;
    begin(&b, (uint32_t)count);
    double start = now_ms();
    while (b.tick < ticks) update(&b);
    printf("ms per tick: %.4f\n", (now_ms() - start) / (double)ticks);
    return report(&b) ? 0 : 1;
}
