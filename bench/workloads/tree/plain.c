#include "model.h"

static pose local[NODES], global[NODES];
static int32_t parent[NODES]; /* always before its children */

static void tick(uint32_t now) {
    (void)now;
    for (int i = 0; i < NODES; i++) local[i].x += DRIFT;
    for (int i = 0; i < NODES; i++) global[i] = parent[i] < 0 ? local[i] : compose(global[parent[i]], local[i]);
}

int main(void) {
    for (int i = 0; i < NODES; i++) local[i] = start_of(i), parent[i] = next_parent(i);
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (const pose *p = global; p < global + NODES; p++) sum += p->x * p->x + p->y * p->y + p->z * p->z;
    return report(sum);
}
