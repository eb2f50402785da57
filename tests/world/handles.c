/* Whatever happens to a world, the handles that are out are just those that its components hold, one each. */
#include "owned/systems.h"

#include <stdlib.h>

#include "one_world.h"

enum { ENTITIES = 6, OWNERS = 4, ROUNDS = 3000, MOST_HANDLES = 1 << 16 };

typedef struct sound {
    bool playing;
    vy_entity entity;
    uint32_t pitch;
} sound;

/* No handle is given out twice. */
struct owned_Pool {
    sound sounds[MOST_HANDLES];
    size_t made, playing, faults, plain_hooks;
};

static owned_Pool pool;

static void *start(owned_Pool *from, vy_entity entity, uint32_t pitch, const void *given) {
    from->faults += given || from->made + 1 == MOST_HANDLES;
    from->playing++;
    sound *made = &from->sounds[from->made++ % MOST_HANDLES];
    *made = (sound){true, entity, pitch};
    return made;
}

static void stop(owned_Pool *from, sound *handle) {
    from->faults += !handle || !handle->playing;
    from->playing--;
    if (handle) handle->playing = false;
}

#define HOOKS(Name, member)                                                                      \
    OWNED_SYSTEM(Start##Name) {                                                                  \
        out->member.handle = start(out->pool, in->entity, in->member.pitch, out->member.handle); \
    }                                                                                            \
    OWNED_SYSTEM(Stop##Name) {                                                                   \
        stop(out->pool, in->member.handle);                                                      \
    }

HOOKS(Voice, voice)
HOOKS(Boxed, boxed)
HOOKS(Rare, rare)
HOOKS(Paged, paged)

OWNED_SYSTEM(PlainCame) {
    out->pool->plain_hooks++;
}

OWNED_SYSTEM(PlainWent) {
    out->pool->plain_hooks++;
}

OWNED_SYSTEM(Count) {
    out->tally.changes++;
}

OWNED_SYSTEM(Retune) {
    out->set_rare(out, in->entity, &(owned_Rare){in->rare.pitch + 1, in->rare.handle});
    out->add_paged(out, in->entity, &(owned_Paged){in->rare.pitch, in->rare.handle});
}

static const vy_component *const owners[OWNERS] = {&owned_Voice_component, &owned_Boxed_component,
                                                   &owned_Rare_component, &owned_Paged_component};

static void begin(void) {
    memset(&pool, 0, sizeof pool);
    REQUIRE(vy_world_create(&owned_schema, &(vy_world_options){.threads = 2}, &world) == VY_OK);
    REQUIRE(owned_Pool_bind(world, &pool) == VY_OK);
}

/* Returns how many there are. */
static size_t list_all(vy_entity *entities) {
    size_t count = 0;
    for (vy_iter it = vy_query_iter(world, &owned_All); vy_iter_next(&it);) {
        for (uint32_t row = 0; row < it.span.count; row++) entities[count++] = it.span.entities[row];
    }
    return count;
}

static void require_one_handle_each(void) {
    vy_entity entities[ENTITIES];
    size_t held = 0;
    for (size_t k = 0, count = list_all(entities); k < count * OWNERS; k++) {
        owned_Voice value = {0};
        if (vy_component_get(world, entities[k / OWNERS], owners[k % OWNERS], &value) != VY_OK) continue;
        const sound *own = value.handle;
        REQUIRE(own && own->playing && own->entity == entities[k / OWNERS] && own->pitch == value.pitch);
        held++;
    }
    REQUIRE(pool.playing == held && !pool.faults);
    REQUIRE_SOUND(world);
}

