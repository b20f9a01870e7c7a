/* Programs that are right, however much they may look stuck or mistaken. */
#include <pthread.h>
#include <stddef.h>

#include "scenes.h"

#define NAP_MICROSECONDS 400000 /* several times what a deadlock takes to be reported */

static int data[LARGE], more[LARGE];

static void require(int condition)
{
    if (!condition)
        MPI_Abort(WORLD, 9);
}

static void pass_token(void)
{
    if (rank)
        MPI_Recv(data, 1, MPI_INT, left, 0, WORLD, IGNORE);
    if (right)
        MPI_Send(data, 1, MPI_INT, right, 0, WORLD);
}

/* Never freed, which is a leak but leaves nothing incomplete. */
SCENE(keeps_partitions)
{
    int out = 0, in;
    MPI_Request pair[2];
    MPI_Psend_init(&out, 1, 1, MPI_INT, right, 0, WORLD, MPI_INFO_NULL, &pair[0]);
    MPI_Precv_init(&in, 1, 1, MPI_INT, left, 0, WORLD, MPI_INFO_NULL, &pair[1]);
    MPI_Startall(2, pair);
    MPI_Pready(0, pair[0]);
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
}

/* More than a queue holds, so some have yet to leave when MPI_Finalize begins. */
SCENE(frees_both_sides)
{
    for (int i = 0; i < 1000 && rank < 2; i++) {
        MPI_Request request;
        if (rank == 0)
            MPI_Isend(data, 1, MPI_INT, 1, 0, WORLD, &request);
        else
            MPI_Irecv(&more[i], 1, MPI_INT, 0, 0, WORLD, &request);
        MPI_Request_free(&request);
    }
    if (rank == 1)
        usleep(10000);
}

/* Each sender learns of its receive, also if that truncates or comes while the sender sleeps. */
SCENE(truncates)
{
    static const int counts[] = {2, 3000, 8166, 8167, LARGE};
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (size_t i = 0; i < 2 * sizeof counts / sizeof *counts && rank < 2; i++) {
        int count = counts[i / 2], room = i % 2 ? count - 1 : 1, class;
        more[room] = -1;
        if (rank == 0) {
            require(MPI_Send(data, count, MPI_INT, 1, 0, WORLD) == MPI_SUCCESS);
            continue;
        }
        usleep(3000);
        MPI_Error_class(MPI_Recv(more, room, MPI_INT, 0, 0, WORLD, IGNORE), &class);
        require(class == MPI_ERR_TRUNCATE && more[room] == -1);
    }
}

/* More than there are receipts for. Each is complete only once it has been received. */
SCENE(many_pending_sends)
{
    enum {
        SENDS = 5000
    };
    static MPI_Request sends[SENDS];
    static int indices[SENDS];
    for (int i = 0; i < SENDS; i++) {
        data[i] = i;
        MPI_Isend(&data[i], 1, MPI_INT, right, i % 2, WORLD, &sends[i]);
    }
    for (int tag = 1; tag >= 0; tag--) {
        for (int i = tag; i < SENDS; i += 2) {
            MPI_Recv(more, 1, MPI_INT, left, tag, WORLD, IGNORE);
            require(*more == i);
        }
        for (int done = 0, count; done < SENDS / 2; done += count) {
            MPI_Waitsome(SENDS, sends, &count, indices, MPI_STATUSES_IGNORE);
            for (int i = 0; i < count; i++)
                require(indices[i] % 2 == tag);
        }
        MPI_Barrier(WORLD);
    }
}

SCENE(sleeps)
{
    if (rank == 0)
        usleep(NAP_MICROSECONDS);
    pass_token();
}

SCENE(reads_input)
{
    if (rank == 0)
        require(getchar() == 'x');
    pass_token();
}

SCENE(holds_lock)
{
    int *base;
    MPI_Win window;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &base, &window);
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    MPI_Barrier(WORLD);
    if (rank == 0)
        usleep(NAP_MICROSECONDS);
    else
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
    MPI_Win_unlock(1, window);
    MPI_Win_free(&window);
}

static void *send_late(void *unused)
{
    usleep(NAP_MICROSECONDS);
    MPI_Send(data, 1, MPI_INT, right, 0, WORLD);
    return unused;
}

