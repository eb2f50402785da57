/* What changes a world's hash, and what does not. The schemas differ in storage alone, so the structs of one serve all.
 */
#include <stdlib.h>

#include "both.h"
#include "columns.h"
#include "core/hash.h"
#include "harness.h"
#include "mapped.h"
#include "packed.h"
#include "sharing.h"
#include "sparse.h"
#include "storage/value.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define OK(call) REQUIRE((call) == VY_OK)

enum { CROWD = 2100, MOST_SEEN = 1 << 18 }; /* a crowd is two blocks and a ragged one */

static const vy_schema *const schemas[] = {&columns_schema, &packed_schema,  &sparse_schema,
                                           &mapped_schema,  &sharing_schema, &both_schema};
static const vy_schema *schema;
static vy_world *world;
static vy_entity crowd[CROWD];
static uint64_t draws, seen[MOST_SEEN];
static size_t seen_count;

static uint64_t draw(void) {
    return vy_hash_word(7, draws++);
}

static const vy_component *named(const char *name) {
    uint32_t id = 0;
    while (strcmp(schema->components[id]->type->name, name) != 0) id++;
    return schema->components[id];
}

static void begin(const vy_schema *chosen, vy_isa isa, uint32_t count) {
    vy_world_destroy(world);
    schema = chosen, draws = 0;
    OK(vy_world_create(schema, &(vy_world_options){.threads = 1, .isa = isa}, &world));
    OK(vy_spawn_many(world, (vy_components){0}, count, crowd));
}

static void give(uint32_t number, const char *name, const void *value) {
    OK(vy_component_add(world, crowd[number], named(name), value));
}

static void set_pair(uint32_t number, uint32_t a, uint32_t b) {
    OK(vy_component_set(world, crowd[number], named("Pair"), &(columns_Pair){a, b}));
}

static void note(void) {
    if (seen_count == MOST_SEEN) REQUIRE(false);
    seen[seen_count++] = vy_world_hash(world);
}

