/* Writes this rank's journal, if mpirun has given it one. The caller holds the lock. */
#pragma once

#include "base/site.h"
#include "trace/journal.h"

extern struct recorder {
    struct journal *journal; /* NULL unless the rank records */
    bool has_timeline;
} recorder;

/* As MPI has started, and when the rank has waited for the others for the last time. */
void recorder_start(void);
void recorder_stop(void);

/* A call inside another, as from a callback, counts as a part of that. */
void recorder_enter(struct site site);
void recorder_leave(void);

/* The call that this thread is in; NULL if that is not being recorded. */
struct journal_call *recorder_call(void);

/* Adds an event to this thread's call, which must be being recorded. */
void recorder_add(struct journal_event event);
