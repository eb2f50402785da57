/* Writes frames as a video or as numbered pictures. Nothing appears, and nothing is replaced, before rd_video_finish.
 */
#ifndef RENDER_VIDEO_H
#define RENDER_VIDEO_H

#include "render/image.h"

VY_BEGIN_C

typedef struct rd_video rd_video;

/* The end of the path picks the format:
 *   .mp4 .mov .mkv .webm .gif   a video, through the ffmpeg on PATH
 *   NAME.png                    NAME-00000.png, NAME-00001.png and so on
 *   FOLDER/                     FOLDER/frame-00000.png and so on; the folder is made if need be
 * Null on failure. */
rd_video *rd_video_open(const char *path, int width, int height, double fps, vy_error *error);

/* The first sound in any file that ffmpeg reads. Where it runs out, silence follows. */
typedef struct rd_audio {
    const char *path;
    double start;    /* the second of the file at which the first frame is shown */
    double duration; /* of the video: its frames over its rate */
} rd_audio;

/* True for .mp4, .mov, .mkv and .webm. */
bool rd_video_takes_audio(const char *path);
/* As rd_video_open, but with music, unless `audio` is null. It fails at once if the music cannot be read. */
rd_video *rd_video_open_with_audio(const char *path, int width, int height, double fps, const rd_audio *audio,
                                   vy_error *error);

/* After a failure, call rd_video_abort. */
vy_status rd_video_write(rd_video *video, const rd_image *frame, vy_error *error);

/* Each of these frees the writer. Abort takes null too; call it on SIGINT and SIGTERM, outside the handler. */
vy_status rd_video_finish(rd_video *video, vy_error *error);
void rd_video_abort(rd_video *video);

VY_END_C
#endif