SCENE_AT_LEVEL(late_thread, MPI_THREAD_MULTIPLE)
{
    pthread_t thread;
    pthread_create(&thread, NULL, send_late, NULL);
    MPI_Recv(more, 1, MPI_INT, left, 0, WORLD, IGNORE);
    pthread_join(thread, NULL);
}

static void *complete_late(void *request)
{
    usleep(NAP_MICROSECONDS);
    MPI_Grequest_complete(request);
    return NULL;
}

SCENE_AT_LEVEL(late_completion, MPI_THREAD_SERIALIZED)
{
    pthread_t thread;
    MPI_Request request;
    MPI_Grequest_start(NULL, NULL, NULL, NULL, &request);
    pthread_create(&thread, NULL, complete_late, request);
    MPI_Wait(&request, IGNORE);
    pthread_join(thread, NULL);
}

/* Over a slow link, every rank is idle inside MPI while these are under way. */
SCENE(transfers)
{
    if (rank == 0) {
        MPI_Send(data, LARGE, MPI_INT, 1, 0, WORLD);
        for (int i = 0; i < 50; i++)
            MPI_Send(data, 1000, MPI_INT, 1, 1, WORLD);
        MPI_Ssend(data, 1, MPI_INT, 1, 2, WORLD);
    } else if (rank == 1) {
        MPI_Recv(more, LARGE, MPI_INT, 0, 0, WORLD, IGNORE);
        for (int i = 0; i < 51; i++)
            MPI_Recv(more, 1000, MPI_INT, 0, MPI_ANY_TAG, WORLD, IGNORE);
    }
}

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : 1;
}

/* All but one rank wait, in every way in turn, for about as long as the token needs to set out. */
SCENE(dawdles)
{
    unsigned seed = (unsigned)number_in("SEED");
    int rounds = number_in("ROUNDS");
    printf("%d\n", getpid());
    for (int round = 0; round < rounds; round++) {
        int late = rand_r(&seed) % size;
        int delay = rand_r(&seed) % 250000;
        int count = rand_r(&seed) % 2 ? 1 : LARGE;
        MPI_Request request;
        if (rank == late)
            usleep(delay);
        switch (rand_r(&seed) % 5) {
        case 0:
            MPI_Sendrecv(data, count, MPI_INT, right, 0, more, count, MPI_INT, left, 0, WORLD,
                         IGNORE);
            break;
        case 1:
            MPI_Issend(data, count, MPI_INT, right, 0, WORLD, &request);
            MPI_Probe(left, 0, WORLD, IGNORE);
            MPI_Recv(more, count, MPI_INT, left, 0, WORLD, IGNORE);
            MPI_Wait(&request, IGNORE);
            break;
        case 2:
            MPI_Bcast(data, count, MPI_INT, late, WORLD);
            break;
        case 3:
            MPI_Iallreduce(data, more, count, MPI_INT, MPI_MAX, WORLD, &request);
            MPI_Wait(&request, IGNORE);
            break;
        default:
            pass_token();
        }
    }
}

static void exchange(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                     MPI_Datatype in_type)
{
    MPI_Sendrecv(out, out_count, out_type, right, 0, in, in_count, in_type, left, 0, WORLD, IGNORE);
}

static MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

SCENE(equivalent_types)
{
    MPI_Datatype spaced, mixed;
    MPI_Type_vector(3, 2, 4, MPI_INT, &spaced);
    exchange(data, 6, MPI_INT, more, 2, committed(spaced));
    exchange(data, 1, spaced, more, 4, MPI_2INT);
    exchange(data, 5, MPI_INT32_T, more, 1, spaced);
    exchange(data, 24, MPI_BYTE, more, 1, spaced);
    exchange(data, 1, spaced, more, 100, MPI_PACKED);
    MPI_Bcast(data, rank ? 1 : 6, rank ? spaced : MPI_INT, 0, WORLD);

    struct particle {
        int id;
        double place[2];
    } particles[2] = {0};
    MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){0, offsetof(struct particle, place)},
                           (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &mixed);
    exchange(data, 1, MPI_INT, particles, 2, committed(mixed));
    exchange(&particles[0], 1, mixed, &particles[1], 1, mixed);
    MPI_Type_free(&spaced);
    MPI_Type_free(&mixed);
}

