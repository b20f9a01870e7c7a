#include "p2p/buffered.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "progress/wait.h"

struct copy {
    struct copy *next;
    uint64_t number;
    struct net_op op;
    char bytes[];
};

struct send_buffer {
    void *start;
    int64_t size;
    int64_t used;
    struct copy *pending;
    size_t pending_count;
    size_t collect_at; /* twice what was pending last time, for a constant cost a message */
};

struct flush {
    struct request request;
    struct send_buffer **place;
    uint64_t last_copy;
};

struct send_buffer *buffered_default;

static struct send_buffer *of_a_session;
static uint64_t copies_made;

int buffered_attach(struct send_buffer **place, void *start, int64_t size, bool for_session)
{
    if (*place)
        return error_set(MPI_ERR_BUFFER, "a buffer is attached already; detach it first");
    *place = memory_zeroed(1, sizeof **place);
    (*place)->start = start;
    (*place)->size = start == MPI_BUFFER_AUTOMATIC ? INT64_MAX : size;
    if (for_session)
        of_a_session = *place;
    return MPI_SUCCESS;
}

void buffered_detach(struct send_buffer **place, void **start, int64_t *size)
{
    struct send_buffer *buffer = *place;
    buffered_flush(buffer);
    if (start) {
        *start = buffer ? buffer->start : NULL;
        *size = buffer && buffer->start != MPI_BUFFER_AUTOMATIC ? buffer->size : 0;
    }
    if (of_a_session == buffer)
        of_a_session = NULL;
    free(buffer);
    *place = NULL;
}

static void free_copy(struct send_buffer *buffer, struct copy **link)
{
    struct copy *copy = *link;
    *link = copy->next;
    buffer->used -= copy->op.buffer.count;
    buffer->pending_count--;
    free(copy);
}

static void collect(struct send_buffer *buffer)
{
    for (struct copy **link = &buffer->pending; *link;) {
        if ((*link)->op.state == NET_PENDING)
            link = &(*link)->next;
        else
            free_copy(buffer, link);
    }
    buffer->collect_at = 2 * buffer->pending_count;
}

void buffered_flush(struct send_buffer *buffer)
{
    for (struct wait wait = {.peer = PRESENCE_NOBODY}; buffer && buffer->pending;) {
        if (buffer->pending->op.state == NET_PENDING)
            wait_step(&wait);
        else
            free_copy(buffer, &buffer->pending);
    }
}

static struct flush *flush_of(const struct request *request)
{
    return CONTAINER_OF(request, struct flush, request);
}

static int start_flush(struct request *request)
{
    flush_of(request)->last_copy = copies_made;
    return MPI_SUCCESS;
}

static bool is_flushed(const struct request *request)
{
    const struct flush *flush = flush_of(request);
    const struct send_buffer *buffer = *flush->place;
    for (const struct copy *copy = buffer ? buffer->pending : NULL; copy; copy = copy->next)
        if (copy->number <= flush->last_copy && copy->op.state == NET_PENDING)
            return false;
    return true;
}

static void destroy_flush(struct request *request)
{
    comm_release(request->comm);
    free(flush_of(request));
}

struct request *buffered_flush_request(struct send_buffer **place, struct comm *comm)
{
    static const struct request_ops ops = {start_flush, is_flushed, request_empty_result, NULL,
                                           destroy_flush};
    struct flush *flush = memory_alloc(1, sizeof *flush);
    *flush = (struct flush){.request = {&ops, comm_retain(comm), .peer = PRESENCE_NOBODY},
                            .place = place};
    return &flush->request;
}

int buffered_send(const struct net_op *send, const struct route *route)
{
    const struct buffer *data = &send->buffer;
    if (route->peer == MPI_PROC_NULL)
        return MPI_SUCCESS;
    struct send_buffer *buffer = route->comm->send_buffer;
    if (!buffer)
        buffer = buffered_default ? buffered_default : of_a_session;
    if (!buffer)
        return error_set(MPI_ERR_BUFFER, "a buffered send needs MPI_Buffer_attach first");

    int64_t size = buffer_size(data);
    if (size > buffer->size - buffer->used || buffer->pending_count > buffer->collect_at) {
        wait_poll();
        collect(buffer);
    }
    if (size > buffer->size - buffer->used)
        return error_set(MPI_ERR_BUFFER,
                         "the message has %" PRId64 " bytes, but only %" PRId64 " of the attached "
                         "buffer's %" PRId64 " are free",
                         size, buffer->size - buffer->used, buffer->size);

    int note_size = route->channel == CHANNEL_CHECKED ? NET_NOTE_SIZE : 0;
    struct copy *copy = memory_alloc(1, sizeof *copy + size + note_size);
    if (note_size)
        copy->op.note = memcpy(copy->bytes + size, send->note, note_size);
    buffer_pack(data, 0, size, copy->bytes);
    copy->op.buffer = buffer_of_bytes(copy->bytes, size);
    message_send(&copy->op, route, false);
    copy->number = ++copies_made;
    copy->next = buffer->pending;
    buffer->pending = copy;
    buffer->pending_count++;
    buffer->used += size;
    if (copy->op.state != NET_PENDING)
        free_copy(buffer, &buffer->pending);
    return MPI_SUCCESS;
}
