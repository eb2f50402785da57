/* Filling a frame: columns, threads, culling and levels of detail. */
#include <epoxy/gl.h>
#include <math.h>
#include <pthread.h>

#include "stage.h"

enum { WIDTH = 240, HEIGHT = 150, COUNT = 3000, THREADS = 4 };

static struct {
    float position[3][COUNT], velocity[3][COUNT], rotation[4][COUNT], color[3][COUNT], scale[3][COUNT];
    uint32_t shader[COUNT], mesh[COUNT];
} cloud;

/* All round the origin, of many sizes. Odd rows repeat even ones in another colour, so the drawing order shows. */
static void make_cloud(float extent, float size) {
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t seed = (i / 2 + 1) * 2654435761u;
        float scale = size * exp2f(3 * uniform(&seed));
        for (int axis = 0; axis < 3; axis++) {
            cloud.position[axis][i] = extent * uniform(&seed);
            cloud.velocity[axis][i] = 20 * uniform(&seed);
            cloud.scale[axis][i] = scale * (i % 16 < 8 ? 1 : 0.6f + 0.4f * uniform(&seed));
            cloud.color[axis][i] = 150 + (i % 2 ? 100.0f : -100.0f) * uniform(&seed);
        }
        for (int axis = 0; axis < 4; axis++) cloud.rotation[axis][i] = uniform(&seed);
        cloud.mesh[i] = i / 2 % RD_MESH_COUNT;
        cloud.shader[i] = i / 16 % 2 ? RD_LIT : RD_UNLIT;
    }
}

static rd_rows cloud_rows(uint32_t first, uint32_t count) {
    rd_rows rows = {.count = count, .shaders = cloud.shader + first, .meshes = cloud.mesh + first};
    for (int axis = 0; axis < 3; axis++) {
        rows.position[axis] = cloud.position[axis] + first;
        rows.velocity[axis] = cloud.velocity[axis] + first;
        rows.colors[axis] = cloud.color[axis] + first;
        rows.scales[axis] = cloud.scale[axis] + first;
    }
    for (int axis = 0; axis < 4; axis++) rows.rotation[axis] = cloud.rotation[axis] + first;
    return rows;
}

static const rd_image *draw_rows(int slot, rd_frame frame, rd_rows rows) {
    rd_renderer *renderer = stage(WIDTH, HEIGHT);
    frame.rows = rows.count;
    REQUIRE(rd_begin(renderer, &frame, NULL) == VY_OK);
    rd_write(renderer, 0, &rows);
    return take_picture(slot);
}

static rd_stats stats(void) {
    return rd_last_stats(stage(WIDTH, HEIGHT));
}

static void culling_changes_no_pixel(void) {
    uint32_t seed = 7;
    for (int view = 0; view < 12; view++) {
        float extent = view % 3 == 2 ? 12000 : 100; /* the larger reaches past the far plane */
        make_cloud(extent, extent / 100);
        rd_frame frame = plain_frame(0);
        frame.camera = (rd_camera){.position = {30 * uniform(&seed), 30 * uniform(&seed), 30 * uniform(&seed)},
                                   .fov = view % 2 ? 45 : 100,
                                   .ortho_height = view % 3 == 1 ? 60 : 0};
        frame.no_lod = view == 0;
        const rd_image *culled = draw_rows(0, frame, cloud_rows(0, COUNT));
        CU_ASSERT(stats().drawn > 20 && stats().drawn < COUNT / 2);
        frame.no_culling = true;
        CU_ASSERT(same_picture(culled, draw_rows(1, frame, cloud_rows(0, COUNT))));
        CU_ASSERT_EQUAL(stats().drawn, COUNT);
        CU_ASSERT(blob_of(culled, 0).area > 50);
    }
}

typedef struct worker {
    pthread_t thread;
    rd_renderer *renderer;
    int index;
} worker;

static void *write_share_backwards(void *user) {
    enum { PIECE = 75 };
    const worker *self = user;
    for (int first = COUNT - PIECE * (self->index + 1); first >= 0; first -= PIECE * THREADS) {
        rd_rows rows = cloud_rows((uint32_t)first, PIECE);
        rd_write(self->renderer, (uint32_t)first, &rows);
    }
    return NULL;
}

