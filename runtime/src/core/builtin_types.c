/* The table of the types that every schema has. */
#include "volery/types.h"

#ifndef _MSC_VER
const vy_type vy_builtin_types[] = {VY_BUILTIN_TYPES_(VY_BUILTIN_TYPE_)};
#endif
