/* Acting on a rank that makes no matching call: active messages, RMA and atomics. */
#pragma once

#include "net/net.h"

/* Runs inside net_progress(), so it may not communicate. The bytes are unaligned, and only lent. */
typedef void remote_listener_fn(const void *message, size_t size);

enum remote_topic {
    REMOTE_COMMANDS,
    REMOTE_NUDGE,
    REMOTE_FILE_POINTER,
    REMOTE_LOGBOOK_QUESTION,
    REMOTE_LOGBOOK_ANSWER,
    REMOTE_TOPICS,
};

/* Messages arrive in the order of their sending, and only where someone listens. */
void remote_listen(enum remote_topic topic, remote_listener_fn *listener);
void remote_tell(struct net_op *op, int rank, enum remote_topic topic, const void *message,
                 size_t size);

/* Pending until all earlier puts to `rank` have arrived, and all messages to it have left. */
void remote_flush(struct net_op *op, int rank);

/* The rest works only in a job of several hosts. */

/* Memory that other ranks may reach, if they have its key. */
struct exposure {
    void *registration;
    void *key;
    size_t key_size;
};

struct exposure remote_expose(void *start, size_t size);
void remote_conceal(struct exposure *exposure);

/* Another rank's exposure. Set the first two fields; the connection is made on first use. */
struct remote_memory {
    int rank;
    const void *key;
    void *unpacked_key;
};

void remote_forget(struct remote_memory *memory);

/* `op->buffer` is plain. A put that is no longer pending has left, but may not have arrived. */
void remote_put(struct net_op *op, struct remote_memory *memory, uint64_t address);
void remote_get(struct net_op *op, struct remote_memory *memory, uint64_t address);

/* Not the bitwise ones: in Debian 12's UCX, `self` and shared memory take their operand as 0. */
enum remote_operation {
    REMOTE_LACKS_IT = -1,
    REMOTE_ADD,
    REMOTE_SWAP,
    REMOTE_SWAP_IF_EQUAL, /* to the operand; `previous` holds the new value at first */
};

/*
 * On an aligned word of 4 or 8 bytes. It is no longer pending once it has had its effect. It is
 * atomic only among calls of this function: a network card does not heed the CPU's atomics.
 */
void remote_atomic(struct net_op *op, struct remote_memory *memory, uint64_t address, int size,
                   enum remote_operation operation, const void *operand, void *previous);

/*
 * Whether atomics on this rank's exposures are messages that its own net_progress() performs. They
 * then exclude all else that it does, and keep their order with remote_tell().
 */
bool remote_atomics_are_emulated(void);
