/* What the reader says about bad input, and where. */
#include "json_support.h"

#include <stdlib.h>

static void refuses_bytes(const char *text, size_t length, bool strict, vy_status status, const char *expected) {
    void *value = &value;
    vy_error error;
    vy_json_options options = {.file = "f", .strict = strict};
    CU_ASSERT(vy_json_parse(&sample_type, text, length, &options, &value, &error) == status);
    CU_ASSERT(!value && error.status == status);
    char line[2048];
    CU_ASSERT(contains(vy_error_format(&error, "error", line, sizeof line), expected));
}

/* Single quotes in `text` stand for double ones. */
static void refuses(const char *text, vy_status status, const char *expected) {
    char quoted[256] = "";
    for (size_t i = 0; text[i]; i++) quoted[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    refuses_bytes(quoted, strlen(text), false, status, expected);
}

static void syntax_errors_name_their_cause(void) {
    const char *cases[][2] = {
        {"", "f:1:1: error: the text is empty"},
        {"{'i8': 1,\n}", "f:1:9: error: trailing comma before `}`; remove it"},
        {"{'pair': [1, 2, ]}", "f:1:15: error: trailing comma before `]`"},
        {"{'i8': 1\n 'u8': 2}", "f:1:9: error: a comma is missing"},
        {"{'i8'}", "f:1:6: error: expected `:` after the key, but found `}`"},
        {"{i8: 1}", "f:1:2: error: expected a key in double quotes, but found `i8`"},
        {"{\xe2\x80\x9c", "strings take straight double quotes"},
        {"{'flag': tru}", "f:1:10: error: `tru` is no JSON value"},
        {"{'i8': 01}", "`01` is no JSON number"},
        {"{'f32': -Infinity}", "JSON has no `-Infinity`"},
        {"{}{}", "f:1:3: error: expected the end of the text"},
        {"{'text': 'a\nb'}", "f:1:10: error: this string does not end on its line"},
        {"{'text': 'a\tb'}", "write it as \\u0009"},
        {"{'text': 'c:\\show'}", "f:1:13: error: this is no JSON escape"},
        {"{'text': '\\ud800x'}", "lone surrogate"},
        {"{'text': 'caf\xe9'}", "f:1:14: error: the byte 0xE9 is not UTF-8"},
        {"{'pair': [1", "but the text ends"},
        {"{} /* ", "f:1:4: error: this comment never ends"},
        {"\xff\xfe{", "the text is UTF-16; save the file as UTF-8"},
        {"{'i8': 1,\n'i\\u0038': 2}", "f:2:1: error: i\\u0038: duplicate key: `i8` is already on line 1"},
        {"{'vec2': {'x': 1, 'x': 1}}", "vec2.x: duplicate key"},
        {"{'sequences': [{'components': {'Swirl': {}, 'SwirlComponent': {}}}]}", "duplicate key: `Swirl`"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) refuses(cases[i][0], VY_ERROR_SYNTAX, cases[i][1]);
    refuses_bytes("{\0}\0", 4, false, VY_ERROR_SYNTAX, "UTF-16");
    refuses_bytes("{}\0 ", 4, false, VY_ERROR_SYNTAX, "control character U+0000");
    refuses_bytes("{}//", 4, true, VY_ERROR_SYNTAX, "no comments");
    refuses_bytes("\xef\xbb\xbf{}", 5, true, VY_ERROR_SYNTAX, "byte order mark");
}

static void wrong_types_say_what_was_wanted(void) {
    const char *cases[][2] = {
        {"[]", "f:1:1: error: expected an object in { }, but found an array"},
        {"{'f32': '1.5'}", "f:1:9: error: f32: expected a number, but found the string \"1.5\"; remove the quotes"},
        {"{'flag': 'true'}", "remove the quotes"},
        {"{'flag': 1}", "expected true or false, but found 1"},
        {"{'i32': 1.5}", "expected a whole number, but found 1.5"},
        {"{'i32': 1e-999}", "expected a whole number"},
        {"{'f32': null}", "expected a number, but found null"},
        {"{'f32': 'NaN'}", "expected a number"},
        {"{'text': 4}", "expected a string"},
        {"{'vec2': [1, 2, 3]}", "expected [x, y], but found an array of 3"},
        {"{'color': [1, 2]}", "expected [r, g, b] or [r, g, b, a]"},
        {"{'pair': [1]}", "expected an array of 2, but found one of 1"},
        {"{'maybe': {'falloff': 1}}", "maybe.falloff: expected a name such as \"Constant\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) refuses(cases[i][0], VY_ERROR_TYPE, cases[i][1]);
    refuses("{'vec2': {'x': 1}}", VY_ERROR_MISSING, "f:1:10: error: vec2: `y` is missing");
}

static void ranges_are_exact(void) {
    const char *cases[][2] = {
        {"{'i8': -129}", "-129 is out of range; it must be at least -128"},
        {"{'i8': 128}", "at most 127"},
        {"{'u8': -1}", "at least 0"},
        {"{'i16': -5}", "above -5"},
        {"{'i16': 6}", "at most 5"},
        {"{'i64': 9223372036854775808}", "at most 9223372036854775807"},
        {"{'i64': -9223372036854775809}", "at least -9223372036854775808"},
        {"{'u64': 18446744073709551616}", "at most 18446744073709551615"},
        {"{'tick': 1e999999999999999999999}", "at most 4294967295"},
        {"{'f32': 1e39}", "1e39 is too large for an f32"},
        {"{'f64': 1e999}", "1e999 is too large for an f64"},
        {"{'other': [1e999]}", "other[0]: 1e999 is too large"},
        {"{'tenth': 0.10000001}", "at most 0.1"},
        {"{'vec2': [0, -1.5]}", "vec2[1]: -1.5 is out of range; it must be at least -1"},
        {"{'color': [0, 256, 0]}", "at most 255"},
        {"{'pair': [1, 0]}", "pair[1]: 0 is out of range"},
        {"{'maybe': {'radius': 1e-60}}", "above 0"},
        {"{'text': 'a\\u0000'}", "cannot hold \\u0000"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) refuses(cases[i][0], VY_ERROR_RANGE, cases[i][1]);
}

static void columns_count_characters(void) {
    refuses("\xef\xbb\xbf{'i8': []}", VY_ERROR_TYPE, "f:1:8:");
    refuses("/*\r\n\xe2\x82\xac*/{'text': '\xc3\xa9', 'i8': []}", VY_ERROR_TYPE, "f:2:24:");
}

static void one_run_reports_every_problem(void) {
    const char *text = "{\"sequences\": [{}, {\"duraton\": 1, \"components\": {\n"
                       "  \"Swirl\": {\"maxForce\": true, \"profile\": {\"falloff\": \"Linaer\"}},\n"
                       "  \"FormatonComponent\": {}}}], \"i\": 0, \"vec2\": {\"X\": 1, \"y\": 2}}";
    reports heard = {0};
    void *value = NULL;
    vy_error error;
    vy_json_options options = {.file = "f", .report = collect, .user = &heard};
    CU_ASSERT(vy_json_parse(&sample_type, text, strlen(text), &options, &value, &error) == VY_ERROR_TYPE && !value);
    CU_ASSERT_STRING_EQUAL(error.path, "sequences[1].components.Swirl.maxForce");
    CU_ASSERT(heard.warnings == 3 && heard.errors == 4);
    CU_ASSERT(contains(heard.lines[0], "f:1:21: warning: sequences[1].duraton: unknown field `duraton` of Sequence is "
                                       "ignored; did you mean `duration`?"));
    CU_ASSERT(contains(heard.lines[1], "f:2:25: error: sequences[1].components.Swirl.maxForce"));
    CU_ASSERT(contains(heard.lines[2], "unknown Falloff `Linaer`; did you mean `Linear`?"));
    CU_ASSERT(contains(heard.lines[3], "f:3:3:") && contains(heard.lines[3], "did you mean `FormationComponent`?"));
    CU_ASSERT(contains(heard.lines[4], "f:3:31: warning: i: unknown field"));
    CU_ASSERT(contains(heard.lines[5], "f:3:48:") && contains(heard.lines[5], "did you mean `x`?"));
    CU_ASSERT(contains(heard.lines[6], "f:3:47: error: vec2: `x` is missing"));
}

static char *repeat(const char *head, const char *part, size_t count, const char *tail) {
    size_t step = strlen(part);
    char *text = malloc(strlen(head) + count * step + strlen(tail) + 1);
    REQUIRE(text);
    char *at = text + sprintf(text, "%s", head);
    for (size_t i = 0; i < count; i++, at += step) memcpy(at, part, step + 1);
    memcpy(at, tail, strlen(tail) + 1);
    return text;
}

static void reports_are_capped(void) {
    char *text = repeat("{\"points\": [", "{\"position\": [0, 0, 0], \"colour\": 1},", 500, "{}]}");
    reports heard = {0};
    void *value = NULL;
    vy_json_options options = {.report = collect, .user = &heard};
    CU_ASSERT(vy_json_parse(&shape_type, text, strlen(text), &options, &value, NULL) == VY_ERROR_MISSING);
    CU_ASSERT(heard.warnings == 101 && heard.errors == 1);
    free(text);
    text = repeat("{\"points\": [", "1,", 500, "1]}");
    heard = (reports){0};
    CU_ASSERT(vy_json_parse(&shape_type, text, strlen(text), &options, &value, NULL) == VY_ERROR_TYPE);
    CU_ASSERT(heard.errors == 101);
    free(text);
}

static void limits_are_where_the_manual_says(void) {
    char *text = repeat("", "[", 129, "");
    refuses_bytes(text, 128, false, VY_ERROR_SYNTAX, "the text ends");
    refuses_bytes(text, 129, false, VY_ERROR_LIMIT, "deeper than the limit of 128");
    refuses_bytes(text, ((size_t)512 << 20) + 1, false, VY_ERROR_LIMIT, "limit of 512 MiB");
    free(text);
    text = repeat("{\"text\": \"", "a", 1 << 20, "\"}");
    vy_json_free(parse_ok(&sample_type, text, NULL));
    free(text);
    text = repeat("{\"text\": \"a", "a", 1 << 20, "\"}");
    refuses_bytes(text, strlen(text), false, VY_ERROR_LIMIT, "limit of 1 MiB");
    free(text);

    static const vy_type block = {.kind = VY_KIND_ARRAY, .size = 1 << 16, .count = 1 << 16, .element = BUILTIN(U8)};
    static const vy_type blocks = {.kind = VY_KIND_LIST, LAYOUT(vy_list), .element = &block};
    text = repeat("[", "0,", 1 << 14, "0]");
    void *value = NULL;
    CU_ASSERT(vy_json_parse(&blocks, text, strlen(text), NULL, &value, NULL) == VY_ERROR_LIMIT);
    free(text);
}

static void long_names_are_cut_at_a_character(void) {
    char *text = repeat("{\"maybe\": {\"falloff\": \"a", "\xc3\xa9", 400, "\"}}");
    refuses_bytes(text, strlen(text), false, VY_ERROR_UNKNOWN, "\xc3\xa9...`; the nearest is");
    free(text);
}

TEST_MAIN(TEST(syntax_errors_name_their_cause), TEST(wrong_types_say_what_was_wanted), TEST(ranges_are_exact),
          TEST(columns_count_characters), TEST(one_run_reports_every_problem), TEST(reports_are_capped),
          TEST(limits_are_where_the_manual_says), TEST(long_names_are_cut_at_a_character))
