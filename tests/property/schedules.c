/*
 * Random messages, sent and received in random ways and orders. The model is the standard's rule:
 * of a sender's messages that match it, a receive gets the first that no earlier receive has taken.
 */
#include <unistd.h>

#include "property.h"

enum {
    MESSAGES = 60,
    TAGS = 3,
    MAX_INTS = 20000,
};

enum mode {
    STANDARD,
    SYNCHRONOUS,
    BUFFERED,
    RESTARTABLE,
    MODES
};

static struct message {
    int source, target, tag, count;
    MPI_Comm comm;
    enum mode mode;
    /* The target's side. */
    bool taken;
    int *data, stride;
    MPI_Status status;
} messages[MESSAGES];

/* Each message's send, and then each one's receive. */
static MPI_Request requests[2 * MESSAGES];

static MPI_Datatype type_for(int stride)
{
    return stride == 1 ? MPI_INT : spaced_int;
}

static void start_send(int number)
{
    const struct message *m = &messages[number];
    int stride = 1 + privately_below(2), *data = new_ints(m->count * stride);
    for (int i = 0; i < m->count; i++)
        data[i * stride] = pattern(number, i);
    const typeof(&MPI_Isend) calls[MODES] = {MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Send_init};
    calls[m->mode](data, m->count, type_for(stride), m->target, m->tag, m->comm, &requests[number]);
    if (m->mode == RESTARTABLE) {
        MPI_Start(&requests[number]);
        MPI_Request_free(&requests[number]);
    }
}

static bool is_awaited(const struct message *m)
{
    return m->target == rank && !m->taken;
}

/* NULL once all have been taken. */
static const struct message *any_awaited(void)
{
    for (int i = 0, first = privately_below(MESSAGES); i < MESSAGES; i++)
        if (is_awaited(&messages[(first + i) % MESSAGES]))
            return &messages[(first + i) % MESSAGES];
    return NULL;
}

/* The model. */
static struct message *take(MPI_Comm comm, int source, int tag)
{
    for (struct message *m = messages; m < messages + MESSAGES; m++) {
        if (is_awaited(m) && m->comm == comm && m->source == source &&
            (tag == MPI_ANY_TAG || tag == m->tag)) {
            m->taken = true;
            m->stride = 1 + privately_below(2);
            m->data = new_ints((m->count + 1) * m->stride);
            return m;
        }
    }
    fail(__FILE__, __LINE__, "the source of a message that nobody sent", source, -1);
}

static void start_receive(const struct message *like, bool may_block)
{
    int source = like->source, tag = privately_below(3) ? like->tag : MPI_ANY_TAG;
    int way = may_block ? privately_below(3) : 0, count;
    MPI_Message matched = MPI_MESSAGE_NULL;
    MPI_Status probed = {.MPI_SOURCE = source};
    source = way && privately_below(2) ? MPI_ANY_SOURCE : source;
    if (way == 1)
        MPI_Probe(source, tag, like->comm, &probed);
    else if (way == 2)
        MPI_Mprobe(source, tag, like->comm, &matched, &probed);

    struct message *m = take(like->comm, probed.MPI_SOURCE, tag);
    if (way) {
        MPI_Get_count(&probed, MPI_INT, &count);
        EXPECT(count == m->count && probed.MPI_TAG == m->tag);
    }
    MPI_Request *request = &requests[MESSAGES + (m - messages)];
    int room = m->count + privately_below(2);
    if (way == 2)
        MPI_Imrecv(m->data, room, type_for(m->stride), &matched, request);
    else
        MPI_Irecv(m->data, room, type_for(m->stride), m->source, tag, m->comm, request);
}

static void expect_synchronous_sends_to_wait(void)
{
    MPI_Barrier(WORLD);
    for (int i = 0, done; i < MESSAGES; i++) {
        if (messages[i].source == rank && messages[i].mode == SYNCHRONOUS) {
            MPI_Test(&requests[i], &done, MPI_STATUS_IGNORE);
            EXPECT(!done);
        }
    }
    MPI_Barrier(WORLD);
}

/* A rank blocks only once it has started all its sends, so no schedule can deadlock. */
static void start_all(bool sends_first)
{
    const struct message *like;
    for (int i = 0; i < MESSAGES; i++) {
        if (messages[i].source == rank)
            start_send(i);
        if (!sends_first && privately_below(2 * size) == 0 && (like = any_awaited()))
            start_receive(like, false);
    }
    if (sends_first)
        expect_synchronous_sends_to_wait();
    if (privately_below(4 * size) == 0)
        usleep(2000); /* long enough for the others to fall asleep */
    while ((like = any_awaited()))
        start_receive(like, true);
}

static void complete_all(void)
{
    int indices[COUNT_OF(requests)], count = 0;
    MPI_Status statuses[COUNT_OF(requests)];
    while (count != MPI_UNDEFINED) {
        if (privately_below(2)) {
            MPI_Waitany(COUNT_OF(requests), requests, indices, statuses);
            count = indices[0] == MPI_UNDEFINED ? MPI_UNDEFINED : 1;
        } else {
            (privately_below(2) ? MPI_Waitsome : MPI_Testsome)(COUNT_OF(requests), requests, &count,
                                                               indices, statuses);
        }
        for (int i = 0; count != MPI_UNDEFINED && i < count; i++)
            if (indices[i] >= MESSAGES)
                messages[indices[i] - MESSAGES].status = statuses[i];
    }
}

static void check_received(int number)
{
    const struct message *m = &messages[number];
    int count;
    MPI_Get_count(&m->status, MPI_INT, &count);
    EXPECT_EQ(count, m->count);
    EXPECT_EQ(m->status.MPI_SOURCE, m->source);
    EXPECT_EQ(m->status.MPI_TAG, m->tag);
    EXPECT_PATTERN(m->data, m->count, m->stride, number);
    EXPECT_EQ(m->data[m->count * m->stride], -1);
}

void run_round(void)
{
    MPI_Comm comms[2] = {WORLD};
    MPI_Comm_dup(WORLD, &comms[1]);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    int targets = 1 + below(size);
    for (int i = 0; i < MESSAGES; i++) {
        struct message *m = &messages[i];
        *m = (struct message){.source = below(size)};
        m->target = below(targets);
        m->tag = below(TAGS);
        m->count = any_count(MAX_INTS);
        m->comm = comms[below(2)];
        m->mode = below(MODES);
        requests[i] = requests[MESSAGES + i] = MPI_REQUEST_NULL;
    }
    start_all(below(3) == 0);
    complete_all();
    for (int i = 0; i < MESSAGES; i++)
        if (messages[i].target == rank)
            check_received(i);
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
    MPI_Barrier(WORLD); /* the freed sends have been received, and their data may go */
    MPI_Comm_free(&comms[1]);
}
