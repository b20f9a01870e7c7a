#include "comm/topology.h"

#include <stdlib.h>

#include <mpi.h>

#include "base/memory.h"

static int *copy_ints(const int *values, int count)
{
    return memory_copy(values, count, sizeof *values);
}

static struct topology *new_topology(int kind)
{
    return memory_copy(&(struct topology){.refs = 1, .kind = kind}, 1, sizeof(struct topology));
}

static struct neighbors copy_neighbors(struct neighbors given)
{
    return (struct neighbors){given.count, copy_ints(given.ranks, given.count),
                              given.weights ? copy_ints(given.weights, given.count) : NULL};
}

struct topology *topology_cart(int rank, int ndims, const int *dims, const int *periods)
{
    struct topology *topology = new_topology(MPI_CART);
    topology->cart.ndims = ndims;
    topology->cart.dims = copy_ints(dims, ndims);
    topology->cart.periods = memory_alloc(ndims, sizeof(int));
    for (int i = 0; i < ndims; i++)
        topology->cart.periods[i] = periods[i] != 0;

    int *ranks = memory_alloc(ndims, 2 * sizeof *ranks);
    for (int i = 0; i < 2 * ndims; i++)
        ranks[i] = topology_cart_neighbor(topology, rank, i / 2, i % 2 ? 1 : -1);
    topology->sources = (struct neighbors){2 * ndims, ranks, NULL};
    topology->destinations = copy_neighbors(topology->sources);
    return topology;
}

struct topology *topology_graph(int rank, int node_count, const int *index, const int *edges)
{
    struct topology *topology = new_topology(MPI_GRAPH);
    topology->graph.node_count = node_count;
    topology->graph.index = copy_ints(index, node_count);
    topology->graph.edges = copy_ints(edges, topology_graph_edge_count(topology));
    topology->sources = copy_neighbors(topology_graph_neighbors(topology, rank));
    topology->destinations = copy_neighbors(topology->sources);
    return topology;
}

struct topology *topology_dist_graph(struct neighbors sources, struct neighbors destinations)
{
    struct topology *topology = new_topology(MPI_DIST_GRAPH);
    topology->sources = copy_neighbors(sources);
    topology->destinations = copy_neighbors(destinations);
    return topology;
}

struct topology *topology_retain(struct topology *topology)
{
    if (topology)
        topology->refs++;
    return topology;
}

void topology_release(struct topology *topology)
{
    if (!topology || --topology->refs)
        return;
    free(topology->sources.ranks);
    free(topology->sources.weights);
    free(topology->destinations.ranks);
    free(topology->destinations.weights);
    free(topology->cart.dims);
    free(topology->cart.periods);
    free(topology->graph.index);
    free(topology->graph.edges);
    free(topology);
}

/* The difference in rank between neighbours along `dimension`; the last one varies fastest. */
static int stride_of(const struct topology *topology, int dimension)
{
    int stride = 1;
    for (int i = dimension + 1; i < topology->cart.ndims; i++)
        stride *= topology->cart.dims[i];
    return stride;
}

static int wrap(const struct topology *topology, int dimension, int64_t coordinate)
{
    int size = topology->cart.dims[dimension];
    if (!topology->cart.periods[dimension] && (coordinate < 0 || coordinate >= size))
        return MPI_PROC_NULL;
    return (int)((coordinate % size + size) % size);
}

int topology_cart_coordinate(const struct topology *topology, int rank, int dimension)
{
    return rank / stride_of(topology, dimension) % topology->cart.dims[dimension];
}

int topology_cart_rank(const struct topology *topology, const int *coordinates)
{
    int rank = 0;
    for (int i = 0; i < topology->cart.ndims; i++) {
        int coordinate = wrap(topology, i, coordinates[i]);
        if (coordinate == MPI_PROC_NULL)
            return MPI_PROC_NULL;
        rank = rank * topology->cart.dims[i] + coordinate;
    }
    return rank;
}

int topology_cart_neighbor(const struct topology *topology, int rank, int dimension, int64_t steps)
{
    int from = topology_cart_coordinate(topology, rank, dimension);
    int to = wrap(topology, dimension, from + steps);
    return to == MPI_PROC_NULL ? to : rank + (to - from) * stride_of(topology, dimension);
}

struct neighbors topology_graph_neighbors(const struct topology *topology, int rank)
{
    int first = rank ? topology->graph.index[rank - 1] : 0;
    return (struct neighbors){topology->graph.index[rank] - first, topology->graph.edges + first,
                              NULL};
}

int topology_graph_edge_count(const struct topology *topology)
{
    return topology->graph.index[topology->graph.node_count - 1];
}
