/* The choice of the network interface that leads to the job's other hosts. */
#pragma once

#include <net/if.h>
#include <stdint.h>

enum interface_kind {
    INTERFACE_PRIVATE, /* a bridge for the containers or virtual machines of its own host */
    INTERFACE_TUNNEL,
    INTERFACE_ETHERNET,
    INTERFACE_INFINIBAND,
};

struct interface {
    char name[IF_NAMESIZE];
    uint32_t address, mask; /* IPv4, in host order */
    enum interface_kind kind;
};

struct interfaces {
    int count;
    struct interface list[32];
};

void interfaces_discover(struct interfaces *found);

/* Our source address for packets to `address`, or 0 if there is no route. */
typedef uint32_t route_fn(uint32_t address);
route_fn interface_route;

/* NULL if none leads there. Where two hosts share several networks, both choose the same one. */
const struct interface *interface_choose(const struct interfaces *ours,
                                         const struct interfaces *theirs, route_fn *route);
