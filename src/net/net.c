/* Start-up and shutdown of the layer. */
#include "net/net.h"

#include <sched.h>
#include <stdlib.h>

#include "boot/host.h"
#include "boot/job.h"
#include "net/control.h"
#include "net/devices.h"
#include "net/failure.h"
#include "net/side.h"
#include "net/transfer.h"
#include "net/worker.h"

#define TCP_POLL_COST_BITS 6

int net_poll_cost_bits;

void net_offer(void)
{
    if (job_spans_hosts())
        devices_offer();
}

static void derive_plan(void)
{
    unsigned major, minor, release;
    ucp_get_version(&major, &minor, &release);
    char devices[sizeof worker_plan.settings->value];
    struct job_shape shape = {job.local_size, host.shm_free, (int)(major * 100 + minor), NULL};
    if (job_spans_hosts()) {
        devices_choose(devices, sizeof devices);
        shape.devices = devices;
    }
    plan_derive(&shape, &worker_plan);
    net_poll_cost_bits = shape.devices && worker_plan.lacks_rdma ? TCP_POLL_COST_BITS : 0;
}

void net_attach(void)
{
    derive_plan();
    worker_open_main();
    control_open();
    transfers_open(&worker_plan);
    directory_publish(worker.address, worker.address_size, worker_plan.geometry);
    failure_check();
}

void net_start(void)
{
    directory_check_geometry();
}

static void serve_peers(void)
{
    if (!net_progress(1) && net_arm())
        net_sleep(1);
    else
        sched_yield();
}

void net_drain(void)
{
    for (net_flush(); !net_is_flushed();)
        serve_peers();
}

void net_settle(void)
{
    failure_check();
    failure_ignore(true);
    /* What we sent to another host may still be on its way, and its ranks may need answers. */
    if (job_spans_hosts()) {
        net_drain();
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

static void print_context(FILE *stream)
{
    ucp_context_print_info(worker.context, stream);
}

/* UCX 1.13 lists its transports only in this dump, as the last word of each "resource" line. */
static void print_transports(FILE *stream)
{
    char *dump = worker_dump(print_context);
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
    for (const struct plan_setting *it = worker_plan.settings;
         it < worker_plan.settings + worker_plan.count; it++)
        fprintf(stream, "UCX_%s=%s%s\n", it->key, it->value,
                it->is_users ? " (from the environment)" : "");
}
