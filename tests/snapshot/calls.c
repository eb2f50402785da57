/* Hooks, options, and calls at the wrong time. */
#include <later.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "play.h"

typedef struct note {
    char text[16];
    int loads;
    bool came_null, grows;
    vy_status verdict;
} note;

static size_t save_note(void *user, void *bytes, size_t capacity) {
    const note *self = user;
    size_t size = self->grows ? capacity + 1 : strlen(self->text);
    if (size <= capacity) memcpy(bytes, self->text, size);
    return size;
}

static vy_status check_note(void *user, const void *bytes, size_t size) {
    (void)bytes, (void)size;
    return ((const note *)user)->verdict;
}

static void load_note(void *user, const void *bytes, size_t size) {
    note *self = user;
    CU_ASSERT_EQUAL((uintptr_t)bytes % _Alignof(max_align_t), 0);
    snprintf(self->text, sizeof self->text, "%.*s", (int)size, bytes ? (const char *)bytes : "");
    self->came_null = !bytes;
    self->loads++;
}

static vy_snapshot_hook hook(const char *name, note *self) {
    return (vy_snapshot_hook){name, save_note, check_note, load_note, self};
}

/* A world, kept in each of the three ways. */
typedef struct kept {
    saved bytes;
    char *text;
    vy_snapshot *snapshot;
} kept;

enum { WAYS = 3 };

static kept keep(game *self) {
    kept all = {.bytes = game_encode(self)};
    MUST(vy_world_export(self->world, &self->options, &all.text, NULL));
    MUST(vy_snapshot_take(self->world, &self->options, &all.snapshot));
    return all;
}

static vy_status bring_back(game *self, const kept *all, int way, vy_error *error) {
    if (way == 0) return vy_world_decode(self->world, all->bytes.bytes, all->bytes.size, &self->options, error);
    if (way == 1) return vy_world_import(self->world, all->text, strlen(all->text), &self->options, error);
    return vy_snapshot_restore(self->world, &self->options, all->snapshot);
}

static void finish(game *self, kept *all) {
    free(all->bytes.bytes);
    vy_json_free(all->text);
    vy_snapshot_destroy(all->snapshot);
    game_close(self);
}

static void use_hooks(game *self, const vy_snapshot_hook *hooks, uint32_t count) {
    self->options.hooks = hooks;
    self->options.hook_count = count;
}

static void hooks_match_by_name(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    note before[] = {{.text = "odd"}, {.text = ""}, {.text = "two"}, {.text = "lost"}};
    vy_snapshot_hook savers[] = {hook("a", &before[0]), hook("b", &before[1]), hook("c \xc3\xa9", &before[2]),
                                 hook("d", &before[3])};
    use_hooks(&self, savers, 4);
    kept all = keep(&self);
    for (int way = 0; way < WAYS; way++) {
        note after[] = {{.text = "x"}, {.text = "x"}, {.text = "x"}, {.text = "x"}};
        vy_snapshot_hook loaders[] = {hook("new", &after[3]), hook("c \xc3\xa9", &after[2]), hook("b", &after[1]),
                                      hook("a", &after[0])};
        use_hooks(&self, loaders, 4);
        CU_ASSERT_EQUAL(bring_back(&self, &all, way, NULL), VY_OK);
        for (int k = 0; k < 4; k++) CU_ASSERT(after[k].loads == 1 && after[k].came_null == (k == 3));
        for (int k = 0; k < 3; k++) CU_ASSERT_STRING_EQUAL(after[k].text, before[k].text);
    }
    finish(&self, &all);
}

static void one_hook_that_refuses_stops_the_whole_load(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    note notes[] = {{.text = "one"}, {.text = "two", .verdict = VY_ERROR_RANGE}};
    vy_snapshot_hook hooks[] = {hook("willing", &notes[0]), hook("picky", &notes[1])};
    use_hooks(&self, hooks, 2);
    game_sample(&self);
    kept all = keep(&self);
    game_play(&self, 10);
    uint64_t print = game_fingerprint(&self);
    for (int way = 0; way < WAYS; way++) {
        vy_error error = {0};
        CU_ASSERT_EQUAL(bring_back(&self, &all, way, &error), VY_ERROR_RANGE);
        CU_ASSERT(way == 2 || strstr(error.message, "`picky`"));
        CU_ASSERT(!notes[0].loads && !notes[1].loads && game_fingerprint(&self) == print);
    }
    finish(&self, &all);
}

static void unsound_hooks_are_refused(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    note plain = {0}, greedy = {.grows = true};
    vy_snapshot_hook pairs[][2] = {{hook("a", &plain), hook("a", &plain)},
                                   {hook("a", &plain), hook(NULL, &plain)},
                                   {hook("a", &plain), {.name = "b", .save = save_note}},
                                   {hook("a", &plain), hook("b", &greedy)}};
    vy_snapshot *snapshot = NULL;
    for (size_t k = 0; k < sizeof pairs / sizeof *pairs; k++) {
        char *text = NULL;
        use_hooks(&self, pairs[k], 2);
        CU_ASSERT_EQUAL(vy_world_export(self.world, &self.options, &text, NULL), VY_ERROR_ARGUMENT);
        CU_ASSERT_EQUAL(vy_snapshot_take(self.world, &self.options, &snapshot), VY_ERROR_ARGUMENT);
    }
    vy_snapshot_destroy(snapshot);
    game_close(&self);
}

