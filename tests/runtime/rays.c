/* Rays against brute force, and against geometry in double precision. */
#include <stdlib.h>

#include "harness.h"
#include "space_scene.h"

static vy_hit wanted[MOST], got[MOST + 1];

static bool in_group(const vy_ray *ray, uint32_t item) {
    return ray->filter == VY_GROUP_ANY || (world.groups[item] == ray->group) == (ray->filter == VY_GROUP_SAME);
}

static float dot(const float *a, const float *b) {
    return (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2];
}

static int by_distance(const void *left, const void *right) {
    const vy_hit *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

/* In floats, so that even a ray that grazes an item has one right answer. */
static uint32_t brute_force(const vy_ray *ray) {
    bool deep = world.options.dimensions == 3;
    float origin[3] = {ray->origin.x, ray->origin.y, deep ? ray->origin.z : 0};
    float unit[3] = {ray->direction.x, ray->direction.y, deep ? ray->direction.z : 0};
    float largest = fmaxf(fmaxf(fabsf(unit[0]), fabsf(unit[1])), fabsf(unit[2]));
    for (int axis = 0; largest > 0 && axis < 3; axis++) unit[axis] /= largest;
    float size = sqrtf(dot(unit, unit));
    for (int axis = 0; largest > 0 && axis < 3; axis++) unit[axis] /= size;
    uint32_t count = 0;
    for (uint32_t item = 0; item < world.count && ray->length >= 0; item++) {
        float to[3], aside[3], radius = counted_radius(item) + fabsf(ray->radius);
        for (int axis = 0; axis < 3; axis++) to[axis] = world.at[item][axis] - origin[axis];
        float along = dot(to, unit);
        for (int axis = 0; axis < 3; axis++) aside[axis] = to[axis] - along * unit[axis];
        float half = sqrtf(radius * radius - dot(aside, aside));
        if (along - half <= ray->length && along + half >= 0 && in_group(ray, item))
            wanted[count++] = (vy_hit){item, fmaxf(along - half, 0)};
    }
    qsort(wanted, count, sizeof *wanted, by_distance);
    return count;
}

static vy_vec3 somewhere(float spread) {
    const float *near = world.at[below(world.count)];
    return (vy_vec3){near[0] + between(-spread, spread), near[1] + between(-spread, spread),
                     near[2] + between(-spread, spread)};
}

static vy_ray tame_ray(void) {
    float cell = world.options.cell;
    vy_ray ray = {.origin = somewhere(cell * ONE_OF(float, 0, 1, 1, 50)),
                  .length = cell * ONE_OF(float, 0, 0.3F, 2, 2, 20, INFINITY, INFINITY),
                  .radius = cell * ONE_OF(float, 0, 0, 0.01F, 0.25F, 2),
                  .filter = ONE_OF(vy_group_filter, VY_GROUP_ANY, VY_GROUP_ANY, VY_GROUP_SAME, VY_GROUP_OTHER),
                  .group = world.groups[below(world.count)]};
    vy_vec3 target = somewhere(cell * ONE_OF(float, 0, 0.3F));
    ray.direction = (vy_vec3){target.x - ray.origin.x, target.y - ray.origin.y, target.z - ray.origin.z};
    return ray;
}

static vy_ray any_ray(void) {
    vy_ray ray = tame_ray();
    float *parts[] = {&ray.direction.x, &ray.direction.y, &ray.direction.z, &ray.origin.x,
                      &ray.origin.z,    &ray.length,      &ray.radius};
    for (uint32_t k = 0; k < 3; k++) *parts[k] = below(4) ? *parts[k] : 0; /* along the faces of boxes */
    if (!below(4)) *parts[below(7)] = wild_value();
    return ray;
}

static void check_cast(vy_space *const *spaces, uint32_t space_count) {
    vy_ray ray = any_ray();
    uint32_t count = brute_force(&ray);
    if (count && !below(4)) { /* it ends just as it touches one */
        ray.length = wanted[below(count)].distance;
        count = brute_force(&ray);
    }
    uint32_t limit = ONE_OF(uint32_t, 0, 1, 1, 3, 16, 300, USUAL), wrong = 0;
    for (uint32_t k = 0; k < space_count; k++) {
        got[limit].item = UINT32_MAX;
        uint32_t found = vy_space_cast(spaces[k], &ray, got, limit);
        REQUIRE(found == space_min(count, limit) && got[limit].item == UINT32_MAX);
        for (uint32_t n = 0; n < found; n++) wrong += by_distance(&got[n], &wanted[n]) != 0;
    }
    REQUIRE(wrong == 0);
}

static void rays_match_brute_force(void) {
    seed(1);
    for (uint32_t round = 0; round < 6; round++) {
        choose_options(2 + round % 2, round / 2 == 1 ? 20 : 0);
        if (round < 4) add_radius_column();
        vy_space *spaces[3];
        uint32_t count = create_spaces(spaces, NULL);
        vy_pool *pool = vy_pool_create(1 + round % 3, NULL);
        REQUIRE(count && pool);
        for (uint32_t turn = 0; turn < 2 * SHAPES; turn++) {
            make_items((shape)(turn / 2), turn % 2 ? USUAL - below(USUAL / 4) : ONE_OF(uint32_t, 0, 1, 33, 512, 513));
            for (uint32_t k = 0; k < count; k++)
                REQUIRE(vy_space_build(spaces[k], world.sources, SOURCES, pool) == VY_OK);
            for (uint32_t k = 0; k < 25; k++) check_cast(spaces, count);
        }
        while (count) vy_space_destroy(spaces[--count]);
        vy_pool_destroy(pool);
    }
}

/* How far an item's surface is from the point at `distance` along the ray; or, with no such distance, from the ray. */
static double gap(const vy_ray *ray, uint32_t item, double distance) {
    double origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z};
    double way[3] = {ray->direction.x, ray->direction.y, ray->direction.z}, along = 0, squared = 0;
    double size = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]) + 1e-300;
    for (int axis = 0; axis < 3; axis++) along += ((double)world.at[item][axis] - origin[axis]) * way[axis] / size;
    if (isnan(distance)) distance = fmin(fmax(along, 0), ray->length);
    for (int axis = 0; axis < 3; axis++)
        squared += pow(origin[axis] + way[axis] / size * distance - (double)world.at[item][axis], 2);
    return sqrt(squared) - (double)ray->radius - (double)counted_radius(item);
}

