#include "net/transfer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/settings.h"
#include "boot/host.h"
#include "boot/job.h"
#include "net/failure.h"
#include "net/invitation.h"
#include "net/landing.h"
#include "net/net.h"
#include "net/packing.h"
#include "net/receipt.h"
#include "net/ticket.h"
#include "net/voucher.h"
#include "net/worker.h"

int net_eager_limit;
bool net_lacks_rdma;

/* Left to UCX's callbacks, even a tiny eager message would hold a shared segment until received. */
static int packs_first_up_to;

/* A larger one would hold several. So within a host, those up to this size go by voucher. */
static int ucx_eager_limit;

/* A synchronous one holds a segment too. After this many more, the others go by voucher. */
static int segments_to_spare;

/* With few to begin with, parcels come first: a burst would be slowed by growing pools and
 * deposits. */
static bool has_few_segments;

static bool has_parcels, ucx_moves_gpu_memory;
static int64_t noted_receives_out;
static bool *has_had_voucher; /* by local rank */

#define LONG_BURST 12 /* pending operations */

/* Each few segments take a file descriptor at the receiver. */
#define MAX_SEGMENTS_HELD_ON_HOST 1024
#define FEW_SEGMENTS 48

void transfers_open(const struct plan *plan)
{
    packs_first_up_to = plan->eager_limit;
    ucx_eager_limit = plan->ucx_eager_limit;
    net_eager_limit = plan->knows_eager_limit ? ucx_eager_limit : -1;
    has_parcels = plan->has_parcels;
    net_lacks_rdma = plan->lacks_rdma;
    ucx_moves_gpu_memory = (!net_lacks_rdma || plan->asks_for_cuda) && worker_has_cuda_transports();
    has_had_voucher = memory_zeroed(job.local_size, sizeof *has_had_voucher);
    int64_t affordable = MIN(host.shm_free / 16 / NET_MAX_EAGER, MAX_SEGMENTS_HELD_ON_HOST);
    segments_to_spare = (int)MAX(affordable / job.local_size, 1);
    has_few_segments = segments_to_spare <= FEW_SEGMENTS;
    tickets_open();
    vouchers_open();
    parcels_open();
    crates_open();
    invitations_open();
    if (settings.check)
        receipts_open();
    packing_open();
}

void transfers_close(void)
{
    packing_close();
    free(has_had_voucher);
    vouchers_close();
    tickets_close();
}

bool net_is_eager(int rank, int64_t size)
{
    return size <= (voucher_suits(rank) ? packs_first_up_to : net_eager_limit);
}

static ALWAYS_INLINE enum net_state state_after(ucs_status_t status)
{
    if (likely(status == UCS_OK))
        return NET_DONE;
    if (status == UCS_ERR_MESSAGE_TRUNCATED)
        return NET_TRUNCATED;
    if (status == UCS_ERR_CANCELED)
        return NET_CANCELLED;
    failure_record(status, FAILURE_NO_PEER);
    return NET_PENDING;
}

static ALWAYS_INLINE void complete(struct net_op *op, void *request, ucs_status_t status)
{
    op->state = state_after(status);
    worker.completions++;
    ticket_give_back(request);
}

/* The ticket names the operation, since one that completes early gives its ticket away. */
static void on_sent(void *request, ucs_status_t status, void *)
{
    struct net_op *op = ((struct ticket *)request)->op;
    free(op->packed_copy);
    segments_to_spare += op->holds_segment;
    /* The receiver reports a truncation; some versions of UCX tell the sender too. */
    if (status != UCS_OK && status != UCS_ERR_MESSAGE_TRUNCATED) {
        complete(op, request, status);
        return;
    }
    worker_end_wait(op);
    ticket_give_back(request);
}

static ALWAYS_INLINE void arrive(struct net_op *op, void *request, ucs_status_t status,
                                 const ucp_tag_recv_info_t *info, int note_size)
{
    if (unlikely(((struct ticket *)request)->invitation))
        invitation_withdraw(request);
    op->arrived =
        (struct net_envelope){info->sender_tag, voucher_true_size(info->length) - note_size};
    if (unlikely(status == UCS_ERR_MESSAGE_TRUNCATED) && is_voucher(info->length) &&
        voucher_redeem(info->length, op, note_size))
        status = UCS_OK;
    if (unlikely(op->buffer.gpu) && status != UCS_ERR_CANCELED)
        landing_begin(request, state_after(status));
    else
        complete(op, request, status);
}

static void on_received(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                        void *op)
{
    arrive(op, request, status, info, 0);
}

