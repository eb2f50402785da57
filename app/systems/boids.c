#include "systems/common.h"

enum { MAX_NEIGHBORS = 16 };

SHOW_SYSTEM(StartBoids) {
    out->boids.due = tick_after(in->tick, in->boids.updateInterval * vy_random(in->random, 0));
}

SHOW_SYSTEM(RefreshBoids) {
    vy_search search = {
        .center = in->transform.position, .radius = in->boids.visionRadius, .min_distance_squared = 0.001F};
    uint32_t found[MAX_NEIGHBORS];
    uint32_t count = in->boids.neighbors == show_Neighbors_Nearest
                         ? vy_space_nearest(in->grid, &search, found, MAX_NEIGHBORS)
                         : vy_space_within(in->grid, &search, found, MAX_NEIGHBORS);
    out->boids.force = vy_v3(0, 0, 0);
    if (!count) return; /* still due, so it looks again in the next tick */

    vy_vec3 separation = {0};
    vy_vec3 velocities = {0};
    vy_vec3 cohesion = {0};
    for (uint32_t k = 0; k < count; k++) {
        show_Grid_item neighbor = show_Grid_get(in->grid, found[k]);
        vy_vec3 away = vy_sub(in->transform.position, neighbor.transform.position);
        separation = vy_add(separation, vy_scale(away, 1 / (vy_length_squared(away) + 1e-4F)));
        velocities = vy_add(velocities, neighbor.velocity.value);
        cohesion = vy_sub(cohesion, away);
    }
    float share = 1 / (float)count;
    vy_vec3 alignment = vy_sub(vy_scale(velocities, share), in->velocity.value);
    vy_vec3 force = vy_scale(separation, share * in->boids.separationWeight);
    force = vy_add(force, vy_scale(alignment, in->boids.alignmentWeight));
    force = vy_add(force, vy_scale(cohesion, share * in->boids.cohesionWeight));
    out->boids.force = vy_limit_length(force, in->boids.maxForce);
    out->boids.due = tick_after(in->tick, in->boids.updateInterval * pace(in->seed));
}

SHOW_SYSTEM(ApplyBoids) {
    out->force.value = in->boids.force;
}
