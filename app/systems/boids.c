#include "systems/common.h"

SHOW_SYSTEM(StartBoids) {
    out->boids.due = tick_after(in->tick, in->boids.updateInterval * vy_random(in->random, 0));
}

SHOW_SEARCH(RefreshBoids) {
    return (vy_search){
        .center = in->transform.position,
        .radius = in->boids.visionRadius,
        .min_distance_squared = 0.001F,
        .order = in->boids.neighbors == show_Neighbors_Nearest ? VY_NEAREST_FIRST : VY_GRID_ORDER,
    };
}

SHOW_SYSTEM(RefreshBoids) {
    out->boids.force = vy_v3(0, 0, 0);
    if (!in->grid.count) return; /* still due, so it looks again in the next tick */

    vy_vec3 separation = {0};
    vy_vec3 velocities = {0};
    vy_vec3 cohesion = {0};
    VY_EACH_FOUND(k, in->grid) {
        show_Grid_item neighbor = in->grid.items[k];
        vy_vec3 away = vy_sub(in->transform.position, neighbor.transform.position);
        separation = vy_add(separation, vy_scale(away, 1 / (vy_length_squared(away) + 1e-4F)));
        velocities = vy_add(velocities, neighbor.velocity.value);
        cohesion = vy_sub(cohesion, away);
    }
    float share = 1 / (float)in->grid.count;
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
