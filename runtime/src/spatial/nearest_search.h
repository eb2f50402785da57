/* The search for the nearest items. It guesses a radius that holds enough of them, and widens that until it does. Ties
 * go to the lower item, so the answer does not depend on the guesses. The bits of a squared distance, which is never
 * negative, sort as it does, so distances are compared as integers. */
#include "radius_search.h"

/* The nearest are found PAGE at a time. When HELD candidates have piled up, all but the best are dropped. */
enum { PAGE = 128, HELD = 320 };

typedef struct candidates {
    int32_t distances[HELD + 2 * LANES], items[HELD + 2 * LANES];
    uint32_t count;
} candidates;

WIDE_INLINE float distance_of(int32_t bits) {
    return ((f32x4)(i32x4){bits})[0];
}

WIDE_INLINE void narrow(probe *wanted, float most, int32_t worst) {
    wanted->most = most;
    wanted->reach = vy_reach_of(sqrtf(most), most);
    wanted->worst = worst;
}

/* Roughly the square of the square root, or in 3D of the cube root: what a squared radius is to a volume. */
WIDE_INLINE float squared_side(const probe *wanted, float volume) {
    return wanted->deep ? distance_of(bits_of(volume) / 3 * 2 + bits_of(1) / 3) : volume;
}

/* A squared radius that is likely to hold `count` items, and not many more. */
WIDE_INLINE float first_guess(const vy_space *space, const probe *wanted, uint32_t count) {
    float cell = space->options.cell, crowd = space->crowd > 0.25F ? space->crowd : 0.25F;
    probe own = *wanted;
    own.reach = 0;
    vy_row_walk walk;
    if (crowd > 8 && first_row(space, &own, &walk))
        crowd = (float)(walk.row[1] - walk.row[0] + 1); /* crowds are seldom even */
    float cells = ((float)count * 1.25F + 4) * (wanted->filter == VY_GROUP_ANY ? 1.0F : 2.0F) / crowd;
    float guess = squared_side(wanted, cells * (wanted->deep ? 0.24F : 0.32F)) * cell * cell + 0x1p-100F;
    guess += wanted->least > 0 ? wanted->least : 0;
    return guess * 1.5F < wanted->most ? guess : wanted->most;
}

/* Later rounds take longer strides, so that a few dozen span all floats. Past the search's own radius only large items
 * are found, and the tree leads straight to those. */
WIDE_INLINE float next_guess(const probe *wanted, float guess, float factor, uint32_t round) {
    guess *= round < 6 ? factor : (float)(1U << space_min(round - 3, 24));
    return guess * 1.5F < (wanted->sized ? wanted->radius * wanted->radius : wanted->most) ? guess : wanted->most;
}

/* Each lane keeps the best that it has seen. Whatever the runs hold counts, even beyond the guess. */
WIDE_INLINE uint32_t nearest_one(const vy_space *space, const probe *wanted, uint32_t *item) {
    const columns from = columns_of(space);
    ints bests = all(INT32_MAX), items = bests;
    probe near = *wanted;
    float cell = space->options.cell;
    if (space->crowd > 16 || wanted->reach > 1.5F * cell) narrow(&near, first_guess(space, wanted, 1), INT32_MAX);
    vy_space_runs runs;
    runs.resume = 0;
    for (uint32_t round = 0;;) {
        list_runs(space, &near, &runs);
        for (const vy_space_run *run = runs.runs, *last = run + runs.count; run < last; run++) {
            size_t entry = run->first;
            do {
                floats distances;
                mask better = test(from, wanted, entry, run->end, &distances);
                ints own = load(from.items + entry);
                better &= BELOW(distances, bests) | (EQUAL(distances, bests) & BELOW(own, items));
                bests = CHOOSE(better, distances, bests);
                items = CHOOSE(better, own, items);
            } while ((entry += LANES) < run->end);
        }
        int32_t best = least_of(bests), best_item = INT32_MAX, by_lane[LANES];
        store(by_lane, items);
        for (uint32_t ties = best == INT32_MAX ? 0 : BITS(EQUAL(bests, all(best))); ties; ties &= ties - 1)
            best_item = by_lane[__builtin_ctz(ties)] < best_item ? by_lane[__builtin_ctz(ties)] : best_item;
        bool inside = best <= bits_of(near.most);
        if (!runs.resume && (near.most == wanted->most || inside)) {
            if (best != INT32_MAX) *item = (uint32_t)best_item;
            return best != INT32_MAX;
        }
        if (inside || (!runs.resume && best != INT32_MAX)) {
            narrow(&near, distance_of(best), best_item);
        } else if (!runs.resume) {
            narrow(&near, next_guess(wanted, near.most, 4, round++), INT32_MAX);
        }
    }
}

