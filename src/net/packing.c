/* A datatype's state is the net_op too, and its context is the size of the note. */
#include "net/packing.h"

#include "datatype/staging.h"
#include "net/failure.h"

struct packing packing;

static struct bulk_habit segment_habit;

static void *start_pack(void *context, const void *op, size_t)
{
    ((struct net_op *)op)->staging = NULL;
    ((struct net_op *)op)->note_size = (int)(intptr_t)context;
    return (void *)op;
}

static void *start_unpack(void *context, void *op, size_t count)
{
    return start_pack(context, op, count);
}

static size_t packed_size(void *op)
{
    return ((struct net_op *)op)->note_size + buffer_size(&((struct net_op *)op)->buffer);
}

static void move(struct net_op *op, size_t offset, size_t length, void *packed,
                 enum sweep_direction direction)
{
    if (offset < (size_t)op->note_size) {
        size_t part = MIN(length, op->note_size - offset);
        if (direction == SWEEP_PACK)
            memcpy(packed, (char *)op->note + offset, part);
        else
            memcpy((char *)op->note + offset, packed, part);
        packed = (char *)packed + part;
        offset += part;
        length -= part;
    }
    if (length == 0)
        return;
    offset -= op->note_size;
    if (op->buffer.gpu && !op->staging)
        op->staging = staging_open(&op->buffer, buffer_size(&op->buffer), direction);
    if (op->staging)
        staging_move(op->staging, (int64_t)offset, (int64_t)length, packed);
    else if (direction == SWEEP_PACK)
        buffer_hand_over(&op->buffer, (int64_t)offset, (int64_t)length, packed, &segment_habit);
    else
        buffer_deliver(&op->buffer, (int64_t)offset, (int64_t)length, packed,
                       2 * buffer_size(&op->buffer));
}

static size_t pack(void *op, size_t offset, void *out, size_t room)
{
    size_t length = MIN(room, packed_size(op) - offset);
    move(op, offset, length, out, SWEEP_PACK);
    return length;
}

/* UCX would drop the note of a message that it truncates, and that may name a receipt. */
static size_t room_for_noted(void *op)
{
    return MAX(packed_size(op), NET_MAX_EAGER);
}

static ucs_status_t unpack(void *state, size_t offset, const void *in, size_t length)
{
    struct net_op *op = state;
    if (offset + length <= packed_size(op))
        move(op, offset, length, (void *)in, SWEEP_UNPACK);
    else if (!op->note_size)
        return UCS_ERR_MESSAGE_TRUNCATED;
    else if (offset < NET_NOTE_SIZE)
        move(op, offset, MIN(length, NET_NOTE_SIZE - offset), (void *)in, SWEEP_UNPACK);
    return UCS_OK;
}

/* UCX calls this before it completes the operation. A receive then lands (net/landing.h). */
static void finish(void *state)
{
    struct net_op *op = state;
    if (op->staging)
        staging_let_go(op->staging);
    op->staging = NULL;
}

static ucp_datatype_t create_datatype(size_t (*size_of)(void *op), void *note_size)
{
    const ucp_generic_dt_ops_t ops = {start_pack, start_unpack, size_of, pack, unpack, finish};
    ucp_datatype_t datatype;
    failure_require(ucp_dt_create_generic(&ops, note_size, &datatype), "create a UCX datatype");
    return datatype;
}

void packing_open(void)
{
    packing.swept = create_datatype(packed_size, NULL);
    packing.noted_out = create_datatype(packed_size, (void *)NET_NOTE_SIZE);
    packing.noted_in = create_datatype(room_for_noted, (void *)NET_NOTE_SIZE);
}

void packing_close(void)
{
    ucp_dt_destroy(packing.swept);
    ucp_dt_destroy(packing.noted_out);
    ucp_dt_destroy(packing.noted_in);
}
