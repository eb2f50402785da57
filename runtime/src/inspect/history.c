/* Records moments, and forgets the oldest ticks to stay within its limits. */
#include "history.h"

#include "../world/parts.h"

enum {
    MOST_FRAME_LAPS = 32, /* of one tick, since a paused game goes on drawing frames */
    REST_CALLS = 120,
    MOMENT_BYTES = 2 * sizeof(vy_moment), /* with its share of the array's spare room */
};

static void forget(vy_history *history, size_t first, size_t end) {
    if (first == end) return;
    vy_moment *moments = history->moments.items;
    for (size_t k = first; k < end; k++) vy_image_free(&history->imager, moments[k].image);
    memmove(moments + first, moments + end, (history->moments.count - end) * sizeof *moments);
    history->moments.count -= end - first;
    history->imager.bytes -= (end - first) * MOMENT_BYTES;
}

static bool forget_oldest(vy_imager *imager) {
    vy_history *history = (vy_history *)imager;
    for (size_t k = 1; k < history->moments.count; k++) {
        if (history->moments.items[k].kind != VY_MOMENT_TICK) continue;
        forget(history, 0, k);
        return true;
    }
    return false;
}

void vy_history_init(vy_history *history) {
    history->imager.make_room = forget_oldest;
}

void vy_history_clear(vy_history *history) {
    forget(history, 0, history->moments.count);
}

void vy_history_release(vy_history *history) {
    vy_history_clear(history);
    vy_release(VY_MEMORY(history->imager.world), history->moments.items);
    vy_imager_release(&history->imager);
}

static const vy_image *newest_image(const vy_history *history) {
    for (size_t k = history->moments.count; k-- > 0;) {
        if (history->moments.items[k].image) return history->moments.items[k].image;
    }
    return NULL;
}

/* If it does not fit, the history is lost, and starts again a while later. */
static void record(vy_history *history, vy_moment_kind kind, const vy_lap *lap) {
    vy_imager *imager = &history->imager;
    const vy_world *world = imager->world;
    vy_moment moment = {kind,
                        kind == VY_MOMENT_TICK ? world->clock.tick : vy_history_last(history),
                        world->clock.frames,
                        history->in_gap,
                        NULL,
                        lap ? *lap : (vy_lap){0}};
    if (!lap) moment.image = vy_image_take(imager, newest_image(history));
    if ((lap || moment.image) && VY_RESERVE(VY_MEMORY(world), history->moments, history->moments.count + 1) &&
        vy_imager_charge(imager, MOMENT_BYTES)) {
        history->moments.items[history->moments.count++] = moment;
        history->unsure = history->in_gap = false;
        if (kind == VY_MOMENT_TICK) history->frame_laps = 0;
        return;
    }
    vy_image_free(imager, moment.image);
    vy_history_clear(history);
    history->rest = REST_CALLS;
}

static bool could_fit(const vy_history *history) {
    vy_pass pass = {.world = history->imager.world, .purpose = VY_MEASURE};
    vy_parts_rollback(&pass);
    return pass.at < history->imager.limit;
}

void vy_history_begin_call(vy_history *history) {
    history->unsure = true;
    if (history->moments.count || !history->most_ticks) return;
    if (history->rest) {
        history->rest--;
    } else if (could_fit(history)) {
        record(history, VY_MOMENT_TICK, NULL);
    } else {
        history->rest = REST_CALLS;
    }
}

static void make_sure(vy_history *history) {
    if (history->moments.count && history->unsure) record(history, VY_MOMENT_PROGRAM, NULL);
}

void vy_history_begin_lap(vy_history *history, const vy_lap *lap) {
    history->unsure |= lap->leads && history->imager.world->options.before_tick;
    if (lap->kind == VY_LAP_FRAME && !lap->leads) {
        history->in_gap |= history->frame_laps == MOST_FRAME_LAPS;
        history->unsure |= history->in_gap;
        if (history->in_gap) return;
        history->frame_laps++;
    }
    make_sure(history);
    if (history->moments.count) record(history, VY_MOMENT_LAP, lap);
}

void vy_history_end_lap(vy_history *history, const vy_lap *lap) {
    if (!lap->leads || !history->moments.count) return;
    while (history->imager.world->clock.tick - vy_history_first(history) > history->most_ticks) {
        if (!forget_oldest(&history->imager)) break;
    }
    record(history, VY_MOMENT_TICK, NULL);
}

void vy_history_begin_edit(vy_history *history) {
    make_sure(history);
}

void vy_history_end_edit(vy_history *history) {
    if (history->moments.count) record(history, VY_MOMENT_INSPECTOR, NULL);
}

void vy_history_rolled_back(vy_history *history) {
    const vy_world_clock *clock = &history->imager.world->clock;
    const vy_moment *moments = history->moments.items, *kept = vy_history_tick(history, clock->tick);
    size_t end = kept ? (size_t)(kept - moments) + 1 : 0;
    /* The frames that ended before the snapshot was taken stay. */
    while (kept && end < history->moments.count && moments[end].frames < clock->frames && !moments[end].lap.leads)
        end++;
    forget(history, end, history->moments.count);
    history->unsure = true;
}

const vy_moment *vy_history_tick(const vy_history *history, vy_tick tick) {
    for (size_t k = history->moments.count; k-- > 0;) {
        const vy_moment *moment = &history->moments.items[k];
        if (moment->kind == VY_MOMENT_TICK && moment->tick == tick) return moment;
    }
    return NULL;
}