static void loading_runs_no_hook_of_the_schema(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    use_hooks(&self, NULL, 0);
    game_sample(&self);
    kept all = keep(&self);
    for (int way = 0; way < WAYS; way++) {
        game_populate(&self, 10);
        game_play(&self, 3);
        uint64_t entries = self.diary.entries;
        CU_ASSERT(bring_back(&self, &all, way, NULL) == VY_OK && self.diary.entries == entries);
    }
    finish(&self, &all);
}

static void nothing_is_done_while_changes_are_deferred(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    kept all = keep(&self);
    char *text = NULL;
    MUST(vy_defer_begin(self.world));
    CU_ASSERT_EQUAL(vy_world_export(self.world, NULL, &text, NULL), VY_ERROR_BUSY);
    CU_ASSERT_EQUAL(vy_snapshot_take(self.world, NULL, &all.snapshot), VY_ERROR_BUSY);
    for (int way = 0; way < WAYS; way++) CU_ASSERT_EQUAL(bring_back(&self, &all, way, NULL), VY_ERROR_BUSY);
    MUST(vy_defer_end(self.world));
    CU_ASSERT_EQUAL(bring_back(&self, &all, 2, NULL), VY_OK);
    finish(&self, &all);
}

static void null_arguments_are_refused(void) {
    game self;
    game_open(&self, (vy_world_options){0});
    size_t size = 0;
    vy_status all[] = {vy_world_save(NULL, "x", NULL, NULL),
                       vy_world_save(self.world, NULL, NULL, NULL),
                       vy_world_load(self.world, NULL, NULL, NULL),
                       vy_world_encode(self.world, NULL, NULL, &size, NULL),
                       vy_world_decode(self.world, NULL, 1, NULL, NULL),
                       vy_world_export(self.world, NULL, NULL, NULL),
                       vy_world_import(self.world, NULL, 1, NULL, NULL),
                       vy_snapshot_take(self.world, NULL, NULL),
                       vy_snapshot_restore(self.world, NULL, NULL)};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++) CU_ASSERT_EQUAL(all[k], VY_ERROR_ARGUMENT);
    game_close(&self);
}

static void count_guilds(void *user, vy_log_level level, const char *message) {
    *(int *)user += level == VY_LOG_WARNING && strstr(message, "Job.guild: ") == message;
}

static void another_schema_and_assets_must_be_asked_for(void) {
    int heard = 0;
    vy_world *world = NULL;
    vy_error error;
    const char *path = TOWN_DATA "/version-1.snap";
    MUST(vy_world_create(&later_schema, &(vy_world_options){.log = count_guilds, .log_user = &heard}, &world));
    CU_ASSERT_EQUAL(vy_world_load(world, path, NULL, &error), VY_ERROR_TYPE);
    CU_ASSERT_STRING_EQUAL(error.message, "this is a snapshot of the schema `town`, not of `later`");
    CU_ASSERT_EQUAL(vy_world_load(world, path, &(vy_snapshot_options){.schema_was = "town"}, &error),
                    VY_ERROR_ARGUMENT);
    CU_ASSERT_STRING_EQUAL(error.path, "Job.song");
    CU_ASSERT(heard == 1 && vy_world_entities(world) == 0);
    vy_world_destroy(world);
}

/* Enough rows for columns to leave the allocator, and for threads to share them. */
static void a_large_world_comes_back_on_other_threads(void) {
    game self, loaded;
    game_open(&self, (vy_world_options){.threads = 2});
    game_open(&loaded, (vy_world_options){.threads = 3});
    game *both[] = {&self, &loaded};
    for (uint32_t k = 0; k < 2; k++) {
        MUST(vy_spawn_many(both[k]->world, VY_COMPONENTS(VY_DEFAULT(town_Place)), 40000 + 30000 * k, NULL));
        game_populate(both[k], 20);
        game_play(both[k], 2);
    }
    kept all = {.bytes = game_encode(&self)};
    CU_ASSERT_EQUAL(bring_back(&loaded, &all, 0, NULL), VY_OK);
    MUST(vy_snapshot_take(self.world, &self.options, &all.snapshot));
    MUST(vy_spawn_many(self.world, VY_COMPONENTS(VY_DEFAULT(town_Place)), 300000, NULL));
    CU_ASSERT_EQUAL(bring_back(&self, &all, 2, NULL), VY_OK);
    CU_ASSERT(play_alike(&self, &loaded, 3));
    game_close(&loaded);
    finish(&self, &all);
}

TEST_MAIN(TEST(hooks_match_by_name), TEST(one_hook_that_refuses_stops_the_whole_load), TEST(unsound_hooks_are_refused),
          TEST(loading_runs_no_hook_of_the_schema), TEST(nothing_is_done_while_changes_are_deferred),
          TEST(null_arguments_are_refused), TEST(another_schema_and_assets_must_be_asked_for),
          TEST(a_large_world_comes_back_on_other_threads))
