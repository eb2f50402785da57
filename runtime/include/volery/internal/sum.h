/* What VY_SUM_FOUND is made of. Only that macro and generated code name what is here; it changes with VY_ABI. */
#ifndef VOLERY_SUM_H
#define VOLERY_SUM_H

#include <string.h>

#include "volery/internal/grid.h"

VY_BEGIN_C

/* A sum has this many partial sums, whatever the instruction set. */
enum { VY_SUM_LANES = 8 };

typedef struct vy_space_runs {
    uint32_t count;
    uint32_t resume; /* the entry to go on from: 0 before the first list, and after the last */
    vy_space_run runs[VY_SPACE_RUNS];
} vy_space_runs;

/* Counts a sum as a search, and puts the columns in the grid's order. Past a run, VY_SUM_LANES entries can be read. */
VY_API const vy_grid *vy_space_begin_sum(const vy_space *space);

/* Lists the next runs that may hold something to find. */
VY_API void vy_space_list_runs(const vy_space *space, const vy_search *search, vy_space_runs *runs);

static inline const vy_space_items *vy_space_head(const vy_space *space) {
    return (const vy_space_items *)(const void *)space;
}

#define VY_READ_SORTED(value, space, column, entry) \
    memcpy(&(value), vy_space_head(space)->columns[column].sorted + (entry) * sizeof(value), sizeof(value))

/* The exact test, of an item at this offset from the centre. */
VY_INLINE uint32_t vy_in_reach(const vy_search *search, float x, float y, float z) {
    float distance = (x * x + y * y) + z * z;
    return (uint32_t)(distance >= search->min_distance_squared) & (distance <= search->radius * search->radius);
}

/* The same, of an item that has a radius. */
VY_INLINE uint32_t vy_overlaps(const vy_search *search, float x, float y, float z, float radius) {
    vy_search wider = *search;
    wider.radius = __builtin_fabsf(search->radius) + vy_item_radius(radius);
    return vy_in_reach(&wider, x, y, z);
}

VY_INLINE uint32_t vy_in_group(const vy_search *search, uint32_t group) {
    return (uint32_t)(search->filter == VY_GROUP_ANY) | ((group == search->group) == (search->filter == VY_GROUP_SAME));
}

/* Adds a term's float to a lane if `found` is 1. A mask, since under a condition gcc would not vectorise the term. */
VY_INLINE void vy_sum_add(float *lane, const void *term, size_t word, uint32_t found) {
    uint32_t bits = 0;
    float value = 0;
    memcpy(&bits, (const char *)term + word * sizeof bits, sizeof bits);
    bits &= 0U - found;
    memcpy(&value, &bits, sizeof value);
    *lane += value;
}

VY_INLINE void vy_sum_finish(void *total, size_t word, const float *lanes) {
    float __attribute__((vector_size(16))) parts[VY_SUM_LANES / 4], four;
    memcpy(parts, lanes, sizeof parts);
    four = parts[0] + parts[1];
    float sum = (four[0] + four[2]) + (four[1] + four[3]);
    memcpy((char *)total + word * sizeof sum, &sum, sizeof sum);
}

VY_END_C

/* gcc would unroll the loop over lanes in place of vectorising it. */
#ifdef __clang__
#define VY_EACH_LANE_
#else
#define VY_EACH_LANE_ _Pragma("GCC unroll 1")
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `index` and `item` are names */
#define VY_SUM_RUN_(index, item, ...)                                                                    \
    for (size_t vy_at_ = vy_run_.first; vy_at_ < vy_run_.end; vy_at_ += VY_SUM_LANES) {                  \
        const int32_t vy_left_ = (int32_t)(vy_run_.end - vy_at_);                                        \
        VY_EACH_LANE_ for (int32_t vy_lane_ = 0; vy_lane_ < VY_SUM_LANES; vy_lane_++) {                  \
            uint32_t vy_found_ = index##_try_(vy_space_, &vy_search_, vy_at_ + (size_t)vy_lane_, &item); \
            vy_found_ &= vy_lane_ < vy_left_;                                                            \
            vy_total_ = (__VA_ARGS__);                                                                   \
            VY_UNROLL for (size_t vy_word_ = 0; vy_word_ < vy_words_; vy_word_++)                        \
                vy_sum_add(&vy_lanes_[vy_word_][vy_lane_], &vy_total_, vy_word_, vy_found_);             \
        }                                                                                                \
    }

