/* Programs that are wrong. The scripts refer to a line by the name after its @. */
// NOLINTBEGIN(clang-analyzer-*,bugprone-*,misc-no-recursion)
#include <pthread.h>
#include <signal.h>

#include "scenes.h"

static int data[LARGE], more[LARGE];
static MPI_Request requests[3];
static double weights[4];
static MPI_Win window;

SCENE(wrong_tag)
{
    if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 0, 10, WORLD);
    if (rank == 0)
        MPI_Recv(data, 1, MPI_INT, 1, 20, WORLD, IGNORE); /* @wrong_tag */
}

SCENE(wrong_peer)
{
    if (rank == 2)
        MPI_Send(data, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 0)
        MPI_Probe(1, 0, WORLD, IGNORE); /* @wrong_peer */
}

SCENE(wrong_communicator)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy); /* @copy */
    if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 0)
        MPI_Recv(data, 1, MPI_INT, 1, 0, copy, IGNORE);
}

SCENE(rank_minus_one)
{
    MPI_Recv(data, 1, MPI_INT, rank - 1, 0, WORLD, IGNORE);
}

SCENE(all_receive)
{
    MPI_Recv(data, 1, MPI_INT, left, 0, WORLD, IGNORE); /* @all_receive */
}

static void send_first(int count)
{
    MPI_Send(data, count, MPI_INT, right, 0, WORLD); /* @send_first */
    MPI_Recv(more, count, MPI_INT, left, 0, WORLD, IGNORE);
}

SCENE(large_sends)
{
    send_first(LARGE);
}

SCENE(small_sends)
{
    send_first(1);
}

/* The first two sends find their receives posted, and so need not wait. */
SCENE(third_send_is_early)
{
    for (int i = 0; i < 2 && rank == 1; i++)
        MPI_Irecv(&more[i], 1, MPI_INT, 0, 0, WORLD, &requests[i]);
    MPI_Barrier(WORLD);
    for (int i = 0; i < 3 && rank == 0; i++)
        MPI_Send(data, 1, MPI_INT, 1, 0, WORLD); /* @third_send */
    MPI_Barrier(WORLD);
    if (rank == 1) {
        MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
}

static void receive_two_of_one(void)
{
    MPI_Irecv(data, 1, MPI_INT, left, 1, WORLD, &requests[0]);
    MPI_Irecv(more, 1, MPI_INT, left, 2, WORLD, &requests[1]); /* @second_irecv */
    MPI_Send(&rank, 1, MPI_INT, right, 1, WORLD);
}

SCENE(wait_all)
{
    receive_two_of_one();
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* @wait_all */
}

SCENE(wait_any)
{
    receive_two_of_one();
    for (int i = 0, index; i < 2; i++)
        MPI_Waitany(2, requests, &index, IGNORE); /* @wait_any */
}

SCENE(skipped_barrier)
{
    if (rank != 1)
        MPI_Barrier(WORLD); /* @skipped_barrier */
}

SCENE(skipped_ibarrier)
{
    if (rank == 1)
        return;
    MPI_Ibarrier(WORLD, requests); /* @ibarrier */
    MPI_Wait(requests, IGNORE);
}

static void allocate_window(void)
{
    int *base;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &base, &window);
}

SCENE(crossed_locks)
{
    allocate_window();
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right, 0, window); /* @crossed_locks */
}

static void *receive_from_left(void *unused)
{
    MPI_Recv(&(int){0}, 1, MPI_INT, left, 0, WORLD, IGNORE); /* @in_thread */
    return unused;
}

SCENE_AT_LEVEL(all_threads_receive, MPI_THREAD_MULTIPLE)
{
    pthread_t thread;
    pthread_create(&thread, NULL, receive_from_left, NULL);
    receive_from_left(NULL);
}

SCENE(other_collective)
{
    if (rank == 0)
        MPI_Bcast(data, 1, MPI_INT, 0, WORLD); /* @bcast */
    else
        MPI_Barrier(WORLD); /* @barrier */
}

SCENE(other_root)
{
    MPI_Reduce(data, more, 1, MPI_INT, MPI_SUM, rank == 2, WORLD); /* @other_root */
}

SCENE(other_operator)
{
    MPI_Reduce(data, more, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, 0, WORLD); /* @other_operator */
}

