/* What a debugger finds in a body. Only files of system bodies include this; it changes with VY_ABI. */
#ifndef VOLERY_KERNEL_DEBUG_H
#define VOLERY_KERNEL_DEBUG_H

#include "volery/debug.h"

/* Where this is 1 a kernel calls its body, so that `in` and `out` lie whole in memory. */
#if defined(VY_DEVELOPMENT) || !defined(__OPTIMIZE__)
#define VY_DEBUGGABLE 1
#else
#define VY_DEBUGGABLE 0
#endif

/* `break game_Think` should find the body, but in C that name is the program's to use. So the body gets a symbol that
 * no C name has, and that gdb matches all the same: `game_Think()`, or `vy::game_Think` as C++ mangles it, since gcc
 * does not quote symbols. */
#if defined(__ELF__) && VY_DEBUGGABLE && defined(__clang__)
#define VY_BODY_SYMBOL_(system) __asm__(#system "()")
#elif defined(__ELF__) && VY_DEBUGGABLE
#define VY_BODY_SYMBOL_(system) __asm__(VY_MANGLED_##system)
#else
#define VY_BODY_SYMBOL_(system)
#endif

#if defined(__ELF__) && VY_DEBUGGABLE
VY_BEGIN_C
/* The world whose body this thread runs, or ran last. It is for a debugger alone: a release build lacks it. */
extern __attribute__((weak, visibility("hidden"))) __thread const vy_world *vy_world_here;
__thread const vy_world *vy_world_here;
VY_END_C
/* Naming the functions of debug.h has them linked, so that a debugger can call them. */
static inline void vy_note_world_(const vy_world *world) {
    __asm__("" : : "r"(vy_print), "r"(vy_why));
    vy_world_here = world;
}
#define VY_NOTE_WORLD_(block) vy_note_world_((block)->world)
#else
#define VY_NOTE_WORLD_(block) (void)0
#endif

#endif
