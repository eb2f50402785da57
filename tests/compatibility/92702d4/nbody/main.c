#include "../common/example.h"
#include "nbody.h"

#include <math.h>
#include <stdio.h>

/* Bodies join the two galaxies in turn: first their cores, then stars, then dust. */
enum { CORES = 2, MASSES = 128 };
static const float CORE_MASS = 3000, STAR_MASS = 0.5F;

typedef struct seed {
    nbody_Body body;
    nbody_Mass mass;
    nbody_Look look;
} seed;

static seed seed_of(uint32_t k) {
    float side = k % 2 ? 1 : -1;
    nbody_Body core = {{side * 32, 0, side * 14}, {side * -5.2F, 0, side * 1.4F}};
    if (k < CORES) return (seed){core, {CORE_MASS}, {{255, 250, 230, 255}, 1}};

    float depth = vy_random(k, 0), radius = vy_lerp(3, 17, depth);
    vy_vec2 round = vy_random_direction2(k, 1);
    vy_quat tilt = vy_quat_axis_turns(vy_v3(1, 0, 0), k % 2 ? 0.06F : -0.02F);
    vy_vec3 outwards = vy_quat_rotate(tilt, vy_v3(round.x, 0, round.y));
    vy_vec3 forwards = vy_quat_rotate(tilt, vy_v3(-round.y, 0, round.x));
    nbody_Body body = {vy_add(core.position, vy_scale(outwards, radius)),
                       vy_add(core.velocity, vy_scale(forwards, vy_sqrt(CORE_MASS / radius)))};
    vy_color rim = k % 2 ? vy_rgba(255, 110, 40, 255) : vy_rgba(50, 130, 255, 255);
    if (k < MASSES) return (seed){body, {STAR_MASS}, {{255, 255, 255, 255}, 0.22F}};
    return (seed){body, {0}, {vy_color_mix(vy_rgba(255, 235, 210, 255), rim, vy_sqrt(depth)), 0.1F}};
}

static vy_status populate(vy_world *world, uint32_t count) {
    vy_status status = VY_OK;
    for (uint32_t k = 0; k < count && status == VY_OK; k++) {
        seed s = seed_of(k);
        const vy_component_value parts[] = {{&nbody_Body_component, &s.body},
                                            {&nbody_Mass_component, &s.mass},
                                            {&nbody_Look_component, &s.look},
                                            VY_DEFAULT(nbody_Dust)};
        status = vy_spawn(world, (vy_components){parts, k < MASSES ? 3 : 4}, NULL);
    }
    return status;
}

/* The change in total momentum, as a share of all the bodies' momenta. */
static double momentum_error(const vy_world *world, uint32_t count) {
    double x = 0, y = 0, z = 0, all = 0;
    for (vy_iter it = vy_query_iter(world, &nbody_Massive); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            nbody_Body body = {0};
            nbody_Mass mass = {0};
            nbody_Body_get(world, it.span.entities[row], &body);
            nbody_Mass_get(world, it.span.entities[row], &mass);
            vy_vec3 momentum = vy_scale(body.velocity, mass.value);
            x += momentum.x, y += momentum.y, z += momentum.z, all += vy_length(momentum);
        }
    }
    for (uint32_t k = 0; k < count && k < MASSES; k++) {
        seed s = seed_of(k);
        vy_vec3 momentum = vy_scale(s.body.velocity, s.mass.value);
        x -= momentum.x, y -= momentum.y, z -= momentum.z;
    }
    return sqrt(x * x + y * y + z * z) / all;
}

/* A second world holds a sun and a comet. By Kepler's laws, the comet reaches its nearest point after half a period and
 * is back at its farthest after a whole one. Returns the greater miss, as a share of the orbit's length. */
static double orbit_error(void) {
    enum { PERIOD = 1200 };
    const float nearest = 10, farthest = 30, axis = (nearest + farthest) / 2, rate = VY_TAU * 60 / PERIOD;
    const float mass = rate * rate * axis * axis * axis, speed = vy_sqrt(mass * (2 / farthest - 1 / axis));
    vy_world *world = NULL;
    if (vy_world_create(&nbody_schema, &(vy_world_options){.threads = 1}, &world) != VY_OK) return INFINITY;
    vy_entity comet = 0;
    nbody_Gravity_set(world, &(nbody_Gravity){.softening = 0.001F});
    vy_spawn(world, VY_COMPONENTS(VY_DEFAULT(nbody_Body), VY_WITH(nbody_Mass, mass)), NULL);
    vy_spawn(world, VY_COMPONENTS(VY_WITH(nbody_Body, {farthest, 0, 0}, {0, speed, 0})), &comet);

    nbody_Body halfway = {0}, back = {0};
    vy_world_advance(world, PERIOD / 120.0);
    nbody_Body_get(world, comet, &halfway);
    vy_world_advance(world, PERIOD / 120.0);
    nbody_Body_get(world, comet, &back);
    vy_world_destroy(world);
    return vy_max(vy_length(vy_sub(halfway.position, vy_v3(-nearest, 0, 0))),
                  vy_length(vy_sub(back.position, vy_v3(farthest, 0, 0)))) /
           (nearest + farthest);
}

static bool check(vy_world *world, uint32_t count) {
    double momentum = momentum_error(world, count), orbit = orbit_error();
    printf("momentum error: %.1e\norbit error: %.1e\n", momentum, orbit);
    return momentum < 1e-4 && orbit < 1e-3;
}

static example_view view(uint32_t count) {
    (void)count;
    return (example_view){.eye = {0, 105, 60}};
}

static void draw(const vy_world *world, example_canvas *canvas) {
    for (vy_iter it = vy_query_iter(world, &nbody_Bodies); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            nbody_Body body = {0};
            nbody_Look look = {0};
            nbody_Body_get(world, it.span.entities[row], &body);
            nbody_Look_get(world, it.span.entities[row], &look);
            canvas->shape(canvas, (example_shape){.mesh = EXAMPLE_SPHERE,
                                                  .position = body.position,
                                                  .radius = look.radius,
                                                  .color = look.color,
                                                  .glows = true});
        }
    }
}

int main(int argc, char **argv) {
    const example nbody = {.name = "nbody",
                           .counted = "bodies",
                           .schema = &nbody_schema,
                           .count = 12000,
                           .max_count = 10000000,
                           .ticks = 480,
                           .populate = populate,
                           .check = check,
                           .view = view,
                           .draw = draw};
    return example_main(&nbody, argc, argv);
}
