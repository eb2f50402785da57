/* Numbered pictures wait in a hidden folder until the last is written. Videos are left to ffmpeg.c. */
#include "render/video.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "ffmpeg.h"
#include "support.h"

enum { NAME_SIZE = VY_PATH_SIZE + 96 };
static const double MIN_FPS = 0.01, MAX_FPS = 1000;

struct rd_video {
    char path[OS_PATH_SIZE];
    int width, height;
    unsigned frames;
    bool failed, numbered;
    rd_ffmpeg ffmpeg;
    vy_draft staging; /* its name is empty until it exists */
    bool made_folder;
};

static void staged_name(const rd_video *video, unsigned frame, char *name) {
    (void)snprintf(name, NAME_SIZE, "%s/%u.png", video->staging.name, frame);
}

static void final_name(const rd_video *video, unsigned frame, char *name) {
    if (os_ends_in_separator(video->path))
        (void)snprintf(name, NAME_SIZE, "%sframe-%05u.png", video->path, frame);
    else
        (void)snprintf(name, NAME_SIZE, "%.*s-%05u.png", (int)(strlen(video->path) - strlen(".png")), video->path,
                       frame);
}

static vy_status open_numbered(rd_video *video, vy_error *error) {
    char folder[OS_PATH_SIZE];
    os_folder_of(video->path, folder);
    if (os_ends_in_separator(video->path) && !os_name_is_taken(folder)) {
        video->made_folder = os_make_folder(folder);
        if (!video->made_folder && errno != EEXIST) return rd_fail_write(error, video->path, errno);
    }
    char stem[NAME_SIZE];
    (void)snprintf(stem, sizeof stem, "%s.volery-frames", folder);
    if (vy_draft_create_folder(&video->staging, stem)) return VY_OK;
    video->staging.name[0] = 0;
    return rd_fail_write(error, video->path, errno);
}

/* Anything that would stop a rename is found here, before an old frame has been replaced. */
static vy_status write_numbered(rd_video *video, const rd_image *frame, vy_error *error) {
    char name[NAME_SIZE];
    final_name(video, video->frames, name);
    vy_status status = rd_image_can_save(name, error);
    if (status) return status;
    staged_name(video, video->frames, name);
    status = rd_image_save_png(frame, name, error);
    if (status && error) (void)snprintf(error->file, sizeof error->file, "%.1000s", video->path);
    return status;
}

static vy_status finish_numbered(rd_video *video, vy_error *error) {
    char from[NAME_SIZE], to[NAME_SIZE];
    for (unsigned frame = 0; frame < video->frames; frame++) {
        staged_name(video, frame, from);
        final_name(video, frame, to);
        vy_status status = rd_output_move(from, to, error);
        if (status) return status;
    }
    (void)snprintf(to, sizeof to, "%s../", video->path);
    bool synced = vy_sync_folder_of(video->path) && (!video->made_folder || vy_sync_folder_of(to));
    video->made_folder = false;
    return synced ? VY_OK : rd_fail_write(error, video->path, errno);
}

static void close_numbered(rd_video *video) {
    if (video->staging.name[0]) vy_draft_discard(&video->staging);
    if (video->made_folder) os_remove(video->path);
}

static vy_status check_request(const char *path, int width, int height, double fps, vy_error *error) {
    if (strlen(path) >= OS_PATH_SIZE) return rd_fail_write(error, path, ENAMETOOLONG);
    if (!(fps >= MIN_FPS && fps <= MAX_FPS))
        return rd_fail(error, VY_ERROR_RANGE, NULL, "the frame rate must be from %g to %g", MIN_FPS, MAX_FPS);
    return rd_check_size(width, height, error);
}

rd_video *rd_video_open(const char *path, int width, int height, double fps, vy_error *error) {
    return rd_video_open_with_audio(path, width, height, fps, NULL, error);
}

rd_video *rd_video_open_with_audio(const char *path, int width, int height, double fps, const rd_audio *audio,
                                   vy_error *error) {
    if (check_request(path, width, height, fps, error)) return NULL;
    if (audio && !rd_video_takes_audio(path)) {
        rd_fail(error, VY_ERROR_ARGUMENT, path,
                "this format has no sound; end the name with .mp4, .mov, .mkv or .webm");
        return NULL;
    }
    rd_video *video = calloc(1, sizeof *video);
    if (!video) {
        rd_fail_memory(error);
        return NULL;
    }
    memcpy(video->path, path, strlen(path) + 1);
    video->width = width;
    video->height = height;
    video->numbered = os_ends_in_separator(path) || rd_has_extension(path, ".png");
    if (video->numbered ? open_numbered(video, error)
                        : rd_ffmpeg_open(&video->ffmpeg, video->path, width, height, fps, audio, error)) {
        rd_video_abort(video);
        return NULL;
    }
    return video;
}

vy_status rd_video_write(rd_video *video, const rd_image *frame, vy_error *error) {
    vy_status status = VY_OK;
    if (frame->width != video->width || frame->height != video->height) {
        status = rd_fail(error, VY_ERROR_ARGUMENT, video->path, "a frame is %d by %d, but the video is %d by %d",
                         frame->width, frame->height, video->width, video->height);
    } else {
        status = video->numbered ? write_numbered(video, frame, error) : rd_ffmpeg_write(&video->ffmpeg, frame, error);
    }
    video->failed |= status != VY_OK;
    video->frames += status == VY_OK;
    return status;
}

vy_status rd_video_finish(rd_video *video, vy_error *error) {
    vy_status status = VY_OK;
    if (video->failed)
        status = rd_fail(error, VY_ERROR_IO, video->path, "not written, because a frame failed");
    else if (!video->frames)
        status = rd_fail(error, VY_ERROR_ARGUMENT, video->path, "not written, because there are no frames");
    else
        status = video->numbered ? finish_numbered(video, error) : rd_ffmpeg_finish(&video->ffmpeg, error);
    rd_video_abort(video); /* clears up whatever was not published */
    return status;
}

void rd_video_abort(rd_video *video) {
    if (!video) return;
    if (video->numbered)
        close_numbered(video);
    else
        rd_ffmpeg_close(&video->ffmpeg);
    free(video);
}
