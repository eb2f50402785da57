#include "../common/example.h"
#include "balls.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const float SPACING = 2.2F, SMALLEST = 0.3F, LARGEST = 0.7F;

/* The balls start on a grid with the shape of the window. */
static uint32_t columns_for(uint32_t count) {
    return (uint32_t)vy_sqrt((float)count * 16 / 9) + 1;
}

static vy_vec2 half_size_for(uint32_t count) {
    uint32_t columns = columns_for(count);
    uint32_t rows = (count + columns - 1) / columns;
    return vy_scale2(vy_v2((float)columns, (float)rows), SPACING / 2);
}

static vy_status populate(vy_world *world, uint32_t count) {
    balls_Box box = {.half_size = half_size_for(count), .largest_radius = LARGEST};
    vy_status status = balls_Box_set(world, &box);
    for (uint32_t k = 0, columns = columns_for(count); k < count && status == VY_OK; k++) {
        uint32_t row = k / columns;
        vy_vec2 cell = vy_v2((float)(k % columns) + 0.5F, (float)row + 0.5F);
        vy_vec2 position = vy_sub2(vy_scale2(cell, SPACING), box.half_size);
        vy_vec2 velocity = vy_scale2(vy_random_direction2(k, 0), vy_random_range(k, 1, 2, 12));
        float radius = vy_random_range(k, 2, SMALLEST, LARGEST);
        float mass = radius * radius;
        status = vy_spawn(world,
                          VY_COMPONENTS(VY_WITH(balls_Body, position, velocity), VY_WITH(balls_Ball, radius, mass),
                                        VY_WITH(balls_Pushed, vy_scale2(velocity, mass))),
                          NULL);
    }
    return status;
}

/* Collisions move momentum between balls, so the total is all that was pushed in from outside. */
static bool check(vy_world *world, uint32_t count) {
    double gained_x = 0, gained_y = 0, momentum = 0;
    uint32_t inside = 0, hot = 0, ghosts = 0;
    vy_vec2 half_size = half_size_for(count);
    for (vy_iter it = vy_query_iter(world, &balls_Balls); vy_iter_next(&it);) {
        for (const vy_entity *entity = it.span.entities; entity < it.span.entities + it.span.count; entity++) {
            balls_Body body = {0};
            balls_Ball ball = {0};
            balls_Pushed pushed = {0};
            balls_Body_get(world, *entity, &body);
            balls_Ball_get(world, *entity, &ball);
            balls_Pushed_get(world, *entity, &pushed);
            gained_x += (double)ball.mass * body.velocity.x - pushed.momentum.x;
            gained_y += (double)ball.mass * body.velocity.y - pushed.momentum.y;
            momentum += (double)ball.mass * vy_length2(body.velocity);
            inside += vy_abs(body.position.x) < half_size.x + 1 && vy_abs(body.position.y) < half_size.y + 1;
            hot += balls_Hot_has(world, *entity);
            ghosts += balls_Ghost_has(world, *entity);
        }
    }
    balls_Tally tally = {0};
    balls_Tally_get(world, &tally);
    double error = hypot(gained_x, gained_y) / momentum;
    printf("collisions: %" PRIu64 "\nmomentum error: %.1e\nin the box: %" PRIu32 "\n", tally.hits / 2, error, inside);
    printf("heated: %" PRIu64 "\ncooled: %" PRIu64 "\nhot: %" PRIu32 "\nghosts: %" PRIu32 "\n", tally.heated,
           tally.cooled, hot, ghosts);
    return error < 1e-4 && inside == count && tally.hits % 2 == 0 && tally.heated - tally.cooled == hot &&
           ghosts <= hot;
}

static example_view view(uint32_t count) {
    vy_vec2 half_size = half_size_for(count);
    return (example_view){.flat_height = 2.06F * vy_max(half_size.y, half_size.x * 9 / 16)};
}

static void draw(const vy_world *world, example_canvas *canvas) {
    for (vy_iter it = vy_query_iter(world, &balls_Balls); vy_iter_next(&it);) {
        for (const vy_entity *entity = it.span.entities; entity < it.span.entities + it.span.count; entity++) {
            balls_Body body = {0};
            balls_Ball ball = {0};
            balls_Hot hot = {0};
            balls_Body_get(world, *entity, &body);
            balls_Ball_get(world, *entity, &ball);
            balls_Hot_get(world, *entity, &hot);
            bool ghost = balls_Ghost_has(world, *entity);
            vy_color color = vy_color_mix(vy_rgba(60, 120, 220, 255), vy_rgba(255, 130, 30, 255), vy_sqrt(hot.seconds));
            canvas->shape(canvas, (example_shape){.mesh = EXAMPLE_SPHERE,
                                                  .position = {body.position.x, body.position.y, ghost ? 2 : 0},
                                                  .radius = ball.radius,
                                                  .color = ghost ? vy_rgba(235, 255, 240, 255) : color,
                                                  .glows = ghost});
        }
    }
}

int main(int argc, char **argv) {
    const example balls = {.name = "balls",
                           .counted = "balls",
                           .schema = &balls_schema,
                           .count = 2000,
                           .max_count = 10000000,
                           .ticks = 300,
                           .populate = populate,
                           .check = check,
                           .view = view,
                           .draw = draw};
    return example_main(&balls, argc, argv);
}
