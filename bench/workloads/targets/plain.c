#include "model.h"

enum { WIDE = SIDE + 2, CELLS = WIDE * WIDE }; /* a grid for each team, with a border of empty cells */
static float x[UNITS], y[UNITS], vx[UNITS], vy[UNITS];
static int32_t team[UNITS], damage[UNITS], health[UNITS], deaths[UNITS];
static uint32_t start[2 * CELLS + 1];
static struct item {
    float x, y;
    uint32_t id;
} items[UNITS];

static inline int cell_of(int side, float px, float py) {
    return side * CELLS + (int)(py + WIDE / 2.0F) * WIDE + (int)(px + WIDE / 2.0F);
}

static void sort(void) {
    memset(start, 0, sizeof start);
    for (int i = 0; i < UNITS; i++) start[cell_of(team[i], x[i], y[i])]++;
    for (int cell = 0; cell < 2 * CELLS; cell++) start[cell + 1] += start[cell];
    for (int i = 0; i < UNITS; i++) items[--start[cell_of(team[i], x[i], y[i])]] = (struct item){x[i], y[i], i};
}

static void tick(uint32_t now) {
    (void)now;
    sort();
    for (const struct item *self = items; self < items + UNITS; self++) {
        float least = 1;
        uint32_t target = UNITS;
        for (int row = -1, cell = cell_of(!team[self->id], self->x, self->y) - WIDE; row <= 1; row++, cell += WIDE) {
            for (const struct item *other = items + start[cell - 1]; other < items + start[cell + 2]; other++) {
                float dx = other->x - self->x, dy = other->y - self->y, squared = dx * dx + dy * dy;
                target ^= (target ^ other->id) & -(uint32_t)(squared < least); /* a branch would be mispredicted */
                least = squared < least ? squared : least;
            }
        }
        if (target < UNITS) health[target] -= damage[self->id];
    }
    for (int i = 0; i < UNITS; i++) {
        recover(&health[i], &deaths[i]);
        walk(&x[i], &vx[i]);
        walk(&y[i], &vy[i]);
    }
}

int main(void) {
    for (int i = 0; i < UNITS; i++) {
        x[i] = start_of(i, 0), y[i] = start_of(i, 1), vx[i] = speed_of(i, 0), vy[i] = speed_of(i, 1);
        team[i] = i % 2, damage[i] = damage_of(i), health[i] = HEALTH;
    }
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (int i = 0; i < UNITS; i++) sum += score(i, health[i], deaths[i]);
    return report(sum);
}
