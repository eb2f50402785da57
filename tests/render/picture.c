/* Which way round the picture is, and what is laid over it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stage.h"

enum { WIDTH = 200, HEIGHT = 120 };

static rd_renderer *begin(rd_frame frame) {
    rd_renderer *renderer = stage(WIDTH, HEIGHT);
    REQUIRE(rd_begin(renderer, &frame, NULL) == VY_OK);
    return renderer;
}

static void x_is_right_and_y_is_up(void) {
    rd_renderer *renderer = begin(plain_frame(100));
    rd_add(renderer, &(rd_instance){RD_DISC, RD_UNLIT, {30, 0, 0}, .scale = {4, 4, 4}, .color = RED});
    rd_add(renderer, &(rd_instance){RD_DISC, RD_UNLIT, {0, 20, 0}, .scale = {4, 4, 4}, .color = GREEN});
    const rd_image *image = take_picture(0);
    double pixels = HEIGHT / 2.0 / tan(PI / 8) / 100;
    blob red = blob_of(image, 0), green = blob_of(image, 1);
    CU_ASSERT(hypot(red.x - (WIDTH / 2.0 + 30 * pixels), red.y - HEIGHT / 2.0) < 0.1);
    CU_ASSERT(hypot(green.x - WIDTH / 2.0, green.y - (HEIGHT / 2.0 - 20 * pixels)) < 0.1);
}

static void projection_agrees_with_the_picture(void) {
    const rd_camera cameras[] = {{.position = {50, 40, -70}, .target = {3, 1, 2}, .fov = 60},
                                 {.position = {0, 90, 0}}, /* straight down */
                                 rd_camera_2d((vy_vec2){-10, 20}, 80)};
    for (size_t i = 0; i < sizeof cameras / sizeof *cameras; i++) {
        rd_frame frame = plain_frame(0);
        frame.camera = cameras[i];
        rd_instance ball = {RD_SPHERE, RD_UNLIT, {12, 5, -9}, .scale = {3, 3, 3}, .color = RED};
        rd_add(begin(frame), &ball);
        blob seen = blob_of(take_picture(0), 0);
        vy_vec2 at = {0};
        CU_ASSERT(rd_camera_project(&cameras[i], (rd_size){WIDTH, HEIGHT, 1}, ball.position, &at));
        CU_ASSERT(seen.area > 10 && hypot(seen.x - at.x, seen.y - at.y) < 0.3);
    }
}

static bool sees_disc_at(float depth) {
    float size = depth / 10;
    rd_add(begin(plain_frame(0)), &(rd_instance){RD_DISC, RD_UNLIT, {0, 0, -depth}, .scale = {size, size, size}, RED});
    return pixel_is(take_picture(0), WIDTH / 2, HEIGHT / 2, RED);
}

static void clips_at_a_tenth_and_ten_thousand(void) {
    CU_ASSERT(!sees_disc_at(0.09f) && sees_disc_at(0.11f));
    CU_ASSERT(sees_disc_at(9900) && !sees_disc_at(10100));
}

static void the_nearer_hides_the_further(void) {
    rd_renderer *renderer = begin(plain_frame(800));
    rd_add(renderer, &(rd_instance){RD_DISC, RD_UNLIT, {0, 0, 0}, .scale = {90, 90, 1}, .color = GREEN});
    rd_add(renderer, &(rd_instance){RD_DISC, RD_UNLIT, {0, 0, 1}, .scale = {90, 90, 1}, .color = RED});
    rd_line(renderer, (vy_vec3){-400, 0, -5}, (vy_vec3){400, 0, -5}, BLUE);
    const rd_image *image = take_picture(0);
    CU_ASSERT(pixel_is(image, WIDTH / 2, HEIGHT / 2, RED));
    double pixels = HEIGHT / 2.0 / tan(PI / 8) / 800;
    CU_ASSERT_DOUBLE_EQUAL(blob_of(image, 2).area, (800 - 180) * pixels, 4);
}

