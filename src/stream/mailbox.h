/*
 * Mailboxes: the memory in which an enqueued message waits for its receive. They are reused.
 * All calls here are made in the workspace's context.
 */
#pragma once

#include "cuda/workspace.h"
#include "stream/port.h"

/* What another process needs to map a mailbox in our device memory. */
struct mailbox_address {
    struct slab_place flag, data;
};

struct mailbox {
    struct port port; /* of its current use */
    int id;
    int holders; /* it is reused when none is left */
    struct mailbox_address address;
    struct mailbox **free_list, *next_free;
};

/* In pinned memory if `pinned`, and otherwise on the device. The caller is its one holder. */
int mailbox_take(struct workspace *workspace, bool pinned, int64_t size, bool repeats,
                 struct mailbox **taken);
void mailbox_release(struct mailbox *mailbox);

/* One on the device that is never used, for peers to try to map. */
int mailbox_probe(struct workspace *workspace, const struct mailbox **probe);

struct mailbox *mailbox_with_id(int id);

/* Points `port` at another process's mailbox. */
int mailbox_map(struct workspace *workspace, const struct mailbox_address *address,
                struct port *port);

/* Waits for all work in every context that has mailboxes. It needs none to be current. */
void mailboxes_drain(void);
