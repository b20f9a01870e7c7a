#include "net/devices.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "boot/job.h"
#include "net/interface.h"

#define OFFER_KEY JOB_KEY("interfaces")
#define RDMA_FOLDER "/sys/class/infiniband/"

struct offer {
    char host_name[HOST_NAME_MAX + 1];
    struct interfaces interfaces;
};

static void describe_this_host(struct offer *offer)
{
    memset(offer, 0, sizeof *offer);
    gethostname(offer->host_name, sizeof offer->host_name);
    interfaces_discover(&offer->interfaces);
}

void devices_offer(void)
{
    if (job.local_rank != 0)
        return;
    struct offer offer;
    describe_this_host(&offer);
    job_publish(OFFER_KEY, &offer, sizeof offer);
}

static void append_rdma_ports(char *list, size_t size)
{
    glob_t ports;
    if (glob(RDMA_FOLDER "*/ports/*", 0, NULL, &ports) != 0)
        return;
    for (size_t i = 0; i < ports.gl_pathc; i++) {
        const char *device = ports.gl_pathv[i] + strlen(RDMA_FOLDER);
        size_t used = strlen(list);
        snprintf(list + used, size - used, "%s%.*s:%s", used ? "," : "", (int)strcspn(device, "/"),
                 device, strrchr(device, '/') + 1);
    }
    globfree(&ports);
}

void devices_choose(char *list, size_t size)
{
    /* The lowest rank that is not here leads its own host. */
    int peer = 0;
    while (job_local_rank_of(peer) >= 0)
        peer++;
    struct offer *theirs = job_lookup(peer, OFFER_KEY);
    struct offer ours;
    describe_this_host(&ours);

    const struct interface *chosen =
        interface_choose(&ours.interfaces, &theirs->interfaces, interface_route);
    snprintf(list, size, "%s", chosen ? chosen->name : "");
    append_rdma_ports(list, size);
    if (!*list && !getenv("UCX_NET_DEVICES"))
        error_fatal("no network interface of host %s leads to host %s. If one does, name it in "
                    "UCX_NET_DEVICES.",
                    ours.host_name, theirs->host_name);
    free(theirs);
}
