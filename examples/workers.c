/* A master hands ranges of numbers to whichever worker is free, and the workers count the primes.
 */
#include <mpi.h>
#include <stdio.h>

#define LIMIT 100000
#define RANGE 1000

enum {
    TAG_WORK,
    TAG_RESULT,
    TAG_STOP
};

static int count_primes(int first)
{
    int count = 0;
    for (int number = first; number < first + RANGE; number++) {
        int divisor = 2;
        while (divisor * divisor <= number && number % divisor != 0)
            divisor++;
        count += number > 1 && divisor * divisor > number;
    }
    return count;
}

static void master(int workers)
{
    int total = 0, first = 0;
    while (workers > 0) {
        int count;
        MPI_Status status;
        MPI_Recv(&count, 1, MPI_INT, MPI_ANY_SOURCE, TAG_RESULT, MPI_COMM_WORLD, &status);
        total += count;
        if (first < LIMIT) {
            MPI_Send(&first, 1, MPI_INT, status.MPI_SOURCE, TAG_WORK, MPI_COMM_WORLD);
            first += RANGE;
        } else {
            MPI_Send(NULL, 0, MPI_INT, status.MPI_SOURCE, TAG_STOP, MPI_COMM_WORLD);
            workers--;
        }
    }
    for (; first < LIMIT; first += RANGE) /* there were no workers */
        total += count_primes(first);
    printf("there are %d primes below %d\n", total, LIMIT);
}

/* Each result also asks for more work, so the first is an empty one. */
static void worker(void)
{
    for (int count = 0, first;; count = count_primes(first)) {
        MPI_Status status;
        MPI_Send(&count, 1, MPI_INT, 0, TAG_RESULT, MPI_COMM_WORLD);
        MPI_Recv(&first, 1, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        if (status.MPI_TAG == TAG_STOP)
            return;
    }
}

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        master(size - 1);
    else
        worker();
    MPI_Finalize();
    return 0;
}
