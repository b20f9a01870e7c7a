#include "net/interface.h"

#include <fnmatch.h>
#include <ifaddrs.h>
#include <net/if_arp.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/compiler.h"

static bool matches_any(const char *name, const char *patterns)
{
    return fnmatch(patterns, name, FNM_EXTMATCH) == 0;
}

/* Ethernet tunnels and private bridges look like any other link but for their customary names. */
static enum interface_kind kind_of(const char *name)
{
    if (matches_any(name,
                    "@(docker*|br-????????????|podman*|cni*|virbr*|lx[cd]br*|v@(mnet|boxnet)*)"))
        return INTERFACE_PRIVATE;

    struct ifreq request = {0};
    snprintf(request.ifr_name, sizeof request.ifr_name, "%s", name);
    int any_socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ioctl(any_socket, SIOCGIFHWADDR, &request);
    close(any_socket);
    if (request.ifr_hwaddr.sa_family == ARPHRD_INFINIBAND)
        return INTERFACE_INFINIBAND;
    if (request.ifr_hwaddr.sa_family != ARPHRD_ETHER ||
        matches_any(name, "@(tun|tap|wg|vpn|zt|ham|tailscale)*"))
        return INTERFACE_TUNNEL;
    return INTERFACE_ETHERNET;
}

static uint32_t ipv4_of(const struct sockaddr *address)
{
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr);
}

static bool is_listed(const struct interfaces *found, const char *name)
{
    for (int i = 0; i < found->count; i++)
        if (strcmp(found->list[i].name, name) == 0)
            return true;
    return false;
}

void interfaces_discover(struct interfaces *found)
{
    memset(found, 0, sizeof *found);
    struct ifaddrs *all = NULL;
    if (getifaddrs(&all) != 0)
        return;
    for (const struct ifaddrs *one = all; one; one = one->ifa_next) {
        /* UCX uses only the first address of an interface. */
        if (!one->ifa_addr || one->ifa_addr->sa_family != AF_INET ||
            (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING ||
            is_listed(found, one->ifa_name) || found->count == COUNT_OF(found->list))
            continue;
        struct interface *interface = &found->list[found->count++];
        snprintf(interface->name, sizeof interface->name, "%s", one->ifa_name);
        interface->address = ipv4_of(one->ifa_addr);
        interface->mask = ipv4_of(one->ifa_netmask);
        interface->kind = kind_of(one->ifa_name);
    }
    freeifaddrs(all);
}

uint32_t interface_route(uint32_t address)
{
    /* Connecting a datagram socket consults the routing table and sends nothing. */
    struct sockaddr_in end = {
        .sin_family = AF_INET, .sin_port = htons(1), .sin_addr.s_addr = htonl(address)};
    socklen_t size = sizeof end;
    int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return 0;
    bool routed = connect(probe, (struct sockaddr *)&end, size) == 0 &&
                  getsockname(probe, (struct sockaddr *)&end, &size) == 0;
    close(probe);
    return routed ? ntohl(end.sin_addr.s_addr) : 0;
}

/* The higher the better; 0 if `ours` does not lead to `theirs`. */
static uint64_t merit(const struct interface *ours, const struct interface *theirs, route_fn *route)
{
    enum interface_kind kind = MIN(ours->kind, theirs->kind);
    if (kind == INTERFACE_PRIVATE || ours->address == theirs->address)
        return 0;
    bool same_network = ((ours->address ^ theirs->address) & ours->mask & theirs->mask) == 0;
    if (!same_network && route(theirs->address) != ours->address)
        return 0;
    uint64_t grade = (kind != INTERFACE_TUNNEL) * 8U + same_network * 4U + kind;
    return grade << 32 | (uint32_t)~MIN(ours->address, theirs->address);
}

const struct interface *interface_choose(const struct interfaces *ours,
                                         const struct interfaces *theirs, route_fn *route)
{
    const struct interface *best = NULL;
    uint64_t best_merit = 0;
    for (int i = 0; i < ours->count; i++) {
        for (int j = 0; j < theirs->count; j++) {
            uint64_t candidate = merit(&ours->list[i], &theirs->list[j], route);
            if (candidate > best_merit) {
                best_merit = candidate;
                best = &ours->list[i];
            }
        }
    }
    return best;
}
