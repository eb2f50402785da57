/* What the processor offers: instruction sets, and arithmetic. */
#ifndef VOLERY_CORE_MACHINE_H
#define VOLERY_CORE_MACHINE_H

#include "volery/base.h"

/* Whether this thread keeps denormals and rounds to nearest, and the library's own arithmetic is exact. */
bool vy_floats_are_standard(void);
/* The widest instruction set that both this processor and this build have. */
vy_isa vy_best_isa(void);

#endif
