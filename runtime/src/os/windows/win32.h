/* The Windows API, and what its users here share. Our paths are UTF-8, and our causes of failure are errno's. */
#ifndef VOLERY_OS_WIN32_H
#define VOLERY_OS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

#include "../file.h"

/* We never stand in the way of another program that reads, replaces or removes a file. */
enum { VY_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

/* A full path in UTF-16, in the form that has no limit of 260 characters. */
typedef struct vy_wide_path {
    wchar_t text[VY_PATH_SIZE + 128];
    bool is_device; /* such as NUL, CON or a named pipe */
} vy_wide_path;

bool vy_widen(const char *path, vy_wide_path *wide);
/* Sets errno from GetLastError, and returns false. */
bool vy_win32_failed(void);
/* A descriptor in binary mode that owns the handle, or -1. INVALID_HANDLE_VALUE means that the last call failed. */
int vy_descriptor_of(HANDLE handle);
/* CreateFileW, as such a descriptor. */
int vy_win32_open(const vy_wide_path *path, DWORD access, DWORD disposition, DWORD flags);
HANDLE vy_handle_of(int descriptor);

#endif
