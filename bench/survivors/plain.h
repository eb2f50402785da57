/* The hot systems of examples/survivors in plain C: the grid, the flow field, thinking, steering, keeping apart and
 * walking. It leaves out the heroes' own rules, shots and items. */
#ifndef PLAIN_H
#define PLAIN_H

#include <stdint.h>

enum { MONSTERS = 20000, SIDE = 128, NEIGHBOURS = 4 };
enum { TRACKING, CHASING, CROUCHING, CHARGING };

typedef struct horde {
    float x[MONSTERS], y[MONSTERS], vx[MONSTERS], vy[MONSTERS], radius[MONSTERS];
    float speed[MONSTERS], charge[MONSTERS], heading_x[MONSTERS], heading_y[MONSTERS];
    uint32_t mood[MONSTERS], due[MONSTERS];
    float hero_x[2], hero_y[2], largest_radius;
    int32_t floor[SIDE * SIDE]; /* words, which a vector can gather */
} horde;

void plain_tick(horde *self, uint32_t now);

#endif
