#include "diagnose/watched.h"

#include <stdlib.h>

#include "base/settings.h"
#include "diagnose/checked.h"
#include "diagnose/origins.h"
#include "trace/recorded.h"
#include "trace/recorder.h"

struct request *watched_transfer(struct request *inner, const struct leg *send, bool copies,
                                 const struct leg *receive, bool blocks)
{
    inner = recorded_transfer(inner, send, receive != NULL);
    return settings.check ? checked_transfer(inner, send, copies, receive, blocks) : inner;
}

static struct request *send_request(struct leg *leg, enum send_mode mode, bool blocks)
{
    leg->route.channel = checked_users_channel();
    return watched_transfer(p2p_send_request(leg, mode), leg, mode == SEND_BUFFERED, NULL, blocks);
}

static struct request *receive_request(struct leg *leg, bool blocks)
{
    leg->route.channel = checked_users_channel();
    return watched_transfer(p2p_receive_request(leg), NULL, false, leg, blocks);
}

struct request *watched_send_request(struct leg leg, enum send_mode mode)
{
    return send_request(&leg, mode, false);
}

struct request *watched_receive_request(struct leg leg)
{
    return receive_request(&leg, false);
}

/* A request would escape the brake, and recording alone must not change what is buffered. */
int watched_send(struct leg leg, enum send_mode mode)
{
    if (settings.check || mode == SEND_BUFFERED)
        return request_run(send_request(&leg, mode, true), NULL);
    traffic_send(&leg.route, buffer_size(&leg.buffer));
    traffic_await(&leg.route, false);
    return p2p_send(&leg, mode);
}

int watched_receive(struct leg leg, MPI_Status *status)
{
    return request_run(receive_request(&leg, true), status);
}

struct request *watched_collective_request(const struct collective *call)
{
    struct request *inner = recorded_collective(collective_request(call), call);
    return settings.check ? checked_collective(inner, call) : inner;
}

int watched_collective_run(const struct collective *call)
{
    if (recorder.journal) {
        struct cargo *cargo = traffic_describe(call);
        traffic_collective(cargo);
        free(cargo);
    }
    return settings.check ? checked_collective_run(call) : collective_run(call);
}

void watched_access(const struct access *access, bool has_request)
{
    traffic_access(access->window->comm, access->rank, buffer_size(&access->operand),
                   access->action.fetches ? buffer_size(&access->target) : 0);
    if (settings.check)
        origins_check(access, has_request);
}
