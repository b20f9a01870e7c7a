/*
 * What a rank records for mpirun's --profile and --trace. The journal is a file in memory that
 * belongs to the rank's supervisor, so it outlives the rank however that ends. Its totals cover the
 * whole run; its events, which only a timeline needs, stop when their room is used up.
 *
 * Times are on the clock of the rank's host. Ranks are those of the job.
 */
#pragma once

#include <stdatomic.h>

#include "base/compiler.h"
#include "config.h"

#define JOURNAL_VARIABLE "MPI_LITE_JOURNAL"

enum {
    JOURNAL_LANES = 64, /* for the threads that are in MPI at one time */
    JOURNAL_MODULES = 32,
    JOURNAL_SITES = 4096,
    JOURNAL_NAME_SIZE = 44,
    JOURNAL_NO_MODULE = -1,
};

struct journal_site {
    char call[JOURNAL_NAME_SIZE];
    int module;
    uint64_t address; /* of the call, as the module's file has it */
    int64_t count, bytes, time;
};

enum journal_awaits {
    AWAITS_UNKNOWN,
    AWAITS_SEND,
    AWAITS_RECEIVE,
};

/* A call that has not returned. */
struct journal_call {
    int64_t began; /* 0 if the lane is free */
    int site;
    enum journal_awaits awaits;
    int peer, tag; /* negative for a wildcard */
};

/* Between this rank and one other. */
struct journal_traffic {
    int64_t messages;
    int64_t sent, fetched; /* bytes: in messages and puts, and in gets */
    int64_t collective;    /* bytes */
};

enum journal_kind {
    EVENT_CALL, /* follows the other events of its lane that happened in it */
    EVENT_SEND,
    EVENT_RECEIVE,
    EVENT_COLLECTIVE,
};

struct journal_event {
    uint8_t kind, lane;
    int context; /* of a message: the receiver's */
    int64_t time;
    union {
        struct {
            int64_t began; /* `time` is its end */
            int site;
            int64_t repeats; /* a burst of polls is one event */
        } call;
        struct {
            int peer, tag;
            int64_t bytes;
            int64_t posting; /* receives match in this order, and may complete in another */
        } message;
        uint64_t series; /* of a collective: the same for like calls on one communicator */
    };
};

/* At `time`, mpirun's clock was ahead of this host's by `offset`. */
struct journal_skew {
    int64_t time, offset;
};

struct journal {
    /* The supervisor's. */
    char version[32];
    int job_size;
    int64_t event_capacity;
    int64_t exited;
    int fatal_signal; /* unless the supervisor sent it */
    struct journal_skew first_skew, last_skew;

    /* The rank's. */
    atomic_bool is_taken;
    bool is_crowded; /* its host has more ranks than cores */
    int64_t began, finished;
    int64_t time_in_mpi, in_mpi_since; /* the first lacks the present stay; the second may be 0 */
    int64_t events_left_out, full_since;
    _Atomic int64_t event_count;
    atomic_int site_count;
    struct journal_call calls[JOURNAL_LANES];
    char modules[JOURNAL_MODULES][512];
    struct journal_site sites[JOURNAL_SITES];
    struct journal_traffic traffic[]; /* by rank. The events follow. */
};

#define JOURNAL_VERSION PACKAGE_VERSION

static inline size_t journal_size(int job_size, int64_t events)
{
    return sizeof(struct journal) + job_size * sizeof(struct journal_traffic) +
           events * sizeof(struct journal_event);
}

static inline struct journal_event *journal_events(const struct journal *journal, int job_size)
{
    return (struct journal_event *)(journal->traffic + job_size);
}
