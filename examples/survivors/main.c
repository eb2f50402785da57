/* The command line. docs/survivors.md says what is in the other files. */
#include "../common/example.h"
#include "trial.h"
#include "view/view.h"

#include <inttypes.h>
#include <stdio.h>
#include <survivors/inspect.h>

#ifndef SURVIVORS_DATA
#define SURVIVORS_DATA "data"
#endif

static bool fail(const vy_error *error) {
    char text[2048];
    fprintf(stderr, "survivors: %s\n", vy_error_format(error, "error", text, sizeof text));
    return false;
}

static bool report(const trial *done) {
    static const char *const outcomes[] = {[survivors_Mode_Lost] = "lost", [survivors_Mode_Won] = "won"};
    const peer *peers = done->session.peers;
    survivors_Game game;
    survivors_Game_get(peers[0].world, &game);
    example_print_world(peers[0].world);
    printf("outcome: %s\nkills: %" PRIu32 "\nsounds: %" PRIu32 "\nrollbacks: %" PRIu32 "\n",
           outcomes[game.mode] ? outcomes[game.mode] : "open", game.kills, peers[0].heard.count,
           peers[0].rollbacks + peers[1].rollbacks);
    printf("check: %s\n", trial_agrees(done) ? "passed" : "FAILED");
    return trial_agrees(done);
}

static vy_status inspect(vy_world *world) {
    return survivors_inspect(world, NULL);
}

static bool run(const example *self, const example_options *chosen) {
    session_options options = {.data = SURVIVORS_DATA,
                               .lurkers = chosen->count,
                               .link = {.delay = 0.05F, .loss = 0.1F},
                               .worlds = {chosen->world, chosen->world},
                               .inspect = chosen->inspect ? inspect : NULL,
                               .keep_time = chosen->inspect ? example_keep_time : NULL};
    if (!chosen->headless && !chosen->picture) {
        vy_error error;
        if (view_play(options, chosen->ticks ? chosen->ticks : UINT32_MAX, &error)) return true;
        fail(&error);
        if (error.status == VY_ERROR_UNSUPPORTED) fputs("survivors: --headless needs no display\n", stderr);
        return false;
    }
#ifdef VY_LIVE
    fputs("survivors: this run will not reload, since it checks one build against itself; only the window does\n",
          stderr);
#endif
    static trial bots;
    bool ran = trial_run(&bots, options, (double[]){60, 144}, chosen->ticks ? chosen->ticks : self->ticks) &&
               (!chosen->picture || view_save_picture(&bots.session.peers[0], chosen->picture, &bots.session.error));
    bool passed = ran ? report(&bots) : fail(&bots.session.error);
    trial_close(&bots);
    return passed;
}

int main(int argc, char **argv) {
    const example survivors = {.name = "survivors",
                               .about = "Opens a game, whose menu lists the keys. With no window, two bots play it.",
                               .counted = "monsters at the start",
                               .count = 12,
                               .max_count = 100000,
                               .ticks = 7300,
                               .run = run,
                               .has_inspect = true};
    return example_main(&survivors, argc, argv);
}
