/* Keeps the ranks of a host from each reporting the same mistake. */
#pragma once

#include <stdatomic.h>

#include "base/site.h"

#define ONCE_BITS 9

struct once_table {
    atomic_bool is_ending;
    _Atomic uint64_t keys[1 << ONCE_BITS];
    struct site_table sites;
};

/* The table is a whole mapping of the host's shared memory. */
void once_share(struct once_table *table);

/* Before that is unmapped: keeps the table for the mistakes that come after MPI_Finalize. */
void once_outlast_job(void);

/* Whether nobody has yet asked about this kind of mistake at this source line. Quick if we have. */
bool once_at(const char *kind, struct site site);

/*
 * For a report that ends the job. If another rank is making one, this waits to be killed, and
 * returns only if that does not happen. After MPI_Finalize nobody is killed, and it returns false
 * at once. A signal handler may call it.
 */
bool once_await_last_word(void);
