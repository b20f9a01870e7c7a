/* Tagged messages between the ranks of the job. UCX matches and moves every one. */
#pragma once

#include <stdio.h>

#include "datatype/buffer.h"

/* A send does not wait for its receive up to a size between these, as shared memory allows. */
#define NET_MIN_EAGER (8 * KIB)
#define NET_MAX_EAGER (32 * KIB)

enum net_state {
    NET_PENDING,
    NET_DONE,
    NET_TRUNCATED,
    NET_CANCELLED,
};

/* The 64 bits that UCX matches, and the size of the message that has them. */
struct net_envelope {
    uint64_t tag;
    int64_t size;
};

/* One send or receive. It must stay in place, and its datatype alive, while it is pending. */
struct net_op {
    enum net_state state;
    struct net_envelope arrived; /* of a receive; on truncation the size is the sender's */
    struct buffer buffer;        /* the caller sets this before starting */
    int peer;                    /* for the wait loop: a local rank, or negative if none is known */
    void *packed_copy;
    struct staging *staging; /* while UCX moves a buffer in GPU memory */
    void *request;
};

/* A message that net_probe() has taken out of matching. */
struct net_message;

/*
 * Start-up has three steps, each after the like-named one of boot/host.h. Other hosts learn our
 * address in a job_exchange() after net_attach().
 */
void net_offer(void);
void net_attach(void);
void net_start(void);

/* To be called when every rank has stopped communicating. */
void net_stop(void);

void net_send(struct net_op *op, int rank, uint64_t tag, bool synchronous);

/* Takes the first message whose tag agrees with `tag` in the bits of `mask`. */
void net_receive(struct net_op *op, uint64_t tag, uint64_t mask);
void net_receive_message(struct net_op *op, struct net_message *message);

/* A receive that has not matched yet becomes NET_CANCELLED. A send carries on. */
void net_cancel(struct net_op *op);

/* Looks at what has arrived, without progress. NULL if nothing matches. */
struct net_message *net_probe(uint64_t tag, uint64_t mask, bool take, struct net_envelope *found);

/* A send or a receive that is not complete. */
struct net_pending {
    uint64_t tag, mask; /* a send has no mask */
    int destination;    /* or NET_RECEIVING */
};

#define NET_RECEIVING (-1)

/* For the caller to free. */
struct net_pending *net_list_pending(size_t *count);

/* Moves pending operations on until something happens, at most `polls` times. Returns whether. */
bool net_progress(unsigned polls);

/*
 * Sleeping is net_arm(), then net_sleep() only if that returned true. It returns false if there is
 * work to do, and also while a send waits for room at its peer, which no event announces.
 */
bool net_arm(void);
void net_sleep(int milliseconds);

/* Ends the net_sleep() of `rank`. */
void net_wake(int rank);

void net_print_config(FILE *stream);
