/* What the Python tests drive. Frame n has red n * 20 in its top left quarter, and is blue elsewhere.
 *
 *   render-probe png PATH
 *   render-probe video PATH WIDTH HEIGHT FRAMES finish|abort|wait
 *   render-probe window|offscreen        prints each event, until Esc; F toggles full screen, and R resizes
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/host.h"
#include "render/render.h"

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

static void paint(rd_image *image, int frame) {
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            bool marked = x < image->width / 2 && y < image->height / 2;
            const uint8_t color[] = {marked ? (uint8_t)(20 * frame) : 0, 0, marked ? 0 : 200};
            memcpy(image->pixels + 3 * (y * image->width + x), color, sizeof color);
        }
    }
}

static vy_status save_png(rd_image *image, const char *path, vy_error *error) {
    if (rd_image_resize(image, 33, 21, error)) return error->status;
    paint(image, 10);
    return rd_image_save_png(image, path, error);
}

static vy_status save_video(rd_image *image, char **arguments, vy_error *error) {
    if (rd_image_resize(image, number(arguments[1]), number(arguments[2]), error)) return error->status;
    rd_video *video = rd_video_open(arguments[0], image->width, image->height, 25, error);
    if (!video) return error->status;
    vy_status status = VY_OK;
    for (int frame = 0; frame < number(arguments[3]) && !status; frame++) {
        paint(image, frame);
        status = rd_video_write(video, image, error);
    }
    if (!status && strcmp(arguments[4], "finish") == 0) return rd_video_finish(video, error);
    if (strcmp(arguments[4], "wait") == 0) {
        puts("waiting");
        (void)getchar();
    }
    rd_video_abort(video);
    return status;
}

/* Returns false after Esc. */
static bool print_events(rd_surface *surface) {
    static const char *const names[] = {"",      "close",   "resize", "down", "up",
                                        "press", "release", "move",   "drag", "wheel"};
    for (rd_event event; rd_surface_poll(surface, &event);) {
        rd_size size = rd_surface_size(surface);
        printf("%s key=%d buttons=%u at=%g,%g by=%g,%g size=%dx%d\n", names[event.type], event.key, event.buttons,
               event.x, event.y, event.dx, event.dy, size.width, size.height);
        if (event.type != RD_EVENT_KEY_DOWN) continue;
        if (event.key == RD_KEY_ESCAPE) return false;
        if (event.key == 'F') rd_surface_set_fullscreen(surface, !rd_surface_is_fullscreen(surface));
        if (event.key == 'R') rd_surface_resize(surface, 200, 100);
    }
    return true;
}

static vy_status show(bool offscreen, vy_error *error) {
    rd_surface *surface = rd_surface_open(&(rd_surface_desc){"probe", 320, 200, .offscreen = offscreen}, error);
    rd_renderer *renderer = surface ? rd_renderer_create(surface, error) : NULL;
    vy_status status = renderer ? VY_OK : error->status;
    for (int frame = 0; !status && print_events(surface); frame++) {
        status = rd_begin(renderer, &(rd_frame){.no_glow = true}, error);
        if (status) break;
        rd_overlay_rect(renderer, (rd_rect){0, 0, 40, 20}, (vy_color){255, 0, 0, 255});
        status = rd_end(renderer, error);
        if (frame == 1) printf("ready scale=%g\n", rd_surface_size(surface).scale);
        if (offscreen) break;
        os_sleep(0.01);
    }
    rd_renderer_destroy(renderer);
    rd_surface_close(surface);
    return status;
}

int main(int argc, char **argv) {
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc != 2 && argc != 3 && argc != 7) return 2;
    vy_error error = {0};
    rd_image image = {0};
    vy_status status = argc == 2   ? show(strcmp(argv[1], "offscreen") == 0, &error)
                       : argc == 3 ? save_png(&image, argv[2], &error)
                                   : save_video(&image, argv + 2, &error);
    rd_image_free(&image);
    char text[2048];
    if (status) (void)fprintf(stderr, "%s\n", vy_error_format(&error, "error", text, sizeof text));
    return status != VY_OK;
}
