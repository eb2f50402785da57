#include <cglm/vec3.h>
#include <math.h>

#include "support.h"
#include "view.h"

static const float RADIANS_PER_POINT = 0.005f;
static const float MAX_PITCH = 1.55f; /* short of the pole, where the picture would flip */
static const float ZOOM_PER_NOTCH = 0.88f;

rd_camera rd_camera_2d(vy_vec2 center, float height) {
    return (rd_camera){
        .position = {center.x, center.y, 1000}, .target = {center.x, center.y, 0}, .ortho_height = height};
}

static bool normalize(float *vector) {
    float length = glm_vec3_norm(vector);
    if (!(length > 1e-6f && isfinite(length))) return false;
    glm_vec3_divs(vector, length, vector);
    return true;
}

static void offset_of(const rd_camera *camera, vec3 offset) {
    offset[0] = camera->position.x - camera->target.x;
    offset[1] = camera->position.y - camera->target.y;
    offset[2] = camera->position.z - camera->target.z;
}

rd_view rd_view_of(const rd_camera *camera, rd_size size) {
    rd_view view = {.eye = {camera->position.x, camera->position.y, camera->position.z},
                    .perspective = !(camera->ortho_height > 0)};
    offset_of(camera, view.forward);
    glm_vec3_negate(view.forward);
    if (!normalize(view.forward)) glm_vec3_copy((vec3){0, 0, -1}, view.forward);

    /* The later choices serve a camera that looks straight down or up. */
    vec3 ups[] = {{camera->up.x, camera->up.y, camera->up.z}, {0, 1, 0}, {0, 0, view.forward[1]}};
    for (int i = 0; i < 3; i++) {
        glm_vec3_cross(view.forward, ups[i], view.right);
        if (normalize(view.right)) break;
    }
    glm_vec3_cross(view.right, view.forward, view.up);

    float fov = camera->fov > 0 ? rd_clamp(camera->fov, 0.1f, 175) : 45;
    view.half_height = view.perspective ? tanf(fov * RD_PI / 360) : camera->ortho_height / 2;
    view.half_width = view.half_height * (float)size.width / (float)size.height;
    view.pixels = (float)size.height / (2 * view.half_height);
    return view;
}

void rd_view_matrix(const rd_view *view, float far_depth, float matrix[4][4]) {
    /* Clip z is slope * d + intercept, at depth d. */
    double at_near = view->perspective ? RD_NEAR : 1;
    double at_far = far_depth * (view->perspective ? RD_FAR : 1);
    double slope = (at_far - at_near) / ((double)RD_FAR - RD_NEAR);
    for (int i = 0; i < 3; i++) {
        matrix[i][0] = view->right[i] / view->half_width;
        matrix[i][1] = view->up[i] / view->half_height;
        matrix[i][2] = (float)(view->forward[i] * slope);
        matrix[i][3] = view->perspective ? view->forward[i] : 0;
    }
    matrix[3][0] = matrix[3][1] = 0;
    matrix[3][2] = (float)(at_near - slope * RD_NEAR);
    matrix[3][3] = view->perspective ? 0 : 1;
}

bool rd_camera_project(const rd_camera *camera, rd_size size, vy_vec3 world, vy_vec2 *screen) {
    rd_view view = rd_view_of(camera, size);
    vec3 relative = {world.x - view.eye[0], world.y - view.eye[1], world.z - view.eye[2]};
    float depth = glm_vec3_dot(relative, view.forward);
    if (!(depth > 0)) return false;
    float pixels = view.perspective ? view.pixels / depth : view.pixels;
    screen->x = ((float)size.width / 2 + glm_vec3_dot(relative, view.right) * pixels) / size.scale;
    screen->y = ((float)size.height / 2 - glm_vec3_dot(relative, view.up) * pixels) / size.scale;
    return true;
}

static vy_vec3 moved(vy_vec3 point, const float *by, float factor) {
    return (vy_vec3){point.x + by[0] * factor, point.y + by[1] * factor, point.z + by[2] * factor};
}

/* What lies at the target's depth follows the pointer. */
static void pan(rd_camera *camera, const rd_event *drag, rd_size size) {
    rd_view view = rd_view_of(camera, size);
    vec3 offset;
    offset_of(camera, offset);
    float units = size.scale / view.pixels * (view.perspective ? glm_vec3_norm(offset) : 1);
    camera->position = moved(moved(camera->position, view.right, -drag->dx * units), view.up, drag->dy * units);
    camera->target = moved(moved(camera->target, view.right, -drag->dx * units), view.up, drag->dy * units);
}

static void orbit(rd_camera *camera, const rd_event *drag) {
    vec3 offset;
    offset_of(camera, offset);
    float yaw = atan2f(offset[0], offset[2]) - drag->dx * RADIANS_PER_POINT;
    float pitch = atan2f(offset[1], hypotf(offset[0], offset[2])) + drag->dy * RADIANS_PER_POINT;
    pitch = rd_clamp(pitch, -MAX_PITCH, MAX_PITCH);
    vec3 direction = {sinf(yaw) * cosf(pitch), sinf(pitch), cosf(yaw) * cosf(pitch)};
    camera->position = moved(camera->target, direction, glm_vec3_norm(offset));
}

static void zoom(rd_camera *camera, float notches, rd_size size) {
    float factor = powf(ZOOM_PER_NOTCH, notches);
    if (camera->ortho_height > 0) {
        camera->ortho_height = rd_clamp(camera->ortho_height * factor, 1e-3f, 1e7f);
        return;
    }
    vec3 offset;
    offset_of(camera, offset);
    float distance = rd_clamp(glm_vec3_norm(offset) * factor, 5 * RD_NEAR, 0.8f * RD_FAR);
    rd_view view = rd_view_of(camera, size);
    camera->position = moved(camera->target, view.forward, -distance);
}

bool rd_camera_control(rd_camera *camera, const rd_event *event, rd_size size) {
    if (event->type == RD_EVENT_WHEEL && event->dy != 0)
        zoom(camera, event->dy, size);
    else if (event->type != RD_EVENT_DRAG)
        return false;
    else if (event->buttons != RD_BUTTON_LEFT || event->mods & RD_MOD_SHIFT || camera->ortho_height > 0)
        pan(camera, event, size);
    else
        orbit(camera, event);
    return true;
}
