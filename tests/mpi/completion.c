/* The forms of Wait and Test. Every rank talks to itself, so the test decides what is complete. */
#include "test.h"

#define SELF MPI_COMM_SELF

static int values[3];
static MPI_Request requests[4]; /* the last is null */
static MPI_Status statuses[4];

static void post_receives(void)
{
    for (int tag = 0; tag < 3; tag++)
        MPI_Irecv(&values[tag], 1, MPI_INT, 0, tag, SELF, &requests[tag]);
    requests[3] = MPI_REQUEST_NULL;
}

static void deliver(int tag, int count)
{
    MPI_Ssend((int[]){100 + tag, 0}, count, MPI_INT, 0, tag, SELF);
}

static void any_takes_one(void)
{
    int index, flag;
    post_receives();
    MPI_Testany(4, requests, &index, &flag, statuses);
    EXPECT(!flag && index == MPI_UNDEFINED);
    for (int tag = 2; tag >= 0; tag--) {
        deliver(tag, 1);
        MPI_Request_get_status_any(4, requests, &index, &flag, statuses);
        EXPECT(flag && index == tag && requests[tag] != MPI_REQUEST_NULL);
        MPI_Waitany(4, requests, &index, statuses);
        EXPECT(index == tag && statuses->MPI_TAG == tag && values[tag] == 100 + tag);
        EXPECT(requests[tag] == MPI_REQUEST_NULL);
    }
    MPI_Waitany(4, requests, &index, statuses);
    EXPECT(index == MPI_UNDEFINED && statuses->MPI_SOURCE == MPI_ANY_SOURCE);
}

static void some_takes_those_complete(void)
{
    int count, indices[4];
    post_receives();
    MPI_Testsome(4, requests, &count, indices, statuses);
    EXPECT_EQ(count, 0);
    deliver(0, 1);
    deliver(2, 1);
    MPI_Request_get_status_some(4, requests, &count, indices, statuses);
    EXPECT_EQ(count, 2);
    MPI_Waitsome(4, requests, &count, indices, statuses);
    EXPECT(count == 2 && indices[0] == 0 && indices[1] == 2 && statuses[1].MPI_TAG == 2);
    deliver(1, 1);
    MPI_Testsome(4, requests, &count, indices, MPI_STATUSES_IGNORE);
    EXPECT(count == 1 && indices[0] == 1);
    MPI_Waitsome(4, requests, &count, indices, statuses);
    EXPECT_EQ(count, MPI_UNDEFINED);
}

static void all_takes_nothing_early(void)
{
    int flag;
    post_receives();
    deliver(0, 1);
    deliver(1, 1);
    MPI_Testall(4, requests, &flag, statuses);
    EXPECT(!flag && requests[0] != MPI_REQUEST_NULL);
    deliver(2, 1);
    MPI_Request_get_status_all(4, requests, &flag, statuses);
    EXPECT(flag && requests[0] != MPI_REQUEST_NULL);
    MPI_Testall(4, requests, &flag, statuses);
    EXPECT(flag && requests[0] == MPI_REQUEST_NULL);
    EXPECT(statuses[2].MPI_TAG == 2 && statuses[3].MPI_TAG == MPI_ANY_TAG);
}

static void errors_go_in_the_statuses(void)
{
    MPI_Comm_set_errhandler(SELF, MPI_ERRORS_RETURN);
    post_receives();
    for (int tag = 0; tag < 3; tag++) {
        statuses[tag].MPI_ERROR = -1;
        deliver(tag, tag == 1 ? 2 : 1);
    }
    EXPECT_ERROR(MPI_Waitall(4, requests, statuses), MPI_ERR_IN_STATUS, "with tag 1 has 8 bytes");
    for (int i = 0; i < 4; i++) {
        EXPECT_EQ(statuses[i].MPI_ERROR, i == 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
        EXPECT(requests[i] == MPI_REQUEST_NULL);
    }
}

static void inactive_request_is_complete(void)
{
    int flag;
    MPI_Recv_init(values, 1, MPI_INT, 0, 0, SELF, requests);
    MPI_Test(requests, &flag, statuses);
    EXPECT(flag && statuses->MPI_TAG == MPI_ANY_TAG && requests[0] != MPI_REQUEST_NULL);
    MPI_Request_free(requests);
}

/* The communicator and the datatype go too, before anything has moved. */
static void freed_sends_still_arrive(void)
{
    enum {
        MESSAGES = 20,
        COUNT = 50000
    };
    MPI_Comm comm;
    MPI_Datatype type;
    int *in = new_ints(MESSAGES * COUNT);
    MPI_Request receives[MESSAGES];
    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_contiguous(COUNT, MPI_INT, &type);
    MPI_Type_commit(&type);
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Isend(new_pattern(COUNT, i), 1, type, right, 0, comm, requests);
        MPI_Request_free(requests);
        MPI_Irecv(in + i * COUNT, 1, type, left, 0, comm, &receives[i]);
    }
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    MPI_Waitall(MESSAGES, receives, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MESSAGES; i++)
        EXPECT_PATTERN(in + i * COUNT, COUNT, 1, i);
    MPI_Barrier(WORLD);
}

void run_tests(void)
{
    any_takes_one();
    some_takes_those_complete();
    all_takes_nothing_early();
    errors_go_in_the_statuses();
    inactive_request_is_complete();
    freed_sends_still_arrive();
}
