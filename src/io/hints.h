/* The hints that files heed. A value that makes no sense is ignored, as the standard allows. */
#pragma once

#include <stdint.h>

#include "base/info.h"
#include "comm/group.h"

struct hints {
    int64_t window;      /* cb_buffer_size */
    int64_t aggregators; /* cb_nodes */
    bool aggregates;     /* collective_buffering */
};

struct hints hints_default(const struct group *group, bool is_local);

/* `given` may be NULL. */
void hints_take(struct hints *hints, const struct info *given, int ranks);
void hints_report(const struct hints *hints, struct info *info);

/* For a new file, before the umask. */
int hints_permissions(const struct info *given);
