/* The files of /proc and of the control groups are made in a temporary folder, where the test runs. */
#define _GNU_SOURCE
#include "os/posix/quota.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

static char folder[64];

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    CU_ASSERT(fputs(text, file) >= 0);
    CU_ASSERT_EQUAL(fclose(file), 0);
}

static void begin(const char *groups, const char *mounts) {
    (void)snprintf(folder, sizeof folder, "/tmp/volery-quota-XXXXXX");
    REQUIRE(mkdtemp(folder) && chdir(folder) == 0);
    REQUIRE(mkdir("c g", 0700) == 0 && mkdir("c g/pod", 0700) == 0 && mkdir("c g/pod/game", 0700) == 0);
    put("groups", groups);
    put("mounts", mounts);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void end(void) {
    REQUIRE(chdir("/") == 0);
    CU_ASSERT_EQUAL(nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static uint32_t quota(void) {
    return vy_cpu_quota("groups", "mounts");
}

static void version_2_takes_the_tightest_of_the_ancestors(void) {
    begin("0::/pod/game\n", "1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:9 / c\\040g rw shared:4 - cgroup2 cgroup2 rw\n");
    put("cpu.max", "100000 100000\n"); /* above the mount point */
    put("c g/pod/game/cpu.max", "max 100000\n");
    CU_ASSERT_EQUAL(quota(), UINT32_MAX);
    put("c g/pod/game/cpu.max", "400000 50000\n");
    CU_ASSERT_EQUAL(quota(), 8);
    put("c g/pod/cpu.max", "250000 100000\n");
    CU_ASSERT_EQUAL(quota(), 3);
    put("c g/cpu.max", "1000 100000\n");
    CU_ASSERT_EQUAL(quota(), 1);
    end();
}

static void version_1_follows_the_cpu_controller(void) {
    begin(
        "5:cpuset:/other\n4:cpuacct,cpu:/host/game\n0::/\n",
        "2 1 0:8 / c\\040g rw - cgroup cgroup rw,cpuset\n3 1 0:9 /host c\\040g/pod rw - cgroup cgroup rw,cpu,cpuacct");
    put("c g/cpu.cfs_quota_us", "100000\n");
    put("c g/cpu.cfs_period_us", "100000\n");
    put("c g/pod/game/cpu.cfs_quota_us", "-1\n");
    put("c g/pod/game/cpu.cfs_period_us", "100000\n");
    CU_ASSERT_EQUAL(quota(), UINT32_MAX);
    put("c g/pod/game/cpu.cfs_quota_us", "200000\n");
    CU_ASSERT_EQUAL(quota(), 2);
    put("groups", "4:cpu:/hostile/game\n");
    CU_ASSERT_EQUAL(quota(), UINT32_MAX);
    end();
}

static void nonsense_sets_no_limit(void) {
    begin("junk\n0::/\n", " - cgroup2\nshort - cgroup\n2 1 0:9 / c\\040g rw - cgroup2 cgroup2 rw\n");
    const char *texts[] = {"", "5", "100000 0", "-4 2", "9223372036854775807 1"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        put("c g/cpu.max", texts[k]);
        CU_ASSERT_EQUAL(quota(), UINT32_MAX);
    }
    put("c g/cpu.max", "4 2");
    CU_ASSERT_EQUAL(quota(), 2);
    CU_ASSERT_EQUAL(vy_cpu_quota("absent", "mounts"), UINT32_MAX);
    CU_ASSERT_EQUAL(vy_cpu_quota("groups", "absent"), UINT32_MAX);
    end();
}

TEST_MAIN(TEST(version_2_takes_the_tightest_of_the_ancestors), TEST(version_1_follows_the_cpu_controller),
          TEST(nonsense_sets_no_limit))
