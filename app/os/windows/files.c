#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>

#include "os/windows/win32.h"

bool os_fail(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME: errno = ENOENT; break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT: errno = EACCES; break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: errno = EEXIST; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: errno = ENOMEM; break;
    case ERROR_DIRECTORY: errno = ENOTDIR; break;
    case ERROR_INVALID_NAME: errno = EINVAL; break;
    case ERROR_NO_UNICODE_TRANSLATION: errno = EILSEQ; break;
    case ERROR_BAD_EXE_FORMAT: errno = ENOEXEC; break;
    default: errno = EIO;
    }
    return false;
}

bool os_widen(const char *text, wchar_t wide[OS_PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, OS_PATH_SIZE) || os_fail();
}

/* `length` is what the call that filled `wide` returned. */
static bool narrow_path(const wchar_t *wide, size_t length, char path[OS_PATH_SIZE]) {
    if (length >= OS_PATH_SIZE) SetLastError(ERROR_INSUFFICIENT_BUFFER);
    if (!length || length >= OS_PATH_SIZE || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, OS_PATH_SIZE, NULL, NULL))
        return os_fail();
    for (char *slash = path; (slash = strchr(slash, '\\'));) *slash = '/';
    return true;
}

bool os_is_separator(char c) {
    return c == '/' || c == '\\';
}

size_t os_root_length(const char *path) {
    if (isalpha((unsigned char)path[0]) && path[1] == ':') return 2 + (size_t)os_is_separator(path[2]);
    if (!os_is_separator(path[0]) || !os_is_separator(path[1])) return os_is_separator(path[0]);
    size_t length = 2; /* \\server\share\ */
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, "/\\");
        length += path[length] != '\0';
    }
    return length;
}

bool os_full_path(const char *path, char full[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE], whole[OS_PATH_SIZE];
    return os_name_is_taken(path) && os_widen(path, wide) &&
           narrow_path(whole, GetFullPathNameW(wide, OS_PATH_SIZE, whole, NULL), full);
}

bool os_program_path(char full[OS_PATH_SIZE]) {
    wchar_t wide[OS_PATH_SIZE];
    return narrow_path(wide, GetModuleFileNameW(NULL, wide, OS_PATH_SIZE), full);
}

const char *os_temporary_folder(void) {
    static char folder[OS_PATH_SIZE];
    wchar_t wide[OS_PATH_SIZE];
    return narrow_path(wide, GetTempPathW(OS_PATH_SIZE, wide), folder) ? folder : ".";
}

/* Windows counts tenths of a microsecond since 1601. */
static int64_t since_1970(uint64_t tenths) {
    return (int64_t)((tenths - UINT64_C(116444736000000000)) * 100);
}

static uint64_t join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

int64_t os_time(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return since_1970(join(now.dwHighDateTime, now.dwLowDateTime));
}

int64_t os_file_time(void) {
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return since_1970(join(now.dwHighDateTime, now.dwLowDateTime));
}

static bool describe(HANDLE file, os_file_info *info) {
    *info = (os_file_info){.kind = OS_SPECIAL};
    if (GetFileType(file) != FILE_TYPE_DISK) return true;
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &about) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return os_fail();
    *info = (os_file_info){.kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
                           .volume = about.dwVolumeSerialNumber,
                           .number = join(about.nFileIndexHigh, about.nFileIndexLow),
                           .size = join(about.nFileSizeHigh, about.nFileSizeLow),
                           .modified = since_1970((uint64_t)times.LastWriteTime.QuadPart),
                           .changed = since_1970((uint64_t)times.ChangeTime.QuadPart)};
    return true;
}

/* It shares everything, so that an editor can save a file while we look at it. */
bool os_stat(const char *path, os_file_info *info) {
    wchar_t wide[OS_PATH_SIZE];
    if (!os_widen(path, wide)) return false;
    HANDLE file = CreateFileW(wide, FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return os_fail();
    bool described = describe(file, info);
    CloseHandle(file);
    return described;
}

bool os_name_is_taken(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    return os_widen(path, wide) && (GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES || os_fail());
}

bool os_can_write(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    if (!os_widen(path, wide)) return false;
    DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES) return os_fail();
    /* On a folder, the read-only mark means only that Explorer shows it specially. */
    if (attributes & FILE_ATTRIBUTE_DIRECTORY || !(attributes & FILE_ATTRIBUTE_READONLY)) return true;
    errno = EACCES;
    return false;
}

bool os_list_folder(const char *folder, bool (*visit)(const char *name, void *user), void *user) {
    char text[OS_PATH_SIZE + 2];
    wchar_t pattern[OS_PATH_SIZE];
    (void)snprintf(text, sizeof text, "%s%s*", folder, os_ends_in_separator(folder) ? "" : "/");
    if (!os_widen(text, pattern)) return false;
    WIN32_FIND_DATAW entry;
    HANDLE listing = FindFirstFileW(pattern, &entry);
    if (listing == INVALID_HANDLE_VALUE) return os_fail();
    bool listed = true;
    do {
        listed = narrow_path(entry.cFileName, wcslen(entry.cFileName), text) && visit(text, user);
    } while (listed && FindNextFileW(listing, &entry));
    listed = listed && (GetLastError() == ERROR_NO_MORE_FILES || os_fail());
    FindClose(listing);
    return listed;
}

bool os_make_folder(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    return os_widen(path, wide) && (CreateDirectoryW(wide, NULL) || os_fail());
}

bool os_remove(const char *path) {
    wchar_t wide[OS_PATH_SIZE];
    return os_widen(path, wide) && (RemoveDirectoryW(wide) || DeleteFileW(wide) || os_fail());
}

bool os_rename(const char *from, const char *to) {
    wchar_t wide_from[OS_PATH_SIZE], wide_to[OS_PATH_SIZE];
    return os_widen(from, wide_from) && os_widen(to, wide_to) &&
           (MoveFileExW(wide_from, wide_to, MOVEFILE_WRITE_THROUGH) || os_fail());
}

FILE *os_open(const char *path, os_open_mode mode) {
    static const int flags[] = {[OS_READ] = O_RDONLY,
                                [OS_WRITE] = O_WRONLY | O_CREAT | O_TRUNC,
                                [OS_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
                                [OS_CREATE] = O_WRONLY | O_CREAT | O_EXCL};
    wchar_t wide[OS_PATH_SIZE];
    int descriptor = os_widen(path, wide) ? _wopen(wide, flags[mode] | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE) : -1;
    if (descriptor < 0) return NULL;
    FILE *stream = _fdopen(descriptor, mode == OS_READ ? "rb" : mode == OS_APPEND ? "ab" : "wb");
    if (!stream) _close(descriptor);
    return stream;
}
