/* Virtual topologies, as data. One never changes, so duplicates of a communicator share it. */
#pragma once

#include <stdint.h>

/* This rank's neighbours in one direction, in the order that neighbour collectives use. */
struct neighbors {
    int count;
    int *ranks;
    int *weights; /* NULL if unweighted */
};

struct topology {
    int64_t refs;
    int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
    struct neighbors sources, destinations;
    struct {
        int ndims;
        int *dims;
        int *periods;
    } cart;
    struct {
        int node_count;
        int *index;
        int *edges;
    } graph;
};

/* All copy their arguments. */
struct topology *topology_cart(int rank, int ndims, const int *dims, const int *periods);
struct topology *topology_graph(int rank, int node_count, const int *index, const int *edges);
struct topology *topology_dist_graph(struct neighbors sources, struct neighbors destinations);

/* Both take NULL. */
struct topology *topology_retain(struct topology *topology);
void topology_release(struct topology *topology);

int topology_cart_coordinate(const struct topology *topology, int rank, int dimension);

/* These wrap where the grid is periodic, and give MPI_PROC_NULL beyond its edges. */
int topology_cart_rank(const struct topology *topology, const int *coordinates);
int topology_cart_neighbor(const struct topology *topology, int rank, int dimension, int64_t steps);

/* Points into the topology. */
struct neighbors topology_graph_neighbors(const struct topology *topology, int rank);
int topology_graph_edge_count(const struct topology *topology);