static void hits_lie_on_the_surfaces(void) {
    seed(2);
    world.options = plain_options(3, 1, 0);
    world.sizes[0] = world.sizes[1] = world.sizes[2] = sizeof(float);
    add_radius_column();
    vy_space *space = vy_space_create(&world.options, NULL);
    vy_pool *pool = vy_pool_create(1, NULL);
    make_items(CLOUD, 100);
    REQUIRE(space && pool && vy_space_build(space, world.sources, SOURCES, pool) == VY_OK);
    const double slack = 1e-4;
    uint32_t wrong = 0, hits = 0;
    for (uint32_t round = 0; round < 2000; round++) {
        vy_ray ray = tame_ray();
        ray.filter = VY_GROUP_ANY;
        bool hit[100] = {false};
        for (uint32_t k = 0, count = vy_space_cast(space, &ray, got, 100); k < count; k++, hits++) {
            double there = gap(&ray, got[k].item, got[k].distance);
            hit[got[k].item] = true;
            wrong += there > slack || got[k].distance > ray.length;
            wrong +=
                got[k].distance > 0 && (there < -slack || gap(&ray, got[k].item, got[k].distance * 0.99F) < -slack);
        }
        for (uint32_t item = 0; item < world.count; item++) wrong += !hit[item] && gap(&ray, item, NAN) < -slack;
    }
    CU_ASSERT(wrong == 0 && hits > 2000);
    vy_space_destroy(space);
    vy_pool_destroy(pool);
}

TEST_MAIN(TEST(rays_match_brute_force), TEST(hits_lie_on_the_surfaces))
