/* All that the app needs of the operating system. os/posix/ serves Linux, macOS and Emscripten, and os/windows/ serves
 * Windows. Paths and all other text are UTF-8. After a failure, errno has the cause. */
#ifndef DRONESHOW_OS_HOST_H
#define DRONESHOW_OS_HOST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* MinGW's printf is C99's, but its compiler checks `printf` formats by Microsoft's older rules. */
#ifdef __MINGW_PRINTF_FORMAT
#define OS_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#else
#define OS_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

enum { OS_PATH_SIZE = 4096 };

/* Paths */

bool os_is_separator(char c);
/* The length of the start that ties a path to a place: 1 for `/a`, 3 for `C:\a`, and 0 for `a/b`. */
size_t os_root_length(const char *path);

/* What follows the last separator, or else the root. */
static inline const char *os_last_part(const char *path) {
    const char *part = path + os_root_length(path);
    for (const char *at = part; *at; at++) {
        if (os_is_separator(*at)) part = at + 1;
    }
    return part;
}

static inline bool os_ends_in_separator(const char *path) {
    return *path && os_is_separator(path[strlen(path) - 1]);
}

/* The folder that holds `path`, ready to have a name appended. */
static inline void os_folder_of(const char *path, char folder[OS_PATH_SIZE]) {
    int length = (int)(os_last_part(path) - path);
    (void)snprintf(folder, OS_PATH_SIZE, "%.*s", length ? length : 2, length ? path : "./");
}

/* The absolute path of something that exists, with `/` between its parts. */
bool os_full_path(const char *path, char full[OS_PATH_SIZE]);
/* The same for this program. WebAssembly has none. */
bool os_program_path(char full[OS_PATH_SIZE]);
/* The system's folder for temporary files. */
const char *os_temporary_folder(void);

/* Files */

typedef enum os_file_kind { OS_FILE, OS_FOLDER, OS_SPECIAL } os_file_kind;

typedef struct os_file_info {
    os_file_kind kind;
    uint64_t volume, number; /* together they tell one file from another */
    uint64_t size;
    int64_t modified, changed; /* its contents, and anything about it, as os_time counts */
} os_file_info;

/* Follows links. */
bool os_stat(const char *path, os_file_info *info);
/* True also for a link that leads nowhere. */
bool os_name_is_taken(const char *path);
bool os_can_write(const char *path);

/* Calls `visit` with each name in a folder, in no order, and fails if that does. */
bool os_list_folder(const char *folder, bool (*visit)(const char *name, void *user), void *user);
bool os_make_folder(const char *path);
/* Removes a file or an empty folder. */
bool os_remove(const char *path);
/* For a name `to` that is not taken. */
bool os_rename(const char *from, const char *to);

/* OS_CREATE fails with EEXIST if the name is taken. */
typedef enum os_open_mode { OS_READ, OS_WRITE, OS_APPEND, OS_CREATE } os_open_mode;

/* The stream keeps line ends as they are, and no child inherits it. */
FILE *os_open(const char *path, os_open_mode mode);

/* This process */

/* Makes the standard streams pass UTF-8 unchanged. Flush standard error after each message. */
void os_prepare_console(void);
/* Whether standard error is a terminal that obeys escape sequences. */
bool os_has_terminal(void);
/* Prints one word so that it can be pasted into the system's shell. */
void os_print_quoted(const char *word);

/* From here on, the first Ctrl-C or request to end is only noted, and the second kills. */
void os_catch_interrupts(void);
bool os_is_interrupted(void);
/* Ends the process as the interrupt would have, if there was one. */
void os_end_if_interrupted(void);

/* In bytes, or 0 if unknown. */
uint64_t os_peak_memory(void);
uint64_t os_physical_memory(void);

/* Nanoseconds since 1970. */
int64_t os_time(void);
/* The same by the clock that stamps files, which may lag. */
int64_t os_file_time(void);
void os_sleep(double seconds);

#endif
