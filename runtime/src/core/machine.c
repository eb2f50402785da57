/* Asks the operating system and the processor what they offer. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "machine.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

#include "quota.h"
#include "volery/internal/arithmetic.h"

_Thread_local char vy_thread_mark;

uint32_t vy_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
    uint32_t quota = vy_cpu_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    return count < 1 ? 1 : count > quota ? quota : (uint32_t)count;
}

bool vy_floats_are_standard(void) {
    volatile float denormal = 0x1p-140F, one = 1.0F, nudge = 0x1p-30F;
    return vy_has_bits_(denormal + denormal, 0x400) && vy_has_bits_(one + nudge, 0x3f800000) &&
           vy_has_bits_(one - nudge, 0x3f800000) && vy_arithmetic_is_exact();
}

bool vy_isa_supported(vy_isa isa) {
#if VY_DISPATCH
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (isa == VY_ISA_AVX2) return avx2;
    if (isa == VY_ISA_AVX512) {
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    }
#endif
    return isa == VY_ISA_BEST || isa == VY_ISA_BASELINE;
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

vy_isa vy_best_isa(void) {
    return vy_isa_supported(VY_ISA_AVX512) ? VY_ISA_AVX512
           : vy_isa_supported(VY_ISA_AVX2) ? VY_ISA_AVX2
                                           : VY_ISA_BASELINE;
}

void vy_yield(void) {
    sched_yield();
}

uint64_t vy_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
