#include "net/ticket.h"

#include <stdlib.h>

#include "base/memory.h"
#include "net/failure.h"
#include "net/worker.h"

struct ticket *ticket_spares;
int64_t tickets_out;
struct net_watch *net_fired_watches;

static struct ticket *made;
static size_t request_size;

void tickets_open(void)
{
    ucp_context_attr_t attributes = {.field_mask = UCP_ATTR_FIELD_REQUEST_SIZE};
    failure_require(ucp_context_query(worker.context, &attributes), "start UCX");
    request_size = ROUND_UP(attributes.request_size, alignof(max_align_t));
}

void tickets_close(void)
{
    while (made) {
        struct ticket *ticket = made;
        made = ticket->next_made;
        free((char *)ticket - request_size);
    }
    ticket_spares = NULL;
    tickets_out = 0;
}

void ticket_make_spare(void)
{
    char *memory = memory_zeroed(1, request_size + sizeof(struct ticket));
    struct ticket *ticket = (struct ticket *)(memory + request_size);
    ticket->next_made = made;
    made = ticket;
    ticket_spares = ticket;
}

void net_watch(struct net_op *op, struct net_watch *watch)
{
    ((struct ticket *)op->request)->watch = watch;
}

void ticket_fire_watch(struct ticket *ticket)
{
    ticket->watch->next = net_fired_watches;
    net_fired_watches = ticket->watch;
    ticket->watch = NULL;
}

void ticket_complete_early(struct ticket *ticket)
{
    static struct net_op nobodys;
    if (ticket->watch)
        ticket_fire_watch(ticket);
    ticket->op->state = NET_DONE;
    ticket->op->request = NULL;
    ticket->op = &nobodys;
}

struct net_pending *net_list_pending(size_t *count)
{
    *count = tickets_out;
    struct net_pending *list = memory_alloc(*count, sizeof *list);
    struct net_pending *next = list;
    for (const struct ticket *ticket = made; ticket; ticket = ticket->next_made)
        if (ticket->op)
            *next++ = ticket->pending;
    return list;
}
