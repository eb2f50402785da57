/* The search for a fair sample of the items within a radius. Where the candidates are few it finds all matches.
 * Otherwise it tests patches of entries in a scattered order until it has enough. Either way it then keeps an evenly
 * spaced choice of them. Each random number follows from the centre alone, and is as likely to lead one way as the
 * other. */
#include "runs.h"

/* A patch has PATCH entries, whatever LANES is. Up to FEW_CANDIDATES are all tested. A choice among fewer matches than
 * SMALLEST_POOL would come from one spot, and favour items that have few matches beside them. */
enum { PATCH = 8, FEW_CANDIDATES = 96, SMALLEST_POOL = 10 };

/* Among many candidates, after this many patches and as many more as the limit, matches are rare enough to be
 * worth finding in the tree. */
enum { PATIENCE = 48 };
#define GAVE_UP UINT32_MAX

typedef struct sample_pool {
    uint32_t items[FEW_CANDIDATES + PATCH + LANES];
    uint32_t count;
} sample_pool;

WIDE_INLINE uint64_t random_of(const probe *wanted) {
    uint64_t bits = (uint32_t)bits_of(wanted->center[0]) | (uint64_t)(uint32_t)bits_of(wanted->center[1]) << 32;
    bits += UINT64_C(0x632BE59BD9B4E019); /* or the origin would give 0 */
    bits = (bits ^ bits >> 29) * UINT64_C(0x9E3779B97F4A7C15) + (uint32_t)bits_of(wanted->center[2]);
    bits = (bits ^ bits >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return bits ^ bits >> 32;
}

/* The leaves in reach. When they are too many runs, neighbours are joined, which only adds entries that fail. Unless
 * `thorough`, all entries after the first list are taken. */
WIDE __attribute__((noinline)) uint32_t runs_in_tree(const vy_space *space, probe wanted, vy_space_run *runs,
                                                     bool thorough) {
    uint32_t count = 0;
    vy_space_runs some;
    some.resume = 0;
    do {
        list_runs(space, &wanted, &some);
        for (const vy_space_run *run = some.runs; run < some.runs + some.count; run++) {
            if (count == VY_SPACE_RUNS) {
                count /= 2;
                for (size_t k = 0; k < count; k++) runs[k] = (vy_space_run){runs[2 * k].first, runs[2 * k + 1].end};
            }
            if (!count || runs[count - 1].end != run->first) runs[count++].first = run->first;
            runs[count - 1].end = run->end;
        }
    } while (some.resume && thorough);
    if (some.resume) runs[count - 1].end = space->entry_count;
    return count;
}

WIDE_INLINE uint32_t runs_in_reach(const vy_space *space, const probe *wanted, vy_space_run runs[VY_SPACE_RUNS]) {
    vy_row_walk walk;
    if (!first_row(space, wanted, &walk)) return runs_in_tree(space, *wanted, runs, false);
    uint32_t count = 0;
    do runs[count++] = vy_run_of(&walk);
    while (vy_next_row(&walk, &space->cells));
    return count;
}

WIDE_INLINE uint32_t entries_in(const vy_space_run *runs, uint32_t count) {
    uint32_t entries = 0;
    for (uint32_t k = 0; k < count; k++) entries += runs[k].end - runs[k].first;
    return entries;
}

WIDE_INLINE uint32_t pool_matches(columns from, const probe *wanted, size_t entry, uint32_t end, uint32_t *to) {
    floats distances;
    mask passed = test(from, wanted, entry, end, &distances);
    keep(to, load(from.items + entry), passed);
    return count_of(passed);
}

/* Stores up to `limit` of the pool, each with the same chance. */
WIDE_INLINE uint32_t draw(const sample_pool *pool, uint16_t random, uint32_t *items, uint32_t limit) {
    uint32_t count = space_min(pool->count, limit);
    if (!count) return 0;
    uint32_t step = (pool->count << 16) / count, at = (uint32_t)((uint64_t)step * random >> 16);
    for (uint32_t k = 0; k < count; k++, at += step) items[k] = pool->items[at >> 16];
    return count;
}

/* A step that visits each of `count` patches once: these are primes, and larger than any count. */
WIDE_INLINE uint32_t stride_of(uint32_t random, uint32_t count) {
    static const uint32_t primes[] = {2654435761U, 2246822519U, 3266489917U, 668265263U,
                                      374761393U,  4294967291U, 2147483647U, 1000000007U};
    uint32_t stride = primes[random & 7] % count;
    return random & 8 ? count - stride : stride;
}

WIDE_INLINE uint32_t sample_patches(columns from, const probe *wanted, const vy_space_run *runs, uint32_t run_count,
                                    uint32_t *items, uint32_t limit, size_t patience) {
    const uint64_t random = random_of(wanted);
    /* Patches start this far before their run, so that the short ones are as often at one end as at the other. */
    const uint32_t shift = (uint32_t)(random >> 16) % PATCH;
    uint32_t firsts[VY_SPACE_RUNS], patches = 0;
    for (uint32_t k = 0; k < run_count; k++) {
        firsts[k] = patches;
        patches += (runs[k].end - runs[k].first + shift + PATCH - 1) / PATCH;
    }
    const uint32_t stride = stride_of((uint32_t)(random >> 20), patches);
    uint32_t patch = (uint32_t)((random >> 32) * patches >> 32), stored = 0, held = 0;
    sample_pool pool;
    for (uint32_t left = patches; left && (held < limit - stored || held < SMALLEST_POOL); left--) {
        if (!patience--) return GAVE_UP;
        if (held > FEW_CANDIDATES) {
            memcpy(items + stored, pool.items, held * sizeof *items);
            stored += held;
            held = 0;
        }
        uint32_t run = 0;
        for (uint32_t span = run_count; span > 1; span -= span / 2)
            run += firsts[run + span / 2] <= patch ? span / 2 : 0;
        uint32_t into = (patch - firsts[run]) * PATCH;
        uint32_t entry = runs[run].first + into - space_min(into, shift);
        uint32_t end = space_min(runs[run].first + into + PATCH - shift, runs[run].end);
        VY_UNROLL for (uint32_t k = 0; k < PATCH; k += LANES) held +=
            pool_matches(from, wanted, entry + k, end, pool.items + held);
        patch += stride;
        patch -= patch >= patches ? patches : 0;
    }
    pool.count = held;
    return stored + draw(&pool, (uint16_t)random, items + stored, limit - stored);
}

WIDE_INLINE uint32_t fair_sample(const vy_space *space, const probe *wanted, uint32_t *items, uint32_t limit) {
    const columns from = columns_of(space);
    vy_space_run runs[VY_SPACE_RUNS];
    uint32_t run_count = runs_in_reach(space, wanted, runs), entries = entries_in(runs, run_count), held = 0;
    size_t patience = entries > TREE_ENTRIES ? (size_t)limit + PATIENCE : SIZE_MAX;
    for (; entries > FEW_CANDIDATES; patience = SIZE_MAX) {
        uint32_t count = sample_patches(from, wanted, runs, run_count, items, limit, patience);
        if (count != GAVE_UP) return count;
        run_count = runs_in_tree(space, *wanted, runs, true);
        entries = entries_in(runs, run_count);
    }
    sample_pool pool;
    for (const vy_space_run *run = runs; run < runs + run_count; run++) {
        size_t entry = run->first;
        do held += pool_matches(from, wanted, entry, run->end, pool.items + held);
        while ((entry += LANES) < run->end);
    }
    pool.count = held;
    return draw(&pool, (uint16_t)random_of(wanted), items, limit);
}
