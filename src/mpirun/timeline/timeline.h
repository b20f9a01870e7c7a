/* A run's events, joined up: calls on lanes, sends with receives, collectives across ranks. */
#pragma once

#include "mpirun/timeline/run.h"

struct span {
    int64_t began, ended, repeats;
    int site;
};

/* A rank has a lane, and one more for each thread that was in MPI along with others. */
struct lane {
    int rank, number;
    struct span *spans; /* in order, and apart */
    int span_count;
    const struct journal_call *unfinished; /* the last span, if that call never returned */
};

#define NOT_RECEIVED (-1)

struct message {
    int from, to; /* lanes */
    int tag;
    int64_t bytes;
    int64_t sent, received; /* never before it was sent, whatever the hosts' clocks said */
};

/* One rank's part in a collective. */
struct knot {
    int tie; /* the same for all the parts, which follow each other */
    int lane, span;
};

struct timeline {
    struct lane *lanes;
    struct message *messages; /* in the order they were sent */
    struct knot *knots;
    int lane_count, message_count, knot_count;
    int64_t events_left_out;
};

struct timeline timeline_make(const struct run *run);
void timeline_free(struct timeline *timeline);