static int count_grey(const rd_image *image) {
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) count += image->pixels[3 * i] > 0 && image->pixels[3 * i] < 255;
    return count;
}

static void smoothing_and_glow_can_be_switched_off(void) {
    const rd_instance disc = {RD_DISC, RD_UNLIT, .scale = {15, 15, 1}, .color = RED};
    rd_frame frame = plain_frame(100);
    stage(WIDTH, HEIGHT);
    CU_ASSERT(count_grey(draw_instances(0, &frame, &disc, 1)) > 60);
    frame.no_antialiasing = true;
    CU_ASSERT_EQUAL(count_grey(draw_instances(0, &frame, &disc, 1)), 0);

    frame.no_glow = false;
    const rd_image *image = draw_instances(0, &frame, &disc, 1);
    CU_ASSERT(pixel_is(image, WIDTH / 2, HEIGHT / 2, RED));
    CU_ASSERT(pixel(image, WIDTH / 2 + 24, HEIGHT / 2)[0] > 20);
    CU_ASSERT(pixel(image, WIDTH / 2 + 24, HEIGHT / 2)[0] > 2 * pixel(image, WIDTH / 2 + 40, HEIGHT / 2)[0]);
    CU_ASSERT(pixel_is(image, 0, 0, BLACK));
    blob halo = blob_of(image, 0);
    CU_ASSERT(hypot(halo.x - WIDTH / 2.0, halo.y - HEIGHT / 2.0) < 0.5);
}

static void one_pixel_is_a_picture(void) {
    stage(1, 1);
    const rd_image *image = draw_instances(0, &(rd_frame){0}, NULL, 0);
    CU_ASSERT(image->width == 1 && image->height == 1 && image->pixels[2] > 0 && image->pixels[2] < 16);
}

static void overlay_shapes_start_at_the_top_left(void) {
    rd_renderer *renderer = begin(plain_frame(1));
    rd_overlay_rect(renderer, (rd_rect){10, 20, 30, 10}, RED);
    rd_overlay_rect(renderer, (rd_rect){10, 20, 5, 5}, (vy_color){255, 0, 255, 51});
    rd_overlay_graph(renderer, (rd_rect){100, 50, 80, 40}, (float[]){0, 5, 99}, 3, 10, GREEN);
    const rd_image *image = take_picture(0);
    blob box = blob_of(image, 0);
    CU_ASSERT(box.area == 300 && box.x == 25 && box.y == 25);
    CU_ASSERT(pixel_is(image, 12, 22, (vy_color){255, 0, 51, 255}));
    CU_ASSERT(pixel(image, 120, 79)[1] > 150 && pixel(image, 160, 59)[1] > 150 && pixel(image, 120, 59)[1] == 0);
}

static const rd_image *write_text(int slot, float size, const char *text) {
    rd_overlay_text(begin(plain_frame(1)), 20, 10, size, WHITE, text);
    return take_picture(slot);
}

static void text_reads_the_right_way_round(void) {
    blob stem_left_foot_low = blob_of(write_text(0, 60, "L"), 0), bar_high = blob_of(write_text(0, 60, "T"), 0);
    vy_vec2 size = rd_overlay_measure(stage(WIDTH, HEIGHT), 60, "L");
    CU_ASSERT(stem_left_foot_low.x > 20 && stem_left_foot_low.x < bar_high.x - 2 && bar_high.x < 20 + size.x);
    CU_ASSERT(bar_high.y > 10 && bar_high.y < stem_left_foot_low.y - 5 && stem_left_foot_low.y < 10 + size.y);

    blob moved = blob_of(write_text(0, 30, "\n  L"), 0), home = blob_of(write_text(0, 30, "L"), 0);
    size = rd_overlay_measure(stage(WIDTH, HEIGHT), 30, "é€");
    CU_ASSERT(hypot(moved.x - home.x - size.x, moved.y - home.y - 30) < 1e-3);
}

