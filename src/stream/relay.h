/*
 * The path to a peer that CUDA IPC cannot reach. Each side has a mailbox in pinned memory, and a
 * helper thread that empties the one into a message and fills the other from it. Streams wait for
 * that thread, so it never calls CUDA.
 */
#pragma once

#include "stream/mailbox.h"

/* Starts the thread, if it is not running. Returns the address that peers need. */
const void *relay_start(size_t *address_size);
void relay_stop(void);

/* Copies the address of the relay of `rank`, a rank of the job. */
void relay_introduce(int rank, const void *address, size_t size);

/*
 * Has the thread play one end of the mailbox's port, to or from `rank`: once, or if `graph` is not
 * NULL, until that is gone. Both sides give the same `serial`. It takes over one holder.
 */
int relay_serve(struct mailbox *mailbox, enum port_end end, int rank, uint32_t serial,
                cuda_graph graph);
