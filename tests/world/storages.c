/* One random history gives the same results, whichever storage its components have. */
#include "stored/systems.h"

#include "harness.h"
#include "world/validate.h"

enum { KINDS = 4, SLOTS = 96, MOVES = 600 };
/* An action is a verb and a subject. */
enum { NOTHING, ADD, REMOVE, SET, VERBS };
enum { HOOKED, QUIET, TAG, BALLAST, SUBJECTS };

struct stored_Diary {
    uint64_t of[SLOTS], statuses;
};

struct stored_Album {
    uint64_t of[SLOTS];
};

#define EACH_KIND(apply) apply(0, Flat, flat) apply(1, Bundled, bundled) apply(2, Loose, loose) apply(3, Rare, rare)
#define NOTE(word) (out->diary->of[in->script.slot] = out->diary->of[in->script.slot] * 1000003 + (word))

#define DEFINE_SYSTEMS(number_, Name, name)          \
    STORED_SYSTEM(Name##Heat) {                      \
        out->name.heat = out->name##_quiet.heat = 5; \
    }                                                \
    STORED_SYSTEM(Name##Visit) {                     \
        out->name.number += 1 + in->name.heat;       \
    }                                                \
    STORED_SYSTEM(Name##Start) {                     \
        out->name.number *= 3;                       \
    }                                                \
    STORED_SYSTEM(Name##Stop) {                      \
        NOTE(1);                                     \
    }                                                \
    STORED_SYSTEM(Name##Came) {                      \
        NOTE(2 + 8 * in->name.number);               \
    }                                                \
    STORED_SYSTEM(Name##Set) {                       \
        NOTE(3 + 8 * in->name.number);               \
    }                                                \
    STORED_SYSTEM(Name##Went) {                      \
        NOTE(4 + 8 * in->name.number);               \
    }
EACH_KIND(DEFINE_SYSTEMS)

#define GLOW(number_, Name, name) out->name.glow = out->name##_quiet.glow = 1 + in->tick;
STORED_SYSTEM(Glow) {
    EACH_KIND(GLOW);
}

#define DIGEST(name) (in->has_##name + 2 * in->name.number + 1024 * in->name.glow + 65536 * in->name.heat)
#define LOOK(number_, Name, name) seen += DIGEST(name) + ((uint64_t)DIGEST(name##_quiet) << 32);
STORED_SYSTEM(Look) {
    uint64_t seen = 0;
    EACH_KIND(LOOK)
    NOTE(seen);
}

STORED_SYSTEM(LookBetween) {
    uint64_t seen = 0;
    EACH_KIND(LOOK)
    out->album->of[in->script.slot] = out->album->of[in->script.slot] * 1000003 + seen;
}

#define GIVE(Name, name)                                                    \
    if (verb == ADD) out->add_##name(out, in->entity, &(Name){left % 100}); \
    if (verb == SET) out->set_##name(out, in->entity, &(Name){left % 100}); \
    if (verb == REMOVE) out->remove_##name(out, in->entity);
