#include "play.h"

#include <stdio.h>
#include <stdlib.h>

#include "world/validate.h"

void must(vy_status status, const char *call) {
    if (status == VY_OK) return;
    fprintf(stderr, "%s: %s\n", call, vy_status_text(status));
    abort();
}

void must_be_sound(const vy_world *world) {
    const char *broken = vy_world_validate(world);
    if (!broken) return;
    fprintf(stderr, "an invariant is broken: %s\n", broken);
    abort();
}

static size_t save_diary(void *user, void *bytes, size_t capacity) {
    if (capacity >= sizeof(town_Diary)) memcpy(bytes, user, sizeof(town_Diary));
    return sizeof(town_Diary);
}

static vy_status check_diary(void *user, const void *bytes, size_t size) {
    (void)user, (void)bytes;
    return size == sizeof(town_Diary) ? VY_OK : VY_ERROR_RANGE;
}

static void load_diary(void *user, const void *bytes, size_t size) {
    memcpy(user, bytes, size);
}

vy_snapshot_hook diary_hook(town_Diary *diary) {
    return (vy_snapshot_hook){"diary", save_diary, check_diary, load_diary, diary};
}

void game_open(game *self, vy_world_options options) {
    if (!options.threads) options.threads = 1;
    *self = (game){.diary.dice = options.seed, .hook = diary_hook(&self->diary)};
    self->options = (vy_snapshot_options){&self->hook, 1, .assets = vy_assets_create(TOWN_DATA, NULL)};
    MUST(vy_assets_load(self->options.assets, &town_Song_type, "song.json", NULL, (const void **)&self->song, NULL));
    MUST(vy_world_create(&town_schema, &options, &self->world));
    self->player.dice = &self->diary.dice;
    MUST(town_Player_bind(self->world, &self->player));
    MUST(town_Diary_bind(self->world, &self->diary));
}

void game_close(game *self) {
    vy_world_destroy(self->world);
    vy_assets_destroy(self->options.assets);
}

static uint32_t roll(game *self, uint32_t sides) {
    self->diary.dice = self->diary.dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(self->diary.dice >> 33) % sides;
}

static const char *any_text(game *self) {
    static const char *const texts[] = {"", "Ada", "two\nlines \"quoted\"", "\xc3\xa9t\xc3\xa9", "not \xff UTF-8"};
    return texts[roll(self, sizeof texts / sizeof *texts)];
}

static town_Job any_job(game *self) {
    town_Job job = {.trade = (town_Trade)roll(self, 3)};
    job.guild = roll(self, 2) ? "north" : "";
    job.song = roll(self, 4) ? NULL : self->song;
    return job;
}

static town_Chest any_chest(game *self) {
    town_Chest chest = town_Chest_defaults;
    chest.small = (int8_t)((int)roll(self, 256) - 128);
    chest.large = self->diary.dice;
    chest.coats[1].color.g = (float)roll(self, 1000) / 3;
    chest.spare.present = roll(self, 2);
    chest.spare.value.size = 9;
    chest.labels[1].present = true;
    chest.labels[1].value = any_text(self);
    chest.open = chest.hollow.present = roll(self, 2);
    return chest;
}

static vy_entity anyone(game *self) {
    uint32_t wanted = roll(self, vy_world_entities(self->world));
    vy_iter it = vy_query_iter(self->world, &town_Everyone);
    while (vy_iter_next(&it) && wanted >= it.span.offset + it.span.count) continue;
    return it.span.entities[wanted - it.span.offset];
}

static vy_status change(game *self, vy_entity entity) {
    static const vy_component *const removable[] = {&town_Name_component, &town_Job_component, &town_Friend_component,
                                                    &town_Debt_component, &town_Asleep_component};
    vy_world *world = self->world;
    town_Job job = any_job(self);
    town_Chest chest = any_chest(self);
    const char *text = any_text(self);
    vy_entity other = anyone(self);
    switch (roll(self, 14)) {
    case 0: return town_Name_add(world, entity, &(town_Name){text});
    case 1: return town_Job_add(world, entity, &job);
    case 2: return town_Chest_add(world, entity, &chest);
    case 3: return town_Friend_add(world, entity, &(town_Friend){other});
    case 4: return town_Debt_add(world, entity, &(town_Debt){(int32_t)roll(self, 100) - 50, text});
    case 5: return town_Asleep_add(world, entity, NULL);
    case 6: return town_Place_add(world, entity, NULL);
    case 7: return town_Startled_add(world, entity, NULL);
    case 8: return vy_component_remove(world, entity, removable[roll(self, 5)]);
    case 9: return town_Letter_send(world, entity, &(town_Letter){other, text});
    case 10: return town_Weather_set(world, &(town_Weather){1, text});
    case 11: return roll(self, 4) ? VY_OK : vy_query_add(world, &town_Workers, &town_Job_component, &job);
    default: return vy_set_parent(world, entity, other) == VY_ERROR_CYCLE ? vy_set_parent(world, entity, 0) : VY_OK;
    }
}

