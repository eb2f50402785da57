#include "cli/options.h"

#include <errno.h>
#include <inttypes.h>
#include <show/inspect.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "show/suggest.h"

typedef enum option_kind { FLAG, TEXT, COUNT, NUMBER, SIZE, ISA, LEVEL } option_kind;

typedef struct option {
    const char *name, *value_name;
    unsigned commands;
    option_kind kind;
    size_t offset;
    uint64_t least, most; /* of a COUNT, a NUMBER or a SIZE's sides */
    const char *help;
} option;

#define AT(member) offsetof(ds_options, member)

enum { SHOWS = DS_PLAY | DS_SIM | DS_RENDER | DS_CHECK, ALL = SHOWS | DS_NEW, MAX_SECONDS = 70000000 };
enum { DRAWS = DS_PLAY | DS_RENDER, MAX_SIDE = 16384, MAX_FRAMES = 120 };

static const option table[] = {
    {"--json", NULL, DS_SIM, FLAG, AT(json), 0, 0, "print times and swarm figures as JSON"},
    {"--until", "SECONDS", DS_SIM | DS_PLAY, NUMBER, AT(until), 0, MAX_SECONDS,
     "stop at this show time, looping if need be"},
    {"--dump", "FILE.csv", DS_SIM | DS_PLAY, TEXT, AT(dump), 0, 0, "write the final state, a row a drone"},
    {"--inspect", NULL, DS_SIM | DS_PLAY, FLAG, AT(inspect), 0, 0, "let `volery inspect` look in; sim keeps real time"},
    {"--save", "FILE", DS_SIM, TEXT, AT(save), 0, 0, "write a snapshot of the final state"},
    {"--load", "FILE", DS_SIM, TEXT, AT(load), 0, 0, "carry on from a snapshot, with its drones and its seed"},
    {"--profile", NULL, DS_SIM, FLAG, AT(profile), 0, 0, "print the time that each system took"},
    {"--trace", "FILE", DS_SIM, TEXT, AT(trace), 0, 0, "write a Chrome trace, which Perfetto opens"},

    {"--output", "FILE", DS_RENDER, TEXT, AT(output), 0, 0, "or -o: a .png, .mp4, .mov, .mkv, .webm, .gif or FOLDER/"},
    {"--audio", "FILE", DS_RENDER, TEXT, AT(audio), 0, 0, "music for the video, which starts with the show"},
    {"--at", "SECONDS", DRAWS, NUMBER, AT(at), 0, MAX_SECONDS, "show just this moment"},
    {"--sheet", NULL, DS_RENDER, FLAG, AT(sheet), 0, 0, "make one picture of all the sequences"},
    {"--frames", "N", DS_RENDER, COUNT, AT(frames), 2, MAX_FRAMES, "with --sheet: N moments from --from to --to"},
    {"--benchmark", NULL, DS_RENDER, FLAG, AT(benchmark), 0, 0, "print frames a second for each sequence"},
    {"--from", "SECONDS", DRAWS, NUMBER, AT(from), 0, MAX_SECONDS, "start at this show time"},
    {"--to", "SECONDS", DS_RENDER, NUMBER, AT(to), 0, MAX_SECONDS, "end at this one (default: the timeline's end)"},
    {"--fps", "N", DRAWS, NUMBER, AT(fps), 1, 1000, "frames a second (default: 30, or in a window the display's)"},
    {"--size", "WIDTHxHEIGHT", DRAWS, SIZE, AT(size), 1, MAX_SIDE, "in pixels (default: the config's window)"},
    {"--fullscreen", NULL, DS_PLAY, FLAG, AT(fullscreen), 0, 0, "fill the screen"},
    {"--no-glow", NULL, DRAWS, FLAG, AT(look.no_glow), 0, 0, "draw no halo round bright drones"},
    {"--no-antialiasing", NULL, DRAWS, FLAG, AT(look.no_antialiasing), 0, 0, "rougher edges; much faster with no GPU"},
    {"--no-lod", NULL, DRAWS, FLAG, AT(look.no_lod), 0, 0, "draw even distant drones in full detail"},
    {"--no-culling", NULL, DRAWS, FLAG, AT(look.no_culling), 0, 0, "draw even the drones that are out of view"},
    {"--debug-view", NULL, DRAWS, FLAG, AT(look.debug_view), 0, 0, "draw the grid, and forces on some drones"},

    {"--root", "DIR", SHOWS, TEXT, AT(root), 0, 0, "the folder that holds data/ (default: here, or the built-in show)"},
    {"--timeline", "NAME|FILE", SHOWS, TEXT, AT(timeline), 0, 0, "play this instead of the config's timeline"},
    {"--prefab", "NAME|FILE", SHOWS, TEXT, AT(prefab), 0, 0, "spawn this instead of the config's prefab"},
    {"--drones", "N", SHOWS, COUNT, AT(drones), 0, DS_MAX_DRONES, "start with this many (default: the config's)"},
    {"--threads", "N", SHOWS, COUNT, AT(threads), 1, VY_MAX_THREADS, "default: one for each processor"},
    {"--seed", "N", SHOWS, COUNT, AT(seed), 0, UINT64_MAX, "for all that is random (default: 1)"},
    {"--isa", "NAME", SHOWS, ISA, AT(isa), 0, 0, "baseline, avx2 or avx512 (default: the best that runs here)"},
    {"--log-level", "LEVEL", ALL, LEVEL, AT(log_level), 0, 0, "debug, info, warning (the default) or error"},
    {"--log-file", "FILE", ALL, TEXT, AT(log_file), 0, 0, "also append messages to this file"},
    {"--help", NULL, ALL, FLAG, AT(help), 0, 0, "print this, or a command's options"},
    {"--version", NULL, ALL, FLAG, AT(version), 0, 0, "print the version"},
    {0},
};

