#include "net/worker.h"

#include <poll.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "boot/job.h"
#include "net/failure.h"
#include "net/invitation.h"
#include "net/landing.h"
#include "net/receipt.h"

struct worker worker;

struct plan worker_plan;
static int event_fd;
static int flushes_pending;

void worker_open(struct worker *opened)
{
    const struct plan *plan = &worker_plan;
    ucp_config_t *config;
    failure_require(ucp_config_read(NULL, NULL, &config), "read the UCX_ variables");
    for (const struct plan_setting *it = plan->settings; it < plan->settings + plan->count; it++)
        if (!it->is_users)
            failure_require(ucp_config_modify(config, it->key, it->value), "configure UCX");

    ucp_params_t params = {
        .field_mask = UCP_PARAM_FIELD_FEATURES,
        .features = UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP | UCP_FEATURE_AM,
    };
    if (job_spans_hosts())
        params.features |= UCP_FEATURE_RMA | UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64;
    failure_require(ucp_init(&params, config, &opened->context), "start UCX");
    ucp_config_release(config);

    /* SERIALIZED, since any of the program's threads may be the one that calls. */
    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    failure_require(ucp_worker_create(opened->context, &mode, &opened->ucp), "create a UCX worker");
    failure_require(ucp_worker_get_address(opened->ucp, &opened->address, &opened->address_size),
                    "get UCX's address");
    opened->endpoints = memory_zeroed(job.size, sizeof *opened->endpoints);
}

void worker_close(struct worker *opened)
{
    ucp_worker_release_address(opened->ucp, opened->address);
    ucp_worker_destroy(opened->ucp);
    ucp_cleanup(opened->context);
    free(opened->endpoints);
}

void worker_listen(enum active_message kind, ucp_am_recv_callback_t handler)
{
    ucp_am_handler_param_t param = {
        .field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB,
        .id = kind,
        .cb = handler,
    };
    failure_require(ucp_worker_set_am_recv_handler(worker.ucp, &param), "set up a UCX worker");
}

static ucs_status_t on_wake(void *, const void *, size_t, void *, size_t,
                            const ucp_am_recv_param_t *)
{
    return UCS_OK;
}

void worker_open_main(void)
{
    worker_open(&worker);
    failure_require(ucp_worker_get_efd(worker.ucp, &event_fd), "create a UCX worker");
    worker_listen(ACTIVE_MESSAGE_WAKE, on_wake);
}

bool worker_has_cuda_transports(void)
{
    ucp_context_attr_t attributes = {.field_mask = UCP_ATTR_FIELD_MEMORY_TYPES};
    failure_require(ucp_context_query(worker.context, &attributes), "start UCX");
    return attributes.memory_types & UINT64_C(1) << UCS_MEMORY_TYPE_CUDA;
}

char *worker_dump(void (*print)(FILE *stream))
{
    char *dump = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&dump, &size);
    if (!memory)
        error_fatal("out of memory: cannot ask UCX about itself");
    print(memory);
    fclose(memory);
    return dump;
}

static void on_endpoint_failure(void *rank, ucp_ep_h, ucs_status_t status)
{
    failure_record(status, (int)(intptr_t)rank);
}

ucp_ep_h worker_connect(struct worker *from, int rank, const void *address)
{
    /* The error mode stays NONE: PEER would move traffic within a host to TCP. */
    ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLER,
        .address = address,
        .err_handler = {on_endpoint_failure, (void *)(intptr_t)rank},
    };
    ucs_status_t status = ucp_ep_create(from->ucp, &params, &from->endpoints[rank]);
    if (status != UCS_OK)
        failure_report(status, "connect", rank);
    return from->endpoints[rank];
}

bool net_progress(unsigned polls)
{
    /* UCX's own count is only a hint: it misses what completes inside its other calls. */
    static uint64_t reported;
    if (unlikely(invitations_unannounced))
        invitations_announce_wait();
    unsigned events;
    do {
        events = ucp_worker_progress(worker.ucp);
        if (unlikely(receipts_out))
            receipts_collect();
    } while (!events && worker.completions == reported && --polls);
    if (unlikely(landings_are_due))
        landings_finish(true);
    if (unlikely(receipts_owe_wake))
        receipts_wake_senders();
    failure_check();
    bool completed = worker.completions != reported;
    reported = worker.completions;
    if (unlikely(worker.control_events)) {
        events -= MIN(events, worker.control_events);
        worker.control_events = 0;
    }
    return completed || events;
}

uint64_t net_completions(void)
{
    return worker.completions;
}

bool net_is_connected(int rank)
{
    return worker.endpoints[rank];
}

static void on_flushed(void *request, ucs_status_t status, void *argument)
{
    (void)status, (void)argument; /* a broken connection is reported by its endpoint */
    flushes_pending--;
    ucp_request_free(request);
}

/* Not ucp_worker_flush_nbx(), which completes while sends are still queued. */
void net_flush(void)
{
    const ucp_request_param_t param = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK,
                                       .cb.send = on_flushed};
    for (int rank = 0; rank < job.size; rank++)
        if (worker.endpoints[rank]) {
            ucs_status_ptr_t request = ucp_ep_flush_nbx(worker.endpoints[rank], &param);
            flushes_pending += UCS_PTR_IS_PTR(request);
        }
}

bool net_is_flushed(void)
{
    return flushes_pending == 0;
}

bool net_arm(void)
{
    if (receipts_out && !receipts_arm())
        return false;
    ucs_status_t status = ucp_worker_arm(worker.ucp);
    if (status == UCS_ERR_BUSY)
        return false;
    failure_require(status, "wait for messages");
    return true;
}

void net_sleep(int milliseconds)
{
    poll(&(struct pollfd){.fd = event_fd, .events = POLLIN}, 1, milliseconds);
}

void net_wake(int rank)
{
    ucs_status_ptr_t request = ucp_am_send_nbx(worker_endpoint(rank), ACTIVE_MESSAGE_WAKE, NULL, 0,
                                               NULL, 0, &(ucp_request_param_t){0});
    if (UCS_PTR_IS_PTR(request))
        ucp_request_free(request);
    else
        failure_require(UCS_PTR_STATUS(request), "wake another rank");
}
