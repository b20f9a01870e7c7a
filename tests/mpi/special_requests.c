/* Partitioned and generalized requests. */
#include "test.h"

/* Two pairs with one tag are matched as they were made, though they start the other way round. */
static void partitions_arrive(int count)
{
    int *out[] = {new_ints(4 * count), new_ints(4 * count)};
    int *in[] = {new_ints(4 * count), new_ints(4 * count)}, arrived = 0;
    MPI_Request sends[2], receives[2];
    MPI_Status statuses[2];
    for (int i = 0; i < 2; i++) {
        MPI_Precv_init(in[i], 2, 2 * count, MPI_INT, left, 6, WORLD, MPI_INFO_NULL, &receives[i]);
        MPI_Psend_init(out[i], 4, count, MPI_INT, right, 6, WORLD, MPI_INFO_NULL, &sends[i]);
    }
    for (int round = 0; round < 3; round++) {
        MPI_Startall(2, receives);
        for (int i = 1; i >= 0; i--) {
            MPI_Start(&sends[i]);
            memcpy(out[i], new_pattern(4 * count, round + i), 4 * count * sizeof(int));
            MPI_Pready(3, sends[i]);
            MPI_Pready_list(1, (int[]){2}, sends[i]);
            MPI_Pready_range(0, 1, sends[i]);
        }
        for (arrived = 0; !arrived;)
            MPI_Parrived(receives[0], 1, &arrived);
        EXPECT_PATTERN(in[0], 4 * count, 1, round);
        MPI_Waitall(2, receives, statuses);
        MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
        EXPECT_PATTERN(in[1], 4 * count, 1, round + 1);
        EXPECT(statuses[1].MPI_TAG == 6 && statuses[1].MPI_SOURCE == left);
    }
    EXPECT_ERROR(MPI_Pready(0, sends[0]), MPI_ERR_REQUEST, "MPI_Start");
    EXPECT_ERROR(MPI_Pready(4, sends[0]), MPI_ERR_ARG, "partition = 4");
    EXPECT_ERROR(MPI_Pready(0, receives[0]), MPI_ERR_REQUEST, "MPI_Psend_init");
    for (int i = 0; i < 2; i++) {
        MPI_Request_free(&sends[i]);
        MPI_Request_free(&receives[i]);
    }
}

static char calls[8];

static int on_query(void *, MPI_Status *status)
{
    strncat(calls, "q", 2);
    status->MPI_TAG = 42;
    return MPI_SUCCESS;
}

static int on_free(void *result)
{
    strncat(calls, "f", 2);
    return *(int *)result;
}

static int on_cancel(void *, int complete)
{
    strncat(calls, complete ? "C" : "c", 2);
    return MPI_SUCCESS;
}

static void callbacks_run_in_turn(void)
{
    MPI_Request request, copy;
    MPI_Status status;
    int done, result = MPI_SUCCESS;
    MPI_Grequest_start(on_query, on_free, on_cancel, &result, &request);
    MPI_Test(&request, &done, &status);
    MPI_Cancel(&request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    EXPECT(!done && status.MPI_TAG == 42 && strcmp(calls, "cqf") == 0);

    result = MPI_ERR_OTHER;
    MPI_Grequest_start(on_query, on_free, on_cancel, &result, &request);
    copy = request;
    MPI_Request_free(&request);
    EXPECT_EQ(strcmp(calls, "cqf"), 0);
    EXPECT_ERROR(MPI_Grequest_complete(copy), MPI_ERR_OTHER, "free function");
    EXPECT_EQ(strcmp(calls, "cqff"), 0);
}

void run_tests(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    partitions_arrive(1);
    partitions_arrive(30000);
    callbacks_run_in_turn();
}