static void malformed_text_is_replaced(void) {
    const char *const malformed[] = {"a\xFFz", "a\xC3z", "a\xC0\xAFz", "a\xF7\xBF\xBF\xBFz"};
    const rd_image *expected = write_text(0, 20, "a\xEF\xBF\xBDz");
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        CU_ASSERT(same_picture(expected, write_text(1, 20, malformed[i])));
}

static void text_survives_a_full_atlas(void) {
    const rd_image *before = write_text(0, 16, "Volery");
    rd_renderer *renderer = begin(plain_frame(1));
    for (int size = 240; size < 250; size++)
        rd_overlay_text(renderer, 0, HEIGHT, (float)size, WHITE, "abcdefghijklmnopqrstuvwxyz");
    take_picture(1);
    CU_ASSERT(same_picture(before, write_text(1, 16, "Volery")));
}

static bool shortens(const char *text, int columns, size_t size, const char *expected) {
    rd_renderer *renderer = begin(plain_frame(1));
    char line[64];
    rd_overlay_shorten(renderer, 16, text, (float)columns * rd_overlay_measure(renderer, 16, "m").x, line, size);
    CU_ASSERT(rd_end(renderer, NULL) == VY_OK);
    return strcmp(line, expected) == 0;
}

/* CI has all the fonts of tools/packages.txt, so there the tests that need them are never left out. */
static bool has_fonts(void) {
    write_text(0, 16, "");
    rd_renderer *renderer = stage(WIDTH, HEIGHT);
    bool found = rd_overlay_measure(renderer, 16, "m").x == 8 && rd_overlay_measure(renderer, 16, "日").x == 16;
    CU_ASSERT(found || !getenv("CI"));
    if (!found) puts("skipped: DejaVu Sans Mono or a Japanese font is not installed");
    return found;
}

static void text_is_cut_between_characters(void) {
    if (!has_fonts()) return;
    CU_ASSERT(shortens("a\tb\nc", 5, 64, "a b c") && shortens("été là", 5, 64, "été…") && shortens("ab", 1, 64, ""));
    CU_ASSERT(shortens("花火大会", 8, 64, "花火大会") && shortens("花火大会", 7, 64, "花火大…"));
    CU_ASSERT(shortens("花火大会", 6, 64, "花火…") && shortens("花火大会", 2, 64, ""));
    CU_ASSERT(shortens("ｶﾀｶﾅ", 4, 64, "ｶﾀｶﾅ") && shortens("葛\xF3\xA0\x84\x80城市", 3, 64, "葛\xF3\xA0\x84\x80…"));
    CU_ASSERT(shortens("花火大会", 99, 13, "花火大会") && shortens("花火大会", 99, 12, "花火…"));
    CU_ASSERT(shortens("花火大会", 99, 3, ""));
}

static void kanji_come_from_the_system_and_take_two_columns(void) {
    if (!has_fonts()) return;
    /* The kanji for one is a level stroke, and that for a mouth is a square. */
    blob one = blob_of(write_text(0, 64, "一"), 0), mouth = blob_of(write_text(0, 64, "口"), 0);
    CU_ASSERT(hypot(one.x - 52, one.y - 40) < 4 && hypot(mouth.x - 52, mouth.y - 40) < 4);
    CU_ASSERT(one.area > 100 && mouth.area > 2 * one.area);
    const rd_image *stroke = write_text(0, 64, "一");
    CU_ASSERT(*pixel(stroke, 32, (int)one.y) > 200 && *pixel(stroke, 71, (int)one.y) > 200);
    CU_ASSERT(same_picture(write_text(0, 20, "\xE3\x80\x80L"), write_text(1, 20, "  L"))); /* the wide space */
}

