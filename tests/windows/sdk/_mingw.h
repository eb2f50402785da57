/* Every C header of MinGW starts with this one. It lets clang-cl use them in place of the Windows SDK's. */
#include_next <_mingw.h>

/* MinGW defines this away for any compiler but gcc, and with it the instruction sets of our kernels. */
#undef __attribute__

/* It puts these where a __declspec may not stand. */
#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN __attribute__((noreturn))
#undef __MINGW_ATTRIB_DEPRECATED
#define __MINGW_ATTRIB_DEPRECATED
