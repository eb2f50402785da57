#include "rehearsal.h"

#include "folder.h"
#include "os/host.h"

// clang-format off
const char busy_sequences[] = JSON(
    {"duration": 1, "components": {
        "RandomVelocityRequest": {}, "Wander": {}, "Dart": {"intervalMin": 0.1, "intervalMax": 0.3}, "Boundary": {},
        "Swirl": {}, "RandomSwirlAxisRequest": {}, "ColorFadeRequest": {"targetColor": [9, 9, 9], "duration": 1.5},
        "SpinAnimationRequest": {"isRandomAxis": true, "maxSpeed": 3, "duration": 1.2}}},
    {"duration": 1, "components": {
        "Boids": {}, "SpatialPartition": {}, "VelocityRotation": {}, "JitterMovement": {}, "SpeedConstraint": {},
        "MaterialRequest": {"shaderType": "Toon"}, "ColorBlink": {"color2": [0, 0, 0]}, "SceneLighting": {}}},
    {"duration": 0.5, "components": {
        "FormationComponentWireframe": {"file": "line.json", "scale": 50}, "Steering": {}, "Orbit": {"duration": 0.3}}},
    {"duration": 0.5, "components": {
        "FormationComponentPointCloud": {"file": "line.json", "scale": 50}, "Steering": {}, "Camera": {"fov": 30}}});

static const char config[] = JSON(
    {"prefab": {"folderPath": "data", "spawnName": "P"}, "timeline": {"folderPath": "data", "playName": "T"}});

static const char line[] = JSON(
    {"points": [{"position": [0, 0, 0], "color": [10, 0, 0]}, {"position": [1, 0, 0], "color": [20, 0, 0]},
                {"position": [2, 0, 0], "color": [30, 0, 0]}, {"position": [3, 0, 0], "color": [40, 0, 0]}]});
// clang-format on

static void write_file(const char *path, const char *start, const char *middle, const char *end) {
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fprintf(file, "%s%s%s", start, middle, end);
    REQUIRE(fclose(file) == 0);
}

static void print_errors(void *user, vy_log_level level, const vy_error *problem) {
    (void)user;
    if (level == VY_LOG_ERROR) fprintf(stderr, "%s: %s\n", problem->path, problem->message);
}

ds_script *write_script(const char *prefab, const char *sequences) {
    const char *root = test_enter_folder();
    REQUIRE(os_make_folder("data") && os_make_folder("data/config"));
    write_file("data/config/game_config.json", "", config, "");
    write_file("line.json", "", line, "");
    write_file("data/p.json", "{\"name\": \"P\", \"components\": {", prefab, "}}");
    write_file("data/t.json", "{\"name\": \"T\", \"sequences\": [", sequences, "]}");
    ds_script *script = NULL;
    vy_status status = ds_script_load(&(ds_script_options){.root = root, .reporter.report = print_errors}, &script);
    const char *const made[] = {"data/config/game_config.json", "data/config", "data/p.json", "data/t.json", "data"};
    for (size_t k = 0; k < sizeof made / sizeof *made; k++) REQUIRE(os_remove(made[k]));
    REQUIRE(test_leave_folder() == 1 && status == VY_OK);
    return script;
}

rehearsal rehearse(const char *prefab, const char *sequences, uint32_t drones) {
    rehearsal begun = {.script = write_script(prefab, sequences)};
    REQUIRE(ds_show_open(begun.script, &(ds_show_options){.drones = drones, .threads = 2}, &begun.show) == VY_OK);
    begun.world = ds_show_world(begun.show);
    return begun;
}

void finish(rehearsal *ended) {
    ds_show_close(ended->show);
    ds_script_free(ended->script);
}

void play_ticks(ds_show *show, uint32_t ticks) {
    vy_status status = VY_OK;
    for (uint32_t k = 0; k < ticks && status == VY_OK; k++) status = ds_show_step(show);
    REQUIRE(status == VY_OK);
}

vy_entity drone_at(const vy_world *world, uint32_t rank) {
    vy_entity drone = 0;
    REQUIRE(vy_query_in_order(world, &show_Swarm, rank, &drone, 1) == 1);
    return drone;
}

void *get_component(const vy_world *world, vy_entity entity, const vy_component *component, void *value) {
    REQUIRE(vy_component_get(world, entity, component, value) == VY_OK);
    return value;
}
