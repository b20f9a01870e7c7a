/* UCX workers and their endpoints, for the files of net/ alone. */
#pragma once

#include <stdio.h>
#include <ucp/api/ucp.h>

#include "base/compiler.h"
#include "net/directory.h"
#include "net/net.h"
#include "net/plan.h"

struct worker {
    ucp_worker_h ucp;
    uint64_t completions;    /* of operations, and commands that have arrived */
    unsigned control_events; /* since net_progress() last returned */
    ucp_ep_h *endpoints;     /* by rank; NULL until first used */
    ucp_context_h context;
    ucp_address_t *address;
    size_t address_size;
};

/* The one that carries the program's messages. */
extern struct worker worker;

/* A send may wait both to leave and for its receipt, which end in either order. */
static inline void worker_end_wait(struct net_op *send)
{
    send->state = send->has_two_waits ? NET_PENDING : NET_DONE;
    send->has_two_waits = false;
    worker.completions++;
}

enum active_message {
    ACTIVE_MESSAGE_WAKE,
    ACTIVE_MESSAGE_CONTROL,
    ACTIVE_MESSAGE_DEPOSIT,
    ACTIVE_MESSAGE_REMOTE,
};

void worker_listen(enum active_message kind, ucp_am_recv_callback_t handler);

/* Workers are opened by this plan. */
extern struct plan worker_plan;

void worker_open_main(void);
bool worker_has_cuda_transports(void);
void worker_open(struct worker *opened);
void worker_close(struct worker *opened);
COLD ucp_ep_h worker_connect(struct worker *from, int rank, const void *address);

/* What `print` writes, for the caller to free. UCX tells some things only in its dumps. */
char *worker_dump(void (*print)(FILE *stream));

static inline ucp_ep_h worker_endpoint(int rank)
{
    ucp_ep_h endpoint = worker.endpoints[rank];
    return likely(endpoint) ? endpoint
                            : worker_connect(&worker, rank, directory_lookup(rank)->address);
}
