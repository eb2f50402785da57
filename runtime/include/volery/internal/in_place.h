/* How a kernel gives its body a large member of `in` or `out` without copying it. The struct keeps its type, and is
 * laid over memory so that the member coincides with the stored value. Only generated code names what is here; it
 * changes with VY_ABI. */
#ifndef VOLERY_IN_PLACE_H
#define VOLERY_IN_PLACE_H

#include <string.h>

#include "volery/internal/schedule.h"

VY_BEGIN_C

/* Views, for Scene components and shared fields. A value with VY_TRAIT_ROOM is followed by this many spare bytes, which
 * are zero unless a kernel has its other members there. One thread at a time can have them. */
enum { VY_ROOM = 512, VY_VIEW_SOURCES = 8 };

typedef struct vy_view {
    void *at;
    bool *taken;          /* the flag of the room or of the lasting copy that it uses, or null */
    const void **sources; /* of a lasting copy: the vy_shared that each large member was last filled from */
    bool in_place;
} vy_view;

/* Finds `size` bytes for the struct: over the value of `home`, which may be null; or else a copy that lasts through the
 * running stage, if there is a `block`; or else `spare`. All but its large members is zero, and must be left so. */
VY_API vy_view vy_view_open(const vy_block *block, const void *home, size_t value_size, void *spare, size_t size);

/* The same for a struct that is too large for the stack, and so has no spare. If memory runs out, `at` is null and the
 * world has the failure. */
VY_API vy_view vy_view_open_large(const vy_block *block, const void *home, size_t value_size, size_t size, bool is_out);

/* Whether a large member must be filled from `source`, which may be null. */
VY_INLINE bool vy_view_lacks(vy_view view, size_t member, const void *source) {
    if (!view.sources || member >= VY_VIEW_SOURCES) return !view.in_place;
    const void *last = view.sources[member];
    view.sources[member] = source;
    return last != source;
}

VY_INLINE void vy_view_close(vy_view view) {
    if (view.taken != NULL) __atomic_store_n(view.taken, false, __ATOMIC_RELEASE);
}

/* Overlays, for an array in the body's own row. The struct's other members cover a few bytes of the rows beside it,
 * which are saved and put back. */
typedef struct vy_overlay {
    vy_place place;
    uint32_t before, after; /* the struct's bytes on each side of the member */
    uint32_t alignment;     /* of the struct */
    bool in_order;          /* the stage goes through these rows in the order in which they are stored */
} vy_overlay;

typedef struct vy_cell {
    char *at;      /* null where an optional component is absent */
    bool has_room; /* the bytes beside it exist, and no other thread is using them */
} vy_cell;

VY_API vy_cell vy_cell_find(const vy_block *block, const vy_overlay *overlay, vy_entity entity) __attribute__((pure));

VY_INLINE bool vy_overlay_is_aligned(const vy_overlay *overlay, const void *at) {
    return ((uintptr_t)at - overlay->before) % overlay->alignment == 0;
}

/* Whether the struct would cover only rows of the kernel's own column. */
VY_INLINE bool vy_overlay_is_inside(const vy_overlay *overlay, size_t row, size_t rows) {
    return (!overlay->before || (row && overlay->before <= overlay->place.size)) &&
           (!overlay->after || (row + 1 < rows && overlay->after <= overlay->place.size));
}

/* The end of the rows, from the one whose cell is `at`, that the struct can be laid over with no more checks. */
VY_INLINE size_t vy_overlay_reach(const vy_overlay *overlay, const void *at, size_t row, size_t rows) {
    bool is_regular = vy_overlay_is_aligned(overlay, at) && overlay->place.stride % overlay->alignment == 0;
    return is_regular && vy_overlay_is_inside(overlay, row, rows) ? rows - (overlay->after != 0) : row;
}

/* A cell of a column that the kernel was given, which may be a gathered copy. */
VY_INLINE vy_cell vy_cell_of_row(const vy_block *block, const vy_overlay *overlay, vy_entity entity, const void *at,
                                 size_t row, size_t rows) {
    vy_cell cell = {(char *)(uintptr_t)at, true};
    if (!vy_overlay_is_inside(overlay, row, rows)) {
        vy_cell stored = vy_cell_find(block, overlay, entity);
        cell.has_room = stored.has_room && stored.at == cell.at;
    }
    return cell;
}

VY_INLINE void vy_copy_four_words(char *to, const char *from, size_t first, size_t size) {
    if (size >= first + 8) memcpy(to + first, from + first, 8);
    if (size >= first + 16) memcpy(to + first + 8, from + first + 8, 8);
    if (size >= first + 24) memcpy(to + first + 16, from + first + 16, 8);
    if (size >= first + 32) memcpy(to + first + 24, from + first + 24, 8);
}

/* A word at a time, so that the compiler can drop the saving of bytes that the inlined body never needed changed. clang
 * would turn a loop into one copy. */
VY_INLINE void vy_copy_words(char *to, const char *from, size_t size) {
    vy_copy_four_words(to, from, 0, size);
    vy_copy_four_words(to, from, 32, size);
    vy_copy_four_words(to, from, 64, size);
    vy_copy_four_words(to, from, 96, size);
    size_t done = size < 128 ? size - size % 8 : 128;
    memcpy(to + done, from + done, size - done);
}

/* Zeroes all of a struct but the member. */
VY_INLINE void vy_overlay_clear(const vy_overlay *overlay, void *whole) {
    memset(whole, 0, overlay->before);
    memset((char *)whole + overlay->before + overlay->place.size, 0, overlay->after);
}

VY_INLINE bool vy_overlay_fits(const vy_overlay *overlay, vy_cell cell) {
    return cell.has_room && vy_overlay_is_aligned(overlay, cell.at);
}

/* Returns the cell if the struct can be laid over it, and otherwise a copy of it, in the struct `spare`. */
VY_INLINE void *vy_overlay_load(const vy_overlay *overlay, vy_cell cell, void *spare) {
    if (vy_overlay_fits(overlay, cell)) return cell.at;
    char *copy = (char *)spare + overlay->before;
    return cell.at ? memcpy(copy, cell.at, overlay->place.size) : memset(copy, 0, overlay->place.size);
}

/* Returns the struct whose member is `at`, and keeps what its other members cover in `saved`. */
VY_INLINE void *vy_overlay_lay(const vy_overlay *overlay, const void *at, char *saved) {
    char *whole = (char *)(uintptr_t)at - overlay->before;
    vy_copy_words(saved, whole, overlay->before);
    vy_copy_words(saved + overlay->before, whole + overlay->before + overlay->place.size, overlay->after);
    return whole;
}

VY_INLINE void vy_overlay_lift(const vy_overlay *overlay, const void *at, const char *saved) {
    char *whole = (char *)(uintptr_t)at - overlay->before;
    vy_copy_words(whole, saved, overlay->before);
    vy_copy_words(whole + overlay->before + overlay->place.size, saved + overlay->before, overlay->after);
}

/* Stores what the body wrote, if that was to the copy. */
VY_INLINE void vy_overlay_store(const vy_overlay *overlay, vy_cell cell, const void *spare) {
    if (!vy_overlay_fits(overlay, cell) && cell.at)
        memcpy(cell.at, (const char *)spare + overlay->before, overlay->place.size);
}

VY_END_C
#endif
