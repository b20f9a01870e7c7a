/*
 * UCX datatypes for all that is not plain memory, and for copies that we make faster than UCX does.
 * The "buffer" of each is one net_op.
 */
#pragma once

#include <ucp/api/ucp.h>

#include "net/net.h"

extern struct packing {
    ucp_datatype_t swept;
    ucp_datatype_t noted_out, noted_in; /* with the op's note in front of its data */
} packing;

void packing_open(void);
void packing_close(void);

/* The whole message, as the callbacks would pack it. */
static inline void packing_copy_out(const struct net_op *op, int note_size, char *out)
{
    if (note_size)
        memcpy(out, op->note, note_size);
    buffer_pack(&op->buffer, 0, buffer_size(&op->buffer), out + note_size);
}
