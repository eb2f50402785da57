/* What clang-cl's programs expect of Microsoft's C library, and msvcrt.dll lacks. MinGW's gcc compiles it. */
#include <stdint.h>
#include <stdlib.h>

int main(int count, char **arguments);
int __getmainargs(int *count, char ***arguments, char ***environment, int expand, int *mode);

int _fltused;
uintptr_t __security_cookie = 0x5eed;

/* MinGW's part of the library calls these two. */
int atexit(void (*function)(void)) {
    (void)function;
    return 0;
}

void __mingw_raise_matherr(void) {}

void mainCRTStartup(void) {
    int count = 0, mode = 0;
    char **arguments = NULL, **environment = NULL;
    __getmainargs(&count, &arguments, &environment, 0, &mode);
    exit(main(count, arguments));
}

/* Both keep every register. */
__asm__(".globl __chkstk, __security_check_cookie\n"
        "__chkstk: jmp ___chkstk_ms\n"
        "__security_check_cookie: ret");
