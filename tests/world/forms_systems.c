#include "forms/systems.h"
#include "garage.h"

static void note(forms_Log *log, float dt, vy_tick tick) {
    *log = (forms_Log){log->runs + 1, log->seconds + dt, tick};
}

#define LOGGING_SYSTEM(name)               \
    FORMS_SYSTEM(name) {                   \
        note(&out->log, in->dt, in->tick); \
    }

LOGGING_SYSTEM(EveryThird)
LOGGING_SYSTEM(EveryHalfSecond)
LOGGING_SYSTEM(Sliced)
LOGGING_SYSTEM(Budget)
LOGGING_SYSTEM(Think)

FORMS_SYSTEM(EveryOtherFrame) {
    out->framed.runs++;
    out->framed.seconds += in->dt;
}

FORMS_SYSTEM(Ring) {
    note(&out->log, in->dt, in->tick);
    out->alarm.due = in->tick + out->alarm.period;
}

FORMS_SYSTEM(RingLoose) {
    note(&out->log, in->dt, in->tick);
    out->loose_alarm.due = in->tick + out->loose_alarm.period;
}

FORMS_SYSTEM(CountFrames) {
    out->totals.frames++;
    out->totals.seconds += in->dt;
}

FORMS_SYSTEM(Start) {
    out->totals.starts++;
}

FORMS_SYSTEM(Burn) {
    if (in->fuse.age < in->fuse.seconds) return;
    out->remove_fuse(out);
    out->add_burnt(out, NULL);
}

FORMS_SYSTEM(Dress) {
    if (!in->crew.side) return;
    out->assign_fit(out, VY_COMPONENTS(VY_WITH(forms_Copy, (int32_t)in->crew.side * 10)),
                    VY_COMPONENTS(VY_DEFAULT(forms_Copy), VY_DEFAULT(forms_Wave)));
}

FORMS_SYSTEM(Swell) {
    for (uint32_t row = 0; row < in->count; row++) out->wave.height.y[row] += out->wave.height.x[row];
}

FORMS_SYSTEM(Place) {
    out->runner = (forms_Runner){in->runners.rank, in->runners.count};
}

FORMS_SYSTEM(CopySource) {
    out->copy.value = in->source.value;
    out->log.runs++;
}

FORMS_SYSTEM(TakeKick) {
    out->log.runs += in->kick.strength;
}

FORMS_SYSTEM(PushHard) {
    out->push.value = 8;
}

FORMS_SYSTEM(PushSoft) {
    out->push.value = 0.5F;
}

FORMS_SYSTEM(Speed) {
    out->push.speed += in->push.value;
}

FORMS_SYSTEM(Extremes) {
    out->totals.least = out->totals.most = in->sample.score;
}

FORMS_SYSTEM(Weigh) {
    out->totals.sum = in->sample.weight;
}

FORMS_SYSTEM(Look) {
    out->aim.seen = in->target.mark.value;
    out->aim.found = in->target.found;
}

FORMS_SYSTEM(Strike) {
    out->target.mark.hits = in->aim.number;
}

FORMS_SYSTEM(Boast) {
    out->target.mark.best = in->aim.number;
}

FORMS_SYSTEM(KnockFirst) {
    out->send_knock(out, in->aim.target, &(forms_Knock){in->aim.number});
    out->send_knock(out, in->aim.target, &(forms_Knock){in->aim.number + 1});
}

FORMS_SYSTEM(KnockSecond) {
    out->send_knock(out, in->aim.target, &(forms_Knock){-in->aim.number});
}

FORMS_SYSTEM(Answer) {
    for (uint32_t k = 0; k < in->knock.count; k++)
        out->inbox.digest = out->inbox.digest * 31 + (uint32_t)in->knock.items[k].number;
}

FORMS_SYSTEM(Descend) {
    out->depth.total = out->depth.own + in->parent.depth.total;
}

FORMS_SYSTEM(Drive) {
    out->log.runs += out->engine.warm ? 1 : 1000;
}

FORMS_SYSTEM(WarmUp) {
    out->engine.warm = true;
    out->engine.power++;
}

FORMS_SYSTEM(CoolDown) {
    out->garage->power += in->engine.power;
}

FORMS_SYSTEM(Close) {
    out->garage->closings++;
}

FORMS_SYSTEM(Draw) {
    out->lucky.draw = in->lucky.seed;
    out->fresh.draw = in->fresh.seed;
    out->wild.draw = in->wild.seed;
}

FORMS_SYSTEM(Repaint) {
    out->log.last = (uint32_t)in->coat.colour;
}
