#include "p2p/brake.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "net/remote.h"
#include "progress/wait.h"

/* Between two markers. All the other ranks may be flooding the same one. */
#define STRIDE_OF_JOB (16 * MIB)
#define MAX_STRIDE (8 * MIB)
#define MIN_STRIDE (1 * MIB)

/*
 * If the receiver polls for something that comes after the flood, no deadlock can be proved. So the
 * brake slips: once a second it lets a part of a stride through, and that part keeps doubling.
 */
#define FIRST_SLIP_DIVISOR 8
#define SLIPS_PER_DOUBLING 4
#define MAX_DOUBLINGS 20

int64_t brake_credit = MIN_STRIDE;

static struct marker {
    struct marker *earlier;
    struct net_op op;
    char bytes[];
} *latest;

static bool is_lifted;
static int slips;

static bool is_flooding(void)
{
    return latest && latest->op.state == NET_PENDING && latest->earlier &&
           latest->earlier->op.state == NET_PENDING;
}

/* The latest two stay, to be judged by. */
static void free_received_markers(void)
{
    if (!latest || !latest->earlier)
        return;
    for (struct marker **link = &latest->earlier->earlier, *marker; (marker = *link);) {
        if (marker->op.state == NET_PENDING) {
            link = &marker->earlier;
        } else {
            *link = marker->earlier;
            free(marker);
        }
    }
}

static void send_marker(const struct buffer *data, const struct route *route)
{
    int64_t size = buffer_size(data);
    struct marker *marker = memory_alloc(1, sizeof *marker + size);
    buffer_pack(data, 0, size, marker->bytes);
    marker->op.buffer = buffer_of_bytes(marker->bytes, size);
    message_send(&marker->op, route, true);
    marker->earlier = latest;
    latest = marker;
    free_received_markers();

    /* It must have left, since this rank may not be inside MPI again for long. */
    struct net_op flush = {.peer = message_local_peer(route)};
    remote_flush(&flush, route->comm->peers->members[route->peer]);
    wait_for_op(&flush);
}

bool brake_apply(const struct buffer *data, const struct route *route)
{
    if (route->peer == MPI_PROC_NULL ||
        !net_is_eager(route->comm->peers->members[route->peer], buffer_size(data)))
        return false;
    int64_t stride = MAX(MIN_STRIDE, MIN(STRIDE_OF_JOB / job.size, MAX_STRIDE));
    brake_credit = stride;
    if (is_flooding())
        wait_poll(); /* a rank that only sends has made no progress */
    int64_t slip_time = clock_nanoseconds() + SECOND;
    struct wait wait = {.peer = PRESENCE_NOBODY, .subject.kind = SUBJECT_BRAKE};
    while (is_flooding() && !is_lifted && clock_nanoseconds() < slip_time)
        wait_step(&wait);

    if (!is_flooding()) {
        is_lifted = false;
        slips = 0;
        send_marker(data, route);
        return true;
    }
    if (!is_lifted) {
        int doublings = slips++ / SLIPS_PER_DOUBLING;
        brake_credit = stride / FIRST_SLIP_DIVISOR << MIN(doublings, MAX_DOUBLINGS);
    }
    return false;
}

void brake_lift(void)
{
    is_lifted = true;
}

void brake_close(void)
{
    while (latest) {
        struct marker *marker = latest;
        latest = marker->earlier;
        free(marker);
    }
}
