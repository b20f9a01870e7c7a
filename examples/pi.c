/* Pi as the area under 4 / (1 + x^2): the ranks share the strips, and a reduction adds them up. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    long strips = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (rank == 0)
        strips = argc > 1 ? strtol(argv[1], NULL, 10) : 1000000;
    MPI_Bcast(&strips, 1, MPI_LONG, 0, MPI_COMM_WORLD);

    double area = 0, pi = 0;
    for (long strip = rank; strip < strips; strip += size) {
        double x = ((double)strip + 0.5) / (double)strips;
        area += 4 / (1 + x * x) / (double)strips;
    }
    MPI_Reduce(&area, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("pi is about %.10f\n", pi);

    MPI_Finalize();
    return 0;
}
