/* Finds a block of entities at once, for `lookup via`. The records are fetched in a loop that does nothing else, so
 * that many cache misses overlap, and are then taken apart in vectors. */
#include "entity_index.h"

static inline __attribute__((always_inline)) void find(vy_directory directory, const vy_entity *restrict entities,
                                                       size_t count, vy_targets *restrict targets) {
    uint64_t records[VY_BLOCK_ROWS];
#pragma GCC unroll 4
    for (size_t k = 0; k < count; k++) {
        size_t index = vy_index_of(entities[k]);
        __asm__("" : "+r"(index)); /* gather instructions are slower than this */
        records[k] = __builtin_expect(index < directory.record_count, 1) ? directory.records[index] : 0;
    }
    uint32_t any = 0, all = UINT32_MAX;
    for (size_t k = 0; k < count; k++) {
        bool current = (uint32_t)(records[k] >> VY_GENERATION_SHIFT) == (uint32_t)(entities[k] >> 32);
        uint32_t table = vy_record_table(records[k]) & -(uint32_t)current;
        targets->tables[k] = table;
        targets->rows[k] = vy_record_row(records[k]);
        any |= table;
        all &= table;
    }
    targets->one_table = any == all;
}

#if VY_DISPATCH
static VY_TARGET_AVX2 void find_avx2(const vy_world *world, const vy_entity *entities, size_t count,
                                     vy_targets *targets) {
    find(world->directory, entities, count, targets);
}
#endif

void vy_targets_find(const vy_world *world, const vy_entity *entities, size_t count, vy_targets *targets) {
#if VY_DISPATCH
    if (world->options.isa != VY_ISA_BASELINE) {
        find_avx2(world, entities, count, targets);
        return;
    }
#endif
    find(world->directory, entities, count, targets);
}
