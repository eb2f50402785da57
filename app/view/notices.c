#include "view/notices.h"

#include <stdio.h>
#include <string.h>

#include "show/log.h"
#include "view/style.h"
#include "view/wrap.h"

static const double SHOWN_SECONDS = 8;

static bool are_shown(const ds_notices *notices) {
    return notices->count && (notices->broken || rd_now() < notices->newest + SHOWN_SECONDS);
}

static uint32_t count_kept(const ds_notices *notices) {
    return notices->count < DS_NOTICES_KEPT ? notices->count : DS_NOTICES_KEPT;
}

void ds_notices_clear(ds_notices *notices) {
    notices->count = 0;
    notices->broken = false;
}

static void keep(void *user, vy_log_level level, const vy_error *problem) {
    ds_notices *notices = user;
    ds_report(notices->next, level, problem);
    if (level < VY_LOG_WARNING) return;
    if (!are_shown(notices)) notices->count = 0;

    uint32_t at = count_kept(notices);
    while (at > 0 && notices->kept[at - 1].level < level) at--;
    notices->count++;
    notices->newest = rd_now();
    if (at == DS_NOTICES_KEPT) return;
    ds_notice *notice = &notices->kept[at];
    memmove(notice + 1, notice, (DS_NOTICES_KEPT - 1 - at) * sizeof *notice);
    notice->level = level;
    vy_error_format(problem, ds_log_level_name(level), notice->text, sizeof notice->text);
}

ds_reporter ds_notices_reporter(ds_notices *notices) {
    return (ds_reporter){keep, notices};
}

/* Returns the top of what follows. */
static float draw_paragraph(rd_renderer *renderer, float top, float width, vy_color ground, const char *text) {
    vy_vec2 letter = rd_overlay_measure(renderer, DS_TEXT_SIZE, "m");
    rd_overlay_rect(renderer, (rd_rect){0, top, width, DS_MARGIN / 2}, ground);
    top += DS_MARGIN / 2;
    while (*text) {
        char line[DS_LINE_SIZE];
        ds_wrap(renderer, &text, width - 2 * DS_MARGIN, line);
        rd_overlay_rect(renderer, (rd_rect){0, top, width, letter.y}, ground);
        rd_overlay_text(renderer, DS_MARGIN, top, DS_TEXT_SIZE, DS_INK, line);
        top += letter.y;
    }
    rd_overlay_rect(renderer, (rd_rect){0, top, width, DS_MARGIN / 2}, ground);
    return top + DS_MARGIN / 2;
}

float ds_notices_draw(const ds_notices *notices, rd_renderer *renderer, float width) {
    if (!are_shown(notices)) return 0;
    const vy_color red = {130, 22, 30, 240};
    const vy_color amber = {112, 78, 8, 240};
    float top = 0;
    for (const ds_notice *notice = notices->kept; notice < notices->kept + count_kept(notices); notice++)
        top = draw_paragraph(renderer, top, width, notice->level == VY_LOG_ERROR ? red : amber, notice->text);
    if (notices->count > DS_NOTICES_KEPT) {
        char rest[64];
        snprintf(rest, sizeof rest, "The terminal lists %u more.", notices->count - DS_NOTICES_KEPT);
        top = draw_paragraph(renderer, top, width, DS_PANEL, rest);
    }
    if (notices->broken)
        top = draw_paragraph(renderer, top, width, DS_PANEL, "The last good version plays on until you save a fix.");
    return top;
}
