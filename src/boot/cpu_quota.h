/* The limit that control groups put on this process's CPU time, as in `docker run --cpus`. */
#pragma once

#include <limits.h>

#define CPU_QUOTA_NONE INT_MAX

/* In whole cores, rounded up. `root` is put before /proc and /sys: "" for the real ones. */
int cpu_quota(const char *root);
