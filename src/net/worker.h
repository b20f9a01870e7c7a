/* The UCX worker and endpoints, for the files of net/ alone. */
#pragma once

#include <ucp/api/ucp.h>

#include "base/compiler.h"

extern struct worker {
    ucp_worker_h ucp;
    unsigned completions; /* since net_progress() last returned */
    ucp_ep_h *endpoints;  /* by rank; NULL until first used */
} worker;

COLD ucp_ep_h worker_connect(int rank);

static inline ucp_ep_h worker_endpoint(int rank)
{
    ucp_ep_h endpoint = worker.endpoints[rank];
    return likely(endpoint) ? endpoint : worker_connect(rank);
}
