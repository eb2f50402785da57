/* Asks the processor what it offers. */
#include "machine.h"

#include "volery/internal/arithmetic.h"

#if VY_DISPATCH
#include <cpuid.h>
#include <stdatomic.h>
#endif

bool vy_floats_are_standard(void) {
    volatile float denormal = 0x1p-140F, one = 1.0F, nudge = 0x1p-30F;
    return vy_has_bits_(denormal + denormal, 0x400) && vy_has_bits_(one + nudge, 0x3f800000) &&
           vy_has_bits_(one - nudge, 0x3f800000) && vy_arithmetic_is_exact();
}

#if VY_DISPATCH
static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

/* __builtin_cpu_supports would need a library that clang-cl does not link. */
static vy_isa ask_processor(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return VY_ISA_BASELINE;
    /* The system must also keep the wide registers when it switches threads. */
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!has_all(saved, SAVES_YMM) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return VY_ISA_BASELINE;
    if (!has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return VY_ISA_BASELINE;
    bool has_avx512 = has_all(b, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ);
    return has_avx512 && has_all(saved, SAVES_ZMM) ? VY_ISA_AVX512 : VY_ISA_AVX2;
}
#endif

vy_isa vy_best_isa(void) {
#if VY_DISPATCH
    /* In a virtual machine, asking takes as long as a small tick. */
    static _Atomic vy_isa best = VY_ISA_BEST;
    if (best == VY_ISA_BEST) best = ask_processor();
    return best;
#else
    return VY_ISA_BASELINE;
#endif
}

bool vy_isa_supported(vy_isa isa) {
    return (unsigned)isa <= (unsigned)vy_best_isa();
}

const char *vy_isa_name(vy_isa isa) {
    switch (isa) {
    case VY_ISA_BEST: return "best";
    case VY_ISA_BASELINE: return "baseline";
    case VY_ISA_AVX2: return "avx2";
    case VY_ISA_AVX512: return "avx512";
    }
    return "unknown";
}
