/* The files that `droneshow new` writes. The build makes the table. */
#ifndef DRONESHOW_STARTER_STARTER_H
#define DRONESHOW_STARTER_STARTER_H

#include <stddef.h>

typedef struct ds_starter_file {
    const char *path; /* inside the new folder */
    size_t size;
    const unsigned char *bytes;
} ds_starter_file;

/* Ends with a null path. */
extern const ds_starter_file ds_starter_files[];

#endif
