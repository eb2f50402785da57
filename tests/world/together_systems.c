#include <stdio.h>

#include "together/systems.h"

TOGETHER_SYSTEM(Arm) {
    out->ship.turret = out->spawn(out, VY_COMPONENTS(VY_WITH(together_Turret, .ship = in->entity)));
    out->ship.as_given = out->ship.turret >> 63 ? 0 : out->ship.turret;
    out->reparent(out, out->ship.turret, in->entity);
    out->send_greeting(out, out->ship.turret, NULL);
}

TOGETHER_SYSTEM(Greet) {
    out->turret.greetings += (int32_t)in->greeting.count;
}

TOGETHER_SYSTEM(Fall) {
    out->spawn(out, VY_COMPONENTS(VY_WITH(together_Wreck, in->entity)));
}

TOGETHER_SYSTEM(Repeat) {
    if (in->echo.left) out->set_echo(out, in->entity, &(together_Echo){in->echo.left - 1});
}

TOGETHER_SYSTEM(Bear) {
    if (out->mother.child) return;
    vy_components child = VY_COMPONENTS(VY_WITH(together_Child, .mother = in->entity));
    vy_entity first = out->spawn(out, child);
    vy_entity second = out->spawn(out, child);
    out->mother.child = first;
    out->add_sibling(out, first, &(together_Sibling){second});
    out->add_twin(out, second, &(together_Twin){first});
    out->send_introduction(out, second, &(together_Introduction){first});
}

TOGETHER_SYSTEM(Meet) {
    out->child.friend_ = in->introduction.items[0].other;
}

/* One buffer holds each string in turn. */
TOGETHER_SYSTEM(Christen) {
    int number = out->namer.number;
    if (!number) return;
    out->namer.number = 0;
    char text[32];
    (void)snprintf(text, sizeof text, "name %d", number);
    together_Name name = {number % 2 ? text : NULL, {true, text + 1}, number};
    out->spawn(out, VY_COMPONENTS(VY_DEFAULT(together_Heard), {&together_Name_component, &name},
                                  VY_WITH(together_Title, text + 2)));
    (void)snprintf(text, sizeof text, "title %d", number % 3);
    out->add_title(out, in->entity, &(together_Title){text});
    (void)snprintf(text, sizeof text, "word %d", number);
    out->send_word(out, in->entity, &(together_Word){1, text});
}

TOGETHER_SYSTEM(Hear) {
    out->heard.text = in->word.items[0].text;
}

TOGETHER_SYSTEM(Poison) {
    out->health.points--;
}

TOGETHER_SYSTEM(Heal) {
    out->health = (together_Health){100, UINT32_MAX};
}

TOGETHER_SYSTEM(Suffer) {
    out->health.points--;
}

TOGETHER_SYSTEM(Redraw) {
    out->bar.redraws++;
}

TOGETHER_SYSTEM(Compose) {
    out->total.value = in->offset.value + in->parent.total.value;
}

TOGETHER_SYSTEM(Divide) {
    out->share.of_last_total = in->sums.total;
    out->sums.total = out->share.own;
}

TOGETHER_SYSTEM(Blow) {
    out->sail.wind += 3;
}

TOGETHER_SYSTEM(Drift) {
    out->hull.felt += in->sail.wind;
}

TOGETHER_SYSTEM(Ponder) {
    if (in->idea.age < out->idea.youngest) out->idea.youngest = in->idea.age;
}

TOGETHER_SYSTEM(Resolve) {
    out->add_plan(out, in->entity, NULL);
}

TOGETHER_SYSTEM(Feel) {
    out->kick.total++;
}

TOGETHER_SYSTEM(CountKicks) {
    out->score.kicks += in->kicked.count;
}

TOGETHER_SYSTEM(Run) {
    out->motor.cold_runs += !out->motor.started;
}

TOGETHER_SYSTEM(Start) {
    out->motor.started = true;
}