/* Returns false, for the caller to pass on. */
static OS_PRINTF(1, 2) bool refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("droneshow: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nTry `droneshow --help`.\n", stderr);
    va_end(arguments);
    return false;
}

int ds_options_refuse(const char *message) {
    refuse("%s", message);
    return DS_EXIT_USAGE;
}

static bool read_count(const option *row, const char *text, ds_count *count) {
    errno = 0;
    *count = (ds_count){true, strtoull(text, NULL, 10)};
    bool digits = strspn(text, "0123456789") == strlen(text);
    if (digits && !errno && count->value >= row->least && count->value <= row->most) return true;
    return refuse("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not `%s`", row->name, row->least, row->most,
                  text);
}

/* The program never leaves the C locale, so strtod reads a decimal point. */
static bool read_number(const option *row, const char *text, ds_number *number) {
    char *end = NULL;
    *number = (ds_number){true, strtod(text, &end)};
    bool decimal = !*end && strspn(text, "0123456789.eE+-") == strlen(text);
    if (decimal && number->value >= (double)row->least && number->value <= (double)row->most) return true;
    return refuse("%s takes a number from %" PRIu64 " to %" PRIu64 ", not `%s`", row->name, row->least, row->most,
                  text);
}

static bool read_size(const option *row, const char *text, ds_size *size) {
    char *end = NULL;
    unsigned long width = strtoul(text, &end, 10);
    unsigned long height = *end == 'x' || *end == 'X' ? strtoul(end + 1, &end, 10) : 0;
    *size = (ds_size){(int)width, (int)height};
    bool plain = !*end && strspn(text, "0123456789xX") == strlen(text);
    if (plain && width >= row->least && height >= row->least && width <= row->most && height <= row->most) return true;
    return refuse("%s takes a size such as 1920x1080, with sides from %" PRIu64 " to %" PRIu64 ", not `%s`", row->name,
                  row->least, row->most, text);
}

static bool read_isa(const char *text, vy_isa *isa) {
    for (*isa = VY_ISA_BASELINE; *isa <= VY_ISA_AVX512; ++*isa) {
        if (strcmp(text, vy_isa_name(*isa)) == 0) return true;
    }
    return refuse("--isa takes baseline, avx2 or avx512, not `%s`", text);
}

static bool read_level(const char *text, vy_log_level *level) {
    for (*level = VY_LOG_DEBUG; *level <= VY_LOG_ERROR; ++*level) {
        if (strcmp(text, ds_log_level_name(*level)) == 0) return true;
    }
    return refuse("--log-level takes debug, info, warning or error, not `%s`", text);
}

static bool read_value(const option *row, const char *text, ds_options *options) {
    void *member = (char *)options + row->offset;
    if (row->kind == FLAG && text) return refuse("%s takes no value", row->name);
    if (row->kind != FLAG && (!text || !*text)) return refuse("%s needs a value: %s", row->name, row->value_name);
    switch (row->kind) {
    case FLAG: *(bool *)member = true; break;
    case TEXT: *(const char **)member = text; break;
    case COUNT: return read_count(row, text, member);
    case NUMBER: return read_number(row, text, member);
    case SIZE: return read_size(row, text, member);
    case ISA: return read_isa(text, member);
    case LEVEL: return read_level(text, member);
    }
    return true;
}

static const option *find_option(const char *argument) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    ds_suggestion suggestion = {.wanted = name};
    for (const option *row = table; row->name; row++) {
        if (strcmp(row->name, name) == 0) return row;
        ds_suggest(&suggestion, row->name);
    }
    refuse("there is no option %s%s", name, suggestion.text);
    return NULL;
}

