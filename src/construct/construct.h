/*
 * Making communicators. All of these are collective. `*made` is NULL on a rank that gets none;
 * otherwise it is ready for comm_publish().
 */
#pragma once

#include "comm/comm.h"
#include "progress/request.h"

int construct_split(struct comm *comm, int64_t color, int key, struct comm **made);

/* `resource` is the kind of hardware for the guided types. `*level` is the kind that was used. */
int construct_split_type(struct comm *comm, int split_type, const char *resource, int key,
                         struct comm **made, const char **level);

/* `group` is a subset of the communicator's. With the second, only its members take part. */
int construct_from_group(struct comm *comm, const struct group *group, struct comm **made);
int construct_among_group(struct comm *comm, const struct group *group, int tag,
                          struct comm **made);

/*
 * Copies the groups and the topology, but not the attributes. With `request`, the copy is usable
 * when that, which goes to request_issue(), is complete.
 */
int construct_duplicate(struct comm *comm, struct comm **made, struct request **request);

/* `bridge` and `remote_leader` matter only on the leader. */
int construct_intercomm(struct comm *comm, int leader, struct comm *bridge, int remote_leader,
                        int tag, struct comm **made);
int construct_merge(struct comm *comm, bool high, struct comm **made);

/* Ranks keep their order, which the standard always allows. */
int construct_cart(struct comm *comm, int ndims, const int *dims, const int *periods,
                   struct comm **made);
int construct_cart_sub(struct comm *comm, const int *remain_dims, struct comm **made);
int construct_graph(struct comm *comm, int node_count, const int *index, const int *edges,
                    struct comm **made);
int construct_adjacent_graph(struct comm *comm, struct neighbors sources,
                             struct neighbors destinations, struct comm **made);

/* Each of the `count` sources has so many `degrees` of the `destinations`, one after another. */
int construct_distributed_graph(struct comm *comm, int count, const int *sources,
                                const int *degrees, struct neighbors destinations,
                                struct comm **made);
