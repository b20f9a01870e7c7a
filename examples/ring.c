/* A token goes once round the ring of ranks, and each adds one to it. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size, token = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size;
    int right = (rank + 1) % size;

    if (rank == 0) {
        /* One call for both, so that this also works with one rank, which is its own neighbour. */
        int first = 1;
        MPI_Sendrecv(&first, 1, MPI_INT, right, 0, &token, 1, MPI_INT, left, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(&token, 1, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        int next = token + 1;
        MPI_Send(&next, 1, MPI_INT, right, 0, MPI_COMM_WORLD);
    }
    printf("rank %d of %d got token %d from rank %d\n", rank, size, token, left);

    MPI_Finalize();
    return 0;
}
