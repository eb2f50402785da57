#include "town/systems.h"
#include "play.h"

static void note(town_Diary *diary, uint64_t fact) {
    diary->entries = (diary->entries ^ fact ^ diary->entries >> 29) * UINT64_C(0x9e3779b97f4a7c15) + 1;
}

static void note_real(town_Diary *diary, float fact) {
    uint32_t bits;
    memcpy(&bits, &fact, sizeof bits);
    note(diary, bits);
}

static void note_text(town_Diary *diary, const char *text) {
    for (; text && *text; text++) note(diary, (uint8_t)*text);
}

TOWN_SYSTEM(Glance) {
    town_Diary seen = {.entries = *out->player->dice};
    note(&seen, in->entity + in->tick);
    note_real(&seen, in->body.push);
    note_real(&seen, in->dt);
    note_real(&seen, (float)in->time);
    *out->player->dice = seen.entries;
}

TOWN_SYSTEM(Begin) {
    note(out->diary, 1);
}

TOWN_SYSTEM(Hire) {
    note(out->diary, in->entity + 2);
}

TOWN_SYSTEM(Fire) {
    note(out->diary, in->entity + 3);
}

TOWN_SYSTEM(Mourn) {
    note(out->diary, in->entity + 4);
}

TOWN_SYSTEM(Gossip) {
    uint32_t items[3];
    vy_search search = {
        .center = {in->body.position.x, in->body.position.y, 0}, .radius = 15, .order = VY_NEAREST_FIRST};
    for (uint32_t k = vy_space_search(in->streets, &search, items, 3); k-- > 0;) {
        note(out->diary, town_Streets_get(in->streets, items[k]).entity);
        note_text(out->diary, town_Streets_get(in->streets, items[k]).name.text);
    }
}

TOWN_SYSTEM(Labour) {
    uint32_t luck = in->random;
    out->job.wage += in->job.age + in->job.trade + (in->job.song ? in->job.song->notes.count : 0);
    out->job.due = in->tick + 1 + luck % 7;
    out->body.position.x += (float)(luck >> 8 & 7) - 3.5F;
    out->send_letter(out, in->entity, &(town_Letter){in->entity, luck & 64 ? "dear" : "sir"});
    if (luck % 5 == 0) out->add_startled(out, in->entity, NULL);
    if (luck % 61 == 0) out->destroy(out, in->entity);
    if (luck % 61 == 1) {
        vy_entity pupil = out->spawn(out, VY_COMPONENTS(VY_DEFAULT(town_Job), VY_DEFAULT(town_Place)));
        out->send_letter(out, pupil, &(town_Letter){pupil, "welcome"});
    }
}

TOWN_SYSTEM(Jump) {
    note(out->diary, in->entity + 5);
}

TOWN_SYSTEM(Visit) {
    note(out->diary, in->entity * 3 + in->friend_.other);
}

TOWN_SYSTEM(Share) {
    out->place.share += (float)in->workers.rank / (float)in->workers.count;
    note(out->diary, in->entity + in->workers.rank);
}

TOWN_SYSTEM(Notice) {
    note_text(out->diary, in->name.text);
}

TOWN_SYSTEM(Read) {
    for (uint32_t k = 0; k < in->letter.count; k++) {
        note(out->diary, in->letter.items[k].from);
        note_text(out->diary, in->letter.items[k].text);
    }
}

TOWN_SYSTEM(Inherit) {
    note(out->diary, in->entity * 5 + in->parent.entity + (uint32_t)in->parent.debt.amount);
}

TOWN_SYSTEM(Warm) {
    out->weather.warmth = in->body.position.x * 1.1F;
}

TOWN_SYSTEM(Dream) {
    out->body.push = in->body.position.x + (float)in->tick;
}
