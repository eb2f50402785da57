/* Secrets that a program shares with the other programs of its user. After any failure here, errno has the cause. */
#ifndef VOLERY_OS_SECRET_H
#define VOLERY_OS_SECRET_H

#include "file.h"

/* From the system's source. */
bool vy_random_bytes(unsigned char *bytes, size_t size);
unsigned long vy_process_id(void);

/* The folder for such files: $VOLERY_INSPECT_DIR, or else one of the user's own. It is made if need be. */
bool vy_secret_folder(char folder[VY_PATH_SIZE]);
/* The file appears whole, in place of any that was there. On Windows it is as private as its folder. */
bool vy_secret_write(const char *path, const char *bytes, size_t size);
void vy_secret_remove(const char *path);

#endif
