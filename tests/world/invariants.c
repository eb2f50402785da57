/* The validator must notice a world that has been broken on purpose, and each part must list all of its members. */
#include <stdio.h>

#include "change/change.h"
#include "exec/calls.h"
#include "exec/index.h"
#include "exec/levels.h"
#include "exec/rates.h"
#include "harness.h"
#include "model.h"
#include "storage/hierarchy.h"
#include "storage/query.h"
#include "world/parts.h"
#include "world/validate.h"

enum { COUNT = 8 };

static vy_world *world;
static vy_entity made[COUNT];

/* The first has the next two as children, and the last is dead. */
static void build(void) {
    static mixed_Ledger ledger;
    bundle room;
    REQUIRE(vy_world_create(&mixed_schema, &(vy_world_options){.threads = 1}, &world) == VY_OK);
    mixed_Ledger_bind(world, &ledger);
    vy_components all = bundle_of(&room, 1U << FLAT | 1U << QUIET | 1U << RARE | 1U << FLAG, 1, NOBODY);
    REQUIRE(vy_spawn_many(world, all, COUNT, made) == VY_OK);
    REQUIRE(vy_set_parent(world, made[1], made[0]) == VY_OK && vy_set_parent(world, made[2], made[0]) == VY_OK);
    REQUIRE(mixed_Tag_add(world, made[3], NULL) == VY_OK && vy_destroy(world, made[COUNT - 1]) == VY_OK);
    REQUIRE(mixed_Tag_add(world, made[4], NULL) == VY_OK); /* the first made a table, which outdated the edges */
    vy_query_refresh(world, &mixed_All);
    REQUIRE_SOUND(world);
}

static void expect(const char *words) {
    const char *found = vy_world_validate(world);
    if (!found || !strstr(found, words)) (void)fprintf(stderr, "wanted `%s`, got `%s`\n", words, found ? found : "");
    CU_ASSERT(found && strstr(found, words));
}

/* Writes a wrong value, expects a message that has `words`, and puts the right value back. */
#define PLANT(place, wrong, words)             \
    do {                                       \
        char right[sizeof(place)];             \
        memcpy(right, &(place), sizeof right); \
        (place) = (wrong);                     \
        expect(words);                         \
        memcpy(&(place), right, sizeof right); \
        REQUIRE_SOUND(world);                  \
    } while (0)

static void faults_in_tables_and_ids_are_found(void) {
    build();
    vy_table *table = vy_find(world, made[0]).table;
    REQUIRE(table);
    PLANT(world->activity.running, true, "half done");
    PLANT(vy_table_entities(table)[1], made[0], "leads back");
    PLANT(world->directory.records[1], world->directory.records[1] + 1, "leads back");
    PLANT(table->count, table->count - 1, "a row for each");
    PLANT(table->capacity, 1, "room");
    PLANT(table->primary, false, "primary");
    PLANT(table->pins, 1, "pinned");
    PLANT(table->next, NULL, "list of tables");
    PLANT(table->archetype.key_hash, 0, "hash");
    PLANT(table->archetype.matches[0], table->archetype.matches[0] ^ 1, "which queries");
    PLANT(table->archetype.columns[mixed_Flat_component.column_id + 1], NULL, "columns");
    PLANT(table->archetype.columns[mixed_Id_component.column_id], NULL, "Core");
    PLANT(world->entities.alive, COUNT, "a row for each");
    PLANT(world->tables.lists[mixed_All.id].first, NULL, "each list");
    PLANT(table->archetype.edges[mixed_Tag_component.id], table, "an edge");
    PLANT(world->tables.lists[vy_duplicate_list(&mixed_schema)].first, &table->duplicate, "duplicate");
    PLANT(table->first_group, 1, "in a batch");
    PLANT(world->entities.free.items[0], made[0], "a free id is dead");
    PLANT(world->entities.free.count, 0, "alive, free or retired");
    PLANT(world->queries.by_id[mixed_All.id].count, 1, "count");
    vy_world_destroy(world);
}

static void faults_in_stores_and_the_hierarchy_are_found(void) {
    build();
    vy_store *stores = world->stores.by_id;
    vy_family *families = world->hierarchy.families.items;
    PLANT(stores[mixed_Flag_component.id].bits.items[0], UINT64_C(1) << (COUNT - 1), "only the living");
    PLANT(stores[mixed_Quiet_component.id].entities[0], made[1], "sparse set");
    PLANT(stores[mixed_Rare_component.id].count, 0, "how many");
    PLANT(stores[mixed_Flag_component.id].count, 0, "how many");
    PLANT(families[1].next, VY_NO_INDEX, "leads to the last");
    PLANT(families[2].next, 1, "each of its children once");
    PLANT(families[2].parent, 1, "each of its children once");
    PLANT(families[2].depth, 2, "depth");
    vy_family_attach(world, 0, 2);
    expect("its own ancestor");
    vy_family_detach(world, 0);
    vy_world_destroy(world);
}

/* Only gcc can tell a struct's padding from a member that was left out. */
#if __has_builtin(__builtin_clear_padding)
static size_t parts_checked;

/* `unlisted` has a byte other than zero wherever the struct has a member. */
static bool lists_all(size_t offset, char *unlisted, size_t size) {
    for (const vy_part *const *part = vy_parts; *part; part++) {
        if ((*part)->offset != offset) continue;
        parts_checked++;
        for (const vy_member *member = (*part)->members; member->size; member++)
            memset(unlisted + member->offset, 0, member->size);
    }
    while (size && !unlisted[size - 1]) size--;
    return size == 0;
}

#define CHECK_PART(name, type)                                                          \
    do {                                                                                \
        type marked;                                                                    \
        __builtin_clear_padding((type *)memset(&marked, 1, sizeof marked));             \
        CU_ASSERT(lists_all(offsetof(vy_world, name), (char *)&marked, sizeof marked)); \
    } while (0)

static void every_member_of_every_part_is_listed(void) {
    size_t count = 0, size = sizeof(vy_directory) + sizeof(vy_world_options) + sizeof((vy_world){0}.serial);
    for (; vy_parts[count]; count++) size += vy_round_up(vy_parts[count]->size, sizeof(void *));
    CU_ASSERT_EQUAL(size, sizeof(vy_world));
    CHECK_PART(activity, vy_activity);
    CHECK_PART(clock, vy_world_clock);
    CHECK_PART(outboxes, vy_outboxes);
    CHECK_PART(columns, vy_column_memory);
    CHECK_PART(entities, vy_entity_index);
    CHECK_PART(hierarchy, vy_hierarchy);
    CHECK_PART(tables, vy_tables);
    CHECK_PART(stores, vy_stores);
    CHECK_PART(strings, vy_strings);
    CHECK_PART(queries, vy_queries);
    CHECK_PART(inboxes, vy_inboxes);
    CHECK_PART(views, vy_views);
    CHECK_PART(commands, vy_commands);
    CHECK_PART(executor, vy_executor);
    CHECK_PART(rates, vy_rates);
    CHECK_PART(levels, vy_levels);
    CHECK_PART(calls, vy_calls);
    CHECK_PART(indexes, vy_indexes);
    CHECK_PART(changes, vy_changes);
    CU_ASSERT_EQUAL(parts_checked, count);
}
#define WHERE_THE_COMPILER_CAN , TEST(every_member_of_every_part_is_listed)
#else
#define WHERE_THE_COMPILER_CAN
#endif

TEST_MAIN(TEST(faults_in_tables_and_ids_are_found),
          TEST(faults_in_stores_and_the_hierarchy_are_found) WHERE_THE_COMPILER_CAN)