SCENE(unusual_variables)
{
    union {
        int whole;
        float real;
    } either = {0};
    alignas(double) char storage[32] = "";
    double _Complex waves[2] = {0};
    enum {
        RED
    } colour = RED;
    struct {
        double value;
        int rank;
    } best = {0};
    MPI_Bcast(&either, 1, MPI_FLOAT, 0, WORLD);
    MPI_Bcast(storage, 4, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(waves, 4, MPI_DOUBLE, 0, WORLD);
    MPI_Bcast(waves, 2, MPI_C_DOUBLE_COMPLEX, 0, WORLD);
    MPI_Bcast(&colour, 1, MPI_INT, 0, WORLD);
    MPI_Bcast(&best, sizeof best, MPI_BYTE, 0, WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);

    /* Separate variables in one type, as textbooks do it. */
    double low = 0, high = 0;
    int steps = 0;
    MPI_Aint places[3] = {0, (MPI_Aint)&high - (MPI_Aint)&low, (MPI_Aint)&steps - (MPI_Aint)&low};
    MPI_Datatype three;
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, places,
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE, MPI_INT}, &three);
    MPI_Bcast(&low, 1, committed(three), 0, WORLD);
    MPI_Type_free(&three);

    /* The second block gets the address of the first. */
    double *gone = malloc(64);
    free(gone);
    struct {
        int *values;
    } table = {calloc(1, 64)};
    MPI_Bcast(table.values, 16, MPI_INT, 0, WORLD);
    free(table.values);
}

SCENE(shared_buffers)
{
    MPI_Datatype column;
    MPI_Request requests[4];
    MPI_Type_vector(10, 1, 10, MPI_INT, &column);
    for (int i = 0; i < 2; i++) {
        MPI_Irecv(&data[i], 1, committed(column), left, i, WORLD, &requests[i]);
        MPI_Isend(&data[2], 1, column, right, i, WORLD, &requests[2 + i]);
    }
    data[3]++;
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    MPI_Sendrecv_replace(data, 10, MPI_INT, right, 0, left, 0, WORLD, IGNORE);
    MPI_Sendrecv(data, 1, MPI_INT, MPI_PROC_NULL, 0, data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD,
                 IGNORE);
    MPI_Type_free(&column);

    /* The barrier shows that the send is over, and so frees its buffer. */
    MPI_Isend(data, 1, MPI_INT, right, 0, WORLD, requests);
    MPI_Request_free(requests);
    MPI_Recv(more, 1, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Barrier(WORLD);
    exchange(more, 1, MPI_INT, data, 1, MPI_INT);

    MPI_Buffer_attach(more, sizeof more);
    MPI_Ibsend(data, 1, MPI_INT, right, 0, WORLD, requests);
    MPI_Wait(requests, IGNORE);
    MPI_Message message;
    MPI_Status status;
    int count;
    MPI_Mprobe(left, 0, WORLD, &message, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    require(count == 1);
    MPI_Mrecv(data, 1, MPI_INT, &message, IGNORE);
}

SCENE(handles_errors)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    require(MPI_Sendrecv(data, 2, MPI_INT, right, 0, more, 1, MPI_INT, left, 0, WORLD, IGNORE) ==
            MPI_ERR_TRUNCATE);
    require(MPI_Send(data, 1, MPI_INT, size, 0, WORLD) == MPI_ERR_RANK);
    require(MPI_Bcast(data, rank ? 1 : 2, MPI_INT, 0, WORLD) == (rank ? MPI_ERR_TRUNCATE : 0));
}

static void *ask_what_any_thread_may(void *unused)
{
    for (int i = 0, flag; i < 10000; i++)
        MPI_Is_thread_main(&flag);
    return unused;
}

SCENE_AT_LEVEL(harmless_thread, MPI_THREAD_FUNNELED)
{
    pthread_t thread;
    pthread_create(&thread, NULL, ask_what_any_thread_may, NULL);
    for (int i = 0; i < 100; i++)
        MPI_Barrier(WORLD);
    pthread_join(thread, NULL);
}
