#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "os/host.h"
#include "show/paths.h"

static bool holds_show(const char *folder) {
    char path[OS_PATH_SIZE + 32];
    snprintf(path, sizeof path, "%s/data/config/game_config.json", folder);
    return ds_path_exists(path);
}

/* Whether the working folder is within the data/ of a show, whose root is then in `found`. */
static bool is_inside_show(char found[OS_PATH_SIZE]) {
    if (!os_full_path(".", found)) return false;
    for (char *slash; (slash = strrchr(found, '/')) && slash > found;) {
        *slash = '\0';
        if (strcmp(slash + 1, "data") == 0 && holds_show(found)) return true;
    }
    return false;
}

/* The show that the working folder holds or lies in. Otherwise our own, found from the program, so that both can be
 * moved. */
static const char *default_root(char found[OS_PATH_SIZE]) {
    char program[OS_PATH_SIZE];
    if (holds_show(".")) return ".";
    if (is_inside_show(found)) return found;
    if (!os_program_path(program)) return ".";
    *strrchr(program, '/') = '\0';
    const char *const places[] = {DS_INSTALLED_ROOT, DS_SOURCE_ROOT};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        char place[2 * OS_PATH_SIZE];
        snprintf(place, sizeof place, "%s/%s", program, places[k]);
        if (os_full_path(place, found) && holds_show(found)) return found;
    }
    return ".";
}

static int run(const ds_command *command, ds_options options) {
    ds_log log = {.level = options.log_level};
    if (options.log_file) log.file = os_open(options.log_file, OS_APPEND);
    if (options.log_file && !log.file) {
        ds_say(ds_log_reporter(&log), VY_LOG_ERROR, "cannot write `%s`: %s", options.log_file, strerror(errno));
        return DS_EXIT_FAILURE;
    }
    char root[OS_PATH_SIZE];
    if (!options.root) options.root = default_root(root);
    int status = command->run(&options, &log);
    if (log.file && (ferror(log.file) | fclose(log.file))) {
        fprintf(stderr, "droneshow: error: cannot write `%s`\n", options.log_file);
        return DS_EXIT_FAILURE;
    }
    return status;
}

int main(int argc, char **argv) {
    os_prepare_console();
    ds_options options;
    const ds_command *command = ds_options_parse(argc, argv, &options);
    if (!command) return DS_EXIT_USAGE;

    int status = DS_EXIT_OK;
    if (options.help) {
        ds_options_help(options.named_command ? command : NULL);
    } else if (options.version) {
        puts("droneshow " VY_VERSION);
    } else {
        status = run(command, options);
    }
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fprintf(stderr, "droneshow: error: cannot write to standard output: %s\n", strerror(errno));
    return DS_EXIT_FAILURE;
}