#define EDIT(number_, Name, name)                            \
    if (in->script.kind == (number_) && subject == HOOKED) { \
        GIVE(stored_##Name, name)                            \
    }                                                        \
    if (in->script.kind == (number_) && subject == QUIET) {  \
        GIVE(stored_##Name##Quiet, name##_quiet)             \
    }                                                        \
    if (in->script.kind == (number_) && subject == TAG)      \
        verb == ADD ? out->add_##name##_tag(out, in->entity, NULL) : out->remove_##name##_tag(out, in->entity);
STORED_SYSTEM(Edit) {
    for (uint32_t left = in->script.actions; left; left /= VERBS * SUBJECTS) {
        uint32_t verb = left % VERBS, subject = left / VERBS % SUBJECTS;
        EACH_KIND(EDIT)
        if (subject == BALLAST)
            verb == ADD ? out->add_ballast(out, in->entity, NULL) : out->remove_ballast(out, in->entity);
    }
    if (in->script.actions % 61 == 1) out->destroy(out, in->entity);
}

#define LIST(number_, Name, name)                                                                \
    {&stored_##Name##_component, &stored_##Name##Quiet_component, &stored_##Name##Tag_component, \
     &stored_Ballast_component},
static const vy_component *const components[KINDS][SUBJECTS] = {EACH_KIND(LIST)};

typedef struct trial {
    vy_world *world;
    stored_Diary diary;
    stored_Album album;
    vy_entity slots[SLOTS];
    uint32_t kind, seed, draws;
} trial;

static uint32_t below(trial *self, uint32_t count) {
    return vy_random_below(self->seed, self->draws++, count);
}

static vy_status change(trial *self, uint32_t slot) {
    vy_world *world = self->world;
    vy_entity entity = self->slots[slot];
    uint32_t number = below(self, 100), choice = below(self, 64);
    vy_component_value item = {components[self->kind][below(self, SUBJECTS)], &number};
    vy_component_value other = {components[self->kind][below(self, SUBJECTS)], NULL};
    if (choice == 0) return vy_query_assign(world, &stored_All, (vy_components){&item, 1}, (vy_components){&other, 1});
    if (choice < 4) return vy_destroy(world, entity);
    if (choice < 8) return vy_assign(world, entity, VY_COMPONENTS(item, other));
    if (choice < 16) return vy_component_set(world, entity, item.component, &number);
    if (choice < 36) return vy_component_remove(world, entity, item.component);
    return vy_component_add(world, entity, item.component, &number);
}

static void change_some(trial *self, bool deferred) {
    uint32_t slot = below(self, SLOTS);
    if (deferred) REQUIRE(vy_defer_begin(self->world) == VY_OK);
    for (uint32_t left = below(self, 8); left; left--)
        self->diary.statuses = self->diary.statuses * 31 + change(self, slot);
    if (deferred) REQUIRE(vy_defer_end(self->world) == VY_OK);
}

/* Fills the empty slots, whose ids are thus used again, and gives each entity its next actions. */
static void step(trial *self) {
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        stored_Script script = {slot, self->kind, below(self, 1U << 4 * below(self, 7))};
        vy_component_value items[] = {{&stored_Script_component, &script}, {components[self->kind][slot % 2], NULL}};
        if (stored_Script_set(self->world, self->slots[slot], &script) != VY_OK)
            REQUIRE(vy_spawn(self->world, (vy_components){items, 2}, &self->slots[slot]) == VY_OK);
    }
    REQUIRE(vy_world_step(self->world) == VY_OK);
    REQUIRE_SOUND(self->world);
}

static stored_Diary play(uint32_t seed, uint32_t kind) {
    trial self = {.kind = kind, .seed = seed};
    REQUIRE(vy_world_create(&stored_schema, &(vy_world_options){.threads = 1}, &self.world) == VY_OK);
    stored_Diary_bind(self.world, &self.diary);
    stored_Album_bind(self.world, &self.album);
    for (int move = 0; move < MOVES; move++) {
        uint32_t choice = below(&self, 12);
        choice ? change_some(&self, choice % 2) : step(&self);
    }
    vy_world_destroy(self.world);
    for (uint32_t slot = 0; slot < SLOTS; slot++) self.diary.of[slot] += self.album.of[slot];
    return self.diary;
}

static void storage_changes_no_result(void) {
    for (uint32_t seed = 0; seed < 12; seed++) {
        stored_Diary in_tables = play(seed, 0);
        REQUIRE(in_tables.of[0]);
        for (uint32_t kind = 1; kind < KINDS; kind++) {
            stored_Diary other = play(seed, kind);
            REQUIRE(!memcmp(&other, &in_tables, sizeof other));
        }
    }
}

TEST_MAIN(TEST(storage_changes_no_result))
