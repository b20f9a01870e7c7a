/*
 * UCX's failures, all of which end the job. Some it only logs: when a pool cannot grow it drops
 * messages and their sends still succeed. So its log is watched as well as its return values.
 */
#pragma once

#include <stdatomic.h>

#include <ucs/type/status.h>

#include "base/compiler.h"

#define FAILURE_NO_PEER (-1)

extern atomic_bool failure_recorded;

void failure_watch_log(void);

/* For times when failures are to be expected, such as broken connections while ranks leave. */
void failure_ignore(bool ignore);

/* For callbacks. The next failure_check() reports it. */
COLD void failure_record(ucs_status_t status, int peer);

[[noreturn]] COLD void failure_report(ucs_status_t status, const char *action, int peer);

static inline void failure_check(void)
{
    if (unlikely(atomic_load_explicit(&failure_recorded, memory_order_acquire)))
        failure_report(UCS_OK, "communicate", FAILURE_NO_PEER);
}

static inline void failure_require(ucs_status_t status, const char *action)
{
    if (unlikely(status != UCS_OK))
        failure_report(status, action, FAILURE_NO_PEER);
}
