/* What the machine offers: processors, instruction sets and a clock. */
#ifndef VOLERY_CORE_MACHINE_H
#define VOLERY_CORE_MACHINE_H

#include "volery/base.h"

/* How many processors this program may use, by its affinity and its CPU quota: 1 at least. */
uint32_t vy_processor_count(void);
/* Whether this thread keeps denormals and rounds to nearest, and the library's own arithmetic is exact. */
bool vy_floats_are_standard(void);
/* The widest instruction set that both this processor and this build have. */
vy_isa vy_best_isa(void);
/* A number that no other living thread has, and that is not 0. */
extern _Thread_local char vy_thread_mark;
static inline uintptr_t vy_this_thread(void) {
    return (uintptr_t)&vy_thread_mark;
}
/* Lets another thread run, while this one waits for it. */
void vy_yield(void);
/* Nanoseconds on a clock that never goes back. */
uint64_t vy_now_ns(void);

#endif
