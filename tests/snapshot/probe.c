/* usage: probe sample OUT...                  writes the sample town
 *        probe play SEED FRAMES OUT...        writes a town that was played at random, and names no asset
 *        probe resume FRAMES IN OUT...        loads such a town, and plays on
 *        probe town|later IN OUT...           loads a file into that schema, and writes it again
 *
 * A file whose name ends in .json is imported or exported. Problems go to standard error. */
#include <later.h>
#include <stdio.h>
#include <stdlib.h>

#include "play.h"

static void report(void *user, vy_log_level level, const vy_error *problem) {
    (void)user;
    char text[2048];
    fprintf(stderr, "%s\n", vy_error_format(problem, level == VY_LOG_ERROR ? "error" : "warning", text, sizeof text));
}

static bool is_json(const char *path) {
    return strlen(path) > 5 && strcmp(path + strlen(path) - 5, ".json") == 0;
}

static vy_status read_world(vy_world *world, const char *path, const vy_snapshot_options *options) {
    if (!is_json(path)) return vy_world_load(world, path, options, NULL);
    saved text = read_whole(path);
    vy_status status = vy_world_import(world, text.bytes, text.size, options, NULL);
    free(text.bytes);
    return status;
}

static vy_status write_world(const vy_world *world, const char *path, const vy_snapshot_options *options) {
    if (!is_json(path)) return vy_world_save(world, path, options, NULL);
    char *text = NULL;
    vy_status status = vy_world_export(world, options, &text, NULL);
    FILE *file = text ? fopen(path, "wb") : NULL;
    if (text && (!file || fputs(text, file) < 0 || fclose(file) != 0)) status = VY_ERROR_IO;
    vy_json_free(text);
    return status;
}

int main(int argc, char **argv) {
    bool plays = argc > 1 && strcmp(argv[1], "play") == 0;
    bool resumes = argc > 1 && strcmp(argv[1], "resume") == 0;
    if (argc < (plays || resumes ? 4 : 3)) return 2;
    game self;
    game_open(&self, (vy_world_options){.seed = plays ? strtoull(argv[2], NULL, 10) : 0});
    self.options.report = report;
    vy_world *later = NULL;
    vy_status status = VY_OK;
    int next = 2;
    if (plays) {
        self.song = NULL;
        game_populate(&self, 12);
        game_play(&self, (uint32_t)strtoul(argv[3], NULL, 10));
        next = 4;
    } else if (resumes) {
        self.song = NULL;
        status = read_world(self.world, argv[3], &self.options);
        if (status == VY_OK) game_play(&self, (uint32_t)strtoul(argv[2], NULL, 10));
        next = 4;
    } else if (strcmp(argv[1], "sample") == 0) {
        game_sample(&self);
    } else {
        if (strcmp(argv[1], "later") == 0) {
            MUST(vy_world_create(&later_schema, &(vy_world_options){.threads = 1}, &later));
            self.options = (vy_snapshot_options){.assets = self.options.assets, .schema_was = "town", .report = report};
        }
        status = read_world(later ? later : self.world, argv[next++], &self.options);
    }
    while (status == VY_OK && next < argc)
        status = write_world(later ? later : self.world, argv[next++], &self.options);
    vy_world_destroy(later);
    game_close(&self);
    return status != VY_OK;
}
