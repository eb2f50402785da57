/* What ffmpeg is told of a video's music, and the check that it can read it. */
#ifndef RENDER_AUDIO_H
#define RENDER_AUDIO_H

#include "os/host.h"
#include "render/video.h"

typedef struct rd_track {
    char url[OS_PATH_SIZE + 8];
    char filter[256]; /* cuts or pads it to the video's length */
} rd_track;

/* The arguments that name a track as an input. A playlist in the file's place can then lead to nothing but files. */
#define RD_TRACK_INPUT(track) "-protocol_whitelist", "file", "-fflags", "+discardcorrupt", "-i", (track)->url

/* Has ffmpeg decode all that will be needed, so that a bad file is found before any frame is drawn. `video` is the
 * path that the track is meant for. */
vy_status rd_track_prepare(rd_track *track, const rd_audio *audio, const char *video, vy_error *error);

#endif
