/* droneshow new. The folder may exist and hold other things, but no file is replaced, and a failure leaves nothing. */
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/commands.h"
#include "show/paths.h"
#include "starter/starter.h"

typedef struct writer {
    ds_reporter reporter;
    ds_paths made; /* files and folders, in order */
} writer;

static bool fail(const writer *self, const char *path) {
    ds_say(self->reporter, VY_LOG_ERROR, "cannot make `%s`: %s", path,
           errno == EEXIST ? "it is already there; choose another folder" : strerror(errno));
    return false;
}

static bool note_made(writer *self, const char *path) {
    if (ds_paths_add(&self->made, ".", path)) return true;
    fail(self, path);
    remove(path);
    return false;
}

static bool make_folders_of(writer *self, char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool there = ds_path_exists(path) || (mkdir(path, 0777) == 0 ? note_made(self, path) : fail(self, path));
        *slash = '/';
        if (!there) return false;
    }
    return true;
}

static bool write_file(writer *self, const char *folder, const ds_starter_file *file) {
    char path[PATH_MAX];
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (snprintf(path, sizeof path, "%s%s%s", folder, slash, file->path) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return fail(self, file->path);
    }
    if (!make_folders_of(self, path)) return false;
    FILE *stream = fopen(path, "wxe");
    if (!stream) return fail(self, path);
    bool noted = note_made(self, path);
    bool written = fwrite(file->bytes, 1, file->size, stream) == file->size;
    return (fclose(stream) == 0 && written) ? noted : fail(self, path);
}

/* So that the line can be pasted into a shell. */
static void print_quoted(const char *text) {
    bool plain = !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./")];
    if (!plain) putchar('\'');
    for (; *text; text++) {
        if (*text == '\'') fputs("'\\'", stdout);
        putchar(*text);
    }
    if (!plain) putchar('\'');
}

int ds_new(const ds_options *options, ds_log *log) {
    const char *folder = options->operand;
    if (!*folder) return ds_options_refuse("`droneshow new` needs DIR");
    writer self = {.reporter = ds_log_reporter(log)};
    bool succeeded = true;
    for (const ds_starter_file *file = ds_starter_files; succeeded && file->path; file++)
        succeeded = write_file(&self, folder, file);
    for (size_t k = self.made.count; !succeeded && k > 0; k--) remove(self.made.items[k - 1]);
    ds_paths_free(&self.made);
    if (!succeeded) return DS_EXIT_FAILURE;

    fputs("Made a show. To watch it:\n\n  cd ", stdout);
    print_quoted(folder);
    puts("\n  droneshow\n\nThen edit data/timeline/show.json; the window follows each save.\n"
         "schemas/components.md lists all that a sequence can hold.");
    return DS_EXIT_OK;
}
