/* The job that this process belongs to, as its launcher describes it through PMIx. */
#pragma once

#include <stddef.h>

#include "config.h"

extern struct job {
    int rank;
    int size;
    int universe_size;
    int appnum;
    int local_rank;
    int local_size;
    int *local_ranks; /* the ranks on this host, ascending; the first is the host's leader */
} job;

static inline bool job_spans_hosts(void)
{
    return job.local_size < job.size;
}

/* Whether a PMIx launcher started this process. Works before job_join(). */
bool job_was_launched(void);

/* With no launcher, the process becomes a job of one rank. */
void job_join(void);
void job_leave(void);

int job_search_local_ranks(int rank);

/* The place of `rank` among this host's ranks, or -1 if it is on another host. */
static inline int job_local_rank_of(int rank)
{
    return job_spans_hosts() ? job_search_local_ranks(rank) : rank;
}

/* Keys carry our version, so a rank that runs another finds nothing, and ends the job. */
#define JOB_KEY(name) "mpi-lite." PACKAGE_VERSION "." name

/* What a rank publishes, every rank can look up after the next job_exchange(). */
void job_publish(const char *key, const void *data, size_t size);
void job_exchange(void);

/* Returns a copy for the caller to free. */
void *job_lookup(int rank, const char *key);

/* A barrier among all ranks, which calls `meanwhile` over and over. */
void job_barrier(void (*meanwhile)(void));

const char *job_pmix_version(void);
