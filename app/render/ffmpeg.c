#include "ffmpeg.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "support.h"

enum { MAX_OPTIONS = 24, MAX_ARGUMENTS = 64 };

/* Players want 4:2:0, which needs even sizes, and guess the colour space unless it is stated. A filter states it, since
 * from 7.1 on ffmpeg ignores -color_primaries and -color_trc. */
static const char TO_YUV[] = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd+bicubic,"
                             "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";
#define YUV "-vf", TO_YUV
#define H264 YUV, "-c:v", "libx264", "-preset", "veryfast", "-crf", "18"

typedef struct format {
    const char *extension;
    const char *audio_codec; /* null where there can be no sound */
    const char *options[MAX_OPTIONS];
} format;

static const format FORMATS[] = {
    {".mp4", "aac", {H264, "-movflags", "+faststart", "-f", "mp4"}},
    {".mov", "aac", {H264, "-movflags", "+faststart", "-f", "mov"}},
    {".mkv", "libopus", {H264, "-f", "matroska"}},
    {".webm", "libopus", {YUV, "-c:v", "libvpx-vp9", "-crf", "28", "-b:v", "0", "-cpu-used", "4", "-f", "webm"}},
    {".gif", NULL, {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer", "-f", "gif"}},
};

bool rd_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static const format *format_of(const char *path) {
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (rd_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
    return NULL;
}

bool rd_video_takes_audio(const char *path) {
    const format *chosen = format_of(path);
    return chosen && chosen->audio_codec;
}

/* Both lists end with null. */
static void append(const char **arguments, const char *const *more) {
    while (*arguments) arguments++;
    while (*more) *arguments++ = *more++;
}

static bool start(rd_ffmpeg *ffmpeg, const format *chosen, int width, int height, double fps, const rd_track *track) {
    char size[32], rate[32];
    (void)snprintf(size, sizeof size, "%dx%d", width, height);
    (void)snprintf(rate, sizeof rate, "%ld/1000", lround(fps * 1000)); /* a fraction is free of the locale */
    /* Without -xerror, it can fail to write and still report success. */
    const char *arguments[MAX_ARGUMENTS] = {RD_FFMPEG, "-xerror",     "-y", "-f",         "rawvideo", "-pixel_format",
                                            "rgb24",   "-video_size", size, "-framerate", rate,       "-i",
                                            "pipe:0"};
    if (track) {
        append(arguments, (const char *[]){"-copyts", "-i", track->url, NULL}); /* a late start stays late */
        append(arguments, (const char *[]){"-af", track->filter, "-c:a", chosen->audio_codec, "-b:a", "192k", NULL});
    }
    append(arguments, chosen->options);
    const rd_output *output = &ffmpeg->output;
    const os_nameless *nameless = output->state == RD_OUTPUT_NAMELESS ? &output->nameless : NULL;
    char url[sizeof output->scratch + 8]; /* after `file:`, nothing in a name has a meaning for ffmpeg */
    (void)snprintf(url, sizeof url, "file:%s", nameless ? nameless->child_path : output->scratch);
    append(arguments, (const char *[]){url, NULL});
    ffmpeg->process = os_child_start(arguments, nameless);
    return ffmpeg->process != NULL;
}

vy_status rd_ffmpeg_open(rd_ffmpeg *ffmpeg, const char *path, int width, int height, double fps, const rd_audio *audio,
                         vy_error *error) {
    *ffmpeg = (rd_ffmpeg){0};
    const format *chosen = format_of(path);
    if (!chosen) {
        return rd_fail(error, VY_ERROR_ARGUMENT, path,
                       "unknown format; end the name with .mp4, .mov, .mkv, .webm or .gif for a video, or with .png or "
                       "/ for numbered pictures");
    }
    vy_status status = rd_output_open(&ffmpeg->output, path, error);
    if (!status && audio) status = rd_track_open(&ffmpeg->track, audio, &ffmpeg->output, error);
    if (status) return status;
    const rd_track *track = audio ? &ffmpeg->track : NULL;
    return start(ffmpeg, chosen, width, height, fps, track) ? VY_OK : rd_ffmpeg_fail_start(path, error);
}

vy_status rd_ffmpeg_fail_start(const char *path, vy_error *error) {
    if (errno == ENOENT) {
        return rd_fail(error, VY_ERROR_UNSUPPORTED, path,
                       "a video needs ffmpeg, which is not on PATH; install it (on Debian and Ubuntu: sudo apt install "
                       "ffmpeg), or end the name with / for numbered pictures");
    }
    return rd_fail(error, VY_ERROR_IO, path, "cannot start ffmpeg: %s", strerror(errno));
}

/* The first line that it printed names the cause; the rest are its consequences. */
vy_status rd_ffmpeg_fail(const char *path, os_ending ending, vy_error *error) {
    if (ending.first_line[0]) return rd_fail(error, VY_ERROR_IO, path, "ffmpeg failed: %s", ending.first_line);
    if (ending.signal) return rd_fail(error, VY_ERROR_IO, path, "ffmpeg was stopped: %s", ending.signal);
    return rd_fail(error, VY_ERROR_IO, path, "ffmpeg ended early, with status %d", ending.status);
}

vy_status rd_ffmpeg_write(rd_ffmpeg *ffmpeg, const rd_image *frame, vy_error *error) {
    if (os_child_write(ffmpeg->process, frame->pixels, (size_t)frame->width * (size_t)frame->height * 3)) return VY_OK;
    return rd_ffmpeg_fail(ffmpeg->output.path, os_child_wait(ffmpeg->process), error);
}

vy_status rd_ffmpeg_finish(rd_ffmpeg *ffmpeg, vy_error *error) {
    os_ending ending = os_child_wait(ffmpeg->process);
    os_file_info written;
    if (ending.status || !os_stat(ffmpeg->output.scratch, &written) || !written.size)
        return rd_ffmpeg_fail(ffmpeg->output.path, ending, error);
    return rd_output_commit(&ffmpeg->output, error);
}

void rd_ffmpeg_close(rd_ffmpeg *ffmpeg) {
    os_child_free(ffmpeg->process);
    rd_track_close(&ffmpeg->track);
    rd_output_discard(&ffmpeg->output);
}
