/* A new, empty working folder for a test, on any system. */
#ifndef VOLERY_TESTS_FOLDER_H
#define VOLERY_TESTS_FOLDER_H

/* Returns its full path. */
const char *test_enter_folder(void);
/* Removes it, and returns how many files it held. It must hold no folder. */
int test_leave_folder(void);

#endif
