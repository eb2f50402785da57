/* An ffmpeg process that encodes raw frames. */
#ifndef RENDER_FFMPEG_H
#define RENDER_FFMPEG_H

#include "audio.h"
#include "output.h"
#include "render/video.h"

/* How each of its command lines starts. */
#define RD_FFMPEG "ffmpeg", "-nostdin", "-loglevel", "error"

typedef struct rd_ffmpeg {
    rd_output output;
    rd_track track;
    os_child *process;
} rd_ffmpeg;

/* `path` must outlive the encoder. Call rd_ffmpeg_close afterwards, whatever the outcome. */
vy_status rd_ffmpeg_open(rd_ffmpeg *ffmpeg, const char *path, int width, int height, double fps, const rd_audio *audio,
                         vy_error *error);
vy_status rd_ffmpeg_write(rd_ffmpeg *ffmpeg, const rd_image *frame, vy_error *error);
vy_status rd_ffmpeg_finish(rd_ffmpeg *ffmpeg, vy_error *error);
void rd_ffmpeg_close(rd_ffmpeg *ffmpeg);

/* Explain why os_child_start failed, by errno, and why the process did. */
vy_status rd_ffmpeg_fail_start(const char *path, vy_error *error);
vy_status rd_ffmpeg_fail(const char *path, os_ending ending, vy_error *error);

bool rd_has_extension(const char *path, const char *extension);

#endif