SCENE(other_count)
{
    MPI_Reduce(data, more, rank ? 1 : 2, MPI_INT, MPI_SUM, 0, WORLD); /* @other_count */
}

/* Each rank only writes, so none reads what the others did. */
SCENE(all_are_root)
{
    MPI_Bcast(data, 1, MPI_INT, rank, WORLD); /* @all_are_root */
}

SCENE(all_are_root_and_go_on)
{
    all_are_root();
    MPI_Barrier(WORLD);
    puts("went on");
}

SCENE(other_nonblocking)
{
    if (rank == 0)
        MPI_Ibcast(data, 1, MPI_INT, 0, WORLD, requests); /* @ibcast */
    else
        MPI_Ibarrier(WORLD, requests); /* @other_ibarrier */
    MPI_Wait(requests, IGNORE);
}

SCENE(other_nonblocking_operator)
{
    MPI_Op op = rank ? MPI_MAX : MPI_SUM;
    MPI_Iallreduce(data, more, 1, MPI_INT, op, WORLD, requests); /* @iallreduce */
    MPI_Wait(requests, IGNORE);
}

SCENE(all_are_nonblocking_root)
{
    MPI_Ibcast(data, 1, MPI_INT, rank, WORLD, requests); /* @all_ibcast */
    MPI_Wait(requests, IGNORE);
}

SCENE(long_persistent_broadcast)
{
    if (rank == 0)
        MPI_Bcast_init(data, 2, MPI_INT, 0, WORLD, MPI_INFO_NULL, requests); /* @long_init */
    else
        MPI_Bcast_init(data, 1, MPI_INT, 0, WORLD, MPI_INFO_NULL, requests);
    MPI_Start(requests);
    MPI_Wait(requests, IGNORE);
}

SCENE(root_is_away)
{
    MPI_Bcast(data, rank ? 1 : 2, MPI_INT, 0, WORLD); /* @root_is_away */
    pause();
}

SCENE(short_broadcast)
{
    for (int i = 0; i < 100; i++)
        MPI_Bcast(data, rank ? 10 : 4, MPI_INT, 0, WORLD); /* @short_broadcast */
}

SCENE(roomy_scatter)
{
    static int in[LARGE] = {-1, -1};
    int out[size];
    for (int peer = 0; peer < size; peer++)
        out[peer] = peer;
    MPI_Scatter(out, 1, MPI_INT, in, rank == size - 1 ? LARGE : 1, MPI_INT, 0, WORLD);
    if (in[0] != rank || in[1] != -1)
        abort();
}

SCENE(short_alltoall)
{
    int out[size], in[size][3];
    for (int peer = 0; peer < size; peer++)
        out[peer] = 100 * rank + peer;
    MPI_Ialltoall(out, 1, MPI_INT, in, 3, MPI_INT, WORLD, requests); /* @short_alltoall */
    MPI_Wait(requests, IGNORE);
    for (int peer = 0; peer < size; peer++)
        if (in[peer][0] != 100 * peer + rank)
            MPI_Abort(WORLD, 1);
}

SCENE(only_root_broadcasts)
{
    if (rank == 0)
        MPI_Bcast(data, 1, MPI_INT, 0, WORLD); /* @only_root */
}

SCENE(broadcast_overtakes)
{
    if (rank == 1)
        MPI_Recv(more, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Bcast(data, 1, MPI_INT, 0, WORLD); /* @overtakes */
    if (rank == 0)
        MPI_Send(more, 1, MPI_INT, 1, 0, WORLD);
}

/* Check mode lets a rank that repeats a collective run ahead. These go wrong in such a loop. */
#define TURNS 100

SCENE(late_reduce_overtakes)
{
    for (int turn = 0; turn < TURNS; turn++) {
        if (rank == 2 && turn == TURNS - 3)
            MPI_Recv(more, 1, MPI_INT, 1, 0, WORLD, IGNORE);
        MPI_Reduce(data, more, 1, MPI_INT, MPI_SUM, 0, WORLD); /* @late_overtakes */
    }
    if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 2, 0, WORLD);
}

SCENE(late_second_root)
{
    for (int turn = 0; turn < TURNS; turn++)
        MPI_Bcast(data, 1, MPI_INT, turn == TURNS / 2 ? rank : 0, WORLD); /* @late_root */
}

