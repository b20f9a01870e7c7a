/* The processes that mpirun has started, in that order, and how far each has come. */
#pragma once

#include <sys/types.h>

enum child_kind {
    CHILD_RANK,
    CHILD_DEBUGGER,    /* a rank under gdb: it has the terminal, and outlives a failure */
    CHILD_REMOTE_RANK, /* one rank of a job that a runtime runs, and reports the end of */
    CHILD_RUNTIME,     /* srun, prterun or orterun */
};

struct child {
    int number;
    enum child_kind kind;
    const char *name;
    pid_t pid; /* 0 once it has exited */
    enum {
        OUTSIDE_MPI,
        JOINED,
        FINALIZED,
        ABORTED
    } stage;
};

extern struct children {
    struct child *items;
    int count;
} children;

void children_reserve(int count);
void children_add(enum child_kind kind, const char *name, pid_t pid);

/* NULL if it is not one of them. */
struct child *children_find(pid_t pid);

/* Of the first. A runtime or a remote rank is an only child. */
bool children_are(enum child_kind kind);

typedef bool child_test(const struct child *child);
child_test child_is_running, child_has_joined, child_is_inside_mpi, child_is_debugging;

bool children_any(child_test *is_so);
void children_signal(child_test *is_so, int signal_number);
