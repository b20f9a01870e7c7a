/* Start-up and shutdown of all the layers below. */
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "base/info.h"

extern struct runtime {
    _Atomic enum {
        RUNTIME_NOT_STARTED,
        RUNTIME_RUNNING,
        RUNTIME_FINISHED,
    } phase;
    int thread_level;
    pthread_t main_thread;
} runtime;

void runtime_start(int thread_level_wanted);

/* The attributes of the predefined communicators are gone by now. */
void runtime_finish(void);

/* The part of MPI_INFO_ENV that is known before MPI_Init too. */
struct info *runtime_describe_environment(void);

void runtime_print_config(FILE *stream);
