#include "ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

enum { MAX_OPTIONS = 24, OUTPUT_DESCRIPTOR = 3 };

/* Players want 4:2:0, which needs even sizes, and guess the colour space unless it is stated. */
#define YUV                                                                                                     \
    "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:flags=accurate_rnd+bicubic", "-pix_fmt", \
        "yuv420p", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"
#define H264 YUV, "-c:v", "libx264", "-preset", "veryfast", "-crf", "18"

typedef struct format {
    const char *extension;
    const char *options[MAX_OPTIONS];
} format;

static const format FORMATS[] = {
    {".mp4", {H264, "-movflags", "+faststart", "-f", "mp4"}},
    {".mov", {H264, "-movflags", "+faststart", "-f", "mov"}},
    {".mkv", {H264, "-f", "matroska"}},
    {".webm", {YUV, "-c:v", "libvpx-vp9", "-crf", "28", "-b:v", "0", "-cpu-used", "4", "-f", "webm"}},
    {".gif", {"-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer", "-f", "gif"}},
};

bool rd_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

/* Returns an errno value. */
static int spawn(rd_ffmpeg *ffmpeg, const char *const *arguments, int input) {
    /* Copies above the child's numbers, so that no dup2 overwrites the source of a later one. */
    const int sources[] = {input, fileno(ffmpeg->log), fileno(ffmpeg->log), ffmpeg->output.descriptor};
    int copies[OUTPUT_DESCRIPTOR + 1];
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code) return code;
    for (int i = 0; i <= OUTPUT_DESCRIPTOR; i++) {
        copies[i] = fcntl(sources[i], F_DUPFD_CLOEXEC, OUTPUT_DESCRIPTOR + 1);
        if (!code) code = copies[i] < 0 ? errno : posix_spawn_file_actions_adddup2(&actions, copies[i], i);
    }
    if (!code) code = posix_spawnp(&ffmpeg->process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    if (code) ffmpeg->process = 0;
    for (int i = 0; i <= OUTPUT_DESCRIPTOR; i++)
        if (copies[i] >= 0) close(copies[i]);
    posix_spawn_file_actions_destroy(&actions);
    return code;
}

static int start(rd_ffmpeg *ffmpeg, const format *chosen, int width, int height, double fps) {
    char size[32], rate[32];
    (void)snprintf(size, sizeof size, "%dx%d", width, height);
    (void)snprintf(rate, sizeof rate, "%ld/1000", lround(fps * 1000)); /* a fraction is free of the locale */
    const char *arguments[2 * MAX_OPTIONS] = {
        "ffmpeg",        "-nostdin", "-loglevel",   "error", "-xerror",    "-y", "-f", "rawvideo",
        "-pixel_format", "rgb24",    "-video_size", size,    "-framerate", rate, "-i", "pipe:0"};
    size_t count = 0;
    while (arguments[count]) count++;
    for (const char *const *option = chosen->options; *option; option++) arguments[count++] = *option;
    arguments[count] = "file:/dev/fd/3";

    int ends[2];
    ffmpeg->log = tmpfile();
    if (!ffmpeg->log || pipe2(ends, O_CLOEXEC) != 0) return errno;
    ffmpeg->pipe = ends[1];
#ifdef F_SETPIPE_SZ
    fcntl(ffmpeg->pipe, F_SETPIPE_SZ, 1 << 20);
#endif
    int code = spawn(ffmpeg, arguments, ends[0]);
    close(ends[0]);
    return code;
}

vy_status rd_ffmpeg_open(rd_ffmpeg *ffmpeg, const char *path, int width, int height, double fps, vy_error *error) {
    *ffmpeg = (rd_ffmpeg){.output.descriptor = -1, .pipe = -1};
    const format *chosen = NULL;
    for (size_t i = 0; i < sizeof FORMATS / sizeof *FORMATS; i++)
        if (rd_has_extension(path, FORMATS[i].extension)) chosen = &FORMATS[i];
    if (!chosen) {
        return rd_fail(error, VY_ERROR_ARGUMENT, path,
                       "unknown format; end the name with .mp4, .mov, .mkv, .webm or .gif for a video, or with .png or "
                       "/ for numbered pictures");
    }
    vy_status status = rd_output_open(&ffmpeg->output, path, error);
    if (status) return status;
    int code = start(ffmpeg, chosen, width, height, fps);
    if (code == ENOENT) {
        return rd_fail(error, VY_ERROR_UNSUPPORTED, path,
                       "a video needs ffmpeg, which is not on PATH; install it (on Debian and Ubuntu: sudo apt install "
                       "ffmpeg), or end the name with / for numbered pictures");
    }
    return code ? rd_fail(error, VY_ERROR_IO, path, "cannot start ffmpeg: %s", strerror(code)) : VY_OK;
}

/* Ends the input, and returns the wait status. */
static int wait_for_exit(rd_ffmpeg *ffmpeg) {
    if (ffmpeg->pipe >= 0) close(ffmpeg->pipe);
    ffmpeg->pipe = -1;
    int status = W_EXITCODE(1, 0);
    while (ffmpeg->process && waitpid(ffmpeg->process, &status, 0) < 0 && errno == EINTR) {
    }
    ffmpeg->process = 0;
    return status;
}

/* The first line of the log names the cause; the rest are its consequences. */
static vy_status explain(rd_ffmpeg *ffmpeg, int status, vy_error *error) {
    char line[400] = "";
    rewind(ffmpeg->log);
    if (!fgets(line, sizeof line, ffmpeg->log)) line[0] = 0;
    line[strcspn(line, "\r\n")] = 0;
    const char *path = ffmpeg->output.path;
    if (line[0]) return rd_fail(error, VY_ERROR_IO, path, "ffmpeg failed: %s", line);
    if (WIFSIGNALED(status))
        return rd_fail(error, VY_ERROR_IO, path, "ffmpeg was stopped: %s", strsignal(WTERMSIG(status)));
    return rd_fail(error, VY_ERROR_IO, path, "ffmpeg ended early, with status %d", WEXITSTATUS(status));
}

/* If ffmpeg has gone, the write raises SIGPIPE. It is blocked and taken here, so the program's handlers stay as set. */
static bool write_quietly(int descriptor, const void *data, size_t size) {
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    bool written = rd_write_all(descriptor, data, size);
    while (!written && sigtimedwait(&broken_pipe, NULL, &(struct timespec){0}) < 0 && errno == EINTR) {
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written;
}

vy_status rd_ffmpeg_write(rd_ffmpeg *ffmpeg, const rd_image *frame, vy_error *error) {
    if (write_quietly(ffmpeg->pipe, frame->pixels, (size_t)frame->width * (size_t)frame->height * 3)) return VY_OK;
    return explain(ffmpeg, wait_for_exit(ffmpeg), error);
}

static bool is_empty(int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) != 0 || file.st_size == 0;
}

vy_status rd_ffmpeg_finish(rd_ffmpeg *ffmpeg, vy_error *error) {
    int status = wait_for_exit(ffmpeg);
    if (status != 0 || is_empty(ffmpeg->output.descriptor)) return explain(ffmpeg, status, error);
    return rd_output_commit(&ffmpeg->output, error);
}

void rd_ffmpeg_close(rd_ffmpeg *ffmpeg) {
    if (ffmpeg->process) kill(ffmpeg->process, SIGKILL);
    wait_for_exit(ffmpeg);
    if (ffmpeg->log) (void)fclose(ffmpeg->log);
    rd_output_discard(&ffmpeg->output);
}
