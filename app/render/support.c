#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "render/surface.h"

vy_status rd_fail(vy_error *error, vy_status status, const char *file, const char *format, ...) {
    if (!error) return status;
    *error = (vy_error){.status = status};
    (void)snprintf(error->file, sizeof error->file, "%s", file ? file : "");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return status;
}

vy_status rd_fail_memory(vy_error *error) {
    return rd_fail(error, VY_ERROR_MEMORY, NULL, "out of memory");
}

vy_status rd_check_size(int width, int height, vy_error *error) {
    if (width >= 1 && height >= 1 && width <= RD_MAX_SIZE && height <= RD_MAX_SIZE) return VY_OK;
    return rd_fail(error, VY_ERROR_RANGE, NULL, "a picture cannot be %d by %d; each side must be from 1 to %d pixels",
                   width, height, RD_MAX_SIZE);
}

void *rd_array_push(rd_array *array, size_t count, size_t item_size) {
    if (array->count + count > array->capacity) {
        size_t capacity = 2 * (array->count + count);
        void *items = capacity <= SIZE_MAX / item_size ? realloc(array->items, capacity * item_size) : NULL;
        if (!items) {
            array->failed = true;
            return NULL;
        }
        array->items = items;
        array->capacity = capacity;
    }
    array->count += count;
    return (char *)array->items + (array->count - count) * item_size;
}
