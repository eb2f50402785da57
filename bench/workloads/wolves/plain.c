#include "model.h"

enum { ROOM = 400000 };
static struct herd {
    uint32_t count, key[ROOM], cell[ROOM];
    float energy[ROOM];
} sheep, wolves;
static struct game_Land land;

static inline void add(struct herd *herd, uint32_t key, uint32_t cell, float energy) {
    uint32_t i = herd->count++;
    herd->key[i] = key, herd->cell[i] = cell, herd->energy[i] = energy;
}

static inline void walk(struct herd *herd, uint32_t *top, uint32_t now) {
    for (size_t i = 0, count = herd->count; i < count; i++) {
        wander(&herd->key[i], &herd->cell[i], now);
        herd->energy[i] -= 1;
    }
    for (size_t i = 0, count = herd->count; i < count; i++) claim(&top[herd->cell[i]], herd->key[i]);
}

/* Call it from the last animal to the first. */
static inline void live(struct herd *herd, uint32_t i, bool eaten, uint32_t births) {
    if (herd->energy[i] < 0 || eaten) {
        uint32_t last = --herd->count;
        herd->key[i] = herd->key[last], herd->cell[i] = herd->cell[last], herd->energy[i] = herd->energy[last];
    } else if (breeds(herd->key[i], births)) {
        add(herd, child_key(herd->key[i]), herd->cell[i], herd->energy[i] /= 2);
    }
}

static void tick(uint32_t now) {
    grow(&land);
    walk(&sheep, land.top_sheep, now);
    walk(&wolves, land.top_wolf, now);
    for (uint32_t i = sheep.count; i--;) {
        uint32_t c = sheep.cell[i];
        bool first = land.top_sheep[c] == sheep.key[i];
        sheep.energy[i] += (first & !land.countdown[c]) * GRASS_ENERGY;
        live(&sheep, i, first & (land.top_wolf[c] != 0), SHEEP_BIRTHS);
    }
    for (uint32_t i = wolves.count; i--;) {
        uint32_t c = wolves.cell[i];
        wolves.energy[i] += ((land.top_wolf[c] == wolves.key[i]) & (land.top_sheep[c] != 0)) * SHEEP_ENERGY;
        live(&wolves, i, false, WOLF_BIRTHS);
    }
}

int main(void) {
    sow(&land);
    for (uint32_t i = 0; i < START_SHEEP + START_WOLVES; i++)
        add(i < START_SHEEP ? &sheep : &wolves, i, roll_below(i, 6, CELLS), roll_below(i, 7, 10));
    measure(tick, WARM, TICKS);
    double sum = 0;
    for (uint32_t i = 0; i < sheep.count; i++) sum += sheep.energy[i];
    for (uint32_t i = 0; i < wolves.count; i++) sum += wolves.energy[i];
    return report(sum);
}
