/* On Windows the lock is the open handle itself: a sweep asks for a draft all to itself, which fails while it is open.
 */
#include "../draft_name.h"

#include <errno.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#include "win32.h"

/* A virus scanner, an indexer or a reader of ours holds a file for a moment, and then it cannot be replaced. */
enum { BUSY_PAUSE_MS = 10, BUSY_ATTEMPTS = 200 };

typedef void entry_visitor(const char *path, DWORD attributes, const void *user);

/* `folder` is its first `length` bytes: empty, or ending with a separator. */
static void list(const char *folder, size_t length, entry_visitor *visit, const void *user) {
    char path[VY_PATH_SIZE + 4 * MAX_PATH];
    vy_wide_path pattern;
    (void)snprintf(path, sizeof path, "%.*s*", (int)length, folder);
    WIN32_FIND_DATAW entry;
    HANDLE listing = vy_widen(path, &pattern) ? FindFirstFileW(pattern.text, &entry) : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE) return;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, path + length, 3 * MAX_PATH, NULL, NULL))
            visit(path, entry.dwFileAttributes, user);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

static void remove_file(const char *path, DWORD attributes, const void *user) {
    (void)user;
    vy_wide_path wide;
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY) && vy_widen(path, &wide)) DeleteFileW(wide.text);
}

static void empty_folder(const char *name) {
    char folder[VY_PATH_SIZE + 128];
    list(folder, (size_t)snprintf(folder, sizeof folder, "%s/", name), remove_file, NULL);
}

typedef struct sweep {
    const char *target;
    DWORD type; /* FILE_ATTRIBUTE_DIRECTORY, or 0 for files */
} sweep;

static void remove_if_abandoned(const char *path, DWORD attributes, const void *user) {
    const sweep *self = user;
    vy_wide_path wide;
    if ((attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) != self->type) return;
    if (!vy_is_draft_of(self->target, vy_last_part(path)) || !vy_widen(path, &wide)) return;
    DWORD flags = FILE_FLAG_OPEN_REPARSE_POINT | (self->type ? FILE_FLAG_BACKUP_SEMANTICS : FILE_FLAG_DELETE_ON_CLOSE);
    HANDLE handle = CreateFileW(wide.text, DELETE, 0, NULL, OPEN_EXISTING, flags, NULL);
    if (handle == INVALID_HANDLE_VALUE) return;
    CloseHandle(handle);
    if (!self->type) return;
    empty_folder(path);
    RemoveDirectoryW(wide.text);
}

static bool create(vy_draft *draft, const char *target, DWORD type, vy_draft_maker *make, const void *user) {
    list(target, (size_t)(vy_last_part(target) - target), remove_if_abandoned, &(sweep){target, type});
    for (int attempt = 0; attempt < VY_DRAFT_ATTEMPTS; attempt++) {
        vy_draft_name(draft, target, GetCurrentProcessId(), attempt);
        draft->descriptor = make(draft->name, user);
        /* A name that is being removed is refused as if it were forbidden. */
        bool taken = errno == EEXIST || errno == EBUSY || (errno == EACCES && attempt < 16);
        if (draft->descriptor >= 0 || !taken) break;
    }
    return draft->descriptor >= 0;
}

static int make_file(const char *name, const void *target) {
    vy_wide_path wide;
    int descriptor = vy_widen(name, &wide) ? vy_win32_open(&wide, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, 0) : -1;
    if (descriptor >= 0) vy_copy_permissions(target, descriptor);
    return descriptor;
}

bool vy_draft_create(vy_draft *draft, const char *target, vy_draft_maker *make, const void *user) {
    return create(draft, target, 0, make ? make : make_file, make ? user : target);
}