static const ds_command *find_command(const char *name) {
    ds_suggestion suggestion = {.wanted = name};
    for (const ds_command *command = ds_commands; command->name; command++) {
        if (strcmp(command->name, name) == 0) return command;
        ds_suggest(&suggestion, command->name);
    }
    refuse("there is no command `%s`%s", name, suggestion.text);
    return NULL;
}

/* Options may come before the command, so whether it takes them is known only at the end. */
static bool takes_all(const ds_command *command, const bool *given, const ds_options *options) {
    for (const option *row = table; row->name; row++) {
        if (given[row - table] && !(row->commands & command->bit))
            return refuse("`droneshow %s` does not take %s", command->name, row->name);
    }
    return !command->operand || options->operand || refuse("`droneshow %s` needs %s", command->name, command->operand);
}

const ds_command *ds_options_parse(int argc, char **argv, ds_options *options) {
    *options = (ds_options){.log_level = VY_LOG_WARNING, .seed.value = 1};
    const ds_command *command = NULL;
    bool given[sizeof table / sizeof *table] = {0};
    for (int at = 1; at < argc; at++) {
        const char *argument = strcmp(argv[at], "-h") == 0   ? "--help"
                               : strcmp(argv[at], "-o") == 0 ? "--output"
                                                             : argv[at];
        if (argument[0] == '-') {
            const option *row = find_option(argument);
            if (!row) return NULL;
            const char *equals = strchr(argument, '=');
            const char *value = equals ? equals + 1 : NULL;
            if (!value && row->kind != FLAG && at + 1 < argc && strncmp(argv[at + 1], "--", 2) != 0) value = argv[++at];
            if (!read_value(row, value, options)) return NULL;
            given[row - table] = true;
        } else if (!command) {
            command = find_command(argument);
            if (!command) return NULL;
        } else if (command->operand && !options->operand) {
            options->operand = argument;
        } else {
            refuse("`droneshow %s` did not expect `%s`", command->name, argument);
            return NULL;
        }
    }
    options->named_command = command != NULL;
    if (!command) command = ds_commands;
    return options->help || options->version || takes_all(command, given, options) ? command : NULL;
}

static void print_row(const char *name, const char *value, const char *help) {
    char left[64];
    snprintf(left, sizeof left, "%s %s", name, value ? value : "");
    printf("  %-22s %s\n", left, help);
}

void ds_options_help(const ds_command *command) {
    if (command) {
        printf("usage: droneshow %s%s%s [options]\n\n%s\n", command->name, command->operand ? " " : "",
               command->operand ? command->operand : "", command->summary);
    } else {
        printf("usage: droneshow [command] [options]\n\ncommands (the default is %s):\n", ds_commands->name);
        for (const ds_command *each = ds_commands; each->name; each++)
            print_row(each->name, each->operand, each->summary);
    }
    puts("\noptions:");
    unsigned wanted = command ? command->bit : SHOWS;
    for (const option *row = table; row->name; row++) {
        if ((row->commands & wanted) == wanted) print_row(row->name, row->value_name, row->help);
    }
}

ds_script_options ds_options_for_script(const ds_options *options, ds_reporter reporter) {
    return (ds_script_options){
        .root = options->root, .timeline = options->timeline, .prefab = options->prefab, .reporter = reporter};
}

static size_t save_nothing(void *user, void *bytes, size_t capacity) {
    (void)user, (void)bytes, (void)capacity;
    return 0;
}

static void load_nothing(void *user, const void *bytes, size_t size) {
    (void)user, (void)bytes, (void)size;
}

/* Neither resource has a past, and these hooks say so, which lets a replay run the systems that use them. */
static vy_status inspect(vy_world *world) {
    const vy_snapshot_hook hooks[] = {{"Programme", save_nothing, NULL, load_nothing, NULL},
                                      {"Scratch", save_nothing, NULL, load_nothing, NULL}};
    return show_inspect(world, &(vy_inspect_options){.title = "droneshow", .hooks = hooks, .hook_count = 2});
}

ds_show_options ds_options_for_show(const ds_options *options, const ds_script *script, ds_reporter reporter) {
    uint32_t usual = ds_script_config(script)->spawn.initialSpawnCount;
    return (ds_show_options){.drones = options->drones.given ? (uint32_t)options->drones.value : usual,
                             .threads = (uint32_t)options->threads.value,
                             .seed = options->seed.value,
                             .isa = options->isa,
                             .inspect = options->inspect ? inspect : NULL,
                             .reporter = reporter};
}
