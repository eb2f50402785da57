/* Builds the vy_error that a failed call hands back. Its texts lie in fixed buffers: each always ends with a NUL, and
 * one that is too long is cut between UTF-8 characters, never inside one. */
#ifndef VOLERY_CORE_ERROR_H
#define VOLERY_CORE_ERROR_H

#include "volery/base.h"

#include <stdarg.h>

/* To MinGW's gcc, `printf` means Microsoft's old one, which has no %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define VY_PRINTF(format_index, first_index) __attribute__((format(gnu_printf, format_index, first_index)))
#else
#define VY_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#endif

/* Overwrite `error` with one that has no line, column or path. `file` may be null. They return `status`. */
vy_status vy_error_set(vy_error *error, vy_status status, const char *file, const char *format, ...) VY_PRINTF(4, 5);
vy_status vy_error_vset(vy_error *error, vy_status status, const char *file, const char *format, va_list arguments)
    VY_PRINTF(4, 0);

/* Appends to a string in a buffer of `size` bytes, and cuts at a character boundary. */
void vy_text_append(char *buffer, size_t size, const char *text, size_t length);

/* Whether a byte is the second or a later one of a UTF-8 character. */
static inline bool vy_utf8_continues(char byte) {
    return (byte & 0xc0) == 0x80;
}

#endif
