/* What every other header needs: the floating-point rules, value types, statuses, errors and the allocator. */
#ifndef VOLERY_BASE_H
#define VOLERY_BASE_H

/* It comes first, and that compiler stops at it. */
#if defined(_MSC_VER) && !defined(__clang__)
#error "Volery cannot be compiled by MSVC's cl.exe: use clang-cl, which Visual Studio's installer offers, or MinGW-w64"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VY_VERSION "0.1.0"
/* Changes whenever code generated for one runtime would not fit another. */
#define VY_ABI 3

/* In ISO C, gcc also gives up its claim to IEEE arithmetic for -ffp-contract=fast, which is undone below. */
#if defined(__STRICT_ANSI__) && !defined(__cplusplus)
#define VY_ISO_C_ 1
#else
#define VY_ISO_C_ 0
#endif

/* clang has no macro for most of these, so vy_world_create tries the arithmetic too. */
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || __FINITE_MATH_ONLY__ || (defined(__GCC_IEC_559) && !__GCC_IEC_559 && !VY_ISO_C_)
#error "Volery needs IEEE arithmetic: remove -ffast-math, -Ofast and their parts, such as -fno-signed-zeros"
#endif
#if __FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ == -1
#error "Volery needs floats rounded at every step: compile with -msse2 -mfpmath=sse"
#endif

/* A fused multiply-add rounds once where other processors round twice. gcc's pragma stops it inlining what follows into
 * what came before, such as a lambda into std::sort, so it is the last resort: not where the target cannot fuse, nor
 * in ISO C, nor where VY_CONTRACT_OFF says that the build passes -ffp-contract=off.
 *
 * Before gcc 12 any option, in a pragma or an attribute, also resets -fno-strict-aliasing and the like. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif !defined(VY_CONTRACT_OFF) && !(VY_ISO_C_ && __GCC_IEC_559)
#if __GNUC__ < 12
#define VY_UNFUSED_OPTIONS_ "fp-contract=off", "no-strict-aliasing"
#else
#define VY_UNFUSED_OPTIONS_ "fp-contract=off"
#endif
#ifdef __FP_FAST_FMAF
#define VY_UNFUSED_BY_PRAGMA_
#pragma GCC optimize("fp-contract=off")
#if __GNUC__ < 12
#pragma GCC optimize("no-strict-aliasing")
#endif
#endif
#endif

/* For a function whose own target can fuse. */
#if defined(VY_UNFUSED_OPTIONS_) && !defined(VY_UNFUSED_BY_PRAGMA_)
#define VY_UNFUSED_ __attribute__((optimize(VY_UNFUSED_OPTIONS_)))
#else
#define VY_UNFUSED_
#endif

#ifdef __cplusplus
#define VY_BEGIN_C extern "C" {
#define VY_END_C }
#define VY_ALIGNOF(type) alignof(type)
#else
#define VY_BEGIN_C
#define VY_END_C
#define VY_ALIGNOF(type) _Alignof(type)
#endif

/* A program needs no mark on what it takes from a DLL, so one header serves both kinds of library. */
#if !defined(_WIN32)
#define VY_API __attribute__((visibility("default")))
#elif defined(VY_BUILDING_DLL)
#define VY_API __declspec(dllexport)
#else
#define VY_API
#endif

/* Marks a helper that system bodies call: a loop vectorises only when all of it is inlined. clang passes a vec3 as a
 * pair of vectors, which defeats its vectoriser; regcall passes three floats. */
#if defined(__clang__) && defined(__x86_64__)
#define VY_INLINE static inline __attribute__((always_inline, regcall, unused))
#else
#define VY_INLINE static inline __attribute__((always_inline, unused))
#endif

/* One source file holds a function for each instruction set. Define VY_NO_DISPATCH to build the baseline alone. */
#if defined(__x86_64__) && !defined(VY_NO_DISPATCH)
#define VY_DISPATCH 1
#define VY_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#ifdef __clang__
#define VY_AVX512_ __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt"), min_vector_width(512)))
#else
#define VY_AVX512_ __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,bmi,bmi2,popcnt,prefer-vector-width=512")))
#endif
#define VY_TARGET_AVX512 VY_AVX512_ VY_UNFUSED_
#else
#define VY_DISPATCH 0
#endif

VY_BEGIN_C

/* An index in the low half and a generation in the high half. Zero is null. */
typedef uint64_t vy_entity;
typedef uint32_t vy_tick;

typedef struct vy_vec2 {
    float x, y;
} vy_vec2;

typedef struct vy_vec3 {
    float x, y, z;
} vy_vec3;

typedef struct vy_vec4 {
    float x, y, z, w;
} vy_vec4;

typedef struct vy_quat {
    float x, y, z, w;
} vy_quat;

/* Each channel runs from 0 to 255. */
typedef struct vy_color {
    float r, g, b, a;
} vy_color;

typedef enum vy_isa { VY_ISA_BEST, VY_ISA_BASELINE, VY_ISA_AVX2, VY_ISA_AVX512 } vy_isa;

typedef enum vy_status {
    VY_OK,
    VY_ERROR_MEMORY,
    VY_ERROR_ARGUMENT,    /* the call makes no sense, such as removing a Core component */
    VY_ERROR_STALE,       /* the entity is null or was destroyed */
    VY_ERROR_ABSENT,      /* the entity lacks the component */
    VY_ERROR_BUSY,        /* the world is running its systems */
    VY_ERROR_CHANGED,     /* the world changed its structure under an iterator */
    VY_ERROR_CYCLE,       /* an entity would be its own ancestor */
    VY_ERROR_LIMIT,       /* past a stated limit */
    VY_ERROR_UNSUPPORTED, /* this processor or this runtime cannot do it */
    VY_ERROR_IO,
    VY_ERROR_SYNTAX,  /* not JSON, or not a snapshot */
    VY_ERROR_TYPE,    /* a value of the wrong type */
    VY_ERROR_RANGE,   /* a value out of range */
    VY_ERROR_UNKNOWN, /* a name that the schema does not have */
    VY_ERROR_MISSING, /* a required field is not there */
} vy_status;

/* A problem in a file. Text too long for its field is cut at a character boundary. */
typedef struct vy_error {
    vy_status status;
    uint32_t line, column; /* from 1, in characters; 0 when there is no position */
    char file[1024];
    char path[256]; /* such as sequences[3].components.Boids.maxForce */
    char message[512];
} vy_error;

typedef enum vy_log_level { VY_LOG_DEBUG, VY_LOG_INFO, VY_LOG_WARNING, VY_LOG_ERROR } vy_log_level;

/* All zero means the C library's. Calls may come from several of a world's threads at once. */
typedef struct vy_allocator {
    void *(*allocate)(void *user, size_t size, size_t alignment); /* null when memory has run out */
    void (*release)(void *user, void *memory);
    void *user;
} vy_allocator;

VY_API const char *vy_status_text(vy_status status);

/* Writes `file:line:column: severity: path: message`, less the parts that are empty. Returns `text`. */
VY_API const char *vy_error_format(const vy_error *error, const char *severity, char *text, size_t size);

VY_API bool vy_isa_supported(vy_isa isa);
VY_API const char *vy_isa_name(vy_isa isa);

VY_END_C
#endif
