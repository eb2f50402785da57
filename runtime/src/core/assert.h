/* VY_ASSERT states what the runtime's own code must keep true. It never checks input, which gets an error instead. The
 * build defines VY_ASSERTIONS in debug and sanitizer builds; otherwise the condition is compiled but never run. */
#ifndef VOLERY_CORE_ASSERT_H
#define VOLERY_CORE_ASSERT_H

#ifdef VY_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define VY_ASSERT(condition) assert(condition)
#else
#define VY_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
