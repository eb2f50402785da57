/* Errors and growing arrays, for the renderer's own files. */
#ifndef RENDER_SUPPORT_H
#define RENDER_SUPPORT_H

#include "os/host.h"
#include "volery/base.h"

#define RD_PI 3.14159265358979f

/* Fills `error`, unless it is null, and returns `status`. `file` may be null. */
OS_PRINTF(4, 5) vy_status rd_fail(vy_error *error, vy_status status, const char *file, const char *format, ...);
vy_status rd_fail_memory(vy_error *error);
vy_status rd_check_size(int width, int height, vy_error *error);

typedef struct rd_array {
    void *items;
    size_t count, capacity;
    bool failed; /* a push found no memory */
} rd_array;

/* Returns room for `count` more items, or null. */
void *rd_array_push(rd_array *array, size_t count, size_t item_size);

static inline void rd_array_clear(rd_array *array) {
    array->count = 0;
    array->failed = false;
}

/* NaN gives `low`. */
VY_INLINE float rd_clamp(float value, float low, float high) {
    value = value > low ? value : low;
    return value < high ? value : high;
}

VY_INLINE uint32_t rd_pack_channel(float value) {
    return (uint32_t)(int32_t)(rd_clamp(value, 0, 255) + 0.5f); // NOLINT(bugprone-incorrect-roundings): not negative
}

VY_INLINE uint32_t rd_pack_color(float r, float g, float b, float a) {
    return rd_pack_channel(r) | rd_pack_channel(g) << 8 | rd_pack_channel(b) << 16 | rd_pack_channel(a) << 24;
}

#endif
