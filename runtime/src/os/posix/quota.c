/* Finds the process's control group in each mounted hierarchy, of version 1 or 2, and reads the quotas from there up to
 * the mount point. What is missing or makes no sense sets no limit. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "quota.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 4096 };

/* Skips a line that is too long, as an overlay's mount may be. */
static bool read_line(FILE *file, char line[LINE_BYTES]) {
    for (bool is_start = true; fgets(line, LINE_BYTES, file);) {
        size_t length = strcspn(line, "\n");
        bool is_end = line[length] == '\n' || feof(file);
        line[length] = '\0';
        if (is_start && is_end) return true;
        is_start = is_end;
    }
    return false;
}

static bool lists_cpu(char *names) {
    while (names)
        if (strcmp(strsep(&names, ","), "cpu") == 0) return true;
    return false;
}

/* Returns the group's path, which lies in `line`, or null. A line is ID:CONTROLLERS:PATH, and version 2 names none. */
static const char *find_group(const char *groups, bool is_version_2, char line[LINE_BYTES]) {
    FILE *file = fopen(groups, "re");
    if (!file) return NULL;
    const char *found = NULL;
    while (!found && read_line(file, line)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (is_version_2 ? !*controllers : lists_cpu(controllers))) found = rest;
    }
    (void)fclose(file);
    return found;
}

/* The number in a file's first or second place; 0 for `max`, and for no file. */
static long long read_number(const char *folder, const char *name, bool second) {
    char text[LINE_BYTES];
    if (snprintf(text, sizeof text, "%s/%s", folder, name) >= (int)sizeof text) return 0;
    FILE *file = fopen(text, "re");
    if (!file) return 0;
    const char *start = !read_line(file, text) ? NULL : second ? strchr(text, ' ') : text;
    (void)fclose(file);
    return start ? strtoll(start, NULL, 10) : 0;
}

static uint32_t lesser(uint32_t limit, long long other) {
    return other < limit ? (uint32_t)other : limit;
}

/* `folder` is cut back as it goes, to its first `top` bytes. */
static uint32_t quota_from(char *folder, size_t top, bool is_version_2) {
    uint32_t limit = UINT32_MAX;
    for (;;) {
        long long quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
        long long period = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_period_us", is_version_2);
        if (quota > 0 && period > 0) limit = lesser(limit, (quota - 1) / period + 1);
        char *slash = strrchr(folder + top, '/');
        if (!slash) return limit;
        *slash = '\0';
    }
}

/* mountinfo writes a space or a backslash as a backslash and three octal digits. */
static void unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to++ = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 3;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

/* A line is ID PARENT DEVICE ROOT POINT OPTIONS… - TYPE SOURCE OPTIONS, where ROOT is the group that POINT shows. */
static uint32_t quota_of_mount(char *mount, const char *groups) {
    char *tail = strstr(mount, " - ");
    if (!tail) return UINT32_MAX;
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    bool is_version_2 = strcmp(type, "cgroup2") == 0;
    if (!is_version_2 && (strcmp(type, "cgroup") != 0 || !lists_cpu(tail))) return UINT32_MAX;

    for (int field = 0; field < 3; field++) strsep(&mount, " ");
    char *root = strsep(&mount, " ");
    char *point = strsep(&mount, " ");
    char line[LINE_BYTES], folder[LINE_BYTES];
    const char *group = find_group(groups, is_version_2, line);
    if (!root || !point || !group) return UINT32_MAX;
    unescape(root);
    unescape(point);
    size_t shown = strcmp(root, "/") == 0 ? 0 : strlen(root);
    bool is_inside = strncmp(group, root, shown) == 0 && (group[shown] == '/' || !group[shown]);
    if (!is_inside || snprintf(folder, sizeof folder, "%s%s", point, group + shown) >= (int)sizeof folder)
        return UINT32_MAX;
    return quota_from(folder, strlen(point), is_version_2);
}

uint32_t vy_cpu_quota(const char *groups, const char *mounts) {
    uint32_t limit = UINT32_MAX;
    FILE *file = fopen(mounts, "re");
    if (!file) return limit;
    char line[LINE_BYTES];
    while (read_line(file, line)) limit = lesser(limit, quota_of_mount(line, groups));
    (void)fclose(file);
    return limit;
}
