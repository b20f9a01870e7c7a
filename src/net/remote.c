#include "net/remote.h"

#include <stdlib.h>

#include "net/failure.h"
#include "net/worker.h"

static remote_listener_fn *listeners[REMOTE_TOPICS];

static void on_done(void *request, ucs_status_t status, void *argument)
{
    struct net_op *op = argument;
    if (status == UCS_OK)
        op->state = NET_DONE;
    else
        failure_record(status, FAILURE_NO_PEER);
    worker.completions++;
    ucp_request_free(request);
}

static ucp_request_param_t begin(struct net_op *op)
{
    op->state = NET_PENDING;
    return (ucp_request_param_t){
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .cb.send = on_done,
        .user_data = op,
    };
}

static void track(struct net_op *op, int rank, ucs_status_ptr_t request)
{
    if (UCS_PTR_IS_ERR(request))
        failure_report(UCS_PTR_STATUS(request), "access a window", rank);
    if (!request)
        op->state = NET_DONE;
}

static ucs_status_t on_message(void *, const void *header, size_t, void *data, size_t size,
                               const ucp_am_recv_param_t *)
{
    listeners[*(const uint8_t *)header](data, size);
    worker.completions++;
    return UCS_OK;
}

void remote_listen(enum remote_topic topic, remote_listener_fn *listener)
{
    listeners[topic] = listener;
    worker_listen(ACTIVE_MESSAGE_REMOTE, on_message);
}

void remote_tell(struct net_op *op, int rank, enum remote_topic topic, const void *message,
                 size_t size)
{
    /* A header must outlast the call. */
    static uint8_t headers[REMOTE_TOPICS];
    headers[topic] = topic;
    ucp_request_param_t param = begin(op);
    param.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS;
    param.flags = UCP_AM_SEND_FLAG_EAGER; /* a rendezvous could be overtaken */
    track(op, rank,
          ucp_am_send_nbx(worker_endpoint(rank), ACTIVE_MESSAGE_REMOTE, &headers[topic], 1, message,
                          size, &param));
}

struct exposure remote_expose(void *start, size_t size)
{
    ucp_mem_map_params_t params = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH,
        .address = start,
        .length = size,
    };
    ucp_mem_h registration;
    failure_require(ucp_mem_map(worker.context, &params, &registration), "register a window");
    struct exposure exposure = {.registration = registration};
    failure_require(ucp_rkey_pack(worker.context, registration, &exposure.key, &exposure.key_size),
                    "register a window");
    return exposure;
}

void remote_conceal(struct exposure *exposure)
{
    if (!exposure->registration)
        return;
    ucp_rkey_buffer_release(exposure->key);
    ucp_mem_unmap(worker.context, exposure->registration);
    *exposure = (struct exposure){0};
}

static ucp_rkey_h key_of(struct remote_memory *memory)
{
    if (unlikely(!memory->unpacked_key)) {
        ucp_rkey_h key;
        failure_require(ucp_ep_rkey_unpack(worker_endpoint(memory->rank), memory->key, &key),
                        "access a window");
        memory->unpacked_key = key;
    }
    return memory->unpacked_key;
}

void remote_forget(struct remote_memory *memory)
{
    if (memory->unpacked_key)
        ucp_rkey_destroy(memory->unpacked_key);
    memory->unpacked_key = NULL;
}

void remote_put(struct net_op *op, struct remote_memory *memory, uint64_t address)
{
    ucp_request_param_t param = begin(op);
    track(op, memory->rank,
          ucp_put_nbx(worker_endpoint(memory->rank), buffer_start(&op->buffer),
                      buffer_size(&op->buffer), address, key_of(memory), &param));
}

void remote_get(struct net_op *op, struct remote_memory *memory, uint64_t address)
{
    ucp_request_param_t param = begin(op);
    track(op, memory->rank,
          ucp_get_nbx(worker_endpoint(memory->rank), buffer_start(&op->buffer),
                      buffer_size(&op->buffer), address, key_of(memory), &param));
}

void remote_flush(struct net_op *op, int rank)
{
    ucp_request_param_t param = begin(op);
    track(op, rank, ucp_ep_flush_nbx(worker_endpoint(rank), &param));
}

void remote_atomic(struct net_op *op, struct remote_memory *memory, uint64_t address, int size,
                   enum remote_operation operation, const void *operand, void *previous)
{
    static const ucp_atomic_op_t codes[] = {
        [REMOTE_ADD] = UCP_ATOMIC_OP_ADD,
        [REMOTE_SWAP] = UCP_ATOMIC_OP_SWAP,
        [REMOTE_SWAP_IF_EQUAL] = UCP_ATOMIC_OP_CSWAP,
    };
    ucp_request_param_t param = begin(op);
    param.op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER;
    param.datatype = ucp_dt_make_contig(size);
    param.reply_buffer = previous;
    track(op, memory->rank,
          ucp_atomic_op_nbx(worker_endpoint(memory->rank), codes[operation], operand, 1, address,
                            key_of(memory), &param));
}

/* Shared memory has atomics only on what UCX allocated, and `self` only within the process. */
static bool has_only_local_transports(char *list)
{
    for (const char *it; (it = strsep(&list, ","));)
        if (strchr(it, ':') && !strstr(it, ":posix/") && !strstr(it, ":sysv/") &&
            !strstr(it, ":self/"))
            return false;
    return true;
}

static void print_worker(FILE *stream)
{
    ucp_worker_print_info(worker.ucp, stream);
}

/* UCX names its transports for atomics only in this dump, as "atomics: 0:posix/memory, ...". */
static bool probe_emulation(void)
{
    static const char label[] = " atomics:";
    char *dump = worker_dump(print_worker);
    char *line = strstr(dump, label);
    bool emulated = line && has_only_local_transports(strsep(&line, "\n") + strlen(label));
    free(dump);
    return emulated;
}

bool remote_atomics_are_emulated(void)
{
    static bool known, emulated;
    if (!known)
        emulated = probe_emulation();
    known = true;
    return emulated;
}
