/* Start-up and shutdown of all the layers below. */
#pragma once

#include <stdio.h>

#include "base/info.h"

enum runtime_phase {
    RUNTIME_NOT_STARTED,
    RUNTIME_RUNNING,
    RUNTIME_FINISHED,
};

extern struct runtime {
    _Atomic enum runtime_phase phase; /* of the library */
    _Atomic enum runtime_phase world; /* of MPI_Init and MPI_Finalize */
    int users;                        /* open sessions, and the world model while it runs */
    bool outlasts_world; /* it cannot start twice, so after any session it runs until the exit */
    int thread_level;
} runtime;

/* The second gives MPI_UNDEFINED for an unknown name. */
const char *thread_level_name(int level);
int thread_level_named(const char *name);

/* Around the whole of a call that may start the library, whose own lock comes only with that. */
void runtime_enter_gate(void);
int runtime_leave_gate(int result);

/* Collective over the job. */
void runtime_start(int thread_level);

/* For MPI_Finalize, when the attributes of the predefined communicators are gone. */
void runtime_leave_world(void);

/* The part of MPI_INFO_ENV that is known before MPI_Init too. */
struct info *runtime_describe_environment(void);

void runtime_print_config(FILE *stream);
