/* An ffmpeg process that encodes raw frames. */
#ifndef RENDER_FFMPEG_H
#define RENDER_FFMPEG_H

#include "output.h"
#include "render/image.h"

typedef struct rd_ffmpeg {
    rd_output output;
    os_child *process;
} rd_ffmpeg;

/* `path` must outlive the encoder. Call rd_ffmpeg_close afterwards, whatever the outcome. */
vy_status rd_ffmpeg_open(rd_ffmpeg *ffmpeg, const char *path, int width, int height, double fps, vy_error *error);
vy_status rd_ffmpeg_write(rd_ffmpeg *ffmpeg, const rd_image *frame, vy_error *error);
vy_status rd_ffmpeg_finish(rd_ffmpeg *ffmpeg, vy_error *error);
void rd_ffmpeg_close(rd_ffmpeg *ffmpeg);

bool rd_has_extension(const char *path, const char *extension);

#endif
