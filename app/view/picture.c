#include "view/picture.h"

#include "systems/camera.h"
#include "view/debug.h"

static const rd_shader shaders[] = {[show_ShaderType_Lit] = RD_LIT,
                                    [show_ShaderType_UnLit] = RD_UNLIT,
                                    [show_ShaderType_Hologram] = RD_HOLOGRAM,
                                    [show_ShaderType_Toon] = RD_TOON};

static const rd_mesh meshes[] = {[show_MeshType_Cube] = RD_CUBE, [show_MeshType_Sphere] = RD_SPHERE};

bool ds_succeeded(ds_reporter reporter, vy_status status, const vy_error *error) {
    if (status != VY_OK) ds_report(reporter, VY_LOG_ERROR, error);
    return status == VY_OK;
}

bool ds_screen_open(ds_screen *screen, const ds_options *options, const ds_script *script, ds_reporter reporter,
                    bool offscreen) {
    show_WindowConfig window = ds_script_config(script)->window;
    rd_surface_desc desc = {.title = "droneshow",
                            .width = options->size.width ? options->size.width : window.width,
                            .height = options->size.height ? options->size.height : window.height,
                            .offscreen = offscreen,
                            .fullscreen = options->fullscreen || (window.isFullscreen && !options->size.width)};
    vy_error error = {0};
    *screen = (ds_screen){.surface = rd_surface_open(&desc, &error), .reporter = reporter, .look = options->look};
    if (screen->surface) screen->renderer = rd_renderer_create(screen->surface, &error);
    if (!screen->renderer) return ds_succeeded(reporter, error.status, &error);
    ds_say(reporter, VY_LOG_INFO, "drawing with %s", rd_surface_device(screen->surface));
    return true;
}

void ds_screen_close(ds_screen *screen) {
    rd_renderer_destroy(screen->renderer);
    rd_surface_close(screen->surface);
    *screen = (ds_screen){0};
}

rd_camera ds_picture_camera(const ds_show *show, double behind) {
    show_CameraRig rig = {0};
    show_CameraRig_get(ds_show_world(show), &rig);
    show_CameraOrbit orbit = ds_camera_orbit(&rig, vy_world_tick(ds_show_world(show)) - behind);
    return (rd_camera){.position = ds_camera_position(&orbit), .target = orbit.target, .fov = orbit.fov};
}

/* A drone whose light is out should not be seen, not even against another's glow, so it shrinks as it gets this dark.
 */
#define GOING_OUT 12.0F

static float light_of(const rd_rows *rows, uint32_t row) {
    return vy_max(rows->colors[0][row], vy_max(rows->colors[1][row], rows->colors[2][row]));
}

static void write_shaded(rd_renderer *renderer, uint32_t offset, rd_rows rows) {
    enum { STRIP = 512 };
    uint32_t dark = 0;
    for (uint32_t row = 0; row < rows.count; row++) dark += light_of(&rows, row) < GOING_OUT;
    if (!dark) {
        rd_write(renderer, offset, &rows);
        return;
    }
    float scales[3][STRIP];
    for (uint32_t left = rows.count; left; left -= rows.count, offset += rows.count) {
        rows.count = left < STRIP ? left : STRIP;
        for (uint32_t row = 0; row < rows.count; row++) {
            float share = vy_min(light_of(&rows, row) / GOING_OUT, 1);
            scales[0][row] = rows.scale.x * share;
            scales[1][row] = rows.scale.y * share;
            scales[2][row] = rows.scale.z * share;
        }
        for (uint32_t axis = 0; axis < 3; axis++) rows.scales[axis] = scales[axis];
        rd_write(renderer, offset, &rows);
        for (uint32_t axis = 0; axis < 3; axis++) {
            rows.position[axis] += rows.count;
            rows.velocity[axis] += rows.count;
            rows.colors[axis] += rows.count;
        }
        for (uint32_t part = 0; part < 4; part++) rows.rotation[part] += rows.count;
    }
}

/* A tick moves a drone by the velocity that it ends with, so going back along that interpolates exactly. */
static void write_span(void *user, vy_span span) {
    const ds_canvas *canvas = user;
    show_PrimitiveMesh_columns mesh = show_PrimitiveMesh_columns_of(span);
    if (mesh.scale.x == 0 && mesh.scale.y == 0 && mesh.scale.z == 0) return; /* as it is for one with no mesh */
    show_Transform_columns transform = show_Transform_columns_of(span);
    show_Velocity_columns velocity = show_Velocity_columns_of(span);
    show_Material_columns material = show_Material_columns_of(span);
    rd_rows rows = {
        .count = span.count,
        .position = {transform.position.x, transform.position.y, transform.position.z},
        .velocity = {velocity.value.x, velocity.value.y, velocity.value.z},
        .time_offset = canvas->time_offset,
        .rotation = {transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w},
        .colors = {material.color.x, material.color.y, material.color.z},
        .scale = mesh.scale,
        .shader = shaders[material.shaderType],
        .mesh = meshes[mesh.type],
    };
    if (show_Shade_columns_of(span).plain.x) {
        write_shaded(canvas->renderer, span.offset, rows);
    } else {
        rd_write(canvas->renderer, span.offset, &rows);
    }
}

bool ds_picture_begin(const ds_screen *screen, const ds_show *show, rd_camera camera, double behind) {
    vy_world *world = ds_show_world(show);
    show_SceneLighting light = {0};
    show_SceneLighting_get(world, &light);
    rd_frame frame = {.camera = camera,
                      .lighting = &(rd_lighting){light.direction, light.ambient, light.lightColor, light.fillColor},
                      .rows = vy_query_count(world, &show_Swarm),
                      .no_glow = screen->look.no_glow,
                      .no_antialiasing = screen->look.no_antialiasing,
                      .no_culling = screen->look.no_culling,
                      .no_lod = screen->look.no_lod};
    vy_error error;
    if (!ds_succeeded(screen->reporter, rd_begin(screen->renderer, &frame, &error), &error)) return false;

    ds_canvas canvas = {screen->renderer, camera, rd_surface_size(screen->surface), (float)(-behind / DS_TICK_RATE)};
    vy_status status = vy_query_parallel(world, &show_Swarm, write_span, &canvas);
    if (status == VY_OK && screen->look.debug_view) status = ds_debug_draw(&canvas, world);
    if (status != VY_OK) ds_say(screen->reporter, VY_LOG_ERROR, "cannot draw the show: %s", vy_status_text(status));
    return status == VY_OK;
}

bool ds_picture_end(const ds_screen *screen) {
    vy_error error;
    return ds_succeeded(screen->reporter, rd_end(screen->renderer, &error), &error);
}