static void on_received_noted(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                              void *op)
{
    const struct net_op *receive = op;
    uint64_t receipt;
    noted_receives_out--;
    if (status == UCS_OK && (int64_t)info->length > NET_NOTE_SIZE + buffer_size(&receive->buffer))
        status = UCS_ERR_MESSAGE_TRUNCATED;
    arrive(op, request, status, info, NET_NOTE_SIZE);
    memcpy(&receipt, receive->note, sizeof receipt);
    if (receipt != NO_RECEIPT)
        receipt_sign(receipt);
}

/* A buffer as UCX takes it. */
struct data {
    void *start;
    size_t count;
};

static ALWAYS_INLINE struct data by_callbacks(struct net_op *op, ucp_request_param_t *param,
                                              ucp_datatype_t datatype)
{
    param->op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE;
    param->datatype = datatype;
    return (struct data){op, 1};
}

/* An eager message has to pass through the host in any case, so only a rendezvous can gain. */
static bool suits_ucx_on_gpu(const struct buffer *buffer)
{
    return ucx_moves_gpu_memory && buffer_is_dense(buffer) && buffer_size(buffer) > ucx_eager_limit;
}

/* Only the fields that the mask names are set: clearing the rest would cost more than the send. */
static ALWAYS_INLINE struct data describe(struct net_op *op, ucp_request_param_t *param,
                                          bool is_noted, ucp_datatype_t datatype)
{
    param->op_attr_mask =
        UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_REQUEST;
    param->request = ticket_next();
    param->user_data = op;
    if (!is_noted && (likely(buffer_is_plain(&op->buffer)) || suits_ucx_on_gpu(&op->buffer)))
        return (struct data){buffer_start(&op->buffer), buffer_size(&op->buffer)};
    return by_callbacks(op, param, datatype);
}

/* `request` is what UCX has returned for a send with the next ticket. */
static ALWAYS_INLINE void follow_send(struct net_op *op, ucs_status_ptr_t request, int rank,
                                      uint64_t tag)
{
    if (unlikely(UCS_PTR_IS_ERR(request)))
        failure_report(UCS_PTR_STATUS(request), "communicate", rank);
    if (unlikely(request)) {
        op->state = NET_PENDING;
        op->request = ticket_take(op, tag, 0, rank);
        segments_to_spare -= op->holds_segment;
    } else if (unlikely(op->packed_copy)) {
        free(op->packed_copy);
    }
}

static bool try_send(const void *bytes, size_t size, ucp_ep_h endpoint, uint64_t tag)
{
    static const ucp_request_param_t at_once = {.op_attr_mask = UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL};
    return ucp_tag_send_nbx(endpoint, bytes, size, tag, &at_once) == NULL;
}

/* Makes the send `op` complete once all that was sent to `rank` is in its hands. */
static void complete_on_leaving(struct net_op *op, int rank, uint64_t tag)
{
    ucp_request_param_t param = {.op_attr_mask =
                                     UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_REQUEST,
                                 .request = ticket_next(),
                                 .cb.send = on_sent};
    follow_send(op, ucp_ep_flush_nbx(worker_endpoint(rank), &param), rank, tag);
}

/*
 * In a parcel, the two copies overlap and find their memory in the cache; a long burst to one rank
 * is faster through its FIFO. But the send must not wait for a peer outside MPI, as a pair's first
 * voucher does.
 */
static bool eager_suits_parcel(int peer, uint64_t tag)
{
    static int previous_peer;
    bool is_in_burst = peer == previous_peer && tickets_out >= LONG_BURST;
    previous_peer = peer;
    return !is_in_burst && (has_had_voucher[peer] || invitation_is_awaited(peer, tag));
}

/* The send stays pending until the match, when `callback` runs. */
static void send_voucher(struct net_op *op, int rank, uint64_t tag, size_t voucher,
                         ucp_send_nbx_callback_t callback)
{
    op->state = NET_PENDING;
    op->request = ticket_take(op, tag, 0, rank);
    ucp_request_param_t param = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                                 UCP_OP_ATTR_FIELD_REQUEST |
                                                 UCP_OP_ATTR_FIELD_DATATYPE,
                                 .request = op->request,
                                 .cb.send = callback,
                                 .datatype = voucher_datatype};
    ucs_status_ptr_t request = ucp_tag_send_nbx(worker_endpoint(rank), op, voucher, tag, &param);
    if (UCS_PTR_IS_ERR(request))
        failure_report(UCS_PTR_STATUS(request), "communicate", rank);
}

static void on_crate_matched(void *request, ucs_status_t status, void *)
{
    if (status == UCS_OK || status == UCS_ERR_MESSAGE_TRUNCATED)
        landing_begin(request, NET_DONE);
    else
        failure_record(status, FAILURE_NO_PEER);
}

