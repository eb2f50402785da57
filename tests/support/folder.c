#define _POSIX_C_SOURCE 200809L
#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

#ifdef _WIN32
#define mkdir(name, mode) mkdir(name)
#define DIR _WDIR
#define dirent _wdirent
#define opendir(name) _wopendir(L##name)
#define readdir _wreaddir
#define closedir _wclosedir
#define unlink _wunlink
#endif

static char name[32], path[4096];

const char *test_enter_folder(void) {
    for (int number = 0;; number++) {
        (void)snprintf(name, sizeof name, "test-folder-%d", number);
        if (mkdir(name, 0700) == 0) break;
        REQUIRE(errno == EEXIST || (errno == EACCES && number < 1000));
    }
    REQUIRE(chdir(name) == 0 && getcwd(path, sizeof path));
    return path;
}

int test_leave_folder(void) {
    int count = 0;
    DIR *listing = opendir(".");
    REQUIRE(listing != NULL);
    for (struct dirent *entry; (entry = readdir(listing));) count += unlink(entry->d_name) == 0;
    closedir(listing);
    CU_ASSERT(chdir("..") == 0 && rmdir(name) == 0);
    return count;
}
