/* Values that the reader takes, and that the writer gives back. */
#include "json_support.h"

#include "json/read.h"
#include "json/write.h"

#include <math.h>

static const char everything[] = JSON({
    "$schema" : "sample.schema.json",
    "flag" : true,
    "i8" : -128,
    "i16" : 5.0,
    "i32" : 5e2,
    "i64" : -9223372036854775808,
    "u8" : 25500e-2,
    "u64" : 18446744073709551615,
    "f32" : 0.1,
    "tenth" : 0.1,
    "f64" : -2.5e-300,
    "vec2" : {"y" : 2, "x" : -1},
    "turn" : [ 0, 2, 0, 0 ],
    "color" : [ 1, 2, 3 ],
    "entity" : 4294967297,
    "tick" : 4294967295,
    "text" : "a\"\\\/\b\f\n\r\t",
    "pair" : [ 1, 65535 ],
    "maybe" : {"falloff" : "unlit"},
    "sequences" : [ {}, {"name" : "two", "components" : {"SwirlTag" : {}, "SwirlComponent" : {"maxForce" : 4}}} ]
});

static void check_everything(const sample *value) {
    CU_ASSERT(value->flag && value->i8 == -128 && value->i16 == 5 && value->i32 == 500 && value->i64 == INT64_MIN);
    CU_ASSERT(value->u8 == 255 && value->u64 == UINT64_MAX && value->entity == 4294967297 && value->tick == UINT32_MAX);
    CU_ASSERT(value->f32 == 0.1F && value->tenth == 0.1F && value->f64 == -2.5e-300);
    CU_ASSERT(value->vec2.x == -1 && value->vec2.y == 2 && value->turn.y == 1 && value->turn.w == 0);
    CU_ASSERT(value->color.r == 1 && value->color.g == 2 && value->color.b == 3 && value->color.a == 255);
    CU_ASSERT_STRING_EQUAL(value->text, "a\"\\/\b\f\n\r\t");
    CU_ASSERT(value->pair[0] == 1 && value->pair[1] == 65535);
    CU_ASSERT(value->maybe.present && value->maybe.value.falloff == 3 && value->maybe.value.radius == 100);
    REQUIRE(value->sequences.count == 2);
    const sequence *sequences = value->sequences.items;
    CU_ASSERT(strcmp(sequences[0].name, "untitled") == 0 && sequences[0].components.count == 0);
    REQUIRE(sequences[1].components.count == 2);
    const vy_component_value *items = sequences[1].components.items;
    CU_ASSERT(items[0].component == &tag_component && items[1].component == &swirl_component);
    CU_ASSERT(((const swirl *)items[1].value)->max_force == 4 && ((const swirl *)items[1].value)->doubled == 8);
}

static void every_kind_survives_a_round_trip(void) {
    reports heard = {0};
    vy_json_options options = {.strict = true, .report = collect, .user = &heard};
    sample *first = parse_ok(&sample_type, everything, &options);
    check_everything(first);
    char *text = NULL;
    REQUIRE(vy_json_write(&sample_type, first, NULL, &text) == VY_OK);
    sample *second = parse_ok(&sample_type, text, &options);
    check_everything(second);
    CU_ASSERT(heard.warnings == 0);
    vy_json_free(first);
    vy_json_free(second);
    vy_json_free(text);
}

static void missing_fields_take_the_enclosing_default(void) {
    swirl *value = parse_ok(&swirl_type, JSON({"profile" : {"radius" : 3}}), NULL);
    CU_ASSERT(value->profile.radius == 3 && value->profile.inner == 7 && value->axis.y == 1 && value->doubled == 1000);
    vy_json_free(value);
    sample *other = parse_ok(&sample_type, JSON({"maybe" : null}), NULL);
    CU_ASSERT(!other->maybe.present && other->i32 == 7 && other->pair[1] == 2 && other->turn.w == 1);
    vy_json_free(other);
}

static void enums_ignore_case_but_prefer_an_exact_match(void) {
    const char *texts[] = {"\"constant\"", "\"Linear\"", "\"LINEAR\"", "\"Unli\\u0074\""};
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t *value = parse_ok(&falloff_type, texts[i], NULL);
        CU_ASSERT(*value == i);
        vy_json_free(value);
    }
}

static void colours_have_four_forms(void) {
    const char *texts[] = {"[1, 2.5, 255]", JSON({"b" : 255, "g" : 2.5, "r" : 1}), "[1, 2.5, 255, 0]",
                           JSON({"r" : 1, "g" : 2.5, "b" : 255, "a" : 0})};
    for (size_t i = 0; i < 4; i++) {
        vy_color *value = parse_ok(BUILTIN(COLOR), texts[i], NULL);
        CU_ASSERT(value->r == 1 && value->g == 2.5F && value->b == 255 && value->a == (i < 2 ? 255 : 0));
        vy_json_free(value);
    }
}

static vy_vec3 read_axis(double x, double y, double z) {
    char text[128];
    (void)snprintf(text, sizeof text, "{\"axis\": [%.9g, %.9g, %.9g]}", x, y, z);
    swirl *value = parse_ok(&swirl_type, text, NULL);
    vy_vec3 axis = value->axis;
    vy_json_free(value);
    return axis;
}