/* These three are false if the data has to go another way. */
static bool send_crate(struct net_op *op, int rank, uint64_t tag, bool synchronous, int note_size)
{
    int64_t size = note_size + buffer_size(&op->buffer);
    bool is_eager = size <= packs_first_up_to;
    bool is_to_self = rank == job.rank;
    /* UCX copies GPU memory once where a crate for another rank takes two copies. */
    bool suits = is_eager ? is_to_self && !note_size
                          : is_to_self || note_size || !suits_ucx_on_gpu(&op->buffer);
    struct crate *crate = suits ? crate_fill(op, note_size, job_local_rank_of(rank)) : NULL;
    if (!crate)
        return false;
    ticket_next()->crate = crate;
    if (is_eager && !synchronous)
        landing_lend(ticket_next());
    send_voucher(op, rank, tag, voucher_for(VOUCHER_FOR_CRATE, crate_number(crate), size),
                 on_crate_matched);
    return true;
}

static bool send_loan(struct net_op *op, int rank, uint64_t tag, int note_size)
{
    int64_t size = note_size + buffer_size(&op->buffer);
    bool suits = rank == job.rank && size > packs_first_up_to && size >> LOAN_SIZE_BITS == 0;
    int number = suits ? loan_make(op) : -1;
    if (number >= 0)
        send_voucher(op, rank, tag, voucher_for(VOUCHER_FOR_LOAN, number, size), on_sent);
    return number >= 0;
}

static bool send_parcel(struct net_op *op, int rank, uint64_t tag, bool synchronous, int note_size)
{
    int64_t size = note_size + buffer_size(&op->buffer);
    int peer = job_local_rank_of(rank);
    bool is_eager = size <= packs_first_up_to;
    if (is_eager && !(synchronous ? has_few_segments : eager_suits_parcel(peer, tag)))
        return false;
    struct parcel *parcel = parcel_claim(size);
    if (!parcel)
        return false;
    send_voucher(op, rank, tag, voucher_for(VOUCHER_FOR_PARCEL, parcel_number(parcel), size),
                 on_sent);
    has_had_voucher[peer] = true;
    parcel_fill(parcel, op, note_size); /* after its voucher, so that the two copies overlap */

    if (!synchronous && (is_eager || invitation_accept(peer, tag, 0))) {
        ticket_complete_early(op->request);
        complete_on_leaving(op, rank, tag);
    }
    return true;
}

/* For a message that is synchronous, or too large for a FIFO element. */
static bool needs_deposit(int rank, int64_t size)
{
    bool holds_too_much = size > packs_first_up_to || segments_to_spare <= 0;
    return size <= ucx_eager_limit && holds_too_much && voucher_suits(rank);
}

static ALWAYS_INLINE void post_send(struct net_op *op, int rank, uint64_t tag, bool synchronous,
                                    bool is_noted)
{
    ucp_ep_h endpoint = worker_endpoint(rank);
    ucp_request_param_t param;
    const ucp_datatype_t datatype = is_noted ? packing.noted_out : packing.swept;
    struct data data = describe(op, &param, is_noted, datatype);
    param.cb.send = on_sent;
    op->state = NET_DONE;
    op->request = op->packed_copy = NULL;
    op->holds_segment = op->has_two_waits = false;

    int note_size = is_noted ? NET_NOTE_SIZE : 0;
    int64_t size = note_size + buffer_size(&op->buffer);
    bool is_ours_to_move =
        unlikely(size > NET_MIN_EAGER || op->buffer.gpu || (synchronous && size > 0)) &&
        has_parcels && voucher_suits(rank);
    if (is_ours_to_move &&
        (op->buffer.gpu ? send_crate(op, rank, tag, synchronous, note_size)
                        : send_loan(op, rank, tag, note_size) ||
                              send_parcel(op, rank, tag, synchronous, note_size)))
        return;
    if (unlikely(size > packs_first_up_to || synchronous) && needs_deposit(rank, size)) {
        send_voucher(op, rank, tag, voucher_for_deposit(op, note_size, rank), on_sent);
        return;
    }
    if (unlikely(size > packs_first_up_to)) {
        if (is_ours_to_move && !ucx_moves_gpu_memory)
            data = by_callbacks(op, &param, datatype); /* whose copy is faster than UCX's own */
    } else if (unlikely(synchronous)) {
        op->holds_segment = true;
    } else if (unlikely(data.start == op)) {
        static char packed[NET_MAX_EAGER];
        packing_copy_out(op, note_size, packed);
        if (try_send(packed, size, endpoint, tag))
            return;
        op->packed_copy = memory_copy(packed, size, 1);
        data = (struct data){op->packed_copy, size};
        param.op_attr_mask &= ~UCP_OP_ATTR_FIELD_DATATYPE;
    }

    ucs_status_ptr_t request =
        synchronous ? ucp_tag_send_sync_nbx(endpoint, data.start, data.count, tag, &param)
                    : ucp_tag_send_nbx(endpoint, data.start, data.count, tag, &param);
    follow_send(op, request, rank, tag);
}

