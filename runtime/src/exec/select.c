/* Picks the rows of a block that a system is for: those whose timer has come, that are in this tick's slice, or that
 * have the right components in stores. Picked rows keep their order. */
#include "../core/sort.h"
#include "../storage/store.h"
#include "rates.h"

#if defined(__SSE2__) || VY_DISPATCH
#include <immintrin.h>
#endif

/* A bit for each of 64 timers that has come. */
static uint64_t due_bits(const vy_tick *timers, vy_tick tick) {
    uint64_t late = 0;
#ifdef __SSE2__
    const __m128i sign = _mm_set1_epi32(INT32_MIN);
    const __m128i now = _mm_xor_si128(_mm_set1_epi32((int32_t)tick), sign);
    for (size_t at = 0; at < 64; at += 16) {
        __m128i after[4];
        for (size_t k = 0; k < 4; k++) {
            after[k] = _mm_cmpgt_epi32(_mm_xor_si128(_mm_loadu_si128((const void *)(timers + at + 4 * k)), sign), now);
        }
        __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(after[0], after[1]), _mm_packs_epi32(after[2], after[3]));
        late |= (uint64_t)_mm_movemask_epi8(bytes) << at;
    }
#else
    for (size_t k = 0; k < 64; k++) late |= (uint64_t)(timers[k] > tick) << k;
#endif
    return ~late;
}

#if VY_DISPATCH
/* Takes no branch on what it finds. Each store stays within as many places as there have been rows. */
static VY_TARGET_AVX512 uint32_t pick_due_avx512(const vy_tick *timers, vy_tick tick, uint32_t row, uint32_t end,
                                                 uint32_t *picked) {
    const __m512i now = _mm512_set1_epi32((int32_t)tick);
    __m512i rows = _mm512_add_epi32(_mm512_set1_epi32((int32_t)row),
                                    _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    uint32_t count = 0;
    for (; row < end; row += 16, rows = _mm512_add_epi32(rows, _mm512_set1_epi32(16))) {
        __mmask16 due = _mm512_cmple_epu32_mask(_mm512_loadu_si512(timers + row), now);
        _mm512_storeu_si512(picked + count, _mm512_mask_compress_epi32(rows, due, rows));
        count += (uint32_t)__builtin_popcount(due);
    }
    return count;
}

/* Lists eight rows at a time, due or not, since a branch for each would often be mispredicted. */
static VY_TARGET_AVX2 uint32_t pick_due_avx2(const vy_tick *timers, vy_tick tick, uint32_t row, uint32_t end,
                                             uint32_t *picked) {
    const __m256i now = _mm256_set1_epi32((int32_t)tick);
    uint64_t words[VY_BLOCK_ROWS / 64];
    size_t word_count = (end - row) / 64;
    for (size_t word = 0; word < word_count; word++) {
        uint64_t due = 0;
        for (size_t k = 0; k < 64; k += 8) {
            __m256i own = _mm256_loadu_si256((const void *)(timers + row + 64 * word + k));
            due |= (uint64_t)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(_mm256_max_epu32(own, now), now)) << k;
        }
        words[word] = due;
    }
    uint32_t count = 0;
    for (size_t word = 0; word < word_count; word++, row += 64) {
        uint64_t due = words[word];
        uint32_t *next = picked + count;
        count += (uint32_t)__builtin_popcountll(due);
        do {
            for (size_t k = 0; k < 8; k++, due &= due - 1) {
                uint32_t at = row + (uint32_t)_tzcnt_u64(due);
                __asm__("" : "+r"(at)); /* eight stores cost less than packing a vector */
                *next++ = at;
            }
        } while (due);
    }
    return count;
}
#endif

static uint32_t pick_due(vy_isa isa, const vy_tick *timers, vy_tick tick, uint32_t row, uint32_t end,
                         uint32_t *picked) {
#if VY_DISPATCH
    if (isa == VY_ISA_AVX512 && (end - row) % 16 == 0) return pick_due_avx512(timers, tick, row, end, picked);
    if (isa == VY_ISA_AVX2 && (end - row) % 64 == 0) return pick_due_avx2(timers, tick, row, end, picked);
#endif
    (void)isa;
    uint32_t count = 0;
    for (; end - row >= 64; row += 64) {
        for (uint64_t due = due_bits(timers + row, tick); due; due &= due - 1)
            picked[count++] = row + (uint32_t)__builtin_ctzll(due);
    }
    for (; row < end; row++) {
        picked[count] = row;
        count += timers[row] <= tick;
    }
    return count;
}

uint32_t vy_pick_held(const vy_block *block, const uint32_t *orders, uint32_t first, uint32_t end, uint32_t *picked) {
    return pick_due(block->world->options.isa, orders, UINT32_MAX - 1, first, end, picked);
}

static bool is_due(const vy_world *world, const vy_task *task, const vy_table *table, uint32_t row) {
    const vy_place *place = &task->block.system->timer->place;
    vy_tick due;
    memcpy(&due, vy_place_at(world, (vy_location){table->archetype.columns, row}, vy_table_entities(table)[row], place),
           sizeof due);
    return due <= task->block.tick;
}

/* Listing and sorting a store's entities pays when there are this many rows for each. */
enum { ROWS_PER_MEMBER = 16 };

