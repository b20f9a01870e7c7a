#include "net/worker.h"

#include <poll.h>
#include <sched.h>
#include <stdlib.h>

#include "base/memory.h"
#include "boot/host.h"
#include "boot/job.h"
#include "net/control.h"
#include "net/devices.h"
#include "net/directory.h"
#include "net/failure.h"
#include "net/net.h"
#include "net/plan.h"
#include "net/side.h"
#include "net/transfer.h"

struct worker worker;

static struct plan plan;
static int event_fd;
static int flushes_pending;

void net_offer(void)
{
    if (job_spans_hosts())
        devices_offer();
}

static void derive_plan(void)
{
    unsigned major, minor, release;
    ucp_get_version(&major, &minor, &release);
    char devices[sizeof plan.settings->value];
    struct job_shape shape = {job.local_size, host.shm_free, (int)(major * 100 + minor), NULL};
    if (job_spans_hosts()) {
        devices_choose(devices, sizeof devices);
        shape.devices = devices;
    }
    plan_derive(&shape, &plan);
}

void worker_open(struct worker *opened)
{
    ucp_config_t *config;
    failure_require(ucp_config_read(NULL, NULL, &config), "read the UCX_ variables");
    for (const struct plan_setting *it = plan.settings; it < plan.settings + plan.count; it++)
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

static ucs_status_t on_wake(void *argument, const void *header, size_t header_size, void *data,
                            size_t size, const ucp_am_recv_param_t *param)
{
    (void)argument, (void)header, (void)header_size, (void)data, (void)size, (void)param;
    return UCS_OK;
}

void net_attach(void)
{
    derive_plan();
    worker_open(&worker);
    failure_require(ucp_worker_get_efd(worker.ucp, &event_fd), "create a UCX worker");
    worker_listen(ACTIVE_MESSAGE_WAKE, on_wake);
    control_open();
    transfers_open(&plan);
    directory_publish(worker.address, worker.address_size, plan.geometry);
    failure_check();
}

void net_start(void)
{
    directory_check_geometry();
}

static void on_endpoint_failure(void *rank, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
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
    unsigned events;
    do
        events = ucp_worker_progress(worker.ucp);
    while (!events && worker.completions == reported && --polls);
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

static void serve_peers(void)
{
    if (!net_progress(1) && net_arm())
        net_sleep(1);
    else
        sched_yield();
}

void net_settle(void)
{
    failure_check();
    failure_ignore(true);
    /* What we sent to another host may still be on its way, and its ranks may need answers. */
    if (job_spans_hosts()) {
        for (net_flush(); !net_is_flushed();)
            serve_peers();
        job_barrier(serve_peers);
    }
    while (net_progress(1))
        continue;
}

void net_stop(void)
{
    /* Nobody's worker may go while a peer could still connect to it. */
    host_barrier();
    side_close();
    worker_close(&worker);
    transfers_close();
    control_close();
    directory_close();
}

/* UCX 1.13 lists its transports only in this dump, as the last word of each "resource" line. */
static void print_transports(FILE *stream)
{
    char *dump = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&dump, &size);
    ucp_context_print_info(worker.context, memory);
    fclose(memory);
    for (char *rest = dump, *line; (line = strsep(&rest, "\n"));)
        if (strstr(line, " resource "))
            fputs(strrchr(line, ' '), stream);
    free(dump);
}

void net_print_config(FILE *stream)
{
    fprintf(stream,
            "UCX: %s\nUCX features: tag, wakeup, am%s\nUCX transports:", ucp_get_version_string(),
            job_spans_hosts() ? ", rma, amo32, amo64" : "");
    print_transports(stream);
    fputc('\n', stream);
    for (const struct plan_setting *it = plan.settings; it < plan.settings + plan.count; it++)
        fprintf(stream, "UCX_%s=%s%s\n", it->key, it->value,
                it->is_users ? " (from the environment)" : "");
}
