/* Threads make blocking calls at once, each of which needs another thread's to finish. */
#include <pthread.h>

#include "test.h"

#define THREADS 4
#define ROUNDS 60

int thread_level_wanted = MPI_THREAD_MULTIPLE;

static MPI_Comm comms[THREADS];
static MPI_Request generalized;
static pthread_barrier_t all_have_failed;

/* Even threads send synchronously to the odd threads of the next rank. */
static void pass_messages(int thread, int round)
{
    static const int counts[] = {1, 20000};
    int count = counts[round % 2], *data = malloc(count * sizeof *data);
    for (int i = 0; i < count; i++)
        data[i] = pattern(round, i);
    if (thread % 2 == 0) {
        MPI_Ssend(data, count, MPI_INT, right, thread, WORLD);
    } else {
        MPI_Message message;
        MPI_Mprobe(left, thread - 1, WORLD, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(memset(data, 0, count * sizeof *data), count, MPI_INT, &message,
                  MPI_STATUS_IGNORE);
        EXPECT_PATTERN(data, count, 1, round);
    }
    free(data);
}

static void make_and_use_objects(int thread, int round)
{
    MPI_Comm made;
    MPI_Datatype type;
    int sum = thread + round;
    MPI_Comm_split(comms[thread], 0, -rank, &made);
    MPI_Type_dup(MPI_INT, &type);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, type, MPI_SUM, made);
    EXPECT_EQ(sum, size * (thread + round));
    MPI_Type_free(&type);
    MPI_Comm_free(&made);
}

/* Through shared memory, while the other threads are in collectives of their own. */
static void use_the_world(int round)
{
    int count = round % 2 ? 50000 : 1, *data = calloc(count, sizeof *data);
    data[count - 1] = round;
    MPI_Allreduce(MPI_IN_PLACE, data, count, MPI_INT, MPI_SUM, WORLD);
    EXPECT_EQ(data[count - 1], size * round);
    free(data);
}

/* Every thread has failed before any asks why. */
static void hear_of_own_error(int thread)
{
    char wanted[32];
    int bad_rank = size + thread;
    snprintf(wanted, sizeof wanted, "dest = %d,", bad_rank);
    MPI_Comm_set_errhandler(comms[thread], MPI_ERRORS_RETURN);
    int error = MPI_Send(NULL, 0, MPI_INT, bad_rank, 0, comms[thread]);
    pthread_barrier_wait(&all_have_failed);
    EXPECT_ERROR(error, MPI_ERR_RANK, wanted);
}

static void *work(void *argument)
{
    int thread = (int)(intptr_t)argument, is_main;
    MPI_Is_thread_main(&is_main);
    EXPECT(!is_main);
    for (int round = 0; round < ROUNDS; round++) {
        pass_messages(thread, round);
        make_and_use_objects(thread, round);
        if (thread == 1)
            use_the_world(round);
    }
    hear_of_own_error(thread);
    if (thread == 0)
        MPI_Grequest_complete(generalized);
    return NULL;
}

void run_tests(void)
{
    int level;
    pthread_t threads[THREADS];
    MPI_Query_thread(&level);
    EXPECT_EQ(level, MPI_THREAD_MULTIPLE);
    MPI_Grequest_start(NULL, NULL, NULL, NULL, &generalized);
    MPI_Request request = generalized;
    pthread_barrier_init(&all_have_failed, NULL, THREADS);
    for (intptr_t i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    for (intptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    MPI_Waitany(1, &request, &level, MPI_STATUS_IGNORE);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
    pthread_barrier_destroy(&all_have_failed);
    EXPECT_ERROR(MPI_ERR_RANK, MPI_ERR_RANK, "MPI_Send: dest = "); /* another thread's */
}
