/* Threads make blocking calls at once, each of which needs another thread's to finish. */
#include <pthread.h>
#include <unistd.h>

#include "test.h"

#define THREADS 4
#define ROUNDS 60

int thread_level_wanted = MPI_THREAD_MULTIPLE;

static MPI_Comm comms[THREADS];
static MPI_Request generalized;
static int attribute_key;
static _Atomic int deletions[THREADS];
static pthread_barrier_t all_threads;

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

/* The calls that the even threads are in have to keep what the odd ones free. */
static void free_what_is_in_use(int thread)
{
    static MPI_Datatype types[THREADS];
    static MPI_Comm copies[THREADS];
    enum {
        COUNT = 1200000 /* too large for a parcel, so that it is packed late */
    };
    int pair = thread / 2, *data = calloc(2 * COUNT, sizeof *data);
    if (thread % 2 == 0) {
        MPI_Type_vector(COUNT, 1, 2, MPI_INT, &types[pair]);
        MPI_Type_commit(&types[pair]);
        MPI_Comm_dup(comms[thread], &copies[pair]);
        data[2 * COUNT - 2] = 7;
    }
    pthread_barrier_wait(&all_threads);
    if (thread % 2 == 0) {
        MPI_Send(data, 1, types[pair], rank, 0, copies[pair]);
    } else {
        MPI_Message message;
        MPI_Mprobe(rank, 0, copies[pair], &message, MPI_STATUS_IGNORE);
        MPI_Type_free(&types[pair]);
        MPI_Comm_free(&copies[pair]);
        MPI_Mrecv(data, COUNT, MPI_INT, &message, MPI_STATUS_IGNORE);
        EXPECT_EQ(data[COUNT - 1], 7);
    }
    free(data);
}

static int count_deletion(MPI_Comm, int, void *value, void *)
{
    usleep(1000); /* for the other threads to come to the same value */
    ++*(_Atomic int *)value;
    return MPI_SUCCESS;
}

/* Every thread has failed before any asks why. */
static void hear_of_own_error(int thread)
{
    char wanted[32];
    int bad_rank = size + thread;
    snprintf(wanted, sizeof wanted, "dest = %d,", bad_rank);
    MPI_Comm_set_errhandler(comms[thread], MPI_ERRORS_RETURN);
    int error = MPI_Send(NULL, 0, MPI_INT, bad_rank, 0, comms[thread]);
    pthread_barrier_wait(&all_threads);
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
    free_what_is_in_use(thread);
    hear_of_own_error(thread);
    MPI_Comm_set_attr(WORLD, attribute_key, &deletions[thread]);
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
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_deletion, &attribute_key, NULL);
    pthread_barrier_init(&all_threads, NULL, THREADS);
    for (intptr_t i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    for (intptr_t i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, (void *)i);
    MPI_Waitany(1, &request, &level, MPI_STATUS_IGNORE);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
    pthread_barrier_destroy(&all_threads);
    MPI_Comm_delete_attr(WORLD, attribute_key);
    MPI_Comm_free_keyval(&attribute_key);
    for (int i = 0; i < THREADS; i++)
        EXPECT_EQ(deletions[i], 1);
    EXPECT_ERROR(MPI_ERR_RANK, MPI_ERR_RANK, "MPI_Send: dest = "); /* another thread's */
}
