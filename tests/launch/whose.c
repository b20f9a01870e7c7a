/* Says which MPI it runs on, and counts the ranks in a way that needs the ABI's constants. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int rank, length, count = 1;
    MPI_Status status;
    MPI_Init(NULL, NULL);
    MPI_Get_library_version(library, &length);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Sendrecv_replace(&count, 1, MPI_INT, rank, 0, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                         &status);
    printf("%d of %d on %.*s\n", status.MPI_SOURCE, count, (int)strcspn(library, " "), library);
    MPI_Finalize();
    return 0;
}
