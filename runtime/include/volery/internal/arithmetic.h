/* Tries the arithmetic of the file that includes it, since not every flag that changes results shows in a macro. */
#ifndef VOLERY_ARITHMETIC_H
#define VOLERY_ARITHMETIC_H

#include <string.h>

#include "volery/base.h"

/* Bits are compared, since the flags in question also change comparisons of floats. */
VY_INLINE bool vy_has_bits_(float value, uint32_t expected) {
    volatile float stored = value;
    float loaded = stored;
    uint32_t bits = 0;
    memcpy(&bits, &loaded, sizeof bits);
    return bits == expected;
}

/* A build that would fuse with AVX-512 is refused on other processors too, so that its author finds out. */
#if VY_DISPATCH
#define VY_CAN_FUSE_ __attribute__((target("fma"))) VY_UNFUSED_
#else
#define VY_CAN_FUSE_
#endif

VY_CAN_FUSE_ static inline bool vy_rounds_products_(void) {
    volatile float factor = 4097.0F, rounded_square = 16785408.0F;
    return vy_has_bits_(factor * factor - rounded_square, 0);
}

#if VY_DISPATCH && defined(_MSC_VER)
/* The builtin needs compiler-rt, which clang-cl does not link. The runtime has asked the system about AVX's registers.
 */
static inline bool vy_can_run_fused_(void) {
    uint32_t a = 1, b, c = 0, d;
    __asm__("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
    return (c >> 12 & 1) && vy_isa_supported(VY_ISA_AVX2);
}
#elif VY_DISPATCH
static inline bool vy_can_run_fused_(void) {
    return __builtin_cpu_supports("fma");
}
#else
static inline bool vy_can_run_fused_(void) {
    return true;
}
#endif

static inline bool vy_arithmetic_is_exact(void) {
    volatile float half = 0.5F, five = 5.0F, minus_zero = -0.0F;
    volatile float not_a_number = __builtin_nanf(""), infinity = __builtin_inff();
    const float big = 16777216.0F, unordered = not_a_number;
    if (vy_can_run_fused_() && !vy_rounds_products_()) return false;
    return sizeof 0.1 == sizeof(double) && vy_has_bits_((half + big) - big, 0) &&
           vy_has_bits_(five / 3.0F, 0x3fd55555) && vy_has_bits_(minus_zero + 0.0F, 0) && __builtin_isnan(unordered) &&
           __builtin_isinf(infinity);
}

#endif
