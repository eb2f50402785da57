/* Sorting by radix, in time that follows the count. */
#ifndef VOLERY_CORE_SORT_H
#define VOLERY_CORE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* Sorts by the high half of each key, which is at most `highest`, and keeps the order of equals. `keys` has room for
 * twice `count`, and the result is in whichever half is returned. */
uint64_t *vy_sort_keys(uint64_t *keys, size_t count, uint32_t highest);

#endif
