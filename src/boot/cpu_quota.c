#include "boot/cpu_quota.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"

/* Reads the first two numbers of a file; what is missing or not a number ("max") reads as 0. */
static void read_numbers(const char *folder, const char *name, long numbers[2])
{
    char path[PATH_MAX + 32];
    char text[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(text, sizeof text, file))
            text[0] = '\0';
        fclose(file);
    }
    char *rest = NULL;
    numbers[0] = strtol(text, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

static int quota_of_group(const char *folder, bool version_2)
{
    long quota[2];
    read_numbers(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
    if (quota[0] <= 0)
        return CPU_QUOTA_NONE;
    long period[2] = {quota[1]};
    if (!version_2)
        read_numbers(folder, "cpu.cfs_period_us", period);
    return period[0] > 0 ? (int)((quota[0] + period[0] - 1) / period[0]) : CPU_QUOTA_NONE;
}

/* A group is bound by its ancestors' quotas too. A container may see only the topmost folder. */
static int tightest_quota(const char *root, const char *group, bool version_2)
{
    char folder[PATH_MAX];
    int mount_length =
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, version_2 ? "" : "/cpu");
    snprintf(folder + mount_length, sizeof folder - mount_length, "%s", group);
    int tightest = CPU_QUOTA_NONE;
    for (;;) {
        int quota = quota_of_group(folder, version_2);
        tightest = MIN(tightest, quota);
        char *slash = strrchr(folder + mount_length, '/');
        if (!slash)
            return tightest;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), "cpu") == 0)
            return true;
    return false;
}

int cpu_quota(const char *root)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (!groups)
        return CPU_QUOTA_NONE;

    int tightest = CPU_QUOTA_NONE;
    while (fgets(line, sizeof line, groups)) { /* ID:CONTROLLERS:GROUP */
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && (!*controllers || lists_cpu(controllers))) {
            int quota = tightest_quota(root, group, !*controllers);
            tightest = MIN(tightest, quota);
        }
    }
    fclose(groups);
    return tightest;
}