static void the_picture_depends_on_offsets_alone(void) {
    make_cloud(100, 1);
    rd_frame frame = plain_frame(250);
    const rd_image *whole = draw_rows(0, frame, cloud_rows(0, COUNT));
    uint32_t draws = stats().draws;

    rd_renderer *renderer = stage(WIDTH, HEIGHT);
    frame.rows = COUNT + 100; /* rows left unwritten are not drawn */
    REQUIRE(rd_begin(renderer, &frame, NULL) == VY_OK);
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.renderer = renderer, .index = i};
        REQUIRE(pthread_create(&workers[i].thread, NULL, write_share_backwards, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
    CU_ASSERT(same_picture(whole, take_picture(1)));
    CU_ASSERT_EQUAL(stats().draws, draws);
}

static void single_instances_match_columns(void) {
    make_cloud(100, 1);
    rd_frame frame = plain_frame(250);
    rd_rows rows = cloud_rows(0, COUNT);
    rows.time_offset = 0.5f;
    const rd_image *columns = draw_rows(0, (rd_frame){.camera = frame.camera, .no_glow = true}, rows);

    static rd_instance instances[COUNT];
    for (int i = 0; i < COUNT; i++) {
        instances[i] = (rd_instance){
            cloud.mesh[i],
            cloud.shader[i],
            {cloud.position[0][i] + cloud.velocity[0][i] / 2, cloud.position[1][i] + cloud.velocity[1][i] / 2,
             cloud.position[2][i] - 250 + cloud.velocity[2][i] / 2}, /* the eye is at the origin here */
            {cloud.rotation[0][i], cloud.rotation[1][i], cloud.rotation[2][i], cloud.rotation[3][i]},
            {cloud.scale[0][i], cloud.scale[1][i], cloud.scale[2][i]},
            {cloud.color[0][i], cloud.color[1][i], cloud.color[2][i], 255}};
    }
    frame = (rd_frame){.camera.target.z = -1, .no_glow = true};
    CU_ASSERT(same_picture(columns, draw_instances(1, &frame, instances, COUNT)));
}

static void one_shader_and_mesh_take_one_draw(void) {
    make_cloud(100, 1);
    rd_frame frame = plain_frame(250);
    frame.no_lod = true;
    rd_rows rows = {.count = COUNT,
                    .position = {cloud.position[0], cloud.position[1], cloud.position[2]},
                    .color = GREEN,
                    .shader = RD_UNLIT};
    const rd_image *image = draw_rows(0, frame, rows);
    CU_ASSERT(stats().draws == 1 && stats().points == 0 && stats().drawn < COUNT);
    CU_ASSERT(blob_of(image, 1).area > 1000 && blob_of(image, 0).area == 0);
}

static void dots_give_the_light_of_the_meshes(void) {
    make_cloud(300, 1);
    for (int mesh = 0; mesh < RD_MESH_COUNT; mesh++) {
        rd_frame frame = plain_frame(900);
        rd_rows rows = cloud_rows(0, 1000);
        float scale = mesh == RD_CUBE ? 2 : 3.6f;
        rows.scales[0] = rows.scales[1] = rows.scales[2] = NULL;
        rows.scale = (vy_vec3){scale, scale, scale};
        rows.meshes = NULL;
        rows.mesh = mesh;
        double dots = blob_of(draw_rows(0, frame, rows), 0).area;
        CU_ASSERT(stats().points > 800);
        frame.no_lod = true;
        CU_ASSERT_DOUBLE_EQUAL(dots / blob_of(draw_rows(0, frame, rows), 0).area, 1, 0.2);
    }
}

static void a_small_sphere_slides_off_the_edge(void) {
    stage(WIDTH, HEIGHT);
    rd_frame frame = {.camera = rd_camera_2d((vy_vec2){0}, HEIGHT), .background = &BLACK, .no_glow = true};
    rd_instance ball = {RD_SPHERE, RD_UNLIT, {WIDTH / 2.0f + 0.1f, 0, 0}, .scale = {6, 6, 6}, .color = RED};
    CU_ASSERT_DOUBLE_EQUAL(blob_of(draw_instances(0, &frame, &ball, 1), 0).area, PI * 36 / 2, 5);
}

static void nonsense_is_not_drawn(void) {
    const rd_instance instances[] = {
        {.position.x = NAN, .color = WHITE},         {.position.z = -INFINITY, .color = WHITE},
        {.scale = {NAN, NAN, NAN}, .color = WHITE},  {.mesh = RD_MESH_COUNT, .color = WHITE},
        {.shader = RD_SHADER_COUNT, .color = WHITE},
    };
    stage(WIDTH, HEIGHT);
    rd_frame frame = plain_frame(10);
    frame.no_culling = true;
    CU_ASSERT(blob_of(draw_instances(0, &frame, instances, sizeof instances / sizeof *instances), 0).area == 0);
    CU_ASSERT_EQUAL(stats().drawn, 0);

    rd_instance garish = {.shader = RD_UNLIT, .color = {900, -5, NAN, 0}};
    CU_ASSERT(pixel_is(draw_instances(0, &frame, &garish, 1), WIDTH / 2, HEIGHT / 2, RED));
}

static void misuse_is_an_error_and_the_next_frame_works(void) {
    rd_renderer *renderer = stage(WIDTH, HEIGHT);
    rd_frame frame = plain_frame(10);
    rd_image image = {0};
    frame.rows = 10;
    REQUIRE(rd_begin(renderer, &frame, NULL) == VY_OK);
    rd_write(renderer, 5, &(rd_rows){.count = 6});
    CU_ASSERT_EQUAL(rd_end(renderer, NULL), VY_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(rd_read(renderer, &image, NULL), VY_ERROR_ARGUMENT);
    CU_ASSERT_EQUAL(rd_end(renderer, NULL), VY_ERROR_ARGUMENT);
    frame.rows = RD_MAX_ROWS + 1;
    CU_ASSERT_EQUAL(rd_begin(renderer, &frame, NULL), VY_ERROR_LIMIT);
    frame.rows = 10;
    CU_ASSERT_EQUAL(rd_begin(stage(RD_MAX_SIZE + 1, 1), &frame, NULL), VY_ERROR_RANGE);
    CU_ASSERT_EQUAL(rd_begin(stage(WIDTH, HEIGHT), &frame, NULL), VY_OK); /* and is abandoned */

    const rd_image *after = draw_rows(0, frame, (rd_rows){.count = 1, .color = BLUE, .shader = RD_UNLIT});
    CU_ASSERT(pixel_is(after, WIDTH / 2, HEIGHT / 2, BLUE));
}

static PFNGLUNMAPBUFFERPROC real_unmap;

static GLboolean GLAPIENTRY unmap_and_lose(GLenum target) {
    real_unmap(target);
    return GL_FALSE;
}

static void lost_instances_are_an_error_and_the_next_frame_works(void) {
    rd_renderer *renderer = stage(WIDTH, HEIGHT);
    const rd_instance cube = {.color = BLUE, .shader = RD_UNLIT};
    const rd_frame plain = plain_frame(10);
    draw_instances(0, &plain, &cube, 1); /* libepoxy finds a function when it is first called */
    real_unmap = epoxy_glUnmapBuffer;
    for (uint32_t rows = 0; rows < 2; rows++) {
        rd_frame frame = plain;
        frame.rows = rows;
        REQUIRE(rd_begin(renderer, &frame, NULL) == VY_OK);
        if (rows)
            rd_write(renderer, 0, &(rd_rows){.count = 1});
        else
            rd_add(renderer, &cube);
        epoxy_glUnmapBuffer = unmap_and_lose;
        CU_ASSERT_EQUAL(rd_end(renderer, NULL), VY_ERROR_UNSUPPORTED);
        epoxy_glUnmapBuffer = real_unmap;
        CU_ASSERT_EQUAL(rd_read(renderer, &(rd_image){0}, NULL), VY_ERROR_ARGUMENT);
        CU_ASSERT(pixel_is(draw_instances(0, &plain, &cube, 1), WIDTH / 2, HEIGHT / 2, BLUE));
    }
}

TEST_MAIN(TEST(culling_changes_no_pixel), TEST(the_picture_depends_on_offsets_alone),
          TEST(single_instances_match_columns), TEST(one_shader_and_mesh_take_one_draw),
          TEST(dots_give_the_light_of_the_meshes), TEST(a_small_sphere_slides_off_the_edge),
          TEST(nonsense_is_not_drawn), TEST(misuse_is_an_error_and_the_next_frame_works),
          TEST(lost_instances_are_an_error_and_the_next_frame_works))
