/* Grids and graphs, and the neighbour collectives on them. */
#include "test.h"

/* Each rank sends (its rank, the index of the block), so that swapped blocks show. */
static void expect_neighbors(MPI_Comm comm, int count, const int *sources, const int *their_blocks)
{
    int out[4][2], in[4][2], *gathered = new_ints(count);
    for (int i = 0; i < 4; i++) {
        out[i][0] = rank;
        out[i][1] = i;
    }
    for (form = 0; form < FORMS; form++) {
        memset(in, 0xff, sizeof in);
        COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, &rank, 1, MPI_INT, gathered, 1,
                   MPI_INT, comm);
        COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, out, 2, MPI_INT, in, 2, MPI_INT,
                   comm);
        for (int i = 0; i < count; i++) {
            bool exists = sources[i] != MPI_PROC_NULL;
            EXPECT_EQ(gathered[i], exists ? sources[i] : -1);
            EXPECT_EQ(in[i][0], gathered[i]);
            EXPECT_EQ(in[i][1], exists ? their_blocks[i] : -1);
        }
    }
}

static void grid_knows_its_neighbors(void)
{
    int dims[2] = {0, 0}, got_dims[2], periods[2], place[2], sources[4], got;
    MPI_Comm grid, copy, row;
    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(WORLD, 2, dims, (int[]){false, true}, true, &grid);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    MPI_Cart_get(copy, 2, got_dims, periods, place);
    EXPECT(got_dims[0] == dims[0] && !periods[0] && periods[1]);
    EXPECT(place[0] == rank / dims[1] && place[1] == rank % dims[1]);
    MPI_Cart_rank(copy, (int[]){place[0], place[1] - 3 * dims[1]}, &got);
    EXPECT_EQ(got, rank);

    MPI_Cart_shift(copy, 0, 1, &sources[0], &sources[1]);
    MPI_Cart_shift(copy, 1, 1, &sources[2], &sources[3]);
    EXPECT_EQ(sources[0], place[0] ? rank - dims[1] : MPI_PROC_NULL);
    EXPECT_EQ(sources[3], place[0] * dims[1] + (place[1] + 1) % dims[1]);
    expect_neighbors(copy, 4, sources, (int[]){1, 0, 3, 2});

    MPI_Cart_sub(copy, (int[]){false, true}, &row);
    MPI_Cart_get(row, 1, got_dims, periods, &got);
    EXPECT(got_dims[0] == dims[1] && periods[0] && got == place[1]);
    MPI_Comm_free(&row);
    MPI_Comm_free(&copy);
}

static void spare_ranks_get_no_grid(void)
{
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 1, (int[]){1}, (int[]){false}, false, &grid);
    EXPECT((grid == MPI_COMM_NULL) == (rank > 0));
    if (rank == 0)
        MPI_Comm_free(&grid);
}

/* Each rank's one neighbour is its mirror image. */
static void graph_knows_its_neighbors(void)
{
    int *index = new_ints(size), *edges = new_ints(size), nodes, edge_count, neighbor, kind;
    for (int i = 0; i < size; i++) {
        index[i] = i + 1;
        edges[i] = size - 1 - i;
    }
    MPI_Comm graph;
    MPI_Graph_create(WORLD, size, index, edges, false, &graph);
    MPI_Topo_test(graph, &kind);
    MPI_Graphdims_get(graph, &nodes, &edge_count);
    MPI_Graph_neighbors(graph, rank, 1, &neighbor);
    EXPECT(kind == MPI_GRAPH && nodes == size && edge_count == size && neighbor == edges[rank]);
    expect_neighbors(graph, 1, &neighbor, (int[]){0});
    MPI_Comm_free(&graph);
}

/* Edges go to the right, and weigh as much as the rank that they leave. */
static void expect_directed_ring(MPI_Comm ring)
{
    int in, out, weighted, source, destination, in_weight, out_weight, got = -1;
    MPI_Dist_graph_neighbors_count(ring, &in, &out, &weighted);
    EXPECT(in == 1 && out == 1 && weighted);
    MPI_Dist_graph_neighbors(ring, 1, &source, &in_weight, 1, &destination, &out_weight);
    EXPECT(source == left && in_weight == left && destination == right && out_weight == rank);
    expect_neighbors(ring, 1, &left, (int[]){0});
    MPI_Neighbor_alltoallw(&rank, (int[]){1}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_INT}, &got,
                           (int[]){1}, (MPI_Aint[]){0}, &spaced_int, ring);
    EXPECT_EQ(got, left);
    MPI_Comm_free(&ring);
}

static void distributed_graphs_know_their_neighbors(void)
{
    MPI_Comm ring;
    MPI_Dist_graph_create_adjacent(WORLD, 1, &left, &left, 1, &right, &rank, MPI_INFO_NULL, false,
                                   &ring);
    expect_directed_ring(ring);
    int beyond = (right + 1) % size; /* each rank describes an edge that is not its own */
    MPI_Dist_graph_create(WORLD, 1, &right, (int[]){1}, &beyond, &right, MPI_INFO_NULL, false,
                          &ring);
    expect_directed_ring(ring);

    int sources[2];
    MPI_Dist_graph_create(WORLD, 1, &rank, (int[]){2}, (int[]){rank, right}, MPI_UNWEIGHTED,
                          MPI_INFO_NULL, false, &ring);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, sources, 1, MPI_INT, ring);
    EXPECT(sources[0] == rank && sources[1] == left);
    MPI_Comm_free(&ring);
}

void run_tests(void)
{
    grid_knows_its_neighbors();
    spare_ranks_get_no_grid();
    graph_knows_its_neighbors();
    distributed_graphs_know_their_neighbors();
}
