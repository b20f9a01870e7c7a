/* Prints the versions and settings that a job of this shape runs with. */
#include <mpi-ext.h>

int main(void)
{
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        MPIX_Print_config();
    MPI_Finalize();
    return 0;
}
