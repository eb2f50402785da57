#include "model.h"

static float position[3 * POINTS], velocity[3 * POINTS], force[3 * POINTS];
static struct spring {
    uint32_t a, b;
    float rest;
} springs[2 * POINTS];
static size_t count;

static void tick(uint32_t now) {
    (void)now;
    for (size_t i = 0; i < count; i++) {
        size_t a = 3 * springs[i].a, b = 3 * springs[i].b;
        float along[3];
        for (int axis = 0; axis < 3; axis++) along[axis] = position[b + axis] - position[a + axis];
        float factor = tension(along[0] * along[0] + along[1] * along[1] + along[2] * along[2], springs[i].rest);
        for (int axis = 0; axis < 3; axis++) force[a + axis] += along[axis] * factor;
        for (int axis = 0; axis < 3; axis++) force[b + axis] -= along[axis] * factor;
    }
    for (size_t k = 0; k < 3 * POINTS; k++) {
        velocity[k] = (velocity[k] + force[k] * DT) * DAMPING;
        position[k] += velocity[k] * DT;
        force[k] = 0;
    }
}

int main(void) {
    for (uint32_t i = 0; i < POINTS; i++) {
        for (int axis = 0; axis < 3; axis++) position[3 * i + axis] = start_of(i, axis);
        if (i % SIDE < SIDE - 1) springs[count++] = (struct spring){i, i + 1, REST};
        if (i / SIDE < SIDE - 1) springs[count++] = (struct spring){i, i + SIDE, REST};
    }
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (size_t k = 0; k < 3 * POINTS; k++) sum += velocity[k] * velocity[k];
    return report(sum);
}
