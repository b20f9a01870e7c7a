/* What the journals of a job that has ended say about the whole of it, on one clock. */
#pragma once

#include "base/finding.h"
#include "trace/journal.h"

/* The calls of one function on one line, by all ranks. */
struct run_site {
    char call[JOURNAL_NAME_SIZE];
    struct location location;
    char *source; /* the file's path; "" if unknown */
    int64_t count, bytes, time;
};

struct run_rank {
    /* The caller fills in these two. */
    const struct journal *journal;
    const char *host;

    bool has_record; /* if not, the rest is zero */
    int64_t began, ended, time_in_mpi;
    const struct journal *clock; /* whose skews apply: the same for all ranks of a host */
    int site_count;
    int *sites; /* for each of the journal's, the index of the run's */
};

struct run {
    /* The caller fills in these. */
    int size;
    struct run_rank *ranks;
    int64_t event_capacity; /* of each journal */
    const char *command;
    int status;
    const char *report; /* mpirun's last word, or "" */
    int64_t ended_at;   /* on mpirun's clock */

    int recorded_ranks;
    bool is_crowded;          /* a host has more ranks than cores */
    int64_t origin, duration; /* the first rank's return from MPI_Init is time 0 */
    int site_count;
    struct run_site *sites;
};

/* A rank may have written anything over its journal, so no index in one is trusted. */
void run_summarize(struct run *run);

/* Converts a time in a rank's journal. */
int64_t run_time(const struct run *run, const struct run_rank *rank, int64_t time);

/* -1 for an index that the rank's journal does not have. */
static inline int run_site_of(const struct run_rank *rank, int index)
{
    return index >= 0 && index < rank->site_count ? rank->sites[index] : -1;
}

struct run_traffic {
    int64_t messages;
    int64_t direct, collective; /* bytes */
};

struct run_traffic run_traffic(const struct run *run, int from, int to);