static void change_at_random(uint32_t bits) {
    vy_entity entities[ENTITIES];
    size_t count = list_all(entities);
    const vy_component *owner = owners[(bits >> 4) % OWNERS];
    owned_Voice value = {bits >> 24, &pool};
    vy_components given = {&(vy_component_value){owner, &value}, 1};
    if (count < ENTITIES) {
        spawn(given);
        return;
    }
    vy_entity entity = entities[(bits >> 8) % count], peer = entities[(bits >> 16) % count];
    vy_status status = VY_OK;
    switch (bits % 11) {
    case 0: status = vy_destroy(world, entity); break;
    case 1: status = vy_component_remove(world, entity, owner); break;
    case 2: status = vy_component_set(world, entity, owner, &value); break;
    case 3: status = vy_assign(world, entity, given); break;
    case 4: status = vy_catch_up(world, entity, given, 0, peer); break;
    case 5: status = vy_query_assign(world, &owned_All, given, VY_NO_COMPONENTS); break;
    case 6: status = vy_query_remove(world, &owned_All, owner); break;
    case 7: status = vy_world_step(world); break;
    default: status = vy_component_add(world, entity, owner, &value);
    }
    REQUIRE(status == VY_OK || status == VY_ERROR_ABSENT);
}

static void no_history_leaks_a_handle_or_keeps_a_released_one(void) {
    begin();
    vy_snapshot *snapshot = NULL;
    char *text = NULL;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t choice = vy_hash2(round, 1) % 16;
        if (!round || choice == 0) {
            vy_json_free(text);
            REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK);
            REQUIRE(vy_world_export(world, NULL, &text, NULL) == VY_OK);
        } else if (choice == 1) {
            REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
        } else if (choice == 2) {
            REQUIRE(vy_world_import(world, text, strlen(text), NULL, NULL) == VY_OK);
        } else {
            change_at_random(vy_hash2(round, 2));
        }
        require_one_handle_each();
    }
    vy_json_free(text);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
    REQUIRE(pool.made > ROUNDS && !pool.playing && !pool.faults);
}

static void renewing_them_changes_no_result(void) {
    begin();
    vy_entity entity = spawn(VY_COMPONENTS(VY_DEFAULT(owned_Voice)));
    step(2);
    vy_snapshot *snapshot = NULL;
    char *text = NULL;
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK && vy_world_export(world, NULL, &text, NULL) == VY_OK);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
    step(1);
    REQUIRE(GET(owned_Tally, entity).changes == 1);
    REQUIRE(vy_world_import(world, text, strlen(text), NULL, NULL) == VY_OK);
    step(1);
    REQUIRE(GET(owned_Tally, entity).changes == 1 && pool.made == 3);
    vy_json_free(text);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

static void a_load_that_fails_leaves_them_alone(void) {
    begin();
    spawn(VY_COMPONENTS(VY_DEFAULT(owned_Voice)));
    vy_snapshot *snapshot = NULL;
    char *text = NULL;
    vy_error error;
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK && vy_world_export(world, NULL, &text, NULL) == VY_OK);
    REQUIRE(vy_world_import(world, text, strlen(text) / 2, NULL, NULL) == VY_ERROR_SYNTAX);
    REQUIRE(owned_Pool_bind(world, NULL) == VY_OK);
    REQUIRE(vy_snapshot_restore(world, NULL, snapshot) == VY_ERROR_ARGUMENT);
    REQUIRE(vy_world_import(world, text, strlen(text), NULL, &error) == VY_ERROR_ARGUMENT);
    REQUIRE(strstr(error.message, "bind its resources") && pool.made == 1);
    REQUIRE(owned_Pool_bind(world, &pool) == VY_OK);
    require_one_handle_each();
    vy_json_free(text);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

static void without_the_trait_only_the_first_add_runs_a_hook(void) {
    begin();
    vy_entity entity = spawn(VY_COMPONENTS(VY_DEFAULT(owned_Plain)));
    vy_snapshot *snapshot = NULL;
    REQUIRE(owned_Plain_add(world, entity, &(owned_Plain){1, &pool}) == VY_OK);
    REQUIRE(vy_snapshot_take(world, NULL, &snapshot) == VY_OK && vy_snapshot_restore(world, NULL, snapshot) == VY_OK);
    REQUIRE(pool.plain_hooks == 1 && GET(owned_Plain, entity).handle == &pool);
    vy_snapshot_destroy(snapshot);
    vy_world_destroy(world);
}

TEST_MAIN(TEST(no_history_leaks_a_handle_or_keeps_a_released_one), TEST(renewing_them_changes_no_result),
          TEST(a_load_that_fails_leaves_them_alone), TEST(without_the_trait_only_the_first_add_runs_a_hook))
