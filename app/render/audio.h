/* A video's music, decoded into a scratch file. The encoder has to stop at any error, and so could not pass over a bad
 * frame in the music itself. */
#ifndef RENDER_AUDIO_H
#define RENDER_AUDIO_H

#include "output.h"
#include "render/video.h"

/* All zero is closed. */
typedef struct rd_track {
    vy_draft folder; /* its name is empty until it exists */
    char url[VY_PATH_SIZE + 128];
    char filter[256]; /* cuts or pads it to the video's length */
} rd_track;

/* Decodes all that will be needed, so that a bad file is found before any frame is drawn. The result waits beside
 * `video`. Call rd_track_close afterwards, whatever the outcome. */
vy_status rd_track_open(rd_track *track, const rd_audio *audio, const rd_output *video, vy_error *error);
void rd_track_close(rd_track *track);

#endif
