#include "net/loan.h"

static const struct net_op *lenders[64];
static uint64_t unused = UINT64_MAX; /* a bit for each */

int loan_make(const struct net_op *send)
{
    if (!unused)
        return -1;
    int number = __builtin_ctzll(unused);
    unused &= unused - 1;
    lenders[number] = send;
    return number;
}

void loan_collect(int number, const struct net_op *receive, int note_size)
{
    const struct net_op *send = lenders[number];
    unused |= UINT64_C(1) << number;
    if (note_size)
        memcpy(receive->note, send->note, note_size);
    if (buffer_size(&send->buffer) <= buffer_size(&receive->buffer))
        buffer_copy(&receive->buffer, &send->buffer);
}
