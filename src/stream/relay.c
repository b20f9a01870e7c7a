#include "stream/relay.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "boot/job.h"
#include "net/side.h"
#include "stream/deferred.h"

/* A GPU's store wakes nobody, so the thread polls: less often, the longer that nothing happens. */
#define LONGEST_NAP (1 * MILLISECOND)

struct duty {
    struct duty *next;
    struct deferred finished;
    struct mailbox *mailbox;
    struct port port;
    enum port_end end;
    int rank;
    uint64_t tag;
    bool moving;
    struct side_op op;
    atomic_bool graph_is_gone;
};

static pthread_t thread;
static atomic_bool running;
static void **addresses; /* by rank; each is set before its first duty, and then stays */
static struct duty *_Atomic new_duties;

static void move(struct duty *duty)
{
    const struct port *port = &duty->port;
    duty->moving = true;
    /* A graph may be replayed faster than its peer's, so its sends wait for their receives. */
    if (duty->end == PORT_EMPTYING)
        side_send(&duty->op, duty->rank, addresses[duty->rank], duty->tag, port->data, port->size,
                  port->repeats);
    else
        side_receive(&duty->op, duty->tag, port->data, port->size);
}

enum outcome {
    WAITING,
    ADVANCED,
    FINISHED,
};

static enum outcome advance(struct duty *duty)
{
    _Atomic uint32_t *flag = (_Atomic uint32_t *)duty->port.flag;
    bool graph_is_gone = duty->graph_is_gone; /* first: its last store to the flag came before */
    bool only_empties = graph_is_gone && duty->end == PORT_EMPTYING;
    if (!duty->moving) {
        bool is_our_turn = *flag == port_turn(&duty->port, duty->end);
        if (graph_is_gone && !(only_empties && is_our_turn))
            return FINISHED;
        if (is_our_turn)
            move(duty);
        return is_our_turn ? ADVANCED : WAITING;
    }
    if (graph_is_gone && !only_empties)
        side_cancel(&duty->op);
    if (duty->op.pending)
        return WAITING;
    duty->moving = false;
    *flag = port_after(&duty->port, duty->end);
    return duty->port.repeats ? ADVANCED : FINISHED;
}

static bool advance_all(struct duty **duties)
{
    bool happened = side_progress();
    for (struct duty **link = duties; *link || (*link = atomic_exchange(&new_duties, NULL));) {
        struct duty *duty = *link;
        enum outcome outcome = advance(duty);
        happened |= outcome != WAITING;
        if (outcome == FINISHED) {
            *link = duty->next;
            defer(&duty->finished);
        } else {
            link = &duty->next;
        }
    }
    return happened;
}

static void *serve(void *unused)
{
    static struct duty *duties; /* those of graphs that outlive us stay here */
    for (int64_t last_event = 0; running;) {
        if (advance_all(&duties))
            last_event = clock_nanoseconds();
        else
            clock_nap(clock_nanoseconds() - last_event, LONGEST_NAP);
    }
    return unused;
}

const void *relay_start(size_t *address_size)
{
    const void *address = side_open(address_size);
    if (running)
        return address;
    addresses = memory_zeroed(job.size, sizeof *addresses);
    running = true;

    sigset_t all, programs; /* signals are for the program's own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &programs);
    int failure = pthread_create(&thread, NULL, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &programs, NULL);
    if (failure)
        error_fatal("cannot start the thread that relays streams' data: %s", strerror(failure));
    return address;
}

void relay_stop(void)
{
    if (!atomic_exchange(&running, false))
        return;
    pthread_join(thread, NULL);
    for (int rank = 0; rank < job.size; rank++)
        free(addresses[rank]);
    free(addresses);
}

void relay_introduce(int rank, const void *address, size_t size)
{
    if (!addresses[rank])
        addresses[rank] = memory_copy(address, size, 1);
}

static void end_duty(struct deferred *finished)
{
    struct duty *duty = CONTAINER_OF(finished, struct duty, finished);
    mailbox_release(duty->mailbox);
    free(duty);
}

static void note_graph_is_gone(void *duty)
{
    ((struct duty *)duty)->graph_is_gone = true;
}

int relay_serve(struct mailbox *mailbox, enum port_end end, int rank, uint32_t serial,
                cuda_graph graph)
{
    int sender = end == PORT_EMPTYING ? job.rank : rank;
    struct duty *duty = memory_alloc(1, sizeof *duty);
    *duty = (struct duty){.finished.run = end_duty,
                          .mailbox = mailbox,
                          .port = mailbox->port,
                          .end = end,
                          .rank = rank,
                          .tag = (uint64_t)sender << 32 | serial};
    int error = graph ? cuda_graph_on_release(graph, note_graph_is_gone, duty) : MPI_SUCCESS;
    duty->next = new_duties;
    while (!atomic_compare_exchange_weak(&new_duties, &duty->next, duty))
        continue;
    return error;
}
