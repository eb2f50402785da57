/* A container's CPU quota, which does not show in its affinity mask. */
#ifndef VOLERY_OS_QUOTA_H
#define VOLERY_OS_QUOTA_H

#include <stdint.h>

/* The tightest quota of a process's control groups and their ancestors, in processors, rounded up; UINT32_MAX for
 * none. The arguments are the paths of its `cgroup` and `mountinfo` files, as in /proc/self. */
uint32_t vy_cpu_quota(const char *groups, const char *mounts);

#endif
