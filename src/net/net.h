/* Tagged messages between the ranks of the job. UCX matches every one. */
#pragma once

#include <stdio.h>

#include "datatype/buffer.h"

/* A send does not wait for its receive up to a size between these, as shared memory allows. */
#define NET_MIN_EAGER (8 * KIB)
#define NET_MAX_EAGER (32 * KIB)

/* Or up to this one over TCP, where a rendezvous would take as long as the data. */
#define NET_TCP_EAGER (256 * KIB - 1)

/* The highest limit in this job. It is negative if the user has set UCX's, which we cannot know. */
extern int net_eager_limit;
bool net_is_eager(int rank, int64_t size);

/* For certain. UCX then copies all that it receives, and imitates RMA with messages. */
extern bool net_lacks_rdma;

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
    bool holds_segment;          /* of its receiver's shared memory, until it is received */
    bool has_two_waits;          /* see worker_end_wait() */
    void *packed_copy;
    struct staging *staging; /* while UCX moves a buffer in GPU memory */
    void *request;
    void *note;    /* the caller sets this for the noted forms */
    int note_size; /* while UCX's callbacks move the data */
};

/*
 * A noted message has this many bytes in front of its data. Its envelope does not count them. They
 * begin with a uint64_t that is this layer's own.
 */
#define NET_NOTE_SIZE 104

/* A message that net_probe() has taken out of matching. */
struct net_message;

/*
 * Start-up has three steps, each after the like-named one of boot/host.h. Other hosts learn our
 * address in a job_exchange() after net_attach().
 */
void net_offer(void);
void net_attach(void);
void net_start(void);

/* Shutdown has two, once every rank has stopped communicating. In between, all has arrived. */
void net_settle(void);
void net_stop(void);

void net_send(struct net_op *op, int rank, uint64_t tag, bool synchronous);

/* Takes the first message whose tag agrees with `tag` in the bits of `mask`. */
void net_receive(struct net_op *op, uint64_t tag, uint64_t mask);
void net_receive_message(struct net_op *op, struct net_message *message);

/* The same with `op->note`, on both sides. `message` is NULL unless a probe has taken one. */
void net_send_noted(struct net_op *op, int rank, uint64_t tag, bool synchronous);
void net_receive_noted(struct net_op *op, uint64_t tag, uint64_t mask, struct net_message *message);

/*
 * Whether `rank` is known to have posted a receive that names this rank, and that our next noted
 * message with `tag` will match. It is known only when cores are short, and a wait costs most.
 */
bool net_claim_receive(int rank, uint64_t tag, uint64_t source_bits);

/* A receive that has not matched yet becomes NET_CANCELLED. A send carries on. */
void net_cancel(struct net_op *op);

/* A way to learn that one operation has completed, without looking at it again and again. */
struct net_watch {
    void (*resume)(struct net_watch *watch);
    struct net_watch *next;
};

/* When the pending send or receive completes, the watch joins the list, for its owner to take. */
void net_watch(struct net_op *op, struct net_watch *watch);
extern struct net_watch *net_fired_watches;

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

/* A poll costs 2 to this power of those of shared memory: over TCP, each is a system call. */
extern int net_poll_cost_bits;

/* Grows whenever an operation completes, or a peer's one-sided command arrives. */
uint64_t net_completions(void);

bool net_is_connected(int rank);

/* Once it is flushed, all that this rank sent before has left, bar the data of a rendezvous. */
void net_flush(void);
bool net_is_flushed(void);

/* Flushes, and waits for that. The peers must be inside MPI. */
void net_drain(void);

/*
 * Sleeping is net_arm(), then net_sleep() only if that returned true. It returns false if there is
 * work to do, and also while a send waits for room at its peer, which no event announces.
 */
bool net_arm(void);
void net_sleep(int milliseconds);

/* Ends the net_sleep() of `rank`. */
void net_wake(int rank);

/*
 * UCX can fail an assertion when a peer dies as they connect. If this is the stack of such an
 * abort, gives the launcher time to name that peer, and to end this rank before it takes the blame.
 */
void net_delay_own_abort(const uintptr_t frames[], int count);

void net_print_config(FILE *stream);
