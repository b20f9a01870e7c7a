/*
 * Partitioned communication. The whole buffer goes as one message when its last partition is ready.
 * Requests are paired in the order of their creation: the sender's then tells the receiver's the
 * tag that their data will have.
 */
#pragma once

#include "p2p/p2p.h"

/* For request_issue(), as persistent requests. */
struct request *partitioned_send_request(const struct leg *send, int partitions);
struct request *partitioned_receive_request(const struct leg *receive, int partitions);

/* 0 unless it is a partitioned request in this direction. */
int partitioned_count(const struct request *request, bool sends);

/* Of an active send. */
int partitioned_mark_ready(struct request *request, int partition);