SCENE(late_other_type)
{
    static char bytes[2][64];
    for (int turn = 0; turn < TURNS; turn++) {
        MPI_Datatype type = rank == 2 && turn == TURNS / 2 ? MPI_FLOAT : MPI_INT;
        int counts[] = {0, 1, 2};
        MPI_Scatterv(*bytes, counts, counts, MPI_INT, bytes[1], rank, type, 0, WORLD); /* @late */
    }
}

SCENE(bad_rank)
{
    MPI_Send(data, 1, MPI_INT, size, 0, WORLD); /* @bad_rank */
}

SCENE(truncated_in_waitall)
{
    MPI_Irecv(more, 1, MPI_INT, rank, 0, WORLD, &requests[0]); /* @too_small */
    MPI_Irecv(more + 1, 1, MPI_INT, rank, 1, WORLD, &requests[1]);
    MPI_Send(data, 2, MPI_INT, rank, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* @truncated */
}

SCENE(freed_type)
{
    MPI_Datatype pair, copy;
    MPI_Type_contiguous(2, MPI_INT, &pair);
    copy = pair;
    MPI_Type_free(&pair);
    MPI_Send(data, 1, copy, right, 0, WORLD); /* @freed_type */
}

SCENE(put_outside_epoch)
{
    allocate_window();
    MPI_Put(data, 1, MPI_INT, right, 0, 1, MPI_INT, window); /* @put */
}

SCENE(after_finalize)
{
    MPI_Finalize();
    MPI_Barrier(WORLD); /* @after_finalize */
}

SCENE(no_finalize)
{
    exit(0);
}

SCENE(unreceived)
{
    for (int i = 0; i < 3 && rank == 0; i++)
        MPI_Send(data, 2, MPI_INT, 1, i ? 7 : 8, WORLD);
}

SCENE(no_wait)
{
    for (int i = 0; i < 2; i++)
        MPI_Irecv(data + i, 1, MPI_INT, left, 0, WORLD, &requests[i]); /* @no_wait */
    puts("results");
}

static void store(int *volatile place)
{
    *place = 1; /* @store */
}

SCENE(null_pointer)
{
    store(NULL); /* @null_pointer */
}

SCENE(crash_inside_mpi)
{
    MPI_Reduce_local((int *)0x10000, data, 1, MPI_INT, MPI_SUM); /* @crash_inside */
}

static int recurse(int depth)
{
    return depth < 0 ? 0 : recurse(depth + 1) + 1; /* @recurse */
}

SCENE(stack_overflow)
{
    recurse(0);
}

SCENE(corrupt_heap)
{
    char *volatile block = malloc(50000);
    memset(block + 50000, 0xff, 64);
    free(block); /* @corrupt_heap */
}

static void exit_quietly(int signal_number)
{
    _exit(signal_number);
}

__attribute__((constructor)) static void install_own_handler(void)
{
    if (getenv("OWN_HANDLER"))
        signal(SIGSEGV, exit_quietly);
}

/* Rank 0 computes, rank 1 polls and the others wait, all for ever. */
SCENE(never_ends)
{
    MPI_Barrier(WORLD); /* @last_call */
    printf("%d\n", getpid());
    while (rank == 0)
        pause(); /* @computes */
    for (int found = 0; rank == 1 && !found;)
        MPI_Iprobe(0, 0, WORLD, &found, IGNORE);
    MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE); /* @waits */
}

SCENE(other_type)
{
    float number;
    if (rank == 0)
        MPI_Send(data, 1, MPI_INT, 1, 0, WORLD); /* @sends_int */
    else
        MPI_Recv(&number, 1, MPI_FLOAT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); /* @takes_float */
}

static MPI_Datatype two_fields(MPI_Datatype first, MPI_Datatype second)
{
    MPI_Datatype type;
    MPI_Datatype types[] = {first, second};
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 4}, types, &type); /* @struct */
    MPI_Type_commit(&type);
    return type;
}

SCENE(other_field_order)
{
    static char bytes[8 * LARGE];
    MPI_Datatype type = rank ? two_fields(MPI_FLOAT, MPI_INT) : two_fields(MPI_INT, MPI_FLOAT);
    MPI_Bcast(bytes, LARGE, type, 0, WORLD); /* @other_field_order */
}

