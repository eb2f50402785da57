/* The mouse controller, judged by where things then appear. */
#include <math.h>

#include "stage.h"

static const rd_size HIDPI = {1600, 1000, 2};
static const rd_camera START = {.position = {10, 200, 800}, .target = {10, 0, 0}};

static vy_vec2 project(rd_camera camera, vy_vec3 point) {
    vy_vec2 at = {0};
    CU_ASSERT(rd_camera_project(&camera, HIDPI, point, &at));
    return at;
}

static float distance(rd_camera camera) {
    vy_vec3 a = camera.position, b = camera.target;
    return hypotf(a.x - b.x, hypotf(a.y - b.y, a.z - b.z));
}

static rd_camera after(rd_camera camera, rd_event event) {
    CU_ASSERT(rd_camera_control(&camera, &event, HIDPI));
    return camera;
}

static void the_near_side_follows_an_orbit(void) {
    const vy_vec3 near_side = {10, 25, 100};
    rd_camera camera = after(START, (rd_event){RD_EVENT_DRAG, .buttons = RD_BUTTON_LEFT, .dx = 40, .dy = 30});
    vy_vec2 at = project(camera, near_side), target = project(camera, START.target);
    CU_ASSERT(at.x > 405 && at.y > 255);
    CU_ASSERT(hypotf(target.x - 400, target.y - 250) < 0.01f);
    CU_ASSERT_DOUBLE_EQUAL(distance(camera), distance(START), 0.01);
}

static void an_orbit_stops_short_of_the_pole(void) {
    rd_camera camera = after(START, (rd_event){RD_EVENT_DRAG, .buttons = RD_BUTTON_LEFT, .dy = 500});
    CU_ASSERT(camera.position.y > 0.99f * distance(START) && camera.position.z > 0);
}

static void the_target_follows_a_pan(void) {
    const rd_camera flat = rd_camera_2d((vy_vec2){10, 0}, 50);
    const rd_camera moved[] = {
        after(START, (rd_event){RD_EVENT_DRAG, .buttons = RD_BUTTON_RIGHT, .dx = 40, .dy = -30}),
        after(START, (rd_event){RD_EVENT_DRAG, .buttons = RD_BUTTON_LEFT, .mods = RD_MOD_SHIFT, .dx = 40, .dy = -30}),
        after(flat, (rd_event){RD_EVENT_DRAG, .buttons = RD_BUTTON_LEFT, .dx = 40, .dy = -30}),
    };
    for (size_t i = 0; i < sizeof moved / sizeof *moved; i++) {
        vy_vec2 at = project(moved[i], START.target);
        CU_ASSERT(hypotf(at.x - 440, at.y - 220) < 0.01f);
    }
}

static void the_wheel_zooms_within_the_clipping_range(void) {
    rd_camera nearer = after(START, (rd_event){RD_EVENT_WHEEL, .dy = 2});
    CU_ASSERT(distance(nearer) < 0.9f * distance(START));
    CU_ASSERT_DOUBLE_EQUAL(distance(after(nearer, (rd_event){RD_EVENT_WHEEL, .dy = -2})), distance(START), 0.01);
    CU_ASSERT(distance(after(START, (rd_event){RD_EVENT_WHEEL, .dy = 1e4f})) > 0.1f);
    CU_ASSERT(distance(after(START, (rd_event){RD_EVENT_WHEEL, .dy = -1e4f})) < 1e4f);
    CU_ASSERT(after(rd_camera_2d((vy_vec2){0}, 50), (rd_event){RD_EVENT_WHEEL, .dy = 1}).ortho_height < 50);
}

static void other_events_are_left_alone(void) {
    rd_camera camera = START;
    CU_ASSERT(!rd_camera_control(&camera, &(rd_event){RD_EVENT_MOVE, .dx = 40}, HIDPI));
    CU_ASSERT(camera.position.x == START.position.x);
    CU_ASSERT(!rd_camera_project(&camera, HIDPI, (vy_vec3){0, 200, 900}, &(vy_vec2){0}));
}

TEST_MAIN(TEST(the_near_side_follows_an_orbit), TEST(an_orbit_stops_short_of_the_pole), TEST(the_target_follows_a_pan),
          TEST(the_wheel_zooms_within_the_clipping_range), TEST(other_events_are_left_alone))
