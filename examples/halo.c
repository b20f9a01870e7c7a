/*
 * Heat spreads over a square plate whose top edge is hot. Each rank owns one tile, and before each
 * step gets the border cells of its four neighbours' tiles: its halo.
 */
#include <mpi.h>
#include <stdio.h>

#define PLATE 120
#define STEPS 200

/* A tile is at most the whole plate. Row and column 0, and those after the last, are the halo. */
static double cells[PLATE + 2][PLATE + 2], next[PLATE + 2][PLATE + 2];

static int share(int parts, int part)
{
    return PLATE / parts + (part < PLATE % parts);
}

/* Sends the first and last lines of the tile, and receives the lines beyond them. */
static void exchange(MPI_Comm grid, int dimension, MPI_Datatype line, double *before, int step,
                     int lines)
{
    int lower, upper;
    MPI_Cart_shift(grid, dimension, 1, &lower, &upper);
    MPI_Sendrecv(before + step, 1, line, lower, 0, before + (lines + 1) * step, 1, line, upper, 0,
                 grid, MPI_STATUS_IGNORE);
    MPI_Sendrecv(before + lines * step, 1, line, upper, 0, before, 1, line, lower, 0, grid,
                 MPI_STATUS_IGNORE);
}

/* Returns the heat in the tile. */
static double relax(int rows, int columns)
{
    double heat = 0;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++)
            next[i][j] =
                (cells[i - 1][j] + cells[i + 1][j] + cells[i][j - 1] + cells[i][j + 1]) / 4;
    for (int i = 1; i <= rows; i++)
        for (int j = 1; j <= columns; j++)
            heat += cells[i][j] = next[i][j];
    return heat;
}

int main(int argc, char **argv)
{
    int rank, size, dims[2] = {0, 0}, periods[2] = {0, 0}, place[2];
    MPI_Comm grid;
    MPI_Datatype row, column;

    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periods, 1, &grid);
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, place);

    int rows = share(dims[0], place[0]);
    int columns = share(dims[1], place[1]);
    MPI_Type_contiguous(columns, MPI_DOUBLE, &row);
    MPI_Type_vector(rows, 1, PLATE + 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&row);
    MPI_Type_commit(&column);
    for (int j = 1; j <= columns && place[0] == 0; j++)
        cells[0][j] = 100;

    double heat = 0, total = 0;
    for (int step = 0; step < STEPS; step++) {
        exchange(grid, 0, row, &cells[0][1], PLATE + 2, rows);
        exchange(grid, 1, column, &cells[1][0], 1, columns);
        heat = relax(rows, columns);
    }
    MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, grid);
    if (rank == 0)
        printf("mean temperature after %d steps: %.6f\n", STEPS, total / (PLATE * PLATE));

    MPI_Type_free(&row);
    MPI_Type_free(&column);
    MPI_Comm_free(&grid);
    MPI_Finalize();
    return 0;
}
