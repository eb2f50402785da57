/* droneshow new. The folder may exist and hold other things, but no file is replaced, and a failure leaves nothing. */
#include <errno.h>
#include <string.h>

#include "cli/commands.h"
#include "os/host.h"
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
    os_remove(path);
    return false;
}

static bool make_folders_of(writer *self, char *path) {
    for (char *at = path + os_root_length(path); *at; at++) {
        char separator = *at;
        if (!os_is_separator(separator)) continue;
        *at = '\0';
        bool there = ds_path_exists(path) || (os_make_folder(path) ? note_made(self, path) : fail(self, path));
        *at = separator;
        if (!there) return false;
    }
    return true;
}

static bool write_file(writer *self, const char *folder, const ds_starter_file *file) {
    char path[OS_PATH_SIZE];
    const char *slash = os_ends_in_separator(folder) ? "" : "/";
    if (snprintf(path, sizeof path, "%s%s%s", folder, slash, file->path) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return fail(self, file->path);
    }
    if (!make_folders_of(self, path)) return false;
    FILE *stream = os_open(path, OS_CREATE);
    if (!stream) return fail(self, path);
    bool noted = note_made(self, path);
    bool written = fwrite(file->bytes, 1, file->size, stream) == file->size;
    return (fclose(stream) == 0 && written) ? noted : fail(self, path);
}

int ds_new(const ds_options *options, ds_log *log) {
    const char *folder = options->operand;
    if (!*folder) return ds_options_refuse("`droneshow new` needs DIR");
    writer self = {.reporter = ds_log_reporter(log)};
    bool succeeded = true;
    for (const ds_starter_file *file = ds_starter_files; succeeded && file->path; file++)
        succeeded = write_file(&self, folder, file);
    for (size_t k = self.made.count; !succeeded && k > 0; k--) os_remove(self.made.items[k - 1]);
    ds_paths_free(&self.made);
    if (!succeeded) return DS_EXIT_FAILURE;

    fputs("Made a show. To watch it:\n\n  cd ", stdout);
    os_print_quoted(folder);
    puts("\n  droneshow\n\nThen edit data/timeline/show.json; the window follows each save.\n"
         "schemas/components.md lists all that a sequence can hold.");
    return DS_EXIT_OK;
}
