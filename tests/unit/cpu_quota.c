#include "boot/cpu_quota.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "suites.h"

static const struct {
    int cores;
    const char *files[4][2];
} cases[] = {
    {CPU_QUOTA_NONE, {{0}}},
    {CPU_QUOTA_NONE, {{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}},
    {2, {{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "150000 100000\n"}}},
    {1,
     {{"proc/self/cgroup", "0::/a/b\n"},
      {"sys/fs/cgroup/a/cpu.max", "50000 100000\n"},
      {"sys/fs/cgroup/a/b/cpu.max", "400000 100000\n"}}},
    {3,
     {{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/unseen\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n"},
      {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}},
};

static void put(const char *root, const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

START_TEST(quota_is_the_tightest_rounded_up)
{
    char root[] = "cgroups.XXXXXX";
    ck_assert(mkdtemp(root));
    for (int i = 0; cases[_i].files[i][0]; i++)
        put(root, cases[_i].files[i][0], cases[_i].files[i][1]);
    int cores = cpu_quota(root);
    nftw(root, remove_entry, 8, FTW_DEPTH);
    ck_assert_int_eq(cores, cases[_i].cores);
}
END_TEST

void add_cpu_quota_tests(TCase *tests)
{
    tcase_add_loop_test(tests, quota_is_the_tightest_rounded_up, 0, sizeof cases / sizeof *cases);
}
