/* Vectors as wide as an instruction set has them, for the code that is compiled once for each. The file that includes
 * this defines LANES: 4, 8 or 16. A `mask` says which lanes passed a comparison; & and | combine two. */
#include "search.h"

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));

#if LANES == 16
#define WIDE VY_TARGET_AVX512 static
#elif LANES == 8
#define WIDE VY_TARGET_AVX2 static
#else
#define WIDE static
#endif
#define WIDE_INLINE WIDE inline __attribute__((always_inline))

WIDE_INLINE ints load(const void *from) {
    ints lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

WIDE_INLINE void store(void *to, ints lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

WIDE_INLINE ints all(int32_t value) {
    return (ints){0} + value;
}

WIDE_INLINE floats all_floats(float value) {
    return value - (floats){0};
}

#if LANES == 16
typedef __mmask16 mask;
#define AT_MOST(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define NOT_ABOVE(a, b) _mm512_cmp_ps_mask(a, b, _CMP_NGT_UQ)
#define BELOW(a, b) _mm512_cmplt_epi32_mask((__m512i)(a), (__m512i)(b))
#define EQUAL(a, b) _mm512_cmpeq_epi32_mask((__m512i)(a), (__m512i)(b))
#define UNEQUAL(a, b) _mm512_cmpneq_epi32_mask((__m512i)(a), (__m512i)(b))
#define BITS(lanes) ((uint32_t)(lanes))
#define CHOOSE(lanes, yes, no) ((ints)_mm512_mask_blend_epi32(lanes, (__m512i)(no), (__m512i)(yes)))
#define LARGER(a, b) _mm512_max_ps(a, b)
#else
typedef ints mask;
#define AT_MOST(a, b) ((a) <= (b))
#define NOT_ABOVE(a, b) (~((a) > (b)))
#define BELOW(a, b) ((ints)(a) < (ints)(b))
#define EQUAL(a, b) ((ints)(a) == (ints)(b))
#define UNEQUAL(a, b) ((ints)(a) != (ints)(b))
#endif
#if LANES == 8
#define BITS(lanes) ((uint32_t)_mm256_movemask_ps((__m256)(lanes)))
#define CHOOSE(lanes, yes, no) ((ints)_mm256_blendv_ps((__m256)(no), (__m256)(yes), (__m256)(lanes)))
#define LARGER(a, b) _mm256_max_ps(a, b)
#elif LANES == 4
#define BITS(lanes) lanes_bits(lanes)
#define CHOOSE(lanes, yes, no) ((ints)lanes_select(lanes, (f32x4)(yes), (f32x4)(no)))
#define LARGER(a, b) lanes_max(a, b)
#endif

/* The first `count` lanes, which may be none or more than all. */
WIDE_INLINE mask first_lanes(int32_t count) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return BELOW(load(numbers), all(count));
}

WIDE_INLINE int32_t bits_of(float distance) {
    return ((i32x4)lanes_all(distance))[0];
}

/* Those of `lanes` whose bits are from `low` to `high`, in one comparison. Neither is negative, and low <= high. */
WIDE_INLINE mask between(mask lanes, floats values, int32_t low, int32_t high) {
#if LANES == 16
    return _mm512_mask_cmple_epu32_mask(lanes, (__m512i)((words)values - (uint32_t)low), (__m512i)all(high - low));
#else
    return lanes & ((ints)((words)values - ((uint32_t)low + 0x80000000U)) < INT32_MIN + (high - low + 1));
#endif
}

/* The baseline has no instruction for this, and gcc would call a function. */
WIDE_INLINE uint32_t count_of(mask lanes) {
    return LANES == 4 ? UINT64_C(0x4332322132212110) >> 4 * BITS(lanes) & 7 : (uint32_t)__builtin_popcount(BITS(lanes));
}

/* The numbers of the bits that are set in a byte, four bits each, the lowest first. */
#define ORDER_AT(b, k) ((uint32_t)((b) >> (k)&1) * (k) << 4 * __builtin_popcount((b) & ((1 << (k)) - 1)))
#define ORDER_OF(b)                                                                                       \
    ORDER_AT(b, 0) | ORDER_AT(b, 1) | ORDER_AT(b, 2) | ORDER_AT(b, 3) | ORDER_AT(b, 4) | ORDER_AT(b, 5) | \
        ORDER_AT(b, 6) | ORDER_AT(b, 7)
#define ORDERS_4(b) ORDER_OF(b), ORDER_OF((b) + 1), ORDER_OF((b) + 2), ORDER_OF((b) + 3)
#define ORDERS_16(b) ORDERS_4(b), ORDERS_4((b) + 4), ORDERS_4((b) + 8), ORDERS_4((b) + 12)
#define ORDERS_64(b) ORDERS_16(b), ORDERS_16((b) + 16), ORDERS_16((b) + 32), ORDERS_16((b) + 48)

/* Stores the chosen lanes side by side. It writes over a whole vector. */
WIDE_INLINE void keep(void *to, ints values, mask chosen) {
#if LANES == 16
    store(to, (ints)_mm512_mask_compress_epi32((__m512i)values, chosen, (__m512i)values));
#elif LANES == 8
    static const uint32_t orders[256] = {ORDERS_64(0), ORDERS_64(64), ORDERS_64(128), ORDERS_64(192)};
    ints numbers = all((int32_t)orders[BITS(chosen)]) >> (ints){0, 4, 8, 12, 16, 20, 24, 28};
    store(to, (ints)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)numbers));
#else
    int32_t *next = to;
    for (int k = 0; k < LANES; next -= chosen[k++]) *next = values[k];
#endif
}

WIDE_INLINE int32_t least_of(ints lanes) {
#if LANES == 16
    return _mm512_reduce_min_epi32((__m512i)lanes);
#else
    int32_t least = lanes[0];
    for (int k = 1; k < LANES; k++) least = lanes[k] < least ? lanes[k] : least;
    return least;
#endif
}
