/* Only the holder of a draft's lock renames or removes it, and only after seeing that the name still leads to what it
 * locked. The locks are flock's, since those belong to a descriptor, and so keep threads apart too. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "../draft_name.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* Emscripten's flock does nothing and reports success, which would make every draft look abandoned. */
static bool lock(int descriptor) {
#ifdef __EMSCRIPTEN__
    (void)descriptor;
    errno = ENOSYS;
    return false;
#else
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0;
#endif
}

static int open_folder_of(const char *path) {
    char folder[VY_PATH_SIZE + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(vy_last_part(path) - path), path);
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool leads_to(int folder, const char *name, int descriptor) {
    struct stat named, opened;
    return fstatat(folder, name, &named, AT_SYMLINK_NOFOLLOW) == 0 && fstat(descriptor, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/* The listing owns the descriptor, even after a failure. */
static DIR *list(int descriptor) {
    DIR *listing = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!listing && descriptor >= 0) close(descriptor);
    return listing;
}

/* The caller holds its lock. */
static void remove_draft(int folder, const char *name) {
    if (unlinkat(folder, name, 0) == 0) return;
    DIR *files = list(openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!files) return;
    for (const struct dirent *file; (file = readdir(files));) unlinkat(dirfd(files), file->d_name, 0);
    closedir(files);
    unlinkat(folder, name, AT_REMOVEDIR);
}

static void remove_if_abandoned(int folder, const char *name, mode_t type) {
    struct stat about;
    if (fstatat(folder, name, &about, AT_SYMLINK_NOFOLLOW) != 0 || (about.st_mode & S_IFMT) != type) return;
    /* NFS locks only what is open for writing, but a folder or a read-only draft cannot be. */
    const int flags = O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    int descriptor = openat(folder, name, O_WRONLY | flags);
    if (descriptor < 0) descriptor = openat(folder, name, O_RDONLY | flags);
    if (descriptor < 0) return;
    if (lock(descriptor) && leads_to(folder, name, descriptor)) remove_draft(folder, name);
    close(descriptor);
}

static void sweep(const char *target, mode_t type) {
    DIR *folder = list(open_folder_of(target));
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (vy_is_draft_of(target, entry->d_name)) remove_if_abandoned(dirfd(folder), entry->d_name, type);
    }
    closedir(folder);
}

static bool create(vy_draft *draft, const char *target, mode_t type, vy_draft_maker *make, const void *user) {
    sweep(target, type);
    for (int attempt = 0; attempt < VY_DRAFT_ATTEMPTS; attempt++) {
        vy_draft_name(draft, target, (unsigned long)getpid(), attempt);
        draft->descriptor = make(draft->name, user);
        if (draft->descriptor < 0 && errno != EEXIST) return false;
        if (draft->descriptor < 0) continue;
        /* Until it is locked, another writer's sweep may take it. Where there are no locks, nothing is swept. */
        bool taken = !lock(draft->descriptor) && errno == EWOULDBLOCK;
        if (!taken && leads_to(AT_FDCWD, draft->name, draft->descriptor)) return true;
        close(draft->descriptor);
    }
    draft->descriptor = -1;
    errno = EEXIST;
    return false;
}

/* One that replaces a file is private until it has that file's permissions. */
static int make_file(const char *name, const void *target) {
    int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, access(target, F_OK) == 0 ? 0600 : 0666);
    if (descriptor >= 0) vy_copy_permissions(target, descriptor);
    return descriptor;
}

bool vy_draft_create(vy_draft *draft, const char *target, vy_draft_maker *make, const void *user) {
    return create(draft, target, S_IFREG, make ? make : make_file, make ? user : target);
}

static int make_folder(const char *name, const void *user) {
    (void)user;
    if (mkdir(name, 0700) != 0) return -1;
    int descriptor = open(name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 && errno == ENOENT) errno = EEXIST; /* it was swept, so try the next name */
    return descriptor;
}

bool vy_draft_create_folder(vy_draft *draft, const char *target) {
    return create(draft, target, S_IFDIR, make_folder, NULL);
}

void vy_copy_permissions(const char *target, int descriptor) {
    struct stat old;
    if (stat(target, &old) != 0) return;
    bool has_group = fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
    /* Another group gets no more than everyone had. */
    mode_t allowed = has_group ? 0777 : 0707 | (old.st_mode & 07) << 3;
    fchmod(descriptor, old.st_mode & allowed);
}

bool vy_sync_folder_of(const char *path) {
    /* Some file systems cannot sync a folder, and nobody can sync one that they may not read. */
    int folder = open_folder_of(path);
    if (folder < 0) return errno == EACCES;
    bool synced = fsync(folder) == 0 || errno == EINVAL;
    int cause = errno;
    close(folder);
    errno = cause;
    return synced;
}

/* On macOS, fsync leaves the data in the drive's cache. Not every file system there can do better. */
static bool reach_disk(int descriptor) {
#ifdef F_FULLFSYNC
    if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
    return fsync(descriptor) == 0;
}

bool vy_draft_commit(vy_draft *draft, const char *target) {
    if (!reach_disk(draft->descriptor) || rename(draft->name, target) != 0) {
        vy_draft_discard(draft);
        return false;
    }
    close(draft->descriptor);
    draft->descriptor = -1;
    return vy_sync_folder_of(target);
}

void vy_draft_discard(vy_draft *draft) {
    int cause = errno;
    remove_draft(AT_FDCWD, draft->name);
    close(draft->descriptor);
    draft->descriptor = -1;
    errno = cause;
}

static vy_link_end fail(int cause) {
    errno = cause;
    return VY_LINK_FAILED;
}

vy_link_end vy_follow_links(const char *path, char target[VY_PATH_SIZE]) {
    if (!*path) return fail(ENOENT);
    if (snprintf(target, VY_PATH_SIZE, "%s", path) >= VY_PATH_SIZE) return fail(ENAMETOOLONG);
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat link, proc;
        if (lstat(target, &link) != 0) return errno == ENOENT ? VY_LINK_TO_NAME : VY_LINK_FAILED;
        if (!S_ISLNK(link.st_mode)) return S_ISREG(link.st_mode) ? VY_LINK_TO_NAME : VY_LINK_TO_SPECIAL;
        if (lstat("/proc/self", &proc) == 0 && proc.st_dev == link.st_dev) return VY_LINK_TO_DESCRIPTOR;
        char next[VY_PATH_SIZE];
        ssize_t length = readlink(target, next, sizeof next);
        if (length <= 0) return VY_LINK_FAILED;
        size_t start = *next == '/' ? 0 : (size_t)(vy_last_part(target) - target);
        if (start + (size_t)length >= VY_PATH_SIZE) return fail(ENAMETOOLONG);
        memcpy(target + start, next, (size_t)length);
        target[start + (size_t)length] = '\0';
    }
    return fail(ELOOP);
}
