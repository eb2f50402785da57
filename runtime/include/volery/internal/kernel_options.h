/* The options that gcc compiles kernels with. Only files of system bodies include this; it changes with VY_ABI.
 *
 * They are attributes of the kernels, and leave the rest of the file alone. But gcc inlines a function that has options
 * of its own only into one with the same, so where base.h needs its pragma they are pragmas too. */
#ifndef VOLERY_KERNEL_OPTIONS_H
#define VOLERY_KERNEL_OPTIONS_H

#ifndef VOLERY_BASE_H
#define VY_OPTIONS_COME_FIRST_
#endif
#include "volery/base.h"

#define VY_PRAGMA_TEXT_(...) _Pragma(#__VA_ARGS__)
#define VY_PRAGMA_(...) VY_PRAGMA_TEXT_(__VA_ARGS__)
#define VY_OPTIMIZE_(...) __attribute__((optimize(__VA_ARGS__)))

/* A system's VY_STORES_ is STRUCTS if it may store floats side by side, and otherwise COLUMNS. */
#define VY_PASTE_(prefix, stores) prefix##stores
#define VY_EXPAND_(prefix, stores) VY_PASTE_(prefix, stores)
#define VY_BY_STORES_(prefix, system) VY_EXPAND_(prefix, VY_STORES_##system)

/* gcc would split a system that copies columns into calls of memmove, which are slower on a block. The last four make
 * it weave together the two copies of a loop under VY_INTERLEAVE. */
#define VY_TUNING_ \
    "fp-contract=off", "no-tree-loop-distribute-patterns", "schedule-insns", "sched-pressure", "rename-registers", "web"

/* Whatever -ffp-contract says, the vectoriser of these versions fuses a * b - c with a neighbouring a * b + c, as in a
 * 2D rotation. No option stops just that. So where the target can fuse, a kernel is not vectorised within a row, and
 * not at all if it stores structs. In place of AVX-512 such a kernel gets AVX2, which cannot fuse. */
#if !defined(__clang__) && (__GNUC__ == 12 ? __GNUC_MINOR__ < 3 : __GNUC__ == 11 && !defined(__x86_64__))
#define VY_FUSES_PAIRS_
#if defined(__x86_64__) ? defined(__FP_FAST_FMAF) : defined(__ARM_FEATURE_COMPLEX) || defined(__ARM_FEATURE_SVE)
#define VY_BASELINE_FUSES_PAIRS_
#endif
#endif

#if defined(VY_UNFUSED_BY_PRAGMA_) && defined(VY_OPTIONS_COME_FIRST_) && __GNUC__ >= 12
VY_PRAGMA_(GCC optimize(VY_TUNING_))
#endif

#if defined(VY_BASELINE_FUSES_PAIRS_) && defined(VY_UNFUSED_BY_PRAGMA_)
#pragma GCC optimize("no-tree-slp-vectorize")
#define VY_OPTIONS_COLUMNS
#define VY_OPTIONS_STRUCTS VY_OPTIMIZE_("no-tree-loop-vectorize")
#elif defined(VY_BASELINE_FUSES_PAIRS_) && __GNUC__ < 12
#define VY_OPTIONS_COLUMNS VY_OPTIMIZE_("fp-contract=off", "no-strict-aliasing", "no-tree-slp-vectorize")
#define VY_OPTIONS_STRUCTS \
    VY_OPTIMIZE_("fp-contract=off", "no-strict-aliasing", "no-tree-slp-vectorize", "no-tree-loop-vectorize")
#elif defined(VY_BASELINE_FUSES_PAIRS_)
#define VY_OPTIONS_COLUMNS VY_OPTIMIZE_(VY_TUNING_, "no-tree-slp-vectorize")
#define VY_OPTIONS_STRUCTS VY_OPTIMIZE_(VY_TUNING_, "no-tree-slp-vectorize", "no-tree-loop-vectorize")
#elif !defined(__clang__) && __GNUC__ >= 12 && !defined(VY_UNFUSED_BY_PRAGMA_) && !defined(VY_DEVELOPMENT)
#define VY_OPTIONS_COLUMNS VY_OPTIMIZE_(VY_TUNING_)
#define VY_OPTIONS_STRUCTS VY_OPTIMIZE_(VY_TUNING_)
#else
#define VY_OPTIONS_COLUMNS
#define VY_OPTIONS_STRUCTS
#endif

/* For what is inlined into the system's kernels, or in a development build is called by them. */
#if defined(VY_UNFUSED_BY_PRAGMA_) || (defined(VY_BASELINE_FUSES_PAIRS_) && defined(VY_DEVELOPMENT))
#define VY_INLINED_(system) VY_BY_STORES_(VY_OPTIONS_, system)
#else
#define VY_INLINED_(system)
#endif

/* The target and the options of the kernel for AVX-512. */
#define VY_WIDEST_COLUMNS VY_AVX512_
#if defined(VY_FUSES_PAIRS_) && !defined(VY_BASELINE_FUSES_PAIRS_)
#define VY_WIDEST_STRUCTS VY_TARGET_AVX2
#define VY_WIDEST_OPTIONS_COLUMNS VY_OPTIMIZE_(VY_TUNING_, "no-tree-slp-vectorize")
#define VY_WIDEST_OPTIONS_STRUCTS VY_OPTIONS_STRUCTS
#elif !defined(__clang__) && __GNUC__ < 12
#define VY_WIDEST_STRUCTS VY_AVX512_
#define VY_WIDEST_OPTIONS_COLUMNS VY_UNFUSED_
#define VY_WIDEST_OPTIONS_STRUCTS VY_UNFUSED_
#else
#define VY_WIDEST_STRUCTS VY_AVX512_
#define VY_WIDEST_OPTIONS_COLUMNS VY_OPTIONS_COLUMNS
#define VY_WIDEST_OPTIONS_STRUCTS VY_OPTIONS_STRUCTS
#endif

/* The schema does not show a body's loop over an array of its own, which can still be fused. The assembler sees it,
 * and warns: each of these macros removes itself, and then stands for the instruction of its name. */
#if defined(VY_FUSES_PAIRS_) && defined(__x86_64__)
__asm__(".ifndef .Lvy_watches_fusing\n"
        ".set .Lvy_watches_fusing, 1\n"
        ".irp kind, vfmaddsub, vfmsubadd\n"
        ".irp form, 132ps, 213ps, 231ps, 132pd, 213pd, 231pd\n"
        ".macro \\kind\\form operands:vararg\n"
        ".purgem \\kind\\form\n"
        ".warning \"Volery needs gcc 12.3 or later for this file: a multiply and an add were fused\"\n"
        "\\kind\\form \\operands\n"
        ".endm\n"
        ".endr\n"
        ".endr\n"
        ".endif");
#endif

#endif
