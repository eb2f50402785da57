#include "view/progress.h"

#include <inttypes.h>
#include <stdio.h>

#include "os/host.h"
#include "render/surface.h"

static const char FULL[] = "##############################";
enum { WIDTH = sizeof FULL - 1 };

ds_progress ds_progress_begin(uint64_t frames) {
    return (ds_progress){.total = frames, .terminal = os_has_terminal()};
}

void ds_progress_step(ds_progress *progress) {
    double now = rd_now();
    uint64_t done = ++progress->done;
    uint64_t total = progress->total;
    if (!total) return;
    if (done == 1) progress->began = now; /* the first frame also ran up to --from, so it says nothing of the rest */
    bool due = progress->terminal ? now - progress->printed > 0.1 : 10 * done / total > 10 * (done - 1) / total;
    if (!due && done < total) return;
    progress->printed = now;

    char left[32] = "";
    if (done > 1 && done < total) {
        uint64_t seconds = (uint64_t)((now - progress->began) / (double)(done - 1) * (double)(total - done)) + 1;
        snprintf(left, sizeof left, ", %" PRIu64 ":%02" PRIu64 " left", seconds / 60, seconds % 60);
    }
    /* The cursor goes back to the start of the line, so that a message replaces the bar instead of following it. */
    fprintf(stderr, "[%-*.*s] %3d%%  %" PRIu64 " of %" PRIu64 " frames%s%s%c", WIDTH, (int)(WIDTH * done / total), FULL,
            (int)(100 * done / total), done, total, left, progress->terminal ? "\033[K" : "",
            progress->terminal && done < total ? '\r' : '\n');
    fflush(stderr);
}
