/* A draft is a file that is written beside its target, as TARGET.PID-N.tmp, and then renamed over it. Its writer holds
 * a lock on it, which ends with the process. So a draft that is not locked was left by a kill, and can be removed.
 *
 * After any failure here, errno has the cause. */
#ifndef VOLERY_OS_DRAFT_H
#define VOLERY_OS_DRAFT_H

#include "file.h"

typedef struct vy_draft {
    int descriptor; /* holds the lock, so close it last */
    char name[VY_PATH_SIZE + 64];
} vy_draft;

/* Creates `name` and returns a descriptor of it, or -1. If the name is taken it must fail with EEXIST. */
typedef int vy_draft_maker(const char *name, const void *user);

/* Removes the target's abandoned drafts, and makes a new one. With a null `make` it is an empty file, open for reading
 * and writing, with the target's permissions. */
bool vy_draft_create(vy_draft *draft, const char *target, vy_draft_maker *make, const void *user);
/* The same for a folder, in which files wait for one another. */
bool vy_draft_create_folder(vy_draft *draft, const char *target);

/* A stream that writes to the draft, or null. Close it before the commit. */
FILE *vy_draft_stream(const vy_draft *draft);

/* Gives a file the mode of `target`, if that exists, and its owner and group as far as this user may. */
void vy_copy_permissions(const char *target, int descriptor);

/* Puts the draft in the target's place, and on the disk. After a failure, too, the draft is closed and gone. */
bool vy_draft_commit(vy_draft *draft, const char *target);
/* Keeps errno. */
void vy_draft_discard(vy_draft *draft);

/* Puts on the disk the names in the folder that holds `path`. */
bool vy_sync_folder_of(const char *path);

typedef enum vy_link_end { VY_LINK_FAILED, VY_LINK_TO_NAME, VY_LINK_TO_DESCRIPTOR, VY_LINK_TO_SPECIAL } vy_link_end;

/* Follows symbolic links to the name that a draft must replace, which need not exist. A link such as /dev/stdout leads
 * to an open file instead, and a folder, a pipe or a device is special. Neither can be replaced. */
vy_link_end vy_follow_links(const char *path, char target[VY_PATH_SIZE]);

#endif
