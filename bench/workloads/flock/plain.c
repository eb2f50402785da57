#include "model.h"

enum { WIDE = SIDE + 2, CELLS = WIDE * WIDE * WIDE }; /* with a border of empty cells */
static float at[3][BIRDS], speed[3][BIRDS], sorted_at[3][BIRDS], sorted_speed[3][BIRDS];
static uint32_t start[CELLS + 1];

static inline int cell_of(float x, float y, float z) {
    enum { HALF = WIDE / 2 };
    return ((int)(z + HALF) * WIDE + (int)(y + HALF)) * WIDE + (int)(x + HALF);
}

static void sort(void) {
    memset(start, 0, sizeof start);
    for (int i = 0; i < BIRDS; i++) start[cell_of(at[0][i], at[1][i], at[2][i])]++;
    for (int cell = 0; cell < CELLS; cell++) start[cell + 1] += start[cell];
    for (int i = 0; i < BIRDS; i++) {
        uint32_t slot = --start[cell_of(at[0][i], at[1][i], at[2][i])];
        for (int axis = 0; axis < 3; axis++)
            sorted_at[axis][slot] = at[axis][i], sorted_speed[axis][slot] = speed[axis][i];
    }
}

/* The squared distance that holds just NEAREST of them, by halving. Counting vectorises, and a heap would not. */
static float cut_off(const float *squares, int count) {
    float low = 0, high = 1;
    for (int within = count, tries = 0; within != NEAREST && tries < 30; tries++) {
        float middle = (low + high) / 2;
        within = 0;
        for (int k = 0; k < count; k++) within += squares[k] <= middle;
        *(within < NEAREST ? &low : &high) = middle;
    }
    return high;
}

/* Birds stay in the grid's order. A sum needs no order, so the nearest are not sorted. */
static void tick(uint32_t now) {
    (void)now;
    static float row[BIRDS], squares[BIRDS];
    static uint32_t near[BIRDS];
    sort();
    for (int i = 0; i < BIRDS; i++) {
        float x = sorted_at[0][i], y = sorted_at[1][i], z = sorted_at[2][i], sum[3] = {0};
        int count = 0, kept = 0, own = cell_of(x, y, z);
        for (int k = 0; k < 9; k++) {
            int cell = own + (k / 3 - 1) * WIDE * WIDE + (k % 3 - 1) * WIDE;
            size_t first = start[cell - 1], length = start[cell + 2] - first;
            for (size_t j = 0; j < length; j++) {
                float dx = sorted_at[0][first + j] - x, dy = sorted_at[1][first + j] - y,
                      dz = sorted_at[2][first + j] - z;
                row[j] = dx * dx + dy * dy + dz * dz;
            }
            for (size_t j = 0; j < length; j++) squares[count] = row[j], near[count] = first + j, count += row[j] <= 1;
        }
        float most = count > NEAREST ? cut_off(squares, count) : 1;
        for (int k = 0; k < count; k++) near[kept] = near[k], kept += squares[k] <= most;
        for (int k = 0; k < kept; k++)
            for (int axis = 0; axis < 3; axis++) sum[axis] += sorted_speed[axis][near[k]];
        for (int axis = 0; axis < 3; axis++) {
            at[axis][i] = sorted_at[axis][i], speed[axis][i] = sorted_speed[axis][i];
            fly(&at[axis][i], &speed[axis][i], (sum[axis] / kept - speed[axis][i]) * AGILITY);
        }
    }
}

int main(void) {
    for (int i = 0; i < BIRDS; i++)
        for (int axis = 0; axis < 3; axis++) at[axis][i] = start_of(i, axis), speed[axis][i] = speed_of(i, axis);
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (int i = 0; i < BIRDS; i++)
        for (int axis = 0; axis < 3; axis++) sum += speed[axis][i] * speed[axis][i];
    return report(sum);
}