static int make_folder(const char *name, const void *user) {
    (void)user;
    vy_wide_path wide;
    if (!vy_widen(name, &wide) || !(CreateDirectoryW(wide.text, NULL) || vy_win32_failed())) return -1;
    int descriptor = vy_win32_open(&wide, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (descriptor < 0 && errno == ENOENT) errno = EEXIST; /* it was swept, so try the next name */
    return descriptor;
}

bool vy_draft_create_folder(vy_draft *draft, const char *target) {
    return create(draft, target, FILE_ATTRIBUTE_DIRECTORY, make_folder, NULL);
}

void vy_copy_permissions(const char *target, int descriptor) {
    vy_wide_path wide;
    DWORD security[1024], size = 0;
    if (!vy_widen(target, &wide)) return;
    if (!GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, security, sizeof security, &size)) return;
    HANDLE handle = ReOpenFile(vy_handle_of(descriptor), WRITE_DAC, VY_SHARE_ALL, 0);
    if (handle == INVALID_HANDLE_VALUE) return;
    SetKernelObjectSecurity(handle, DACL_SECURITY_INFORMATION, security);
    CloseHandle(handle);
}

/* NTFS keeps names in its journal, and there is no call for a folder. */
bool vy_sync_folder_of(const char *path) {
    (void)path;
    return true;
}

static bool replace(const char *name, const char *target) {
    vy_wide_path from, to;
    if (!vy_widen(name, &from) || !vy_widen(target, &to)) return false;
    for (int attempt = 0; !MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);) {
        vy_win32_failed();
        DWORD attributes = GetFileAttributesW(to.text);
        bool is_read_only = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY;
        if ((errno != EACCES && errno != EBUSY) || is_read_only || ++attempt == BUSY_ATTEMPTS) return false;
        Sleep(BUSY_PAUSE_MS);
    }
    return true;
}

bool vy_draft_commit(vy_draft *draft, const char *target) {
    if (!(FlushFileBuffers(vy_handle_of(draft->descriptor)) || vy_win32_failed()) || !replace(draft->name, target)) {
        vy_draft_discard(draft);
        return false;
    }
    vy_close(draft->descriptor);
    draft->descriptor = -1;
    return true;
}

void vy_draft_discard(vy_draft *draft) {
    int cause = errno;
    vy_wide_path wide;
    if (vy_widen(draft->name, &wide) && !DeleteFileW(wide.text)) {
        empty_folder(draft->name);
        RemoveDirectoryW(wide.text);
    }
    vy_close(draft->descriptor);
    draft->descriptor = -1;
    errno = cause;
}

/* A name with the prefix for long paths takes no forward slash, and callers may append one. */
static const wchar_t *without_prefix(wchar_t *path) {
    if (wcsncmp(path, L"\\\\?\\UNC\\", 8) != 0) return path[5] == L':' ? path + 4 : path;
    path[6] = L'\\';
    return path + 6;
}

static bool resolve(vy_wide_path *link, char target[VY_PATH_SIZE]) {
    int descriptor = vy_win32_open(link, 0, OPEN_EXISTING, 0);
    if (descriptor < 0) return false;
    DWORD length = GetFinalPathNameByHandleW(vy_handle_of(descriptor), link->text, VY_PATH_SIZE, 0);
    if (length >= VY_PATH_SIZE) SetLastError(ERROR_FILENAME_EXCED_RANGE);
    bool resolved =
        (length && length < VY_PATH_SIZE &&
         WideCharToMultiByte(CP_UTF8, 0, without_prefix(link->text), -1, target, VY_PATH_SIZE, NULL, NULL)) ||
        vy_win32_failed();
    vy_close(descriptor);
    return resolved;
}

vy_link_end vy_follow_links(const char *path, char target[VY_PATH_SIZE]) {
    vy_wide_path wide;
    if (snprintf(target, VY_PATH_SIZE, "%s", path) >= VY_PATH_SIZE) {
        errno = ENAMETOOLONG;
        return VY_LINK_FAILED;
    }
    if (!vy_widen(path, &wide)) return VY_LINK_FAILED;
    if (wide.is_device) return VY_LINK_TO_SPECIAL;
    DWORD attributes = GetFileAttributesW(wide.text);
    if (attributes == INVALID_FILE_ATTRIBUTES) return VY_LINK_TO_NAME;
    if (attributes & FILE_ATTRIBUTE_DIRECTORY) return VY_LINK_TO_SPECIAL;
    return !(attributes & FILE_ATTRIBUTE_REPARSE_POINT) || resolve(&wide, target) ? VY_LINK_TO_NAME : VY_LINK_FAILED;
}
