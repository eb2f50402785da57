#include "view/debug.h"

#include <stdlib.h>

#include "show/systems.h"
#include "view/style.h"

enum { STRIDE = 1000 };
static const float FORCE_SCALE = 0.1F;

/* Force is transient, so each system runs again for the one drone. It gives zero where the system does not apply. */
#define PROBE(System)                                                      \
    static vy_vec3 probe_##System(vy_world *world, vy_entity drone) {      \
        show_##System##_out out = {0};                                     \
        bool applies = show_##System##_probe(world, drone, &out) == VY_OK; \
        return applies ? out.force.value : vy_v3(0, 0, 0);                 \
    }

PROBE(ApplyAttraction)
PROBE(ApplySwirl)
PROBE(ApplyLift)
PROBE(ApplyBoids)
PROBE(ApplyWander)
PROBE(ApplyDart)
PROBE(ApplyBoundary)

static const struct {
    const char *name;
    vy_vec3 (*probe)(vy_world *world, vy_entity drone);
    vy_color color;
} forces[] = {
    {"attraction", probe_ApplyAttraction, {255, 0, 0, 255}},
    {"swirl", probe_ApplySwirl, {0, 255, 255, 255}},
    {"lift", probe_ApplyLift, {0, 255, 0, 255}},
    {"boids", probe_ApplyBoids, {0, 0, 255, 255}},
    {"wander", probe_ApplyWander, {255, 255, 0, 255}},
    {"dart", probe_ApplyDart, {255, 0, 255, 255}},
    {"boundary", probe_ApplyBoundary, {255, 255, 255, 255}},
};

enum { FORCE_COUNT = sizeof forces / sizeof *forces };

static void draw_grid(rd_renderer *renderer, const vy_index *grid) {
    const vy_color faint = {120, 140, 190, 72};
    float edge = grid->cell * (float)grid->bounds / 2;
    for (uint32_t i = 0; i <= grid->bounds; i++) {
        for (uint32_t j = 0; j <= grid->bounds; j++) {
            float a = (float)i * grid->cell - edge;
            float b = (float)j * grid->cell - edge;
            rd_line(renderer, vy_v3(-edge, a, b), vy_v3(edge, a, b), faint);
            rd_line(renderer, vy_v3(a, -edge, b), vy_v3(a, edge, b), faint);
            rd_line(renderer, vy_v3(a, b, -edge), vy_v3(a, b, edge), faint);
        }
    }
}

/* Over the picture, since a swarm would hide it; unless it passes behind the camera, where it has to be clipped. */
static void draw_force(const ds_canvas *canvas, vy_vec3 from, vy_vec3 to, vy_color color) {
    vy_vec2 start;
    vy_vec2 end;
    if (rd_camera_project(&canvas->camera, canvas->size, from, &start) &&
        rd_camera_project(&canvas->camera, canvas->size, to, &end)) {
        rd_overlay_line(canvas->renderer, start, end, 2, color);
    } else {
        rd_line(canvas->renderer, from, to, color);
    }
}

static void draw_forces(const ds_canvas *canvas, vy_world *world, vy_entity drone) {
    show_Transform transform = {0};
    show_Velocity velocity = {0};
    show_Transform_get(world, drone, &transform);
    show_Velocity_get(world, drone, &velocity);
    vy_vec3 from = vy_add(transform.position, vy_scale(velocity.value, canvas->time_offset));
    vy_vec2 at;
    if (rd_camera_project(&canvas->camera, canvas->size, from, &at))
        rd_overlay_rect(canvas->renderer, (rd_rect){at.x - 2, at.y - 2, 4, 4}, DS_FAINT_INK);
    for (int k = 0; k < FORCE_COUNT; k++) {
        vy_vec3 force = forces[k].probe(world, drone);
        if (vy_length_squared(force) > 0)
            draw_force(canvas, from, vy_add(from, vy_scale(force, FORCE_SCALE)), forces[k].color);
    }
}

/* Drones are as bright as the forces' lines and about as long, so the lines stand out only from a dimmed picture. */
static void dim_picture(rd_renderer *renderer, rd_size size) {
    rd_rect whole = {0, 0, (float)size.width / size.scale, (float)size.height / size.scale};
    rd_overlay_rect(renderer, whole, (vy_color){2, 3, 8, 170});
}

static void draw_legend(rd_renderer *renderer, rd_size size) {
    const float line = 16;
    const float left = (float)size.width / size.scale - 120;
    const float top = (float)size.height / size.scale - 60 - line * FORCE_COUNT;
    for (int k = 0; k < FORCE_COUNT; k++) {
        float y = top + line * (float)k;
        rd_overlay_rect(renderer, (rd_rect){left, y + line / 2 - 1, 14, 3}, forces[k].color);
        rd_overlay_text(renderer, left + 20, y, line, DS_INK, forces[k].name);
    }
}

vy_status ds_debug_draw(const ds_canvas *canvas, vy_world *world) {
    uint32_t count = vy_query_count(world, &show_Swarm);
    vy_entity *drones = malloc(((size_t)count + 1) * sizeof *drones);
    if (!drones) return VY_ERROR_MEMORY;
    count = vy_query_in_order(world, &show_Swarm, 0, drones, count);
    for (uint32_t k = 0; k < show_schema.index_count; k++) draw_grid(canvas->renderer, &show_schema.indexes[k]);
    dim_picture(canvas->renderer, canvas->size);
    for (uint32_t k = 0; k < count; k += STRIDE) draw_forces(canvas, world, drones[k]);
    free(drones);
    draw_legend(canvas->renderer, canvas->size);
    return VY_OK;
}
