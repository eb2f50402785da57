/* The command line. An option is a member here and a row of the table in options.c. */
#ifndef DRONESHOW_CLI_OPTIONS_H
#define DRONESHOW_CLI_OPTIONS_H

#include "show/log.h"
#include "show/show.h"

enum { DS_EXIT_OK, DS_EXIT_FAILURE, DS_EXIT_USAGE };

/* A bit for each command, so that an option can list those that take it. */
enum { DS_PLAY = 1, DS_SIM = 2, DS_RENDER = 4, DS_CHECK = 8, DS_NEW = 16 };

typedef struct ds_count {
    bool given;
    uint64_t value;
} ds_count;

typedef struct ds_number {
    bool given;
    double value;
} ds_number;

typedef struct ds_size {
    int width, height; /* zero when not given */
} ds_size;

typedef struct ds_look {
    bool no_glow, no_antialiasing, no_culling, no_lod, debug_view;
} ds_look;

typedef struct ds_options {
    const char *operand; /* for a command that takes one */
    const char *root, *timeline, *prefab;
    ds_count drones, threads, seed;
    vy_isa isa;
    vy_log_level log_level;
    const char *log_file;
    bool inspect, help, version;
    bool named_command; /* false when the default command runs */

    /* sim */
    bool json, profile;
    ds_number until;
    const char *dump, *trace, *save, *load;

    /* play and render */
    const char *output, *audio;
    ds_number at, from, to, fps;
    ds_count frames;
    ds_size size;
    ds_look look;
    bool sheet, benchmark, fullscreen;
} ds_options;

typedef struct ds_command {
    const char *name;
    unsigned bit;
    const char *operand; /* such as "DIR", or null when it takes none */
    const char *summary;
    int (*run)(const ds_options *options, ds_log *log); /* returns the exit status */
} ds_command;

/* The table is in commands.c, and ends with a null name. The first command is the default. */
extern const ds_command ds_commands[];

/* Returns null, having said why, on bad usage. */
const ds_command *ds_options_parse(int argc, char **argv, ds_options *options);
/* For options that do not go together. Says so, and returns DS_EXIT_USAGE. */
int ds_options_refuse(const char *message);
/* Of one command, or of the program when that is null. */
void ds_options_help(const ds_command *command);

/* What the options ask of the show's library. `root` is never null once a command runs. */
ds_script_options ds_options_for_script(const ds_options *options, ds_reporter reporter);
ds_show_options ds_options_for_show(const ds_options *options, const ds_script *script, ds_reporter reporter);

#endif
