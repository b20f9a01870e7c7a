/* Programs whose profiles and timelines are known. The tests find lines by their @marks. */
#include "../diagnose/scenes.h"

#include <pthread.h>
#include <signal.h>

static int data[LARGE], other[LARGE];

static int rounds(void)
{
    const char *text = getenv("ROUNDS");
    return text ? (int)strtol(text, NULL, 10) : 1;
}

SCENE(laps)
{
    for (int lap = rounds(); lap > 0; lap--) {
        if (rank > 0)
            MPI_Recv(data, 100, MPI_INT, left, 7, WORLD, IGNORE);
        MPI_Send(data, 25, MPI_INT, right, 7, WORLD); /* @lap_send */
        if (rank == 0)
            MPI_Recv(data, 100, MPI_INT, left, 7, WORLD, IGNORE);
    }
}

SCENE(late_rank)
{
    if (rank == 1)
        usleep(300000);
    MPI_Barrier(WORLD); /* @late_barrier */
}

/* Rank 0's call is long enough to point at, however the ranks are scheduled. */
SCENE(slow_reply)
{
    if (rank == 0) {
        MPI_Sendrecv(data, 1, MPI_INT, 1, 3, other, 2, MPI_INT, 1, 4, WORLD, IGNORE);
        return;
    }
    MPI_Recv(data, 1, MPI_INT, 0, 3, WORLD, IGNORE);
    usleep(200000);
    MPI_Send(data, 2, MPI_INT, 0, 4, WORLD);
}

/* Rank 0 sends rank 1 a message of each size from 1 to 9 bytes, each in another way. */
SCENE(every_way)
{
    MPI_Request requests[2];
    MPI_Message message;
    MPI_Comm reversed;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPI_Send(data, 50, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(data, 50, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, IGNORE);
    if (rank == 0) {
        MPI_Buffer_attach(other, sizeof other);
        MPI_Send(data, 1, MPI_BYTE, 1, 0, WORLD);
        MPI_Ssend(data, 2, MPI_BYTE, 1, 0, WORLD);
        MPI_Bsend(data, 3, MPI_BYTE, 1, 5, WORLD);
        MPI_Isend(data, 4, MPI_BYTE, 0, 0, reversed, requests);
        MPI_Wait(requests, IGNORE);
        MPI_Send_init(data, 5, MPI_BYTE, 1, 0, WORLD, requests);
        MPI_Start(requests);
        MPI_Wait(requests, IGNORE);
        MPI_Request_free(requests);
        MPI_Send(data, 6, MPI_BYTE, 1, 0, WORLD);
        MPI_Sendrecv(data, 7, MPI_BYTE, 1, 0, NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, IGNORE);
        MPI_Send(data, 8, MPI_BYTE, 1, 0, WORLD);
        MPI_Send(data, 9, MPI_BYTE, 1, 0, WORLD);
    } else {
        MPI_Irecv(data, 50, MPI_BYTE, 0, 0, WORLD, requests);
        MPI_Irecv(other, 50, MPI_BYTE, 0, 0, WORLD, requests + 1);
        MPI_Wait(requests + 1, IGNORE); /* @gets_2 */
        MPI_Wait(requests, IGNORE);     /* @gets_1 */
        MPI_Irecv(data, 50, MPI_BYTE, 0, 99, WORLD, requests);
        MPI_Cancel(requests);
        MPI_Wait(requests, IGNORE);
        MPI_Recv(data, 50, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE); /* @gets_3 */
        MPI_Recv(data, 50, MPI_BYTE, 1, 0, reversed, IGNORE);                     /* @gets_4 */
        MPI_Recv_init(data, 50, MPI_BYTE, 0, 0, WORLD, requests);
        MPI_Start(requests);
        MPI_Wait(requests, IGNORE); /* @gets_5 */
        MPI_Start(requests);
        MPI_Wait(requests, IGNORE); /* @gets_6 */
        MPI_Request_free(requests);
        MPI_Mprobe(0, 0, WORLD, &message, IGNORE);
        MPI_Mrecv(data, 50, MPI_BYTE, &message, IGNORE); /* @gets_7 */
        MPI_Irecv(data, 50, MPI_BYTE, 0, 0, WORLD, requests);
        for (int done = 0; !done;)
            MPI_Request_get_status(*requests, &done, IGNORE); /* @gets_8 */
        MPI_Wait(requests, IGNORE);
        MPI_Recv(data, 50, MPI_BYTE, 0, 0, WORLD, IGNORE); /* @gets_9 */
    }
    MPI_Comm_free(&reversed);
}

/* On 3 ranks. */
SCENE(collectives)
{
    MPI_Comm part;
    MPI_Request request;
    MPI_Bcast(data, 1, MPI_BYTE, 0, WORLD);
    MPI_Igather(data, 10, MPI_BYTE, other, 10, MPI_BYTE, 1, WORLD, &request);
    MPI_Wait(&request, IGNORE);
    MPI_Scatterv(data, (int[]){100, 200, 300}, (int[]){0, 100, 300}, MPI_BYTE, other,
                 100 * (rank + 1), MPI_BYTE, 2, WORLD);
    MPI_Comm_split(WORLD, rank == 0, 0, &part);
    MPI_Allreduce(MPI_IN_PLACE, data, 1, MPI_INT, MPI_SUM, part);
    MPI_Comm_free(&part);
}

SCENE(window)
{
    MPI_Win window;
    MPI_Win_create(other, 100, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (rank == 0) {
        MPI_Put(data, 30, MPI_BYTE, 1, 0, 30, MPI_BYTE, window);
        MPI_Get(data + 50, 40, MPI_BYTE, 1, 50, 40, MPI_BYTE, window);
    }
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

SCENE(sends_first)
{
    MPI_Send(data, 1, MPI_INT, right, 0, WORLD);
    MPI_Recv(other, 1, MPI_INT, left, 0, WORLD, IGNORE);
}

SCENE(polls)
{
    for (int poll = 0, found; poll < 100000; poll++)
        MPI_Iprobe(0, 0, WORLD, &found, IGNORE);
}

SCENE(wrong_tag)
{
    laps();
    if (rank == 0)
        MPI_Recv(data, 1, MPI_INT, 1, 20, WORLD, IGNORE); /* @stuck */
    else if (rank == 1)
        MPI_Send(data, 1, MPI_INT, 0, 10, WORLD);
}

/* Rank 1 ends as $FATE says, once rank 0 is in a call that it never leaves. */
SCENE(doomed)
{
    const char *fate = getenv("FATE");
    if (rank == 0)
        MPI_Sendrecv(data, 1, MPI_INT, 1, 0, other, 1, MPI_INT, 1, 0, WORLD, IGNORE); /* @left */
    if (rank != 1)
        return;
    MPI_Recv(data, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    puts("ready");
    if (fate)
        raise(strcmp(fate, "crash") == 0 ? SIGSEGV : SIGKILL);
    for (;;)
        pause();
}

static void *exchange(void *tag)
{
    int value = 0;
    for (int round = 0; round < 100; round++)
        MPI_Sendrecv_replace(&value, 1, MPI_INT, right, *(int *)tag, left, *(int *)tag, WORLD,
                             IGNORE);
    return NULL;
}

SCENE_AT_LEVEL(threads, MPI_THREAD_MULTIPLE)
{
    pthread_t others[3];
    int tags[] = {0, 1, 2};
    for (int i = 0; i < 3; i++)
        pthread_create(&others[i], NULL, exchange, &tags[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(others[i], NULL);
}