/* Drops the furthest candidates by counting, which is cheaper than ranking them. At least `wanted` stay. */
WIDE_INLINE void thin_out(candidates *held, uint32_t wanted, float most) {
    float low = 0, high = most;
    uint32_t count = held->count, below_low = 0, below_high = count;
    uint32_t enough = (uint32_t)vy_round_up(wanted + 6, LANES), aim = (wanted + enough) / 2;
    if (count <= enough) return;
    for (int tries = 0; tries < 5 && below_high > enough; tries++) {
        float middle = low + (high - low) * (float)(aim - below_low) / (float)(below_high - below_low);
        uint32_t below = 0;
        for (uint32_t k = 0; k < count; k += LANES)
            below += count_of(AT_MOST((floats)load(held->distances + k), all_floats(middle)));
        *(below < wanted ? &low : &high) = middle;
        *(below < wanted ? &below_low : &below_high) = below;
    }
    held->count = 0;
    for (uint32_t k = 0; k < count; k += LANES) {
        ints distances = load(held->distances + k), items = load(held->items + k);
        mask stays = AT_MOST((floats)distances, all_floats(high));
        keep(held->distances + held->count, distances, stays);
        keep(held->items + held->count, items, stays);
        held->count += count_of(stays);
    }
    store(held->distances + held->count, all(INT32_MAX));
}

/* Counts, for each candidate, those that come before it. Without `ties` it looks only at distances, and is false if two
 * were equal. */
WIDE_INLINE bool rank(const candidates *held, int32_t *ranks, bool ties) {
    ints sums = {0};
    for (uint32_t k = 0; k < held->count; k += LANES) {
        ints distances = load(held->distances + k), items = load(held->items + k), before[2] = {{0}, {0}};
        for (uint32_t pair = 0; pair < held->count; pair += 2) {
            for (uint32_t half = 0; half < 2; half++) {
                ints other = all(held->distances[pair + half]);
                mask nearer = BELOW(other, distances);
                if (ties) nearer |= EQUAL(other, distances) & BELOW(all(held->items[pair + half]), items);
                before[half] = CHOOSE(nearer, before[half] + 1, before[half]);
            }
        }
        store(ranks + k, before[0] + before[1]);
        sums += CHOOSE(first_lanes((int32_t)(held->count - k)), before[0] + before[1], all(0));
    }
    int32_t sum = 0;
    for (int k = 0; k < LANES; k++) sum += sums[k];
    return (uint32_t)sum == held->count * (held->count - 1) / 2;
}

/* Leaves the best `wanted` in `to`, in order. None is beyond `most`. */
WIDE void sort_best(candidates *held, uint32_t wanted, float most, candidates *to) {
    int32_t ranks[HELD + 2 * LANES];
    store(held->distances + held->count, all(INT32_MAX)); /* as floats, NaN */
    thin_out(held, wanted, most);
    if (!rank(held, ranks, false)) rank(held, ranks, true);
    for (uint32_t k = 0, count = held->count; k < count; k++) {
        to->distances[ranks[k]] = held->distances[k];
        to->items[ranks[k]] = held->items[k];
    }
    to->count = space_min(held->count, wanted);
}

/* Collects all within `near`, which it narrows if they are too many. Of those at just the least distance, it takes only
 * the items above `after`. */
WIDE_INLINE void collect(const vy_space *space, probe *near, uint32_t wanted, int32_t after, candidates *held,
                         candidates *best) {
    const columns from = columns_of(space);
    size_t count = 0;
    vy_space_runs runs;
    runs.resume = 0;
    do {
        list_runs(space, near, &runs);
        for (const vy_space_run *run = runs.runs, *last = run + runs.count; run < last; run++) {
            for (size_t entry = run->first, end = run->end; entry < end; entry += LANES) {
                floats distances;
                mask passed = test(from, near, entry, (uint32_t)end, &distances);
                ints items = load(from.items + entry);
                if (after >= 0) passed &= UNEQUAL(distances, all_floats(near->least)) | BELOW(all(after), items);
                keep(held->distances + count, (ints)distances, passed);
                keep(held->items + count, items, passed);
                count += count_of(passed);
                if (count < HELD) continue;
                held->count = (uint32_t)count;
                sort_best(held, wanted, near->most, best);
                memcpy(held->distances, best->distances, wanted * sizeof(int32_t));
                memcpy(held->items, best->items, wanted * sizeof(int32_t));
                count = wanted;
                narrow(near, distance_of(best->distances[wanted - 1]), best->items[wanted - 1]);
            }
        }
    } while (runs.resume);
    held->count = (uint32_t)count;
}

WIDE_INLINE uint32_t nearest_many(const vy_space *space, probe wanted, uint32_t *items, uint32_t limit) {
    candidates held, best;
    int32_t after = -1;
    for (uint32_t count = 0;;) {
        uint32_t page = space_min(limit - count, PAGE);
        probe near = wanted;
        float guess = first_guess(space, &wanted, page);
        for (uint32_t round = 0;; round++) {
            narrow(&near, guess, INT32_MAX);
            collect(space, &near, page, after, &held, &best);
            if (held.count >= page || guess == wanted.most) break;
            float factor = squared_side(&near, ((float)page * 1.5F + 3) / (float)(held.count + 1));
            guess = next_guess(&wanted, guess, factor < 4 ? factor : 4, round);
        }
        sort_best(&held, page, near.most, &best);
        memcpy(items + count, best.items, best.count * sizeof *items);
        count += best.count;
        if (best.count < page || count == limit) return count;
        wanted.least = distance_of(best.distances[page - 1]);
        after = best.items[page - 1];
    }
}
