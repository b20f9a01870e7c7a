#include "net/side.h"

#include "net/failure.h"
#include "net/worker.h"

static struct worker side;

const void *side_open(size_t *address_size)
{
    if (!side.ucp)
        worker_open(&side);
    *address_size = side.address_size;
    return side.address;
}

void side_close(void)
{
    if (side.ucp)
        worker_close(&side);
}

static void on_sent(void *request, ucs_status_t status, void *op)
{
    if (status != UCS_OK && status != UCS_ERR_CANCELED)
        failure_record(status, FAILURE_NO_PEER);
    ((struct side_op *)op)->pending = false;
    ucp_request_free(request);
}

static void on_received(void *request, ucs_status_t status, const ucp_tag_recv_info_t *, void *op)
{
    on_sent(request, status, op);
}

/* Unless told that it is host memory, UCX would ask CUDA, which this thread must never call. */
static ucp_request_param_t begin(struct side_op *op)
{
    op->pending = true;
    return (ucp_request_param_t){
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA |
                        UCP_OP_ATTR_FIELD_MEMORY_TYPE | UCP_OP_ATTR_FLAG_NO_IMM_CMPL,
        .user_data = op,
        .memory_type = UCS_MEMORY_TYPE_HOST,
    };
}

static void track(struct side_op *op, ucs_status_ptr_t request)
{
    if (UCS_PTR_IS_ERR(request))
        failure_require(UCS_PTR_STATUS(request), "relay a stream's data");
    op->request = request;
}

void side_send(struct side_op *op, int rank, const void *address, uint64_t tag, const void *data,
               size_t size, bool synchronous)
{
    ucp_ep_h endpoint =
        side.endpoints[rank] ? side.endpoints[rank] : worker_connect(&side, rank, address);
    ucp_request_param_t param = begin(op);
    param.cb.send = on_sent;
    track(op, (synchronous ? ucp_tag_send_sync_nbx : ucp_tag_send_nbx)(endpoint, data, size, tag,
                                                                       &param));
}

void side_receive(struct side_op *op, uint64_t tag, void *data, size_t size)
{
    ucp_request_param_t param = begin(op);
    param.cb.recv = on_received;
    track(op, ucp_tag_recv_nbx(side.ucp, data, size, tag, UINT64_MAX, &param));
}

void side_cancel(struct side_op *op)
{
    if (op->pending)
        ucp_request_cancel(side.ucp, op->request);
}

bool side_progress(void)
{
    bool happened = ucp_worker_progress(side.ucp);
    failure_check();
    return happened;
}
