#include "net/voucher.h"

#include <search.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "boot/job.h"
#include "net/failure.h"
#include "net/packing.h"
#include "net/worker.h"

/* A deposit's number is a serial one, and then its sender's local rank. */
#define LOCAL_RANK_BITS 16
#define SERIAL_LIMIT \
    ((UINT64_C(1) << (VOUCHER_KIND_SHIFT - LOCAL_RANK_BITS - DEPOSIT_SIZE_BITS)) - 1)

static_assert(NET_TCP_EAGER < 1 << DEPOSIT_SIZE_BITS, "a voucher must have room for the size");

struct deposit {
    size_t voucher;
    char data[];
};

ucp_datatype_t voucher_datatype;

static void *deposits; /* a tree of those that have arrived */

static int compare(const void *one, const void *other)
{
    size_t a = ((const struct deposit *)one)->voucher, b = ((const struct deposit *)other)->voucher;
    return ORDER(a, b);
}

static ucs_status_t on_deposit(void *, const void *, size_t, void *data, size_t size,
                               const ucp_am_recv_param_t *)
{
    if (!tsearch(memory_copy(data, size, 1), &deposits, compare))
        error_fatal("out of memory: cannot keep an early message");
    return UCS_OK;
}

static void *start_pack(void *, const void *, size_t count)
{
    return (void *)count;
}

static size_t packed_size(void *state)
{
    return (size_t)state;
}

static void finish(void *)
{
}

void vouchers_open(void)
{
    static const ucp_generic_dt_ops_t ops = {
        .start_pack = start_pack, .packed_size = packed_size, .finish = finish};
    failure_require(ucp_dt_create_generic(&ops, NULL, &voucher_datatype), "create a UCX datatype");
    worker_listen(ACTIVE_MESSAGE_DEPOSIT, on_deposit);
}

void vouchers_close(void)
{
    ucp_dt_destroy(voucher_datatype);
    tdestroy(deposits, free);
    deposits = NULL;
}

/* Between hosts nothing shared is at stake, and a network's own matching could overtake the data.
 */
bool voucher_suits(int rank)
{
    bool is_rendezvous_certain = net_eager_limit >= 0; /* the user's limit may be "inf" */
    return is_rendezvous_certain && job_local_rank_of(rank) >= 0;
}

size_t voucher_for_deposit(struct net_op *op, int note_size, int rank)
{
    static const ucp_request_param_t eagerly = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                                .flags = UCP_AM_SEND_FLAG_EAGER};
    static uint64_t serial;
    serial = serial % SERIAL_LIMIT + 1;
    int64_t size = note_size + buffer_size(&op->buffer);
    struct deposit *deposit = op->packed_copy = memory_alloc(1, sizeof *deposit + size);
    deposit->voucher =
        voucher_for(VOUCHER_FOR_DEPOSIT, serial << LOCAL_RANK_BITS | job.local_rank, size);
    packing_copy_out(op, note_size, deposit->data);

    /* It has arrived by the time that the voucher is matched, so nobody needs to wait for it. */
    ucs_status_ptr_t request = ucp_am_send_nbx(worker_endpoint(rank), ACTIVE_MESSAGE_DEPOSIT, NULL,
                                               0, deposit, sizeof *deposit + size, &eagerly);
    if (UCS_PTR_IS_ERR(request))
        failure_report(UCS_PTR_STATUS(request), "communicate", rank);
    if (request)
        ucp_request_free(request);
    return deposit->voucher;
}

static void empty_deposit(size_t length, const struct net_op *op, int note_size, int64_t size)
{
    struct deposit *deposit =
        *(struct deposit **)tfind(&(struct deposit){length}, &deposits, compare);
    tdelete(deposit, &deposits, compare);
    if (note_size)
        memcpy(op->note, deposit->data, note_size);
    if (size <= buffer_size(&op->buffer))
        buffer_unpack(&op->buffer, 0, size, deposit->data + note_size);
    free(deposit);
}

bool voucher_redeem(size_t length, const struct net_op *op, int note_size)
{
    int64_t size = voucher_true_size(length) - note_size;
    enum voucher_kind kind = voucher_kind_of(length);
    uint32_t number = length % (UINT64_C(1) << VOUCHER_KIND_SHIFT) >> voucher_size_bits(kind);
    switch (kind) {
    case VOUCHER_FOR_DEPOSIT:
        empty_deposit(length, op, note_size, size);
        break;
    case VOUCHER_FOR_PARCEL:
        parcel_empty(parcel_with_number(number), op, note_size, size);
        break;
    case VOUCHER_FOR_CRATE:
        crate_empty(crate_with_number(number), op, note_size, size);
        break;
    case VOUCHER_FOR_LOAN:
        loan_collect((int)number, op, note_size);
        break;
    }
    return size <= buffer_size(&op->buffer);
}
