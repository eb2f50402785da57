#include "plain.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { TILES = SIDE * SIDE, UNREACHED = 5, LANES = 8 };
static const uint32_t LANE_BITS[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
static const float DT = 1.0F / 60;

static int32_t flow[TILES];
static uint32_t start[TILES + 1], sorted_id[MONSTERS];
/* The place after the last stands for no neighbour. Its radius is 0, so it pushes nothing. */
static float sorted_x[MONSTERS + LANES], sorted_y[MONSTERS + LANES], sorted_radius[MONSTERS + LANES];
static int near[NEIGHBOURS][MONSTERS];

static inline int tile(float x, float y) {
    return (int)y * SIDE + (int)x;
}

/* A counting sort, with a cell for each tile. */
static void sort(const horde *self) {
    static int cell[MONSTERS];
    memset(start, 0, sizeof start);
    for (int i = 0; i < MONSTERS; i++) cell[i] = tile(self->x[i], self->y[i]);
    for (int i = 0; i < MONSTERS; i++) start[cell[i]]++;
    for (int k = 0; k < TILES; k++) start[k + 1] += start[k];
    for (int i = 0; i < MONSTERS; i++) {
        uint32_t slot = --start[cell[i]];
        sorted_id[slot] = i;
        sorted_x[slot] = self->x[i], sorted_y[slot] = self->y[i], sorted_radius[slot] = self->radius[i];
    }
}

static void flood(const horde *self) {
    static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    static int queue[TILES + 2];
    int count = 0;
    for (int k = 0; k < TILES; k++) flow[k] = UNREACHED;
    for (int k = 0; k < 2; k++) queue[count++] = tile(self->hero_x[k], self->hero_y[k]);
    for (int next = 0; next < count; next++) {
        for (int k = 0, from = queue[next]; k < 8; k++) {
            int x = steps[k][0], y = steps[k][1], to = from + y * SIDE + x;
            if (flow[to] != UNREACHED || !self->floor[to] || !self->floor[from + x] || !self->floor[to - x]) continue;
            flow[to] = (1 - y) << 2 | (1 - x);
            queue[count++] = to;
        }
    }
}

static inline void to_nearest_hero(const horde *self, int i, float *dx, float *dy) {
    float ax = self->hero_x[0] - self->x[i], ay = self->hero_y[0] - self->y[i];
    float bx = self->hero_x[1] - self->x[i], by = self->hero_y[1] - self->y[i];
    bool second = bx * bx + by * by < ax * ax + ay * ay;
    *dx = second ? bx : ax, *dy = second ? by : ay;
}

static void think(horde *self, int i, uint32_t now) {
    if (self->mood[i] == CROUCHING) {
        self->mood[i] = CHARGING, self->due[i] = now + 36;
        return;
    }
    float dx, dy;
    to_nearest_hero(self, i, &dx, &dy);
    float distance = sqrtf(dx * dx + dy * dy);
    int steps = (int)(2 * distance) + 1;
    float step_x = dx / (float)steps, step_y = dy / (float)steps;
    bool sees = distance < 12;
    for (int k = 1; k <= steps && sees; k++)
        sees = self->floor[tile(self->x[i] + step_x * (float)k, self->y[i] + step_y * (float)k)];
    if (sees && self->charge[i] > 0 && distance < 5 && self->mood[i] != CHARGING) {
        self->mood[i] = CROUCHING, self->due[i] = now + 36;
        self->heading_x[i] = dx / (distance + 1e-9F), self->heading_y[i] = dy / (distance + 1e-9F);
    } else {
        self->mood[i] = sees ? CHASING : TRACKING;
        self->due[i] = now + 15 - (now - self->due[i]) % 15;
    }
}

static void steer(horde *restrict self) {
    for (int i = 0; i < MONSTERS; i++) {
        float dx, dy;
        to_nearest_hero(self, i, &dx, &dy);
        int step = flow[tile(self->x[i], self->y[i])];
        uint32_t mood = self->mood[i];
        float flow_x = (float)((step & 3) - 1), flow_y = (float)((step >> 2) - 1);
        dx = mood == CHASING ? dx : flow_x, dy = mood == CHASING ? dy : flow_y;
        float scale = self->speed[i] * (float)(mood <= CHASING) / sqrtf(dx * dx + dy * dy + 1e-12F);
        float charge = self->charge[i] * (float)(mood == CHARGING);
        self->vx[i] += (dx * scale + self->heading_x[i] * charge - self->vx[i]) * 8 * DT;
        self->vy[i] += (dy * scale + self->heading_y[i] * charge - self->vy[i]) * 8 * DT;
    }
}

/* Appends those of a run of the grid that touch `self`. It tests a vector of them at a time. */
static inline int scan(uint32_t self, size_t from, size_t to, uint32_t *found, int count) {
    for (; from < to && count < NEIGHBOURS; from += LANES) {
        uint32_t bits = 0;
#pragma GCC unroll 1
        for (size_t k = 0; k < LANES; k++) {
            float dx = sorted_x[self] - sorted_x[from + k], dy = sorted_y[self] - sorted_y[from + k];
            float squared = dx * dx + dy * dy, reach = sorted_radius[self] + sorted_radius[from + k];
            bits |= -(uint32_t)((squared <= reach * reach) & (squared >= 1e-6F)) & LANE_BITS[k];
        }
        bits &= to - from < LANES ? (1U << (to - from)) - 1 : ~0U;
        for (int k = 0; k < NEIGHBOURS; k++, bits &= bits - 1) {
            found[count] = (uint32_t)from + (uint32_t)__builtin_ctz(bits | 1U << LANES);
            count += bits != 0;
        }
    }
    return count;
}

/* In the grid's order. So as to favour no side, each search goes once round its rows of cells from a random place. */
static void find_neighbours(const horde *self, uint32_t now) {
    for (uint32_t i = 0; i < MONSTERS; i++) {
        float x = sorted_x[i], y = sorted_y[i], reach = sorted_radius[i] + self->largest_radius;
        int left = (int)(x - reach), right = (int)(x + reach) + 1, top = (int)(y - reach), bottom = (int)(y + reach);
        uint32_t roll = (i + now * MONSTERS) * 2654435761U, found[2 * NEIGHBOURS] = {0};
        int first = top + (int)((roll >> 16) * (uint32_t)(bottom - top + 1) >> 16), count = 0;
        uint32_t from = start[first * SIDE + left], to = start[first * SIDE + right];
        uint32_t middle = from + ((roll & 0xffff) * (to - from) >> 16);
        count = scan(i, middle, to, found, count);
        for (int row = first; (row = row == bottom ? top : row + 1) != first;)
            count = scan(i, start[row * SIDE + left], start[row * SIDE + right], found, count);
        count = scan(i, from, middle, found, count);

        for (int k = 0; k < NEIGHBOURS; k++) near[k][i] = k < count ? (int)found[k] : MONSTERS;
    }
}

static void keep_apart(horde *self) {
    static float pushes_x[MONSTERS], pushes_y[MONSTERS];
    for (int i = 0; i < MONSTERS; i++) {
        float push_x = 0, push_y = 0;
        for (int k = 0; k < NEIGHBOURS; k++) {
            int j = near[k][i];
            float dx = sorted_x[i] - sorted_x[j], dy = sorted_y[i] - sorted_y[j], other = sorted_radius[j];
            float share = other / sqrtf(dx * dx + dy * dy) - other / (other + sorted_radius[i]);
            push_x += dx * share, push_y += dy * share;
        }
        pushes_x[i] = push_x * 240 * DT, pushes_y[i] = push_y * 240 * DT;
    }
    for (int i = 0; i < MONSTERS; i++) self->vx[sorted_id[i]] += pushes_x[i], self->vy[sorted_id[i]] += pushes_y[i];
}

static void walk(horde *restrict self) {
    for (int i = 0; i < MONSTERS; i++) {
        float x = self->x[i], y = self->y[i], vx = self->vx[i], vy = self->vy[i];
        float length = sqrtf(vx * vx + vy * vy), scale = 20 / (length > 20 ? length : 20);
        vx *= scale, vy *= scale;
        vx *= (float)self->floor[tile(x + vx * DT + copysignf(0.3F, vx), y)];
        x += vx * DT;
        vy *= (float)self->floor[tile(x, y + vy * DT + copysignf(0.3F, vy))];
        self->x[i] = x, self->y[i] = y + vy * DT, self->vx[i] = vx, self->vy[i] = vy;
    }
}

void plain_tick(horde *self, uint32_t now) {
    sort(self);
    if (now % 10 == 0) flood(self);
    for (int i = 0; i < MONSTERS; i++) {
        if (self->due[i] <= now) think(self, i, now);
    }
    steer(self);
    find_neighbours(self, now);
    keep_apart(self);
    walk(self);
}
