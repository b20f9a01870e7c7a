/* What the tests of windows and files among threads share. */
#pragma once

#include <pthread.h>

#include "test.h"

#define THREADS 3

/* `comm` is a duplicate of MPI_COMM_WORLD, for the threads that have this number. */
typedef void thread_fn(int thread, MPI_Comm comm);

struct thread {
    pthread_t id;
    thread_fn *work;
    int number;
    MPI_Comm comm;
};

static inline void *begin_thread(void *argument)
{
    const struct thread *thread = argument;
    thread->work(thread->number, thread->comm);
    return NULL;
}

static inline void run_in_threads(thread_fn *work)
{
    struct thread threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        threads[i] = (struct thread){.work = work, .number = i};
        MPI_Comm_dup(WORLD, &threads[i].comm);
        EXPECT_EQ(pthread_create(&threads[i].id, NULL, begin_thread, &threads[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i].id, NULL);
        MPI_Comm_free(&threads[i].comm);
    }
}
