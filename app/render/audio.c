#include "audio.h"

#include <errno.h>
#include <math.h>

#include "ffmpeg.h"
#include "support.h"

enum { SAMPLE_RATE = 48000, READ_AHEAD_SECONDS = 5 };
static const double MAX_SECONDS = 1e9;

/* Where a file's rate changes, as between joined MP3s, ffmpeg stamps one frame far ahead, and what follows would be
 * muted until then. So a jump counts only from its second frame. */
#define NO_LONE_JUMP "asetpts='if(isnan(PREV_INPTS),PTS,min(PTS,PREV_INPTS+max(0.25,S/SR)/TB))'"
/* Every encoder takes this rate and these layouts. It cuts by time, since filters start afresh at such a change. */
#define DECODING NO_LONE_JUMP ",aresample=%d,aformat=channel_layouts=mono|stereo,atrim=end=%.0f"
/* Silence fills any gap in the time stamps, as when a film's sound starts after its picture, so that a count of samples
 * is a time. Seeking in a file is not exact for every format, and counting samples is. */
#define CUTTING "aresample=async=1:first_pts=0,apad,atrim=start_sample=%lld:end_sample=%lld,asetpts=N/SR/TB"
/* A playlist in the file's place can lead to nothing but files. */
#define FILE_INPUT(url) "-protocol_whitelist", "file", "-fflags", "+discardcorrupt", "-i", url
/* Each packet is written at once, since ffmpeg overlooks a full disk when it closes the file. */
#define SAMPLES_OUTPUT(url) \
    "-map_metadata", "-1", "-map_chapters", "-1", "-c:a", "pcm_f32le", "-flush_packets", "1", "-f", "nut", url

static vy_status fail_read(vy_error *error, const char *path) {
    return rd_fail(error, VY_ERROR_IO, path, "cannot read the music: %s; check its %s", strerror(errno),
                   errno == EACCES ? "permissions" : "name and its folder");
}

static vy_status check_file(const char *path, const char *video, vy_error *error) {
    os_file_info music, old;
    if (!os_stat(path, &music)) return fail_read(error, path);
    if (music.kind != OS_FILE) {
        return rd_fail(error, VY_ERROR_IO, path, "the music is %s; give the name of a file",
                       music.kind == OS_FOLDER ? "a folder" : "a device or a pipe");
    }
    if (os_stat(video, &old) && old.volume == music.volume && old.number == music.number)
        return rd_fail(error, VY_ERROR_ARGUMENT, path, "the video would replace its own music; give it another name");
    FILE *file = os_open(path, OS_READ);
    if (!file) return fail_read(error, path);
    (void)fclose(file);
    return VY_OK;
}

/* ffmpeg starts a message with the URL, or with the name and address of one of its parts. */
static const char *cause_in(const char *line, const char *url) {
    size_t length = strlen(url);
    if (strncmp(line, url, length) == 0 && line[length] == ':') return line + length + 1 + (line[length + 1] == ' ');
    const char *bracket = line[0] == '[' ? strstr(line, "] ") : NULL;
    return bracket ? bracket + 2 : line;
}

static vy_status decode(const rd_track *track, const rd_audio *audio, const char *video, vy_error *error) {
    /* In full, because a name such as /dev/stdin means another file to another process. */
    char path[OS_PATH_SIZE], url[OS_PATH_SIZE + 8], filter[256];
    if (!os_full_path(audio->path, path)) return fail_read(error, audio->path);
    (void)snprintf(url, sizeof url, "file:%s", path);
    (void)snprintf(filter, sizeof filter, DECODING, SAMPLE_RATE, audio->start + audio->duration + READ_AHEAD_SECONDS);
    const char *arguments[] = {RD_FFMPEG,
                               "-abort_on",
                               "empty_output",
                               FILE_INPUT(url),
                               "-map",
                               "0:a:0",
                               "-af",
                               filter,
                               SAMPLES_OUTPUT(track->url),
                               NULL};
    os_child *process = os_child_start(arguments, NULL);
    if (!process) return rd_ffmpeg_fail_start(video, error);
    os_ending ending = os_child_wait(process);
    os_child_free(process);
    if (!ending.status) return VY_OK;
    if (!ending.first_line[0]) return rd_ffmpeg_fail(audio->path, ending, error);
    const char *cause = cause_in(ending.first_line, url);
    if (strstr(cause, strerror(ENOSPC)) || strstr(cause, strerror(EFBIG))) return rd_ffmpeg_fail(video, ending, error);
    if (strstr(cause, "matches no streams") || strstr(cause, "Empty output"))
        return rd_fail(error, VY_ERROR_SYNTAX, audio->path, "it holds no sound; give a file of music, such as an MP3");
    return rd_fail(error, VY_ERROR_SYNTAX, audio->path,
                   "it is damaged, or is not sound (ffmpeg: %.200s); if it plays elsewhere, save it again as a WAV",
                   cause);
}

vy_status rd_track_open(rd_track *track, const rd_audio *audio, const rd_output *video, vy_error *error) {
    if (!(audio->start >= 0 && audio->duration > 0 && audio->start + audio->duration <= MAX_SECONDS))
        return rd_fail(error, VY_ERROR_RANGE, audio->path, "the music's start or duration is out of range");
    vy_status status = check_file(audio->path, video->path, error);
    if (status) return status;
    if (!vy_draft_create_folder(&track->folder, video->target)) {
        track->folder.name[0] = 0;
        return rd_fail_write(error, video->path, errno);
    }
    (void)snprintf(track->url, sizeof track->url, "file:%s/music.nut", track->folder.name);
    (void)snprintf(track->filter, sizeof track->filter, CUTTING, llround(audio->start * SAMPLE_RATE),
                   llround((audio->start + audio->duration) * SAMPLE_RATE));
    return decode(track, audio, video->path, error);
}

void rd_track_close(rd_track *track) {
    if (track->folder.name[0]) vy_draft_discard(&track->folder);
    track->folder.name[0] = 0;
}
