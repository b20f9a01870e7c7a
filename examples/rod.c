/*
 * Heat spreads along a rod whose left end is hot. Each rank owns a piece, and before each step gets
 * the nearest cell of each neighbour's piece: its halo.
 *
 * THIS PROGRAM HAS THREE MISTAKES. docs/tutorial.md finds and fixes them.
 */
#include <mpi.h>
#include <stdio.h>

#define CELLS 12000 /* on each rank */
#define STEPS 100
#define WORLD MPI_COMM_WORLD

/* The tags say which way a message goes. */
#define LEFTWARD 1
#define RIGHTWARD 2

/* The first and the last are the halo. */
static double cells[CELLS + 2];

static void exchange(int left, int right)
{
    MPI_Send(&cells[CELLS], 1, MPI_DOUBLE, right, RIGHTWARD, WORLD);
    MPI_Send(&cells[1], 1, MPI_DOUBLE, left, LEFTWARD, WORLD);
    MPI_Recv(&cells[0], 1, MPI_DOUBLE, left, LEFTWARD, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&cells[CELLS + 1], 1, MPI_DOUBLE, right, LEFTWARD, WORLD, MPI_STATUS_IGNORE);
}

/* Returns the heat in the piece. */
static double relax(void)
{
    double heat = 0, before = cells[0];
    for (int i = 1; i <= CELLS; i++) {
        double old = cells[i];
        heat += cells[i] = (before + old + cells[i + 1]) / 3;
        before = old;
    }
    return heat;
}

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank + 1;
    if (rank == 0)
        cells[0] = 100;

    double heat = 0, total = 0;
    for (int step = 0; step < STEPS; step++) {
        exchange(left, right);
        heat = relax();
    }
    MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, WORLD);
    if (rank == 0)
        printf("heat in the rod after %d steps: %.3f\n", STEPS, total);

    MPI_Finalize();
    return 0;
}
