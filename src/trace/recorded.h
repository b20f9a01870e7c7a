/*
 * Requests that record their traffic. Each wraps an ordinary one that has not started, and takes it
 * over. In a rank that does not record, both makers return that one.
 */
#pragma once

#include "trace/traffic.h"

/* `send` may be NULL. */
struct request *recorded_transfer(struct request *inner, const struct leg *send, bool receives);
struct request *recorded_collective(struct request *inner, const struct collective *call);

/* The ordinary request inside `request`, or that itself if it is not one of these. */
struct request *recorded_unwrap(const struct request *request);