SCENE(changed_buffer)
{
    MPI_Isend(data, LARGE, MPI_INT, right, 0, WORLD, requests); /* @isend */
    data[LARGE / 3]++;
    MPI_Recv(more, LARGE, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Wait(requests, IGNORE); /* @wait */
}

SCENE(changed_origin)
{
    allocate_window();
    MPI_Win_fence(0, window);
    MPI_Put(data, 1, MPI_INT, right, 0, 1, MPI_INT, window); /* @origin */
    data[0]++;
    MPI_Win_fence(0, window);                                  /* @fence */
    MPI_Get(data, 1, MPI_INT, right, 0, 1, MPI_FLOAT, window); /* @get */
}

SCENE(overlapping_receives)
{
    MPI_Irecv(more, 10, MPI_INT, left, 0, WORLD, &requests[0]);     /* @first_of_two */
    MPI_Irecv(more + 9, 10, MPI_INT, left, 0, WORLD, &requests[1]); /* @overlaps */
    for (int i = 0; i < 2; i++)
        MPI_Send(data, 10, MPI_INT, right, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

SCENE(leaks)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy); /* @leaks_comm */
    for (int i = 0; i < 3; i++)
        two_fields(MPI_INT, MPI_INT);
    MPI_Send_init(data, 1, MPI_INT, right, 0, WORLD, requests); /* @leaks_request */
}

static void *ask_size(void *unused)
{
    MPI_Comm_size(WORLD, &(int){0}); /* @ask_size */
    return unused;
}

SCENE_AT_LEVEL(not_the_main_thread, MPI_THREAD_FUNNELED)
{
    pthread_t thread;
    pthread_create(&thread, NULL, ask_size, NULL);
    pthread_join(thread, NULL);
}

SCENE_AT_LEVEL(two_threads_at_once, MPI_THREAD_SERIALIZED)
{
    pthread_t thread;
    /* This makes the deadlock proof wait for both threads, should the main one stall. */
    MPI_Grequest_start(NULL, NULL, NULL, NULL, requests);
    pthread_create(&thread, NULL, receive_from_left, NULL);
    for (;;)
        ask_size(NULL);
}

static void broadcast(void *buffer, int count, MPI_Datatype type)
{
    MPI_Bcast(buffer, count, type, 0, WORLD); /* @broadcast */
}

SCENE(small_variable)
{
    struct {
        int values[4], spare[8];
    } record = {0};
    int parts[1];
    broadcast(&record.spare[4], 5, MPI_INT);
    MPI_Gather(&rank, 1, MPI_INT, parts, 1, MPI_INT, 0, WORLD); /* @small_variable */
}

/* In each loop, only the last call is wrong. */
SCENE(late_variable_mistakes)
{
    static int grid[40][10];
    struct {
        int id;
        float mass;
    } particles[40] = {0};
    static int line[40 * 10];
    for (int i = 0; i < 40; i++)
        MPI_Bcast(grid[i], i < 39 ? 10 : 12, MPI_INT, 0, MPI_COMM_SELF); /* @last_row */
    for (int i = 0; i < 40; i++)
        MPI_Bcast(i < 39 ? (void *)&particles[i].id : &particles[i].mass, 1, MPI_INT, 0, WORLD);
    for (int i = 0; i < 40; i++)
        broadcast(i < 39 ? (void *)&line[10 * i] : weights, 2, MPI_INT);
}

SCENE(wrong_variable_type)
{
    long *counts = calloc(4, sizeof *counts);
    int *rows[2] = {data, more};
    broadcast(weights, 4, MPI_FLOAT);
    MPI_Bcast(counts, 4, MPI_INT, 0, WORLD); /* @on_heap */
    MPI_Bcast(rows, 2, MPI_INT, 0, WORLD);   /* @rows */
    free(counts);
}

/* Prints the order in which the workers' messages happen to arrive. */
SCENE(race)
{
    MPI_Barrier(WORLD);
    if (rank)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    for (int i = 1, sender; rank == 0 && i < size; i++) {
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        printf("%d%s", sender, i + 1 < size ? " " : "\n");
    }
}

SCENE(odd_name)
{
    MPI_Comm_set_name(WORLD, "\"\\\t</x>\xff\xc3\xa9");
    bad_rank();
}
// NOLINTEND(clang-analyzer-*,bugprone-*,misc-no-recursion)