void game_populate(game *self, uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        vy_entity entity = 0;
        town_Body body = {{(float)roll(self, 100), 0}};
        body.position.y = (float)roll(self, 100) / 7;
        MUST(vy_spawn(self->world, (vy_components){&(vy_component_value){&town_Body_component, &body}, 1}, &entity));
        for (int n = 0; n < 6; n++) MUST(change(self, entity));
    }
}

static void meddle(game *self) {
    if (roll(self, 8) == 0 || !vy_world_entities(self->world)) game_populate(self, 1);
    if (roll(self, 2)) MUST(change(self, anyone(self)));
    if (roll(self, 12) == 0) MUST(vy_destroy(self->world, anyone(self)));
}

void game_play(game *self, uint32_t frames) {
    for (uint32_t k = 0; k < frames; k++) {
        meddle(self);
        MUST(vy_world_advance(self->world, roll(self, 400) / 1e4));
        must_be_sound(self->world);
        meddle(self);
    }
}

static uint64_t mix(uint64_t hash, uint64_t fact) {
    return (hash ^ fact ^ hash >> 31) * UINT64_C(0xd6e8feb86659fd93) + 1;
}

uint64_t game_fingerprint(game *self) {
    vy_world *world = self->world;
    must_be_sound(world);
    uint64_t hash = mix(mix(vy_world_hash(world), self->diary.entries), self->diary.dice);
    hash = mix(mix(hash, (uint64_t)(vy_world_lag(world) * 1e15)), vy_world_entities(world));
    for (vy_iter it = vy_query_iter(world, &town_Everyone); vy_iter_next(&it);) {
        hash = mix(hash, it.span.count);
        for (uint32_t row = 0; row < it.span.count; row++)
            hash = mix(mix(hash, it.span.entities[row]), vy_next_sibling(world, it.span.entities[row]));
    }
    uint32_t items[64];
    const vy_space *streets = town_Streets_of(world);
    for (uint32_t k = vy_space_search(streets, &(vy_search){.center = {50, 5, 0}, .radius = 30}, items, 64); k-- > 0;)
        hash = mix(hash, town_Streets_get(streets, items[k]).entity);
    return hash;
}

bool play_alike(game *a, game *b, uint32_t frames) {
    for (uint32_t frame = 0; frame < frames && game_fingerprint(a) == game_fingerprint(b); frame++) {
        game_play(a, 1);
        game_play(b, 1);
    }
    return game_fingerprint(a) == game_fingerprint(b);
}

saved game_encode(game *self) {
    void *bytes = NULL;
    size_t size = 0;
    MUST(vy_world_encode(self->world, &self->options, &bytes, &size, NULL));
    return (saved){bytes, size};
}

saved read_whole(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) return (saved){0};
    MUST(fseek(file, 0, SEEK_END) == 0 ? VY_OK : VY_ERROR_IO);
    saved whole = {.size = (size_t)ftell(file)};
    whole.bytes = malloc(whole.size + 1);
    rewind(file);
    MUST(whole.bytes && fread(whole.bytes, 1, whole.size, file) == whole.size ? VY_OK : VY_ERROR_IO);
    fclose(file);
    return whole;
}

void mend(saved snapshot) {
    memcpy(snapshot.bytes + 8, &(uint64_t){snapshot.size}, sizeof(uint64_t));
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++) table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xedb88320U;
    }
    for (size_t at = 0; at < snapshot.size - sizeof crc; at++)
        crc = crc >> 8 ^ table[(crc ^ (uint8_t)snapshot.bytes[at]) & 255];
    memcpy(snapshot.bytes + snapshot.size - sizeof crc, &(uint32_t){~crc}, sizeof crc);
}