void net_send(struct net_op *op, int rank, uint64_t tag, bool synchronous)
{
    post_send(op, rank, tag, synchronous, false);
}

void net_send_noted(struct net_op *op, int rank, uint64_t tag, bool synchronous)
{
    bool is_eager = NET_NOTE_SIZE + buffer_size(&op->buffer) <= packs_first_up_to;
    uint64_t receipt =
        synchronous && is_eager && voucher_suits(rank) ? receipt_issue(op, rank) : NO_RECEIPT;
    memcpy(op->note, &receipt, sizeof receipt);
    post_send(op, rank, tag, synchronous && receipt == NO_RECEIPT, true);
    if (receipt != NO_RECEIPT) {
        op->has_two_waits = op->state == NET_PENDING;
        op->state = NET_PENDING;
    }
}

static ALWAYS_INLINE void post_receive(struct net_op *op, uint64_t tag, uint64_t mask,
                                       struct net_message *message, bool is_noted)
{
    ucp_request_param_t param;
    const ucp_datatype_t datatype = is_noted ? packing.noted_in : packing.swept;
    struct data data = describe(op, &param, is_noted, datatype);
    if (unlikely(buffer_size(&op->buffer) > NET_MAX_EAGER) && net_lacks_rdma &&
        !ucx_moves_gpu_memory)
        data = by_callbacks(op, &param, datatype); /* as in post_send() */
    /* Only the callback gives the envelope reliably. It may run before UCX's call returns. */
    param.op_attr_mask |= UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
    param.cb.recv = is_noted ? on_received_noted : on_received;
    op->state = NET_PENDING;
    op->request = ticket_take(op, tag, mask, NET_RECEIVING);
    ucs_status_ptr_t request =
        message ? ucp_tag_msg_recv_nbx(worker.ucp, data.start, data.count,
                                       (ucp_tag_message_h)message, &param)
                : ucp_tag_recv_nbx(worker.ucp, data.start, data.count, tag, mask, &param);
    if (unlikely(UCS_PTR_IS_ERR(request)))
        failure_report(UCS_PTR_STATUS(request), "receive", FAILURE_NO_PEER);
    if (unlikely(op->buffer.gpu)) {
        crates_answer(&op->buffer);
        landings_finish(false);
    }
    bool invites = unlikely(buffer_size(&op->buffer) > NET_MIN_EAGER) || (is_noted && host.crowded);
    if (invites && has_parcels && op->state == NET_PENDING)
        invitation_post(op->request);
}

bool net_claim_receive(int rank, uint64_t tag, uint64_t source_bits)
{
    /* An earlier send that is still pending could take the receive. */
    return host.crowded && tickets_out == noted_receives_out && !receipt_may_be_out_for(rank) &&
           voucher_suits(rank) && invitation_accept(job_local_rank_of(rank), tag, source_bits);
}

void net_receive(struct net_op *op, uint64_t tag, uint64_t mask)
{
    post_receive(op, tag, mask, NULL, false);
}

void net_receive_message(struct net_op *op, struct net_message *message)
{
    post_receive(op, 0, 0, message, false);
}

void net_receive_noted(struct net_op *op, uint64_t tag, uint64_t mask, struct net_message *message)
{
    memcpy(op->note, &(uint64_t){NO_RECEIPT}, sizeof(uint64_t)); /* in case no note comes */
    noted_receives_out++;
    post_receive(op, tag, mask, message, true);
    if (unlikely(receipts_owe_wake))
        receipts_wake_senders();
}

void net_cancel(struct net_op *op)
{
    const struct ticket *ticket = op->request;
    if (op->state == NET_PENDING && ticket && ticket->pending.destination == NET_RECEIVING)
        ucp_request_cancel(worker.ucp, op->request);
}

struct net_message *net_probe(uint64_t tag, uint64_t mask, bool take, struct net_envelope *found)
{
    ucp_tag_recv_info_t info;
    ucp_tag_message_h message = ucp_tag_probe_nb(worker.ucp, tag, mask, take, &info);
    if (message)
        *found = (struct net_envelope){info.sender_tag, voucher_true_size(info.length)};
    return (struct net_message *)message;
}