static void normalising_is_exact_and_stable(void) {
    vy_vec3 axis = read_axis(3, 0, -4);
    CU_ASSERT(axis.x == 0.6F && axis.y == 0 && axis.z == -0.8F);
    CU_ASSERT(read_axis(0.0031, 0, 0).x == 0 && read_axis(0.0032, 0, 0).x == 1);
    CU_ASSERT(read_axis(3e38, 3e38, 0).x == (float)sqrt(0.5));
    for (int i = 1; i < 2000; i++) {
        vy_vec3 once = read_axis(sin(i) * i, cos(3 * i), 0.37);
        vy_vec3 twice = read_axis(once.x, once.y, once.z);
        REQUIRE(once.x == twice.x && once.y == twice.y && once.z == twice.z);
    }
    sample *value = parse_ok(&sample_type, JSON({"turn" : [ 0.001, 0, 0, 0 ]}), NULL);
    CU_ASSERT(value->turn.x == 0 && value->turn.w == 1);
    vy_json_free(value);
}

static void comments_and_a_byte_order_mark_change_nothing(void) {
    const char *text = "\xef\xbb\xbf// \"one\r\n{/*/ \xc3\xa9 */\"text\"/**/:\"// \\\" /* kept */\",\"i8\":1//\n}//";
    sample *value = parse_ok(&sample_type, text, NULL);
    CU_ASSERT(strcmp(value->text, "// \" /* kept */") == 0 && value->i8 == 1);
    vy_json_free(value);
}

static void state_and_opaque_fields_are_not_authored(void) {
    reports heard = {0};
    swirl *value =
        parse_ok(&swirl_type, JSON({"phase" : 3, "handle" : 1}), &(vy_json_options){.report = collect, .user = &heard});
    CU_ASSERT(value->phase == 0 && !value->handle && heard.warnings == 2);
    CU_ASSERT(contains(heard.lines[0], "warning: phase: the program sets `phase`"));
    char *text = NULL;
    REQUIRE(vy_json_write(&swirl_type, value, NULL, &text) == VY_OK);
    CU_ASSERT_STRING_EQUAL(text, "{\n  \"profile\": {\n    \"falloff\": \"Constant\",\n    \"radius\": 50,\n"
                                 "    \"inner\": 7\n  },\n  \"axis\": [0, 1, 0],\n  \"maxForce\": 500\n}\n");
    vy_json_free(text);
    vy_json_free(value);
}

static void the_writer_refuses_what_json_cannot_hold(void) {
    char *text = NULL;
    CU_ASSERT(vy_json_write(&sample_type, &(sample){.f32 = NAN}, NULL, &text) == VY_ERROR_RANGE && !text);
    CU_ASSERT(vy_json_write(&sample_type, &(sample){.text = "\xe9"}, NULL, &text) == VY_ERROR_RANGE && !text);
    CU_ASSERT(vy_json_write(&profile_type, &(profile){.falloff = 4}, NULL, &text) == VY_ERROR_RANGE && !text);
}

static void lossless_mode_keeps_everything(void) {
    swirl before = {.profile = {9, -1, -0.0F}, .axis = {INFINITY, -INFINITY, 5}, .max_force = 1, .phase = NAN};
    vy_json_writer writer = {.lossless = true};
    vy_json_put(&writer, &swirl_type, &before);
    char *text = NULL;
    REQUIRE(vy_json_writer_finish(&writer, &text) == VY_OK);

    vy_error error;
    vy_json_tree tree;
    REQUIRE(vy_json_tree_parse(&tree, NULL, text, strlen(text), true, NULL, &error) == VY_OK);
    vy_json_run run = vy_json_begin(NULL, &error);
    vy_json_owner *owner = vy_json_owner_create(&run.options.allocator, 0);
    swirl after = swirl_defaults;
    vy_json_read(&(vy_json_reader){.run = &run, .tree = &tree, .owner = owner, .lossless = true}, 0, &swirl_type, NULL,
                 &after);
    CU_ASSERT(run.status == VY_OK && after.profile.falloff == 9 && after.profile.radius == -1);
    CU_ASSERT(signbit(after.profile.inner) && isnan(after.phase) && after.doubled == 0);
    CU_ASSERT(after.axis.x == INFINITY && after.axis.y == -INFINITY && after.axis.z == 5);
    vy_json_free(vy_json_owned(owner));
    vy_json_tree_free(&tree);
    vy_json_free(text);
}

TEST_MAIN(TEST(every_kind_survives_a_round_trip), TEST(missing_fields_take_the_enclosing_default),
          TEST(enums_ignore_case_but_prefer_an_exact_match), TEST(colours_have_four_forms),
          TEST(normalising_is_exact_and_stable), TEST(comments_and_a_byte_order_mark_change_nothing),
          TEST(state_and_opaque_fields_are_not_authored), TEST(the_writer_refuses_what_json_cannot_hold),
          TEST(lossless_mode_keeps_everything))
