/* Copies the cells of one column by lists of rows. The size is looked at once for the whole list, so each loop is as
 * tight as one written for the type, and its loads wait for memory together. */
#ifndef VOLERY_CORE_CELLS_H
#define VOLERY_CORE_CELLS_H

#include <stddef.h>
#include <stdint.h>

/* Cells `stride` bytes apart. */
typedef struct vy_cells {
    char *base;
    size_t stride, size;
} vy_cells;

/* to[k] = column[k] */
void vy_cells_pack(void *to, vy_cells column, size_t count);
/* to[k] = column[rows[k]] */
void vy_cells_gather(void *to, vy_cells column, const uint32_t *rows, size_t count);
/* column[rows[k]] = from[k] */
void vy_cells_scatter(vy_cells column, const uint32_t *rows, const void *from, size_t count);
/* target[to[k]] = source[from[k]], for dense columns. They may be the same, if no row is in both lists. */
void vy_cells_move(void *target, const uint32_t *to, const void *source, const uint32_t *from, size_t count,
                   size_t bytes);
/* to[k] = *cells[k], where `to` has a stride of its own. */
void vy_cells_fetch(vy_cells to, const char *const *cells, size_t count);

#endif
