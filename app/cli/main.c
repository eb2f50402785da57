#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/options.h"

static bool holds_show(const char *folder) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/data/config/game_config.json", folder);
    return access(path, F_OK) == 0;
}

/* Whether the working folder is within the data/ of a show, whose root is then in `found`. */
static bool is_inside_show(char found[PATH_MAX]) {
    if (!getcwd(found, PATH_MAX)) return false;
    for (char *slash; (slash = strrchr(found, '/')) && slash > found;) {
        *slash = '\0';
        if (strcmp(slash + 1, "data") == 0 && holds_show(found)) return true;
    }
    return false;
}

/* The show that the working folder holds or lies in. Otherwise our own, found from the program, so that both can be
 * moved. */
static const char *default_root(char found[PATH_MAX]) {
    char program[PATH_MAX];
    if (holds_show(".")) return ".";
    if (is_inside_show(found)) return found;
    if (!realpath("/proc/self/exe", program)) return ".";
    *strrchr(program, '/') = '\0';
    const char *const places[] = {DS_INSTALLED_ROOT, DS_SOURCE_ROOT};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        char place[2 * PATH_MAX];
        snprintf(place, sizeof place, "%s/%s", program, places[k]);
        if (realpath(place, found) && holds_show(found)) return found;
    }
    return ".";
}

static int run(const ds_command *command, ds_options options) {
    ds_log log = {.level = options.log_level};
    if (options.log_file) log.file = fopen(options.log_file, "ae");
    if (options.log_file && !log.file) {
        ds_say(ds_log_reporter(&log), VY_LOG_ERROR, "cannot write `%s`: %s", options.log_file, strerror(errno));
        return DS_EXIT_FAILURE;
    }
    char root[PATH_MAX];
    if (!options.root) options.root = default_root(root);
    int status = command->run(&options, &log);
    if (log.file && (ferror(log.file) | fclose(log.file))) {
        fprintf(stderr, "droneshow: error: cannot write `%s`\n", options.log_file);
        return DS_EXIT_FAILURE;
    }
    return status;
}

int main(int argc, char **argv) {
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
