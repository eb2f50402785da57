/* Flying and removing are two loops, so that the first is vectorised. */
#include "model.h"

enum { ROOM = FORGES * BURST * 256 };
static float x[ROOM], y[ROOM], z[ROOM], vx[ROOM], vy[ROOM], vz[ROOM], heat[ROOM];
static size_t count;

static inline spark get(size_t i) {
    return (spark){x[i], y[i], z[i], vx[i], vy[i], vz[i], heat[i]};
}

static inline void put(size_t i, spark s) {
    x[i] = s.x, y[i] = s.y, z[i] = s.z, vx[i] = s.vx, vy[i] = s.vy, vz[i] = s.vz, heat[i] = s.heat;
}

static void tick(uint32_t now) {
    for (size_t i = 0; i < count; i++) put(i, flown(get(i)));
    for (size_t i = count; i--;) {
        if ((y[i] < 0) | (heat[i] < COLD)) put(i, get(--count));
    }
    for (uint32_t k = 0; k < FORGES * BURST; k++) put(count++, struck(k / BURST, now, k % BURST));
}

int main(void) {
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += y[i] + heat[i];
    return report(sum);
}
