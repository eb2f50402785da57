/* Remembers whether all rows of a table were created together, which saves kernels from reading their times. */
#include "table.h"

bool vy_table_scan_times(const vy_world *world, const vy_table *table) {
    const vy_key key = table->archetype.key;
    for (size_t at = 0; at < key.size;) {
        const vy_component *component =
            vy_component_by_id(world, ((const vy_shared *)(const void *)(key.bytes + at))->component);
        uint32_t last = component->column_count;
        if (last && component->columns[last - 1].offset == VY_CREATED &&
            !vy_same_times(table->archetype.columns[component->column_id + last], table->count)) {
            return false;
        }
        at += vy_key_entry_size(component);
    }
    return true;
}

/* Threads that ask at once come to the same answer. */
bool vy_table_has_one_time(const vy_block *block) {
    vy_table *table = block->table;
    if (!table) return false;
    uint8_t times = __atomic_load_n(&table->times, __ATOMIC_RELAXED);
    if (times == VY_TIMES_UNKNOWN) {
        times = vy_table_scan_times(block->world, table) ? VY_TIMES_SAME : VY_TIMES_MIXED;
        __atomic_store_n(&table->times, times, __ATOMIC_RELAXED);
    }
    return times == VY_TIMES_SAME;
}
