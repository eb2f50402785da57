/* Files, assets, and running out of memory. Each test works in a new folder of its own. */
#define _POSIX_C_SOURCE 200809L

#include "json_support.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "folder.h"

static const char *folder;

static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char twice[] = "{\"sequences\": [{\"components\": {\"Formation\": {\"file\": \"a.json\"}}}, // twice\n"
                            " {\"components\": {\"SwirlTag\": {}, \"SwirlComponent\": {\"profile\": {\"inner\": 1}},\n"
                            "  \"Formation\": {\"file\": \"a.json\"}}}]}";

static const shape *shape_of(const sample *value, size_t index) {
    vy_components set = ((const sequence *)value->sequences.items)[index].components;
    return ((const formation *)set.items[set.count - 1].value)->file;
}

static void only_regular_files_are_read(void) {
    folder = test_enter_folder();
    save("huge", "");
    REQUIRE(truncate("huge", (512 << 20) + 1) == 0);
    const char *cases[][2] = {
        {"huge", "512 MiB"},
        {"none", "no such file"},
        {".", "folder"},
#if defined(_WIN32)
        {"NUL", "device"},
        {"//./pipe/volery", "pipe"},
#elif !defined(__EMSCRIPTEN__)
        {"/dev/null", "device"},
        {mkfifo("pipe", 0600) == 0 ? "pipe" : "", "pipe"},
#endif
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        void *value = NULL;
        vy_error error;
        CU_ASSERT(vy_json_load(&shape_type, cases[i][0], NULL, &value, &error) == (i ? VY_ERROR_IO : VY_ERROR_LIMIT));
        CU_ASSERT(strcmp(error.file, cases[i][0]) == 0 && error.line == 0 && contains(error.message, cases[i][1]));
    }
    test_leave_folder();
}

static void an_asset_loads_once(void) {
    folder = test_enter_folder();
    save("a.json", JSON({"points" : [ {"position" : [ 1, 2, 3 ]} ], "base" : "b.json"}));
    save("b.json", JSON({"base" : null}));
    vy_json_options options = {.assets = vy_assets_create(folder, NULL)};
    sample *value = parse_ok(&sample_type, twice, &options);
    const shape *loaded = shape_of(value, 0);
    CU_ASSERT(loaded == shape_of(value, 1) && ((const point *)loaded->points.items)->position.z == 3);
    CU_ASSERT(strcmp(vy_asset_path(loaded->base), "b.json") == 0 && !*vy_asset_path(loaded->base->base));
    char *text = NULL;
    CU_ASSERT(vy_json_write(&sample_type, value, NULL, &text) == VY_OK && contains(text, "\"file\": \"a.json\""));
    vy_json_free(text);
    vy_json_free(value);

    const void *again = NULL;
    CU_ASSERT(vy_assets_load(options.assets, &shape_type, "a.json", NULL, &again, NULL) == VY_OK && again == loaded);
    CU_ASSERT(contains(vy_assets_file(options.assets, 1), folder) && !vy_assets_file(options.assets, 2));
    CU_ASSERT(vy_assets_load(options.assets, &sample_type, "a.json", NULL, &again, NULL) == VY_OK && again != loaded);
    vy_assets_destroy(options.assets);
    test_leave_folder();
}

static reports problems_of_twice(vy_assets *assets, vy_status status) {
    reports heard = {0};
    void *value = NULL;
    vy_json_options options = {.file = "show", .assets = assets, .report = collect, .user = &heard};
    CU_ASSERT(vy_json_parse(&sample_type, twice, strlen(twice), &options, &value, NULL) == status);
    CU_ASSERT(!value == (status != VY_OK));
    vy_json_free(value);
    return heard;
}

static void asset_faults_are_reported_where_they_lie(void) {
    folder = test_enter_folder();
    problems_of_twice(NULL, VY_ERROR_ARGUMENT);
    vy_assets *assets = vy_assets_create(".", NULL);
    reports heard = problems_of_twice(assets, VY_ERROR_IO);
    CU_ASSERT(heard.errors == 2 && strcmp(vy_assets_file(assets, 0), "a.json") == 0);
    CU_ASSERT(contains(heard.lines[1], "show:3:25: error: sequences[1].components.Formation.file: cannot load "
                                       "`a.json`: there is no such file"));
    save("a.json", "\n{\"points\": [{}]}");
    heard = problems_of_twice(assets, VY_ERROR_MISSING);
    CU_ASSERT(heard.errors == 1 && contains(heard.lines[0], "a.json:2:13: error: points[0]: the required field"));
    save("a.json", "{,");
    heard = problems_of_twice(assets, VY_ERROR_SYNTAX);
    CU_ASSERT(heard.errors == 1 && contains(heard.lines[0], "a.json:1:2: error"));
    save("a.json", JSON({"base" : "b.json"}));
    save("b.json", JSON({"base" : "a.json", "points" : 1}));
    heard = problems_of_twice(assets, VY_ERROR_TYPE);
    CU_ASSERT(heard.errors == 1 && contains(heard.lines[0], "b.json:1:"));
    save("b.json", JSON({"base" : "a.json"}));
    problems_of_twice(assets, VY_OK);
    vy_assets_destroy(assets);
    test_leave_folder();
}

