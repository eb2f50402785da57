#include "../common/example.h"
#include "hierarchy.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BRANCHES = 4 };

static hierarchy_Local local_of(uint32_t k) {
    if (k == 0) return (hierarchy_Local){{0, -2, 0}, vy_quat_identity(), 1};
    vy_quat round = vy_quat_axis_turns(vy_v3(0, 1, 0), (float)(k % BRANCHES) / BRANCHES);
    vy_quat lean = vy_quat_mul(round, vy_quat_axis_turns(vy_v3(0, 0, 1), vy_random_range(k, 0, 0.07F, 0.11F)));
    return (hierarchy_Local){vy_quat_rotate(lean, vy_v3(0, 9, 0)), lean, vy_random_range(k, 1, 0.5F, 0.62F)};
}

/* Leaves are made first and the root last, so that only the hierarchy can put them in order. */
static vy_status populate(vy_world *world, uint32_t count) {
    vy_entity *nodes = calloc(count, sizeof *nodes);
    vy_status status = nodes ? VY_OK : VY_ERROR_MEMORY;
    for (uint32_t k = count; status == VY_OK && k--;) {
        hierarchy_Local local = local_of(k);
        status = vy_spawn(world,
                          VY_COMPONENTS({&hierarchy_Local_component, &local}, VY_DEFAULT(hierarchy_Global),
                                        VY_WITH(hierarchy_Spin, vy_random_range(k, 2, -0.15F, 0.15F))),
                          &nodes[k]);
        if (status == VY_OK && k % 7 == 3) status = hierarchy_Resting_add(world, nodes[k], NULL);
    }
    for (uint32_t k = 1; status == VY_OK && k < count; k++)
        status = vy_set_parent(world, nodes[k], nodes[(k - 1) / BRANCHES]);
    free(nodes);
    return status;
}

typedef struct matrix {
    double at[4][4];
} matrix;

static matrix matrix_of(vy_vec3 p, vy_quat q, double s) {
    double x = q.x, y = q.y, z = q.z, w = q.w;
    return (matrix){{{s * (1 - 2 * (y * y + z * z)), s * 2 * (x * y - z * w), s * 2 * (x * z + y * w), p.x},
                     {s * 2 * (x * y + z * w), s * (1 - 2 * (x * x + z * z)), s * 2 * (y * z - x * w), p.y},
                     {s * 2 * (x * z - y * w), s * 2 * (y * z + x * w), s * (1 - 2 * (x * x + y * y)), p.z},
                     {0, 0, 0, 1}}};
}

/* The textbook answer: the parent's matrix times the node's own. */
static matrix product_of(const vy_world *world, vy_entity node) {
    if (!node) return matrix_of(vy_v3(0, 0, 0), vy_quat_identity(), 1);
    hierarchy_Local local = {0};
    hierarchy_Local_get(world, node, &local);
    matrix parent = product_of(world, vy_parent(world, node));
    matrix own = matrix_of(local.position, local.rotation, local.scale);
    matrix product = {0};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 4; k++) product.at[row][column] += parent.at[row][k] * own.at[k][column];
        }
    }
    return product;
}

static bool check(vy_world *world, uint32_t count) {
    double worst = 0;
    uint32_t agreeing = 0;
    for (vy_iter it = vy_query_iter(world, &hierarchy_Nodes); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) {
            hierarchy_Global global = {0};
            hierarchy_Global_get(world, it.span.entities[row], &global);
            matrix ours = matrix_of(global.position, global.rotation, global.scale);
            matrix product = product_of(world, it.span.entities[row]);
            double error = 0;
            for (int k = 0; k < 16; k++) error += fabs(ours.at[k / 4][k % 4] - product.at[k / 4][k % 4]);
            agreeing += error < 1e-4;
            worst = fmax(worst, error);
        }
    }
    printf("nodes that agree: %" PRIu32 "\ngreatest error: %.1e\n", agreeing, worst);
    return agreeing == count;
}

static example_view view(uint32_t count) {
    (void)count;
    return (example_view){.eye = {0, 9, 35}, .target = {0, 6.5F, 0}};
}

static void draw(const vy_world *world, example_canvas *canvas) {
    for (vy_iter it = vy_query_iter(world, &hierarchy_Nodes); vy_iter_next(&it);) {
        for (const vy_entity *node = it.span.entities; node < it.span.entities + it.span.count; node++) {
            hierarchy_Global own = {0}, parent = {0};
            hierarchy_Global_get(world, *node, &own);
            vy_color color = vy_color_mix(vy_rgba(40, 220, 170, 255), vy_rgba(255, 120, 50, 255),
                                          vy_min(1.4F * vy_sqrt(own.scale), 1));
            canvas->shape(canvas, (example_shape){EXAMPLE_CUBE, own.position, own.rotation, own.scale, color, false});
            if (hierarchy_Global_get(world, vy_parent(world, *node), &parent) == VY_OK)
                canvas->line(canvas, parent.position, own.position,
                             vy_rgba(200, 190, 160, 255 * vy_sqrt(parent.scale)));
        }
    }
}

int main(int argc, char **argv) {
    const example hierarchy = {.name = "hierarchy",
                               .counted = "nodes",
                               .schema = &hierarchy_schema,
                               .count = 5461,
                               .max_count = 10000000,
                               .ticks = 300,
                               .populate = populate,
                               .check = check,
                               .view = view,
                               .draw = draw};
    return example_main(&hierarchy, argc, argv);
}
