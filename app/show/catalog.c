#include "show/catalog.h"

#include <show.h>
#include <stdio.h>
#include <string.h>

#include "show/suggest.h"

static show_Named *read_name(const char *path, vy_error *error) {
    void *named = NULL;
    vy_json_load(&show_Named_type, path, NULL, &named, error);
    return named;
}

static void report_missing(ds_paths files, const ds_wanted *wanted) {
    ds_suggestion suggestion = {.wanted = wanted->name};
    char names[256] = "";
    vy_status unread = VY_OK;
    for (size_t k = 0; k < files.count; k++) {
        vy_error error;
        show_Named *named = read_name(files.items[k], &error);
        if (!named) {
            ds_report(wanted->asker->reporter, VY_LOG_ERROR, &error);
            unread = error.status;
            continue;
        }
        ds_suggest(&suggestion, named->name);
        size_t used = strlen(names);
        if (used + strlen(named->name) + sizeof "; it has ``" < sizeof names)
            snprintf(names + used, sizeof names - used, "%s`%s`", used ? ", " : "; it has ", named->name);
        vy_json_free(named);
    }
    /* The name is most likely right, and in the file that is broken. */
    if (unread != VY_OK && !suggestion.text[0]) {
        if (wanted->asker->status == VY_OK) wanted->asker->status = unread;
        return;
    }
    ds_source_problem(wanted->asker, VY_LOG_ERROR, wanted->json_path, "no %s%s in `%s` is named `%s`%s", wanted->kind,
                      unread != VY_OK ? " that can be read" : "", wanted->folder, wanted->name,
                      suggestion.text[0] ? suggestion.text : names);
}

const char *ds_catalog_find(ds_paths files, const ds_wanted *wanted) {
    const char *found = NULL;
    for (size_t k = 0; k < files.count; k++) {
        show_Named *named = read_name(files.items[k], NULL);
        bool matches = named && strcmp(named->name, wanted->name) == 0;
        vy_json_free(named);
        if (matches && found) {
            ds_source twin = {.type = &show_Named_type, .path = files.items[k], .reporter = wanted->asker->reporter};
            ds_source_problem(&twin, VY_LOG_WARNING, "name", "`%s` has the same name, and is used instead; rename one",
                              found);
        } else if (matches) {
            found = files.items[k];
        }
    }
    if (!found) report_missing(files, wanted);
    return found;
}

bool ds_catalog_has_name(const char *path) {
    show_Named *named = read_name(path, NULL);
    bool readable = named != NULL;
    vy_json_free(named);
    return readable;
}