static int ascending(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void require_all_differ(void) {
    size_t count = seen_count, alike = 0;
    seen_count = 0;
    qsort(seen, count, sizeof *seen, ascending);
    for (size_t k = 1; k < count; k++) alike += seen[k] == seen[k - 1];
    REQUIRE(count > 1 && alike == 0);
}

static bool is_float(vy_kind kind) {
    return kind == VY_KIND_F32 || (kind >= VY_KIND_VEC2 && kind <= VY_KIND_COLOR);
}

/* Draws the leaves. With `noise`, NaNs get other bits and equal strings other addresses. */
typedef struct filling {
    char *value;
    uint32_t noise;
} filling;

static bool fill_leaf(void *user, const vy_type *type, size_t offset) {
    static const char texts[2][3][8] = {{"", "one", "two"}, {"", "one", "two"}};
    const filling *self = user;
    char *leaf = self->value + offset;
    uint64_t bits = draw();
    if (type->kind == VY_KIND_STRING) {
        memcpy(leaf, &(const char *){texts[self->noise % 2][bits % 3]}, type->size);
    } else if (is_float(type->kind)) {
        for (size_t at = 0; at < type->size; at += 4, bits = draw()) {
            uint32_t word = bits >> 61 ? (uint32_t)bits & ~(1U << 23) : 0x7f800001U | self->noise * 0x9e3779b9U;
            memcpy(leaf + at, &word, 4);
        }
    } else if (type->kind != VY_KIND_OPAQUE) {
        uint64_t nan = UINT64_C(0x7ff0000000000001) | self->noise * UINT64_C(0x9e3779b97f4a7c15);
        if (type->kind == VY_KIND_F64) bits = bits % 8 ? bits & ~(UINT64_C(1) << 52) : nan;
        if (type->kind == VY_KIND_BOOL || type->kind == VY_KIND_ENUM) bits %= 2;
        if (type->kind == VY_KIND_ENTITY) bits >>= 1; /* not provisional */
        memcpy(leaf, &bits, type->size);
    }
    return true;
}

/* The noise is also left in padding, in opaque fields and in absent optionals. */
static void *fill(const char *name, void *value, uint32_t noise) {
    const vy_type *type = named(name)->type;
    memset(value, (int)noise, type->size);
    vy_value_walk(type, value, 0, fill_leaf, &(filling){value, noise});
    return value;
}

/* Each `order` gives the same values, but leaves the rows and tables in another order. */
static uint64_t hash_of_a_full_world(const vy_schema *chosen, vy_isa isa, uint32_t order, uint32_t noise) {
    static columns_Thing value;
    static const uint32_t strides[] = {1, CROWD - 1, 11, 1021};
    begin(chosen, isa, CROWD);
    for (uint32_t turn = 0; turn < 2; turn++) {
        OK(vy_world_step(world));
        for (uint32_t k = 0; k < CROWD; k++) {
            uint32_t number = k * strides[order] % CROWD;
            draws = (uint64_t)number << 32;
            if (number % 2 == turn && number % 9) give(number, "Stamp", NULL);
            if (turn) continue;
            if (number % 5 || number > CROWD / 2) give(number, "Tag", NULL);
            if (number % 13) give(number, "Point", fill("Point", &value, noise));
            if (number % 7) give(number, "Pair", fill("Pair", &value, noise));
            if (number % 3 == 1) OK(vy_set_parent(world, crowd[number], crowd[number / 2]));
            draws = number % 5; /* so that some share their values */
            if (number % (CROWD / 50) == 1) give(number, "Thing", fill("Thing", &value, noise));
        }
    }
    draws = 0;
    OK(vy_scene_set(world, named("Sky"), fill("Sky", &value, noise)));
    for (int32_t k = 0; k < CROWD; k++) OK(vy_event_send(world, schema, 0, crowd[k / 2], &(columns_Ping){k}));
    return vy_world_hash(world);
}

static void storage_order_and_instruction_set_make_no_difference(void) {
    uint64_t expected = hash_of_a_full_world(&columns_schema, VY_ISA_BASELINE, 0, 0);
    for (uint32_t k = 0; k < COUNT(schemas); k++) {
        for (uint32_t order = 0; order < 4; order++) {
            vy_isa isa = order && vy_isa_supported((vy_isa)order) ? (vy_isa)order : VY_ISA_BEST;
            CU_ASSERT_EQUAL(hash_of_a_full_world(schemas[k], isa, order, 0), expected);
        }
    }
}

static void padding_nans_and_what_is_absent_or_opaque_make_no_difference(void) {
    uint64_t expected = hash_of_a_full_world(&columns_schema, VY_ISA_BASELINE, 0, 0);
    for (uint32_t k = 0; k < COUNT(schemas); k++) {
        CU_ASSERT_EQUAL(hash_of_a_full_world(schemas[k], VY_ISA_BEST, 0, 0xff), expected);
        CU_ASSERT_EQUAL(hash_of_a_full_world(schemas[k], VY_ISA_BASELINE, 0, 0x5a), expected);
    }
}

/* From defaults, so that no one bit makes a NaN. */
static bool flip_leaf(void *user, const vy_type *type, size_t offset) {
    char *leaf = (char *)user + offset, before[16];
    bool is_flag = type->kind == VY_KIND_BOOL || type->kind == VY_KIND_ENUM || type->kind == VY_KIND_STRING;
    uint32_t bits = type->kind == VY_KIND_OPAQUE ? 0 : is_flag ? 1 : 8 * type->size - (type->kind == VY_KIND_ENTITY);
    memcpy(before, leaf, type->size);
    for (uint32_t bit = 0; bit < bits; bit++) {
        leaf[bit / 8] = (char)(leaf[bit / 8] ^ 1 << bit % 8);
        if (type->kind == VY_KIND_STRING) memcpy(leaf, &(const char *){"x"}, type->size);
        OK(vy_component_set(world, crowd[0], named("Thing"), user));
        note();
        memcpy(leaf, before, type->size);
    }
    return true;
}

static void every_bit_counts(void) {
    static columns_Thing value;
    begin(&packed_schema, VY_ISA_BEST, 2);
    give(0, "Thing", NULL), give(1, "Thing", NULL);
    OK(vy_component_get(world, crowd[0], named("Thing"), &value));
    value.values.maybe.present = value.values.item.present = true;
    OK(vy_component_set(world, crowd[0], named("Thing"), &value));
    note();
    vy_value_walk(named("Thing")->type, &value, 0, flip_leaf, &value);
    require_all_differ();
}

/* These would cancel in a plain sum: each of 8 words moves by one of 3 steps, which include the sign bit. */
static void small_changes_do_not_cancel(void) {
    static const uint32_t steps[][3] = {{0, 1, 2}, {0, 1, UINT32_MAX}, {0, 1U << 31, 1U << 30}, {0, 1U << 31, 1}};
    for (uint32_t k = 0; k < COUNT(steps); k++) {
        begin(schemas[k], VY_ISA_BEST, 4);
        for (uint32_t number = 0; number < 4; number++) give(number, "Pair", NULL);
        for (uint32_t choice = 0; choice < 9 * 9 * 9 * 9; choice++) {
            for (uint32_t number = 0, digits = choice; number < 4; number++, digits /= 9)
                set_pair(number, steps[k][digits % 3], steps[k][digits / 3 % 3]);
            note();
        }
        require_all_differ();
    }
}

/* Neighbouring ids must have keys with no simple relation, and so must neighbouring places in an array. */
static void every_subset_differs(void) {
    enum { MEMBERS = 16 };
    static columns_Sky sky;
    begin(&sparse_schema, VY_ISA_BEST, MEMBERS);
    for (uint32_t number = 0; number < MEMBERS; number++) give(number, "Pair", NULL);
    for (uint32_t choice = 1, code = 0; choice < 1U << MEMBERS; choice++) {
        uint32_t number = (uint32_t)__builtin_ctz(choice);
        code ^= 1U << number;
        set_pair(number, code >> number << 31, 0);
        note();
    }
    for (uint32_t choice = 1; choice < 1U << 14; choice++) {
        float *element = &sky.values.long_floats[1016 + __builtin_ctz(choice)]; /* across two blocks */
        *element = -*element;
        OK(vy_scene_set(world, named("Sky"), &sky));
        note();
    }
    require_all_differ();
}

static void swapping_values_counts(void) {
    enum { MEMBERS = 150 };
    static uint32_t words[2 * MEMBERS];
    begin(&columns_schema, VY_ISA_BEST, MEMBERS);
    for (uint32_t k = 0; k < COUNT(words); k++) words[k] = k;
    for (uint32_t number = 0; number < MEMBERS; number++) give(number, "Pair", &words[2 * number]);
    note();
    for (uint32_t i = 0; i < COUNT(words); i++) {
        for (uint32_t j = 0; j < i; j++) {
            for (int again = 0; again < 2; again++) {
                words[i] = again ? i : j, words[j] = again ? j : i;
                set_pair(i / 2, words[i & ~1U], words[i | 1]);
                set_pair(j / 2, words[j & ~1U], words[j | 1]);
                if (!again) note();
            }
        }
    }
    require_all_differ();
}

static void structure_counts(void) {
    for (uint32_t k = 0; k < COUNT(schemas); k++) {
        for (uint32_t choice = 0; choice < 1U << 9; choice++) {
            begin(schemas[k], VY_ISA_BEST, 3);
            if (choice & 1) {
                OK(vy_destroy(world, crowd[2]));
                OK(vy_spawn(world, (vy_components){0}, &crowd[2]));
            }
            if (choice & 2) give(0, "Stamp", NULL);
            OK(vy_world_step(world));
            if (!(choice & 2)) give(0, "Stamp", NULL);
            give(choice >> 2 & 1, "Tag", NULL);
            give(0, choice & 8 ? "Pair" : "Twin", NULL);
            if (choice & 16) give(1, "Point", NULL);
            OK(vy_set_parent(world, crowd[2], crowd[choice >> 5 & 1]));
            if (choice & 64) OK(vy_world_step(world));
            for (uint32_t turn = 0; turn < 2; turn++) {
                columns_Ping ping = {(choice >> 7 ^ turn) & 1};
                OK(vy_event_send(world, schema, 0, crowd[choice >> 8], &ping));
            }
            note();
        }
        require_all_differ();
    }
}

TEST_MAIN(TEST(storage_order_and_instruction_set_make_no_difference),
          TEST(padding_nans_and_what_is_absent_or_opaque_make_no_difference), TEST(every_bit_counts),
          TEST(small_changes_do_not_cancel), TEST(every_subset_differs), TEST(swapping_values_counts),
          TEST(structure_counts))