/* More than the atlas holds, a few hundred to a frame. */
static void every_kanji_is_drawn_however_many_came_before(void) {
    if (!has_fonts()) return;
    const rd_image *expected = write_text(0, 16, "鳥");
    for (unsigned kanji = 0x4E00; kanji < 0x4E00 + 4500;) {
        rd_renderer *renderer = begin(plain_frame(1));
        for (int k = 0; k < 500; k++, kanji++) {
            const char text[] = {(char)(0xE0 | kanji >> 12), (char)(0x80 | (kanji >> 6 & 63)),
                                 (char)(0x80 | (kanji & 63)), 0};
            rd_overlay_text(renderer, 0, HEIGHT, 16, WHITE, text);
        }
        rd_overlay_text(renderer, 20, 10, 16, WHITE, "鳥");
        CU_ASSERT(same_picture(expected, take_picture(1)));
    }
    CU_ASSERT(blob_of(write_text(1, 16, "龍"), 0).area > 40);
}

static void a_sheet_lays_out_frames_over_labels(void) {
    enum { FRAME_WIDTH = 300, FRAME_HEIGHT = 150, FRAMES = 3 };
    rd_image frames[FRAMES] = {0}, sheet = {0}, bare = {0};
    for (int i = 0; i < FRAMES; i++) {
        REQUIRE(rd_image_resize(&frames[i], FRAME_WIDTH, FRAME_HEIGHT, NULL) == VY_OK);
        for (int j = 0; j < FRAME_WIDTH * FRAME_HEIGHT * 3; j++) /* stripes in channel i, which average to grey */
            frames[i].pixels[j] = j % 3 == i && j / 3 % 3 == 0 ? 240 : 0;
    }
    const char *const labels[] = {"a label that is much too long for its frame", "", ""};
    rd_image small = {0};
    REQUIRE(rd_image_shrink(&small, &frames[0], 100, NULL) == VY_OK && small.width == 100);
    rd_image_free(&frames[0]);
    frames[0] = small;
    REQUIRE(rd_image_sheet(&sheet, frames, labels, FRAMES, NULL) == VY_OK);
    REQUIRE(rd_image_sheet(&bare, frames, NULL, FRAMES, NULL) == VY_OK);
    CU_ASSERT(pixel_is(&sheet, sheet.width / 4, sheet.height / 4, (vy_color){80, 0, 0, 255}));
    CU_ASSERT(pixel_is(&sheet, sheet.width * 3 / 4, sheet.height / 4, (vy_color){0, 80, 0, 255}));
    CU_ASSERT(pixel_is(&sheet, sheet.width / 4, sheet.height * 3 / 4, (vy_color){0, 0, 80, 255}));
    int ink = 0, strays = 0;
    for (int y = 0; y < sheet.height; y++) {
        for (int x = 0; x < sheet.width; x++) {
            if (*pixel(&sheet, x, y) == *pixel(&bare, x, y)) continue;
            ink++;
            strays += x >= sheet.width / 2 || y < 50 || y >= sheet.height / 2;
        }
    }
    CU_ASSERT(ink > 100 && strays == 0);
    CU_ASSERT_EQUAL(rd_image_sheet(&sheet, frames, labels, 0, NULL), VY_ERROR_ARGUMENT);
    for (int i = 0; i < FRAMES; i++) rd_image_free(&frames[i]);
    rd_image_free(&sheet);
    rd_image_free(&bare);
}

TEST_MAIN(TEST(x_is_right_and_y_is_up), TEST(projection_agrees_with_the_picture),
          TEST(clips_at_a_tenth_and_ten_thousand), TEST(the_nearer_hides_the_further),
          TEST(smoothing_and_glow_can_be_switched_off), TEST(one_pixel_is_a_picture),
          TEST(overlay_shapes_start_at_the_top_left), TEST(text_reads_the_right_way_round),
          TEST(malformed_text_is_replaced), TEST(text_survives_a_full_atlas), TEST(text_is_cut_between_characters),
          TEST(kanji_come_from_the_system_and_take_two_columns), TEST(every_kanji_is_drawn_however_many_came_before),
          TEST(a_sheet_lays_out_frames_over_labels))
