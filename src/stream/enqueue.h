/* Operations in stream order. Their communicators have a binding with a CUDA stream. */
#pragma once

#include "coll/collective.h"
#include "p2p/p2p.h"

/* Both make requests for request_issue() or request_run(). A send is complete once it starts. */
struct request *enqueue_send_request(const struct leg *send);
struct request *enqueue_receive_request(const struct leg *receive);

/*
 * Completing a receive puts its copy into the stream, and then waits for the stream unless this has
 * been called. False if the request is not an enqueued one.
 */
bool enqueue_wait_in_stream(struct request *request);

bool enqueue_is_receive(const struct request *request);

int enqueue_allreduce(const struct collective *collective);