static void a_chain_of_assets_has_a_limit(void) {
    folder = test_enter_folder();
    for (int i = 0; i <= 16; i++) {
        char name[16];
        char text[64];
        (void)snprintf(name, sizeof name, "%d", i);
        (void)snprintf(text, sizeof text, "{\"base\": \"%d\"}", i + 1);
        save(name, i < 16 ? text : "{}");
    }
    vy_assets *assets = vy_assets_create(NULL, NULL);
    const void *asset = NULL;
    CU_ASSERT(vy_assets_load(assets, &shape_type, "0", NULL, &asset, NULL) == VY_ERROR_LIMIT && !asset);
    CU_ASSERT(vy_assets_load(assets, &shape_type, "1", NULL, &asset, NULL) == VY_OK && asset);
    vy_assets_destroy(assets);
    test_leave_folder();
}

static void locates(const char *file, const char *json_path, vy_status status, const char *expected) {
    vy_error error = {.status = VY_ERROR_RANGE, .message = "mine"};
    CU_ASSERT(vy_json_locate(&sample_type, file, json_path, NULL, &error) == status && error.status == VY_ERROR_RANGE);
    char line[512];
    CU_ASSERT(contains(vy_error_format(&error, "warning", line, sizeof line), expected));
}

static void a_path_can_be_located_later(void) {
    folder = test_enter_folder();
    save("f", twice);
    locates("f", "", VY_OK, "f:1:1: warning: mine");
    locates("f", "sequences[1]", VY_OK, "f:2:2: warning: sequences[1]: mine");
    locates("f", "sequences[1].components.Swirl", VY_OK, "f:2:34: warning: sequences[1].components.SwirlComponent:");
    locates("f", "sequences[1].components.SwirlComponent.profile.inner", VY_OK, "f:2:65:");
    locates("f", "sequences[1].components.Swirl.axis", VY_ERROR_MISSING, "f:2:34:");
    locates("f", "sequences[2]", VY_ERROR_MISSING, "f:1:2: warning: sequences[2]: mine");
    locates("f", "sequences[", VY_ERROR_MISSING, "f:1:2:");
    locates("none", "i8", VY_ERROR_IO, "none: warning: i8: mine");
    test_leave_folder();
}

/* Every function that allocates, in turn; stops at the first failure. */
static vy_status use_memory(const vy_allocator *allocator) {
    reports heard = {0};
    vy_json_options options = {.allocator = *allocator, .report = collect, .user = &heard};
    options.assets = vy_assets_create(".", allocator);
    if (!options.assets) return VY_ERROR_MEMORY;
    void *loaded = NULL;
    void *parsed = NULL;
    char *text = NULL;
    vy_status status = vy_json_load(&sample_type, "f", &options, &loaded, NULL);
    if (!status) status = vy_json_parse(&sample_type, twice, strlen(twice), &options, &parsed, NULL);
    if (!status) status = vy_json_write(&sample_type, parsed, &options, &text);
    if (!status) status = vy_json_locate(&sample_type, "f", "sequences", &options, &(vy_error){0});
    vy_json_free(text);
    vy_json_free(parsed);
    vy_json_free(loaded);
    vy_assets_destroy(options.assets);
    return status;
}

static void failing_each_allocation_leaks_nothing(void) {
    folder = test_enter_folder();
    save("f", twice);
    save("a.json", JSON({"points" : [ {"position" : [ 1, 2, 3 ]} ], "base" : "b.json"}));
    save("b.json", "{}");
    for (size_t call = 1;; call++) {
        test_heap heap = {.fail_at = call};
        vy_allocator allocator = test_allocator(&heap);
        CU_ASSERT(use_memory(&allocator) == (heap.failures ? VY_ERROR_MEMORY : VY_OK));
        CU_ASSERT(heap.live_blocks == 0);
        if (heap.failures) continue;
        CU_ASSERT(call > 20);
        break;
    }
    test_leave_folder();
}

TEST_MAIN(TEST(only_regular_files_are_read), TEST(an_asset_loads_once), TEST(asset_faults_are_reported_where_they_lie),
          TEST(a_chain_of_assets_has_a_limit), TEST(a_path_can_be_located_later),
          TEST(failing_each_allocation_leaks_nothing))
