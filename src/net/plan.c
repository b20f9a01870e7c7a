#include "net/plan.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/net.h"

/* Room for UCX's own headers in a FIFO element or a segment. */
#define HEADROOM 64

#define TCP_SEGMENT (512 * KIB)

/* UCX zeroes its pools at start-up, so their size on a host costs time as well as space. */
#define HOST_POOL_BUDGET (72 * MIB)

/*
 * Each rank receives through a FIFO, each of whose elements has a segment for large messages.
 * Every eager message fits an element, from which UCX copies it to the heap if it is early. One
 * that needed a segment would hold that shared memory until it was received.
 */
static const struct pool {
    int elements;
    int eager_limit;
    int segment_size;
} pools[] = {
    {64, NET_MAX_EAGER, 16 * KIB}, {32, NET_MAX_EAGER, 32 * KIB}, {16, NET_MAX_EAGER, 32 * KIB},
    {16, NET_MIN_EAGER, 16 * KIB}, {8, NET_MIN_EAGER, 16 * KIB},  {4, NET_MIN_EAGER, 16 * KIB},
    {2, NET_MIN_EAGER, 8 * KIB},
};

static const struct pool *choose_pool(const struct job_shape *shape)
{
    /* Leave half the free space for the pools to grow into, and for other jobs. */
    int64_t budget = MIN(HOST_POOL_BUDGET, shape->shm_free / 2) / shape->local_size;
    const struct pool *pool = pools;
    while (pool + 1 < pools + COUNT_OF(pools) &&
           (pool->elements + 1) * (pool->eager_limit + pool->segment_size) > budget)
        pool++;
    return pool;
}

/* UCX reads a shared-memory key with either prefix, or none, and prefers the most specific. */
static const char *users_value(const char *key)
{
    static const char *const prefixes[] = {"UCX_POSIX_", "UCX_MM_", "UCX_"};
    bool is_shared_memory = strncmp(key, "MM_", 3) == 0;
    for (size_t i = is_shared_memory ? 0 : 2; i < COUNT_OF(prefixes); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", prefixes[i], is_shared_memory ? key + 3 : key);
        const char *value = getenv(name);
        if (value)
            return value;
    }
    return NULL;
}

/* Returns the value in effect. */
PRINTF_LIKE(3) static const char *set(struct plan *plan, const char *key, const char *format, ...)
{
    assert(plan->count < COUNT_OF(plan->settings));
    struct plan_setting *setting = &plan->settings[plan->count++];
    const char *users = users_value(key);
    *setting = (struct plan_setting){.key = key, .is_users = users};
    if (users) {
        snprintf(setting->value, sizeof setting->value, "%s", users);
        return setting->value;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(setting->value, sizeof setting->value, format, arguments);
    va_end(arguments);
    return setting->value;
}

static void digest(struct plan *plan, const char *value)
{
    do
        plan->geometry = plan->geometry * 31 + (unsigned char)*value;
    while (*value++);
}

/*
 * UCX's defaults cut a derived type into pieces of 8 KiB, and make a rendezvous emulate RDMA, with
 * further round trips. Before 1.14 it takes these keys only without their prefix.
 */
static void plan_tcp(const struct job_shape *shape, struct plan *plan)
{
    size_t prefix = shape->ucx_version >= 114 ? 0 : strlen("TCP_");
    if (!users_value("TCP_TX_SEG_SIZE") && !users_value("TCP_RX_SEG_SIZE")) {
        set(plan, &"TCP_TX_SEG_SIZE"[prefix], "%ld", TCP_SEGMENT);
        set(plan, &"TCP_RX_SEG_SIZE"[prefix], "%ld", TCP_SEGMENT);
    }
    if (!users_value("TCP_PUT_ENABLE"))
        set(plan, &"TCP_PUT_ENABLE"[prefix], "n");
}

void plan_derive(const struct job_shape *shape, struct plan *plan)
{
    *plan = (struct plan){.geometry = (uint32_t)shape->ucx_version};

    /*
     * Within a host, posix alone: sysv's segments are open to the user's group, and cma fails
     * under Yama and seccomp. If the user asks for TCP there, it stays on the loopback device.
     */
    const char *users_transports = users_value("TLS");
    const char *modules = users_value("MODULES"); /* mpirun names "cuda" for a CUDA program */
    plan->asks_for_cuda = modules && strstr(modules, "cuda");
    const char *on_one_host = plan->asks_for_cuda ? "posix,cuda" : "posix";
    set(plan, "TLS", "%s", shape->devices ? "^sysv,cma,knem,xpmem" : on_one_host);
    digest(plan, users_transports ? users_transports : "");
    if (shape->devices || users_transports)
        set(plan, "NET_DEVICES", "%s", shape->devices ? shape->devices : "lo");
    if (shape->devices || users_transports)
        plan_tcp(shape, plan);
    /* Otherwise a rank that has not sent anything yet may be slow to see what has arrived. */
    if (!shape->devices)
        set(plan, "ADAPTIVE_PROGRESS", "n");
    set(plan, "ALLOC_PRIO", "mmap,heap"); /* by default even private pools go into sysv segments */
    set(plan, "WARN_INVALID_CONFIG", "n");

    const struct pool *pool = choose_pool(shape);
    plan->eager_limit = pool->eager_limit;
    plan->knows_eager_limit = !users_value("RNDV_THRESH");
    plan->has_parcels = plan->knows_eager_limit && !users_transports;
    bool may_name_port =
        shape->devices && (users_value("NET_DEVICES") || strchr(shape->devices, ':'));
    plan->lacks_rdma = !users_transports && !may_name_port;
    bool favours_tcp = shape->devices && plan->lacks_rdma;
    plan->ucx_eager_limit = favours_tcp ? NET_TCP_EAGER : pool->eager_limit;
    set(plan, "RNDV_THRESH", "%d", plan->ucx_eager_limit + 1);
    set(plan, "RX_MPOOL_SIZES", "64,256,1k,4k,8k,16k");
    digest(plan, set(plan, "MM_FIFO_SIZE", "%d", pool->elements));
    /* By default, up to half of a FIFO that has been read still looks full to its senders. */
    set(plan, "MM_FIFO_RELEASE_FACTOR", "0");
    digest(plan, set(plan, "MM_FIFO_ELEM_SIZE", "%d", pool->eager_limit + HEADROOM));
    digest(plan, set(plan, "MM_SEG_SIZE", "%d", pool->segment_size + HEADROOM));
    /* Otherwise a nearly full /dev/shm turns posix off between two of UCX's own questions. */
    if (shape->ucx_version >= 114)
        set(plan, "POSIX_SHM_MIN_SIZE", "0");
    /* With /dev/shm full, UCX 1.22 would fall back on private memory, and crash on it. */
    set(plan, "MM_ALLOC", "md");
    set(plan, "MM_RX_BUFS_GROW", "%d", pool->elements + 1);
}