/* Short rows are summed as they come, with no call that would take the partial sums out of registers. From the first
 * long one on, the runtime lists the runs. */
#define VY_SUM_(index, space, search, item, ...)                                                                   \
    __extension__({                                                                                                \
        const vy_space *const vy_space_ = (space);                                                                 \
        const vy_grid *const vy_grid_ = vy_space_begin_sum(vy_space_);                                             \
        const vy_search vy_search_ = *(search);                                                                    \
        index##_item item;                                                                                         \
        __typeof__((void)0, (__VA_ARGS__)) vy_total_;                                                              \
        enum { vy_words_ = sizeof vy_total_ / sizeof(float) };                                                     \
        (void)sizeof(char[VY_IS_FLOATS_(vy_total_) ? 1 : -1]); /* a term must be a float, or a struct of floats */ \
        float vy_lanes_[vy_words_][VY_SUM_LANES] __attribute__((aligned(32))) = {{0}};                             \
        const float vy_widest_ =                                                                                   \
            __builtin_fabsf(vy_search_.radius) + (VY_SIZED_##index ? vy_grid_->largest_radius : 0);                \
        const float vy_reach_ = vy_reach_of(vy_widest_, vy_widest_ * vy_widest_);                                  \
        vy_row_walk vy_walk_;                                                                                      \
        vy_space_run vy_run_ = {0, 0};                                                                             \
        bool vy_short_ = vy_first_row(&vy_walk_, vy_grid_, vy_search_.center, vy_reach_, vy_grid_->deep);          \
        for (bool vy_more_ = vy_short_; vy_more_; vy_more_ = vy_next_row(&vy_walk_, vy_grid_)) {                   \
            vy_run_ = vy_run_of(&vy_walk_);                                                                        \
            vy_short_ = vy_run_.end - vy_run_.first <= VY_LONG_RUN;                                                \
            if (!vy_short_) break;                                                                                 \
            VY_SUM_RUN_(index, item, __VA_ARGS__)                                                                  \
        }                                                                                                          \
        if (!vy_short_) {                                                                                          \
            const vy_search vy_copy_ = vy_search_; /* the copy escapes; the other may be folded */                 \
            vy_space_runs vy_runs_;                                                                                \
            vy_runs_.resume = vy_run_.first;                                                                       \
            do {                                                                                                   \
                vy_space_list_runs(vy_space_, &vy_copy_, &vy_runs_);                                               \
                for (uint32_t vy_number_ = 0; vy_number_ < vy_runs_.count; vy_number_++) {                         \
                    vy_run_ = vy_runs_.runs[vy_number_];                                                           \
                    VY_SUM_RUN_(index, item, __VA_ARGS__)                                                          \
                }                                                                                                  \
            } while (vy_runs_.resume);                                                                             \
        }                                                                                                          \
        VY_UNROLL for (size_t vy_word_ = 0; vy_word_ < vy_words_; vy_word_++)                                      \
            vy_sum_finish(&vy_total_, vy_word_, vy_lanes_[vy_word_]);                                              \
        vy_total_;                                                                                                 \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

/* The classes are gcc's and clang's: 8 for a floating type, and 12 for a struct. */
#define VY_IS_FLOATS_(value)                \
    (__alignof__(value) == sizeof(float) && \
     (__builtin_classify_type(value) == 8 || __builtin_classify_type(value) == 12))

#endif
