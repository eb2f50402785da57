/* The searches, compiled for AVX2. */
#include "volery/base.h"

#if VY_DISPATCH
#define LANES 8
#define SEARCHES vy_space_avx2
#include "searches.h"
#endif
