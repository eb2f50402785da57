#include "model.h"

enum { WIDE = SIDE + 2, CELLS = WIDE * WIDE, LANES = 8 }; /* with a border of empty cells */
static float x[AGENTS], y[AGENTS], move_x[AGENTS], move_y[AGENTS], sorted_x[AGENTS + LANES], sorted_y[AGENTS + LANES];
static uint32_t start[CELLS + 1];

static inline int cell_of(float px, float py) {
    return (int)(py + WIDE / 2.0F) * WIDE + (int)(px + WIDE / 2.0F);
}

static void sort(void) {
    memset(start, 0, sizeof start);
    for (int i = 0; i < AGENTS; i++) start[cell_of(x[i], y[i])]++;
    for (int cell = 0; cell < CELLS; cell++) start[cell + 1] += start[cell];
    for (int i = 0; i < AGENTS; i++) {
        uint32_t slot = --start[cell_of(x[i], y[i])];
        sorted_x[slot] = x[i], sorted_y[slot] = y[i];
    }
}

/* Agents stay in the grid's order. Three cells of a row are one run, and what lies just past it is out of range. */
static void tick(uint32_t now) {
    (void)now;
    sort();
    for (int i = 0; i < AGENTS; i++) {
        float px = sorted_x[i], py = sorted_y[i], sum_x[LANES] = {0}, sum_y[LANES] = {0};
        for (int row = -1, cell = cell_of(px, py) - WIDE; row <= 1; row++, cell += WIDE) {
            for (size_t first = start[cell - 1]; first < start[cell + 2]; first += LANES) {
#pragma GCC unroll 1 /* or gcc unrolls it in place of vectorising it */
                for (size_t k = 0; k < LANES; k++) {
                    float dx = sorted_x[first + k] - px, dy = sorted_y[first + k] - py;
                    float squared = dx * dx + dy * dy, factor = pull(squared < 1 ? squared : 1);
                    sum_x[k] += dx * factor, sum_y[k] += dy * factor;
                }
            }
        }
        move_x[i] = move_y[i] = 0;
        for (int k = 0; k < LANES; k++) move_x[i] += sum_x[k], move_y[i] += sum_y[k];
    }
    for (int i = 0; i < AGENTS; i++) {
        x[i] = clamp(sorted_x[i] + move_x[i], -EDGE, EDGE);
        y[i] = clamp(sorted_y[i] + move_y[i], -EDGE, EDGE);
    }
}

int main(void) {
    for (int i = 0; i < AGENTS; i++) x[i] = start_of(i, 0), y[i] = start_of(i, 1);
    for (int k = 0; k < LANES; k++) sorted_x[AGENTS + k] = 10 * SIDE;
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (int i = 0; i < AGENTS; i++) sum += move_x[i] * move_x[i] + move_y[i] * move_y[i];
    return report(sum);
}
