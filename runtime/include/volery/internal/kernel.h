/* What puts a system's loop round its body. Only files of system bodies include this; it changes with VY_ABI. */
#ifndef VOLERY_KERNEL_H
#define VOLERY_KERNEL_H

/* First, since it may set options for all the functions that follow. */
#include "volery/internal/kernel_options.h"

#include "volery/internal/arithmetic.h"
#include "volery/internal/kernel_debug.h"

/* clang inlines a body that is passed by address only when told to. gcc does it under `flatten`, and would refuse the
 * attribute at -Og. `flatten` passes over a clone, which would leave a large body to the baseline instruction set. */
#if VY_DEBUGGABLE && defined(__clang__)
#define VY_BODY static __attribute__((noinline))
#elif VY_DEBUGGABLE
#define VY_BODY static __attribute__((noipa))
#elif defined(__clang__)
#define VY_BODY static inline __attribute__((always_inline))
#else
#define VY_BODY static inline __attribute__((noclone))
#endif

/* A body is mostly one chain of results that wait on each other, so two vectors of rows at once keep the processor
 * busier. clang interleaves by itself. */
#if defined(__clang__) || VY_DEBUGGABLE
#define VY_INTERLEAVE
#else
#define VY_INTERLEAVE _Pragma("GCC unroll 2")
#endif

/* For an `in` that lies outside the kernel. gcc cannot see that the rows' stores leave it alone, and would stay scalar.
 * The barrier keeps it from carrying the members' values round the loop instead of loading them. */
#ifdef __clang__
#define VY_ROWS_ARE_APART
#else
#define VY_ROWS_ARE_APART              \
    __asm__ volatile("" ::: "memory"); \
    _Pragma("GCC ivdep")
#endif

/* A loop that no instruction set can vectorise is compiled once. */
#define VY_APART static VY_OPTIONS_COLUMNS __attribute__((noinline, unused))

#if VY_DEBUGGABLE
#define VY_KERNEL_(system, kernel, target)      \
    target void kernel(const vy_block *block) { \
        VY_NOTE_WORLD_(block);                  \
        system##_run(block, system##_body);     \
    }
#else
#define VY_KERNEL_(system, kernel, target)                               \
    target __attribute__((flatten)) void kernel(const vy_block *block) { \
        vy_try4_##system(block);                                         \
    }
#endif

/* gcc learns where a pointer of `out` leads only once it has inlined the calls before that one, and has one more try
 * for each function that it flattens. It inlines only what it has compiled, and compiles first what is called by name:
 * a call that is never made sees to that. */
#if defined(__clang__) || VY_DEBUGGABLE
#define VY_TRY VY_LOOP
#define VY_COMPILE_FIRST(call) (void)0
#else
#define VY_TRY static inline __attribute__((flatten, noclone))
#define VY_COMPILE_FIRST(call) \
    do {                       \
        bool vy_never = false; \
        if (vy_never) call;    \
    } while (0)
#endif
#if VY_DEBUGGABLE
#define VY_TRIES_(system)
#else
#define VY_TRY_AGAIN_(system, name, last)                         \
    VY_TRY VY_INLINED_(system) void name(const vy_block *block) { \
        last(block);                                              \
    }
#define VY_TRIES_(system)                                                     \
    VY_TRY VY_INLINED_(system) void vy_try0_##system(const vy_block *block) { \
        VY_COMPILE_FIRST(system##_body(NULL, NULL));                          \
        system##_run(block, system##_body);                                   \
    }                                                                         \
    VY_TRY_AGAIN_(system, vy_try1_##system, vy_try0_##system)                 \
    VY_TRY_AGAIN_(system, vy_try2_##system, vy_try1_##system)                 \
    VY_TRY_AGAIN_(system, vy_try3_##system, vy_try2_##system)                 \
    VY_TRY_AGAIN_(system, vy_try4_##system, vy_try3_##system)
#endif

/* A development build has the baseline alone. */
#if VY_DISPATCH && !defined(VY_DEVELOPMENT)
#define VY_DECLARE_KERNELS(system)                            \
    bool system##_is_exact_(void);                            \
    void system##_baseline(const vy_block *block);            \
    VY_TARGET_AVX2 void system##_avx2(const vy_block *block); \
    VY_BY_STORES_(VY_WIDEST_, system) void system##_avx512(const vy_block *block)
#define VY_KERNELS_(system)                                                              \
    VY_KERNEL_(system, system##_baseline, VY_BY_STORES_(VY_OPTIONS_, system))            \
    VY_KERNEL_(system, system##_avx2, VY_TARGET_AVX2 VY_BY_STORES_(VY_OPTIONS_, system)) \
    VY_KERNEL_(system, system##_avx512, VY_BY_STORES_(VY_WIDEST_, system) VY_BY_STORES_(VY_WIDEST_OPTIONS_, system))
#define VY_KERNELS_OF(system) \
    { system##_baseline, system##_avx2, system##_avx512 }
#else
#define VY_DECLARE_KERNELS(system) \
    bool system##_is_exact_(void); \
    void system##_baseline(const vy_block *block)
#define VY_KERNELS_(system) VY_KERNEL_(system, system##_baseline, VY_BY_STORES_(VY_OPTIONS_, system))
#define VY_KERNELS_OF(system) \
    { system##_baseline }
#endif

#define VY_SEARCH(system)                                                    \
    VY_BODY VY_INLINED_(system)                                              \
    vy_search system##_search(const system##_in *in __attribute__((unused)), \
                              const system##_out *out __attribute__((unused)))

/* Puts the system's generated loop beside the body that follows, once for each instruction set. */
#define VY_SYSTEM(system)                                                                                             \
    VY_BODY VY_INLINED_(system) void system##_body(const system##_in *in, system##_out *out) VY_BODY_SYMBOL_(system); \
    bool system##_is_exact_(void) {                                                                                   \
        return vy_arithmetic_is_exact();                                                                              \
    }                                                                                                                 \
    VY_TRIES_(system)                                                                                                 \
    VY_KERNELS_(system)                                                                                               \
    VY_BODY VY_INLINED_(system) void system##_body(const system##_in *in __attribute__((unused)),                     \
                                                   system##_out *out __attribute__((unused)))

#endif