/* A member is its row's place among the rows of all the stage's tables, in the high half of a word. */
static void list_members(vy_world *world, vy_task *task, const vy_store *store, uint32_t rows) {
    vy_executor *executor = world->executor;
    size_t first = executor->members.count, count = 0, cursor = 0;
    if (!VY_RESERVE(VY_MEMORY(world), executor->members, first + 2 * store->count + 1)) {
        vy_fail(world, VY_ERROR_MEMORY); /* the task still runs, on all rows */
        return;
    }
    uint64_t *keys = executor->members.items + first;
    for (size_t k = 0; k < store->count; k++) {
        vy_rows found = vy_find(world, vy_store_next(world, store, &cursor));
        if (found.table && vy_table_matches(found.table, &task->block.system->query))
            keys[count++] = (uint64_t)(found.table->first_place + found.first) << 32;
    }
    memmove(keys, vy_sort_keys(keys, count, rows), count * sizeof *keys);
    task->narrowed = true;
    task->first_member = first;
    task->member_end = executor->members.count = first + count;
}

void vy_narrow_tasks(const vy_run *run, uint32_t list) {
    vy_world *world = run->world;
    uint32_t rows = 0;
    world->executor->members.count = 0;
    for (vy_task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        const vy_system *system = task->block.system;
        /* One that watches may have no table to run on. */
        if (!task->filters || !task->kernel || system->watches) continue;
        const vy_store *store = vy_smallest_store(world, &system->query, true);
        if (store && !rows) rows = vy_tables_number(world, list);
        if (store && store->count * ROWS_PER_MEMBER < rows) list_members(world, task, store, rows);
    }
}

static const uint64_t *find_member(const vy_world *world, const vy_task *task, uint32_t place) {
    const uint64_t *members = world->executor->members.items;
    size_t low = task->first_member;
    for (size_t high = task->member_end; low < high;) {
        size_t middle = (low + high) / 2;
        if (members[middle] >> 32 < place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return members + low;
}

uint32_t vy_next_member(const vy_world *world, const vy_task *task, const vy_table *table, uint32_t row) {
    const uint64_t *member = find_member(world, task, table->first_place + row);
    return member < world->executor->members.items + task->member_end ? (uint32_t)(*member >> 32) - table->first_place
                                                                      : UINT32_MAX;
}

static uint32_t pick_members(const vy_world *world, const vy_task *task, vy_selection rows, uint32_t *picked) {
    const uint64_t *end = world->executor->members.items + task->member_end;
    uint32_t base = rows.table->first_place, count = 0;
    for (const uint64_t *member = find_member(world, task, base + rows.first);
         member < end && *member >> 32 < base + rows.first + rows.count; member++)
        picked[count++] = (uint32_t)(*member >> 32) - base;
    return count;
}

/* Narrows `rows` to those for which `test` holds of `row`. */
#define KEEP_ROWS(test)                                                                           \
    do {                                                                                          \
        uint32_t kept = 0;                                                                        \
        for (uint32_t k = 0; k < rows.count; k++) {                                               \
            uint32_t row = rows.picked ? rows.picked[k] : rows.first + k;                         \
            picked[kept] = row;                                                                   \
            if (rows.events) events[kept] = rows.events[k];                                       \
            kept += (test);                                                                       \
        }                                                                                         \
        rows = (vy_selection){rows.table, rows.first, kept, picked, rows.events ? events : NULL}; \
    } while (0)

static vy_selection keep_stored(const vy_world *world, vy_ids ids, bool wanted, vy_selection rows, uint32_t *picked,
                                vy_list *events) {
    const vy_entity *entities = vy_table_entities(rows.table);
    for (uint32_t term = 0; term < ids.count; term++) {
        const vy_store *store = &world->stores.by_id[ids.items[term]];
        const uint64_t *bits = store->bits.items;
        size_t words = store->bits.count;
        if (store->storage == VY_STORAGE_BITSET) {
            KEEP_ROWS(vy_bitset_has(bits, words, vy_index_of(entities[row])) == wanted);
        } else if (store->storage != VY_STORAGE_TABLE) {
            KEEP_ROWS(vy_store_has(store, vy_index_of(entities[row])) == wanted);
        }
    }
    return rows;
}

vy_selection vy_select_rows(const vy_world *world, const vy_task *task, vy_selection rows, uint32_t *picked,
                            vy_list *events) {
    const vy_system *system = task->block.system;
    const vy_selection all = rows;
    bool timed = system->timer != NULL;
    if (task->narrowed) {
        rows.count = pick_members(world, task, rows, picked);
        rows.picked = picked;
    }
    if (timed && !rows.picked && system->timer->place.column_id && system->timer->place.stride == sizeof(vy_tick)) {
        rows.count = pick_due(world->options.isa, rows.table->archetype.columns[system->timer->place.column_id],
                              task->block.tick, rows.first, rows.first + rows.count, picked);
        rows.picked = picked;
        timed = false;
    }
    if (system->slices) {
        const vy_entity *entities = vy_table_entities(rows.table);
        uint32_t slices = system->slices, slice = vy_slice_of(system, task->block.tick);
        KEEP_ROWS(vy_index_of(entities[row]) % slices == slice);
    }
    if (system->query.mixed) {
        rows = keep_stored(world, system->query.required, true, rows, picked, events);
        rows = keep_stored(world, system->query.excluded, false, rows, picked, events);
    }
    if (timed) KEEP_ROWS(is_due(world, task, rows.table, row));
    return rows.count == all.count ? all : rows;
}
