#include "output.h"

#include <errno.h>
#include <string.h>

#include "core/file.h"
#include "support.h"

_Static_assert((int)VY_PATH_SIZE == OS_PATH_SIZE, "the runtime's paths and the app's share buffers");

vy_status rd_fail_write(vy_error *error, const char *path, int code) {
    return rd_fail(error, VY_ERROR_IO, path, "cannot write the file: %s",
                   code == ENOENT ? "its folder does not exist; make the folder first" : strerror(code));
}

static vy_status find_target(rd_output *output, const char *path, vy_error *error) {
    if (!path[0]) return rd_fail(error, VY_ERROR_ARGUMENT, NULL, "the name of the output file is empty");
    if (strlen(path) >= OS_PATH_SIZE) return rd_fail_write(error, path, ENAMETOOLONG);
    os_file_info existing;
    if (os_stat(path, &existing)) {
        if (existing.kind != OS_FILE) {
            return rd_fail(error, VY_ERROR_IO, path, "this is %s; give the name of a file",
                           existing.kind == OS_FOLDER ? "a folder" : "a device or a pipe");
        }
        if (!os_can_write(path)) return rd_fail_write(error, path, errno);
    }
    vy_link_end end = vy_follow_links(path, output->target);
    if (end == VY_LINK_FAILED || (end == VY_LINK_TO_DESCRIPTOR && !os_full_path(path, output->target)))
        return rd_fail_write(error, path, errno);
    return VY_OK;
}

vy_status rd_output_open(rd_output *output, const char *path, vy_error *error) {
    output->state = RD_OUTPUT_CLOSED;
    output->path = path;
    vy_status status = find_target(output, path, error);
    if (status) return status;

    char folder[OS_PATH_SIZE];
    os_folder_of(output->target, folder);
    if (os_nameless_open(&output->nameless, folder)) {
        output->state = RD_OUTPUT_NAMELESS;
        (void)snprintf(output->scratch, sizeof output->scratch, "%s", output->nameless.path);
    } else if (vy_draft_create_folder(&output->folder, output->target)) {
        output->state = RD_OUTPUT_IN_FOLDER;
        (void)snprintf(output->scratch, sizeof output->scratch, "%s/part", output->folder.name);
    }
    return output->state ? VY_OK : rd_fail_write(error, path, errno);
}

static bool copy_contents(FILE *copy, const void *path) {
    FILE *source = os_open(path, OS_READ);
    if (!source) return false;
    char block[1 << 16];
    for (size_t count; !ferror(copy) && (count = fread(block, 1, sizeof block, source));)
        (void)fwrite(block, 1, count, copy);
    bool copied = !ferror(source) && !ferror(copy);
    int cause = errno;
    (void)fclose(source);
    errno = cause;
    return copied;
}

static bool put_in_place(const rd_output *output) {
    vy_draft draft;
    if (output->state != RD_OUTPUT_NAMELESS ||
        !vy_draft_create(&draft, output->target, os_nameless_link, &output->nameless))
        return vy_file_replace(output->target, copy_contents, output->scratch) == VY_OK;
    return vy_draft_commit(&draft, output->target);
}

vy_status rd_output_commit(rd_output *output, vy_error *error) {
    if (output->state == RD_OUTPUT_NAMELESS) vy_copy_permissions(output->target, output->nameless.descriptor);
    bool done = put_in_place(output);
    int code = errno;
    rd_output_discard(output);
    return done ? VY_OK : rd_fail_write(error, output->path, code);
}

vy_status rd_output_move(const char *from, const char *to, vy_error *error) {
    bool moved = os_name_is_taken(to) ? vy_file_replace(to, copy_contents, from) == VY_OK : os_rename(from, to);
    return moved ? VY_OK : rd_fail_write(error, to, errno);
}

void rd_output_discard(rd_output *output) {
    if (output->state == RD_OUTPUT_NAMELESS) os_nameless_close(&output->nameless);
    if (output->state == RD_OUTPUT_IN_FOLDER) vy_draft_discard(&output->folder);
    output->state = RD_OUTPUT_CLOSED;
}
