/* Call sites: which MPI function the program called, and from where. */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "base/finding.h"

struct site {
    const char *function; /* the entry point's own name, which may begin with PMPI_ */
    const void *caller;   /* its return address */
};

/* The call in progress, or else the latest. Among threads, that of the one which has the lock. */
extern struct site site_now;

static inline bool sites_are_same(struct site first, struct site second)
{
    return first.caller == second.caller && first.function == second.function;
}

static inline const char *site_call(struct site site)
{
    return site.function ? site.function + (site.function[0] == 'P') : "";
}

/* Only the first question about a site is slow. */
const struct location *site_location(struct site site);

/* For a return address of another process of this host. */
struct location site_location_in(pid_t process, const void *caller);

/* A row of a finding, for a call of this rank's. */
#define SITE_ROW(site, ...) row_make(site_rank, *site_location(site), site_call(site), __VA_ARGS__)
#define SITE_PLAIN_ROW(site) SITE_ROW(site, "%s", "")

/* This rank; before MPI_Init, as far as the environment tells. */
extern int site_rank;

/* Finding a location takes milliseconds, so the ranks of a host tell each other what they find. */
struct site_table {
    struct site_entry {
        atomic_bool is_taken;
        _Atomic uint64_t key; /* set once the location is */
        struct location location;
    } entries[128];
};

void sites_share(struct site_table *table);
void sites_close(void);
