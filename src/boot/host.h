/* What the ranks of one host share: memory, and the facts on which they must decide alike. */
#pragma once

#include <stddef.h>
#include <stdint.h>

extern struct host {
    int64_t start_time;  /* of the leader, on base/clock.h */
    int64_t shm_free;    /* bytes free in /dev/shm when the job began */
    int64_t share_limit; /* on the sum of host_share(), from `ulimit -f` */
    int home_cpu;        /* this rank's alone */
    int cores;           /* that the ranks may use; known after host_start() */
    bool crowded;        /* ranks outnumber those cores; likewise */
    bool threaded;       /* any of its ranks has MPI_THREAD_MULTIPLE; likewise */
} host;

/* Before job_exchange(): the host's leader creates the shared memory and publishes it. */
void host_offer(void);

/*
 * After job_exchange(): the other ranks open it, and any rank whose version or settings differ
 * from rank 0's ends the job. `threaded` is MPI_THREAD_MULTIPLE.
 */
void host_attach(bool threaded);

/*
 * Maps `size` zeroed bytes, of which only the touched pages cost anything. Every rank of the host
 * makes the same calls in the same order, between host_attach() and host_start().
 */
void *host_share(size_t size);

/* What the last host_share() returned, at another address and for reading only. */
const void *host_view_again(void);

/* Waits for the host's other ranks: all that they wrote before is visible after. */
void host_start(void);

/* Waits for the host's other ranks, asleep. */
void host_barrier(void);

void host_lock(void);
void host_unlock(void);

/* Unmaps everything that host_share() returned. */
void host_detach(void);

/*
 * Moves the thread, and lets go again. Ranks take the CPUs in turn: they mostly talk to their
 * neighbours, and two that are on different cores need no context switch.
 */
void host_go_home(void);
