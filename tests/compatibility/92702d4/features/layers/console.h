/* The engine's resource, which games may use too. */
#ifndef CONSOLE_H
#define CONSOLE_H

#include <stdio.h>

struct engine_Console {
    FILE *file;
};

#endif
