/* What the Windows files share. */
#ifndef DRONESHOW_OS_WINDOWS_WIN32_H
#define DRONESHOW_OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os/host.h"

/* Sets errno from GetLastError, and returns false. */
bool os_fail(void);

bool os_widen(const char *text, wchar_t wide[OS_PATH_SIZE]);

#endif
