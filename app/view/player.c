#include "view/player.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "render/surface.h"

static const double TICK_SECONDS = 1.0 / DS_TICK_RATE;
/* After a jump back the picture may stand still this long, rather than flash a moment that was not asked for. */
static const double JUMP_SECONDS = 0.5;

static vy_tick tick_of(const ds_player *player) {
    return vy_world_tick(ds_show_world(player->live.show));
}

/* Two takes may share a script. */
static void drop(ds_take *take, const ds_script *kept, const ds_script *also_kept) {
    ds_show_close(take->show);
    if (take->script != kept && take->script != also_kept) ds_script_free(take->script);
    *take = (ds_take){0};
}

static bool start_take(ds_player *player, ds_script *script, uint32_t drones, vy_tick tick) {
    ds_show_options options = player->options;
    options.drones = drones;
    ds_show *show = NULL;
    if (ds_show_open(script, &options, &show) != VY_OK) return false;
    if (player->held.show) {
        drop(&player->live, script, player->held.script);
    } else {
        player->held = player->live;
    }
    player->options = options;
    player->live = (ds_take){script, show};
    ds_bookmarks_plan(&player->bookmarks, drones, ds_script_ticks(script));
    player->goal = tick ? tick : 1; /* before its first tick, a show lacks its first sequence's look */
    return true;
}

bool ds_player_load(ds_player *player, ds_script *script, uint32_t drones, vy_tick tick) {
    if (start_take(player, script, drones, tick)) return true;
    ds_script_free(script);
    return false;
}

void ds_player_close(ds_player *player) {
    ds_bookmarks_clear(&player->bookmarks);
    drop(&player->held, player->live.script, NULL);
    drop(&player->live, NULL, NULL);
}

static bool go_on_seeking(ds_player *player, double budget) {
    if (player->jumped_back) budget = fmax(budget, JUMP_SECONDS);
    player->jumped_back = false;
    for (double stop = rd_now() + budget; tick_of(player) < player->goal;) {
        if (ds_show_step(player->live.show) != VY_OK) return false;
        ds_bookmarks_offer(&player->bookmarks, ds_show_world(player->live.show));
        if (tick_of(player) < player->goal && rd_now() > stop) return true;
    }
    drop(&player->held, player->live.script, NULL);
    player->goal = 0;
    player->on_tick = true;
    return true;
}

bool ds_player_update(ds_player *player, double seconds, double budget) {
    if (player->goal) return go_on_seeking(player, budget);
    if (player->paused || tick_of(player) >= player->last_tick) return true;
    ds_show *show = player->live.show;
    double lag = ds_show_lag(show);
    double left = (player->last_tick - tick_of(player)) * TICK_SECONDS - lag;
    /* The end of one tick is the start of the next, so the picture goes on from exactly where it stood. */
    if (player->on_tick) seconds = TICK_SECONDS - lag;
    player->on_tick = false;
    if (ds_show_advance(show, fmin(seconds, left)) != VY_OK) return false;
    ds_bookmarks_offer(&player->bookmarks, ds_show_world(show));
    return true;
}

void ds_player_pause(ds_player *player, bool paused) {
    player->paused = paused;
    player->on_tick |= paused;
}

void ds_player_step(ds_player *player, bool forwards) {
    ds_player_pause(player, true);
    vy_tick next = (player->goal ? player->goal : tick_of(player)) + 1;
    ds_player_seek(player, forwards ? next : ds_player_place(player).tick - 1);
}

void ds_player_seek(ds_player *player, vy_tick tick) {
    if (!tick) tick = 1;
    bool back = tick < tick_of(player);
    const ds_bookmark *bookmark = ds_bookmarks_before(&player->bookmarks, tick);
    bool on_the_way = !back;
    if (bookmark && (back || bookmark->tick > tick_of(player))) {
        on_the_way = vy_snapshot_restore(ds_show_world(player->live.show), NULL, bookmark->snapshot) == VY_OK;
        player->jumped_back |= back;
    }
    if (on_the_way) {
        player->goal = tick;
    } else {
        start_take(player, player->live.script, player->options.drones, tick);
    }
}

void ds_player_add_drones(ds_player *player, int64_t change) {
    ds_show *show = player->live.show;
    if (change > 0) ds_show_add_drones(show, (uint32_t)change);
    if (change < 0) ds_show_remove_drones(show, (uint32_t)-change);
    /* From here on the show is not the one that any count plays from the first tick. */
    if (ds_show_drones(show) != player->options.drones) ds_bookmarks_clear(&player->bookmarks);
    player->options.drones = ds_show_drones(show);
}

uint32_t ds_sequence_at(const ds_script *script, vy_tick tick) {
    uint32_t last = ds_script_timeline(script)->sequences.count - 1;
    uint32_t sequence = 0;
    while (sequence < last && ds_script_start(script, sequence + 1) < tick) sequence++;
    return sequence;
}

ds_clock_time ds_time_of(double ticks) {
    long long hundredths = llround(ticks * 100 / DS_TICK_RATE);
    ds_clock_time time;
    snprintf(time.text, sizeof time.text, "%lld:%05.2f  ", hundredths / 6000, (double)(hundredths % 6000) / 100);
    return time;
}

const char *ds_sequence_name(const ds_script *script, uint32_t sequence) {
    const char *name = ds_script_timeline(script)->sequences.items[sequence].name;
    return name ? name : "";
}

/* On a later time round, rounding can make a sequence a tick longer. */
static vy_tick tick_into(const ds_script *script, uint32_t sequence, vy_tick done) {
    vy_tick start = ds_script_start(script, sequence);
    vy_tick length = ds_script_start(script, sequence + 1) - start;
    return start + (done < length ? done : length);
}

ds_place ds_player_place(const ds_player *player) {
    const ds_script *script = player->live.script;
    if (player->goal) {
        vy_tick tick = (player->goal - 1) % ds_script_ticks(script) + 1;
        return (ds_place){ds_sequence_at(script, tick), tick};
    }
    ds_sequence sequence = ds_show_sequence(player->live.show);
    return (ds_place){sequence.index, tick_into(script, sequence.index, tick_of(player) - sequence.start)};
}

/* The nearest sequence of the same name, so that adding one above does not move the player; or else the same number. */
static uint32_t counterpart(const ds_script *script, uint32_t sequence, const ds_script *other) {
    uint32_t count = ds_script_timeline(other)->sequences.count;
    uint32_t found = sequence < count ? sequence : count - 1;
    uint32_t nearest = UINT32_MAX;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t gap = k < sequence ? sequence - k : k - sequence;
        if (gap >= nearest || strcmp(ds_sequence_name(other, k), ds_sequence_name(script, sequence)) != 0) continue;
        nearest = gap;
        found = k;
    }
    return found;
}

vy_tick ds_player_tick_in(const ds_player *player, const ds_script *other) {
    const ds_script *script = player->live.script;
    ds_place place = ds_player_place(player);
    return tick_into(other, counterpart(script, place.sequence, other),
                     place.tick - ds_script_start(script, place.sequence));
}

const ds_show *ds_player_shown(const ds_player *player) {
    return player->held.show ? player->held.show : player->live.show;
}

double ds_player_behind(const ds_player *player) {
    return player->on_tick || player->goal ? 0 : 1 - ds_show_lag(player->live.show) * DS_TICK_RATE;
}
