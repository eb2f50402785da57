/* The searches, compiled for AVX-512. */
#include "volery/base.h"

#if VY_DISPATCH
#define LANES 16
#define SEARCHES vy_space_avx512
#include "searches.h"
#endif
