/* Fills in a vy_error and prints it. Nothing here allocates, so running out of memory can be reported too. */
#include "error.h"

#include <stdio.h>
#include <string.h>

void vy_text_append(char *buffer, size_t size, const char *text, size_t length) {
    size_t used = strlen(buffer);
    if (length > size - 1 - used) {
        length = size - 1 - used;
        while (length && vy_utf8_continues(text[length])) length--;
    }
    memcpy(buffer + used, text, length);
    buffer[used + length] = '\0';
}

vy_status vy_error_vset(vy_error *error, vy_status status, const char *file, const char *format, va_list arguments) {
    char message[sizeof error->message + 4]; /* longer, so that the cut can see a whole character */
    (void)vsnprintf(message, sizeof message, format, arguments);
    *error = (vy_error){.status = status};
    vy_text_append(error->message, sizeof error->message, message, strlen(message));
    if (file) vy_text_append(error->file, sizeof error->file, file, strlen(file));
    return status;
}

vy_status vy_error_set(vy_error *error, vy_status status, const char *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vy_error_vset(error, status, file, format, arguments);
    va_end(arguments);
    return status;
}

const char *vy_status_text(vy_status status) {
    switch (status) {
    case VY_OK: return "no error";
    case VY_ERROR_MEMORY: return "out of memory";
    case VY_ERROR_ARGUMENT: return "invalid argument";
    case VY_ERROR_STALE: return "the entity is null or was destroyed";
    case VY_ERROR_ABSENT: return "the entity lacks the component";
    case VY_ERROR_BUSY: return "the world is running its systems";
    case VY_ERROR_CHANGED: return "the world changed its structure during iteration";
    case VY_ERROR_CYCLE: return "an entity would be its own ancestor";
    case VY_ERROR_LIMIT: return "past a limit";
    case VY_ERROR_UNSUPPORTED: return "not supported by this processor or runtime";
    case VY_ERROR_IO: return "cannot read or write the file";
    case VY_ERROR_SYNTAX: return "malformed input";
    case VY_ERROR_TYPE: return "wrong type";
    case VY_ERROR_RANGE: return "out of range";
    case VY_ERROR_UNKNOWN: return "unknown name";
    case VY_ERROR_MISSING: return "a required field is missing";
    }
    return "unknown status";
}

const char *vy_error_format(const vy_error *error, const char *severity, char *text, size_t size) {
    char position[32] = "";
    if (error->line)
        (void)snprintf(position, sizeof position, ":%u:%u", (unsigned)error->line, (unsigned)error->column);
    const char *file = error->file[0] || !error->line ? error->file : "<text>";
    (void)snprintf(text, size, "%s%s%s%s: %s%s%s", file, position, file[0] ? ": " : "", severity, error->path,
                   error->path[0] ? ": " : "", error->message[0] ? error->message : vy_status_text(error->status));
    return text;
}
