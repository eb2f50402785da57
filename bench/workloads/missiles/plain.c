/* A base's ship and missile have the base's index. A ship's generation tells it from those that sank. */
#include "model.h"

static struct base {
    float x, y;
    uint32_t rival;
    int32_t score;
} bases[BASES];
static struct ship {
    float x, y, vx, vy;
    int32_t hull;
    uint32_t generation;
} ships[BASES];
static struct missile {
    float x, y;
    int32_t fuel;
    uint32_t target, generation;
    bool flying, locked;
} missiles[BASES];

static void fly(struct missile *missile, struct base *owner) {
    struct ship *target = &ships[missile->target];
    missile->fuel--;
    if (target->generation != missile->generation) {
        missile->locked = false;
    } else if (!missile->locked) {
        missile->locked = approach(&missile->x, &missile->y, target->x, target->y, CRUISE) < LOCK_RANGE;
    } else if (approach(&missile->x, &missile->y, target->x, target->y, DIVE) < HIT_RANGE) {
        target->hull--, owner->score++;
        missile->flying = false;
    }
    if (missile->fuel <= 0) missile->flying = false;
}

static void tick(uint32_t now) {
    for (uint32_t i = 0; i < BASES; i++) {
        if (missiles[i].flying) fly(&missiles[i], &bases[i]);
    }
    for (uint32_t i = 0; i < BASES; i++) {
        struct ship *ship = &ships[i];
        ship->x += ship->vx, ship->y += ship->vy;
        if (ship->hull > 0) continue;
        *ship = (struct ship){bases[i].x,           bases[i].y, course_of(i, now, 0),
                              course_of(i, now, 1), HULL,       ship->generation + 1};
    }
    for (uint32_t i = 0; i < BASES; i++) {
        if (missiles[i].flying) continue;
        const struct base *base = &bases[i];
        missiles[i] = (struct missile){base->x, base->y, FUEL, base->rival, ships[base->rival].generation, true, false};
    }
}

int main(void) {
    for (uint32_t i = 0; i < BASES; i++) bases[i] = (struct base){site_of(i, 0), site_of(i, 1), rival_of(i), 0};
    measure(tick, WARM, TICKS);
    uint32_t sum = 0;
    for (uint32_t i = 0; i < BASES; i++) sum = checksum(sum, i, bases[i].score);
    return report(1 + sum);
}
