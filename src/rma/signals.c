#include "rma/signals.h"

#include <stdlib.h>

#include "base/memory.h"
#include "progress/wait.h"

struct signals {
    int count;
    struct net_op ops[];
};

struct signals *signals_new(int capacity)
{
    return memory_zeroed(1, sizeof(struct signals) + capacity * sizeof(struct net_op));
}

static struct net_op *add(struct signals *signals)
{
    struct net_op *op = &signals->ops[signals->count++];
    op->buffer = buffer_of_bytes(NULL, 0);
    return op;
}

void signals_send(struct signals *signals, struct route route)
{
    message_send(add(signals), &route, false);
}

void signals_expect(struct signals *signals, struct route route)
{
    message_receive(add(signals), &route);
}

bool signals_are_done(const struct signals *signals)
{
    for (int i = 0; i < signals->count; i++)
        if (signals->ops[i].state == NET_PENDING)
            return false;
    return true;
}

void signals_finish(struct signals *signals)
{
    for (int i = 0; i < signals->count; i++)
        wait_for_op(&signals->ops[i]);
    free(signals);
}
