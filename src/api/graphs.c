/* Graph and distributed-graph topologies. */
#include <stdckdint.h>

#include "api/construction.h"

#define ARG_RANKS(call, ranks, count, size) arg_ranks(call, #ranks, ranks, count, size)
#define ARG_WEIGHTS(call, weights, count) arg_weights(call, #weights, weights, count)
#define REPORT_INTS(call, place, room, values, count) \
    report_ints(call, #place, place, #room, room, values, count)

static void arg_ranks(struct call *call, const char *name, const int *ranks, int count, int size)
{
    arg_array(call, name, ranks, count);
    for (int i = 0; i < count && call_ok(call); i++)
        REQUIRE(call, ranks[i] >= 0 && ranks[i] < size, MPI_ERR_RANK,
                "%s[%d] = %d, but there are only %d ranks", name, i, ranks[i], size);
}

/* Returns NULL for MPI_UNWEIGHTED. */
static int *arg_weights(struct call *call, const char *name, const int *weights, int count)
{
    if (weights == MPI_UNWEIGHTED)
        return NULL;
    arg_array(call, name, weights == MPI_WEIGHTS_EMPTY ? NULL : weights, count);
    for (int i = 0; i < count && call_ok(call); i++)
        REQUIRE(call, weights[i] >= 0, MPI_ERR_ARG, "%s[%d] = %d is negative", name, i, weights[i]);
    return count ? (int *)weights : MPI_WEIGHTS_EMPTY;
}

/* Copies as many of the values as there is room for. */
static void report_ints(struct call *call, const char *name, int *place, const char *room_name,
                        int room, const int *values, int count)
{
    arg_not_negative(call, room_name, room, MPI_ERR_ARG);
    count = MIN(count, room);
    arg_array(call, name, place == MPI_WEIGHTS_EMPTY ? NULL : place, count);
    if (call_ok(call) && count > 0)
        memcpy(place, values, count * sizeof *values);
}

static void arg_graph(struct call *call, const struct comm *comm, int nnodes, const int indx[],
                      const int edges[])
{
    REQUIRE(call, nnodes >= 0 && nnodes <= comm->size, MPI_ERR_ARG,
            "nnodes = %d, but %s has %d ranks", nnodes, comm_label(comm), comm->size);
    ARG_ARRAY(call, indx, nnodes);
    for (int i = 0; i < nnodes && call_ok(call); i++)
        REQUIRE(call, indx[i] >= (i ? indx[i - 1] : 0), MPI_ERR_ARG,
                "index[%d] = %d, but the entries are running totals", i, indx[i]);
    if (call_ok(call) && nnodes)
        ARG_RANKS(call, edges, indx[nnodes - 1], nnodes);
}

API(MPI_Topo_test)(MPI_Comm comm, int *status)
{
    struct call call = CALL;
    const struct comm *found = ARG_COMM(&call, comm);
    CALL_REPORT(&call, status, found->topology ? found->topology->kind : MPI_UNDEFINED);
    return call_end(&call);
}

API(MPI_Graph_create)(MPI_Comm comm_old, int nnodes, const int indx[], const int edges[],
                      int reorder, MPI_Comm *comm_graph)
{
    (void)reorder;
    struct call call = CALL;
    struct comm *parent = ARG_INTRACOMM(&call, comm_old);
    arg_graph(&call, parent, nnodes, indx, edges);
    ARG_POINTER(&call, comm_graph);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_graph(parent, nnodes, indx, edges, &made);
    return call_end_with_comm(&call, made, comm_graph);
}

API(MPI_Graph_map)(MPI_Comm comm, int nnodes, const int indx[], const int edges[], int *newrank)
{
    struct call call = CALL;
    const struct comm *parent = ARG_INTRACOMM(&call, comm);
    arg_graph(&call, parent, nnodes, indx, edges);
    CALL_REPORT(&call, newrank, parent->rank < nnodes ? parent->rank : MPI_UNDEFINED);
    return call_end(&call);
}

API(MPI_Graphdims_get)(MPI_Comm comm, int *nnodes, int *nedges)
{
    struct call call = CALL;
    const struct topology *graph = arg_topology(&call, comm, MPI_GRAPH);
    CALL_REPORT(&call, nnodes, graph->graph.node_count);
    CALL_REPORT(&call, nedges, topology_graph_edge_count(graph));
    return call_end(&call);
}

API(MPI_Graph_get)(MPI_Comm comm, int maxindex, int maxedges, int indx[], int edges[])
{
    struct call call = CALL;
    const struct topology *graph = arg_topology(&call, comm, MPI_GRAPH);
    if (call_ok(&call)) {
        REPORT_INTS(&call, indx, maxindex, graph->graph.index, graph->graph.node_count);
        REPORT_INTS(&call, edges, maxedges, graph->graph.edges, topology_graph_edge_count(graph));
    }
    return call_end(&call);
}

static struct neighbors neighbors_of(struct call *call, MPI_Comm comm, int rank)
{
    const struct topology *graph = arg_topology(call, comm, MPI_GRAPH);
    ARG_RANK(call, rank, call->comm);
    return call_ok(call) ? topology_graph_neighbors(graph, rank) : (struct neighbors){0};
}

API(MPI_Graph_neighbors_count)(MPI_Comm comm, int rank, int *nneighbors)
{
    struct call call = CALL;
    struct neighbors found = neighbors_of(&call, comm, rank);
    CALL_REPORT(&call, nneighbors, found.count);
    return call_end(&call);
}

API(MPI_Graph_neighbors)(MPI_Comm comm, int rank, int maxneighbors, int neighbors[])
{
    struct call call = CALL;
    struct neighbors found = neighbors_of(&call, comm, rank);
    REPORT_INTS(&call, neighbors, maxneighbors, found.ranks, found.count);
    return call_end(&call);
}

API(MPI_Dist_graph_create_adjacent)(MPI_Comm comm_old, int indegree, const int sources[],
                                    const int *sourceweights, int outdegree,
                                    const int destinations[], const int *destweights, MPI_Info info,
                                    int reorder, MPI_Comm *comm_dist_graph)
{
    (void)reorder;
    struct call call = CALL;
    struct comm *parent = ARG_INTRACOMM(&call, comm_old);
    int size = parent ? parent->size : 0;
    ARG_NOT_NEGATIVE(&call, indegree);
    ARG_NOT_NEGATIVE(&call, outdegree);
    ARG_RANKS(&call, sources, indegree, size);
    ARG_RANKS(&call, destinations, outdegree, size);
    struct neighbors in = {indegree, (int *)sources, ARG_WEIGHTS(&call, sourceweights, indegree)};
    struct neighbors out = {outdegree, (int *)destinations,
                            ARG_WEIGHTS(&call, destweights, outdegree)};
    arg_hints(&call, info);
    ARG_POINTER(&call, comm_dist_graph);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_adjacent_graph(parent, in, out, &made);
    return call_end_with_comm(&call, made, comm_dist_graph);
}

API(MPI_Dist_graph_create)(MPI_Comm comm_old, int n, const int sources[], const int degrees[],
                           const int destinations[], const int *weights, MPI_Info info, int reorder,
                           MPI_Comm *comm_dist_graph)
{
    (void)reorder;
    struct call call = CALL;
    struct comm *parent = ARG_INTRACOMM(&call, comm_old);
    int size = parent ? parent->size : 0;
    ARG_NOT_NEGATIVE(&call, n);
    ARG_RANKS(&call, sources, n, size);
    ARG_ARRAY(&call, degrees, n);
    int edges = 0;
    for (int i = 0; i < n && call_ok(&call); i++)
        REQUIRE(&call, degrees[i] >= 0 && !ckd_add(&edges, edges, degrees[i]), MPI_ERR_ARG,
                "degrees[%d] = %d is negative or too large", i, degrees[i]);
    ARG_RANKS(&call, destinations, edges, size);
    struct neighbors ends = {edges, (int *)destinations, ARG_WEIGHTS(&call, weights, edges)};
    arg_hints(&call, info);
    ARG_POINTER(&call, comm_dist_graph);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_distributed_graph(parent, n, sources, degrees, ends, &made);
    return call_end_with_comm(&call, made, comm_dist_graph);
}

API(MPI_Dist_graph_neighbors_count)(MPI_Comm comm, int *indegree, int *outdegree, int *weighted)
{
    struct call call = CALL;
    const struct topology *graph = arg_topology(&call, comm, MPI_DIST_GRAPH);
    CALL_REPORT(&call, indegree, graph->sources.count);
    CALL_REPORT(&call, outdegree, graph->destinations.count);
    CALL_REPORT(&call, weighted, graph->sources.weights || graph->destinations.weights);
    return call_end(&call);
}

API(MPI_Dist_graph_neighbors)(MPI_Comm comm, int maxindegree, int sources[], int *sourceweights,
                              int maxoutdegree, int destinations[], int *destweights)
{
    struct call call = CALL;
    const struct topology *graph = arg_topology(&call, comm, MPI_DIST_GRAPH);
    if (!call_ok(&call))
        return call_end(&call);
    const struct neighbors *in = &graph->sources;
    const struct neighbors *out = &graph->destinations;
    REPORT_INTS(&call, sources, maxindegree, in->ranks, in->count);
    REPORT_INTS(&call, destinations, maxoutdegree, out->ranks, out->count);
    if (in->weights && sourceweights != MPI_UNWEIGHTED)
        REPORT_INTS(&call, sourceweights, maxindegree, in->weights, in->count);
    if (out->weights && destweights != MPI_UNWEIGHTED)
        REPORT_INTS(&call, destweights, maxoutdegree, out->weights, out->count);
    return call_end(&call);
}
