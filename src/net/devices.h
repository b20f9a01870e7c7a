/* The network devices that a job of several hosts opens, and so listens on. */
#pragma once

#include <stddef.h>

/* Before job_exchange(): each host's leader publishes its interfaces. */
void devices_offer(void);

/* After it: a value for UCX_NET_DEVICES, with one interface for TCP and every RDMA port. */
void devices_choose(char *list, size_t size);
