/* Large blocks, side by side in huge pages. Those are many times cheaper to touch for the first time than small ones,
 * and faster to scan; a column of 100,000 floats is too short to get one by itself. */
#ifndef VOLERY_SLAB_H
#define VOLERY_SLAB_H

#include <stddef.h>

/* A mapping, cut into pieces of one size. A list of them starts as null, and is null again when all is given back. */
typedef struct vy_slab vy_slab;

/* `size` is less than a huge page. Null when memory has run out. */
void *vy_slab_take(vy_slab **slabs, size_t size);
void vy_slab_give_back(vy_slab **slabs, void *piece);

#endif
