/* Receives and probes find the right message, and only that. */
#include <limits.h>

#include "test.h"

static void wildcards_keep_each_senders_order(void)
{
    enum {
        EACH = 50
    };
    MPI_Request requests[EACH];
    for (int tag = 0; tag < EACH; tag++)
        MPI_Isend(&rank, 1, MPI_INT, 0, tag, WORLD, &requests[tag]);
    int *last_tag = new_ints(size);
    for (int i = 0; rank == 0 && i < EACH * size; i++) {
        MPI_Status status;
        int sender;
        MPI_Recv(&sender, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        EXPECT_EQ(status.MPI_SOURCE, sender);
        EXPECT_EQ(status.MPI_TAG, ++last_tag[sender]);
    }
    MPI_Waitall(EACH, requests, MPI_STATUSES_IGNORE);
}

static void tags_select_among_early_messages(void)
{
    int *limit, found, got;
    MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &limit, &found);
    EXPECT(found && *limit == INT_MAX);
    for (int i = 0; i < 2000; i++)
        MPI_Send(&i, 1, MPI_INT, right, INT_MAX - i, WORLD);
    for (int i = 1999; i >= 0; i--) {
        MPI_Recv(&got, 1, MPI_INT, left, INT_MAX - i, WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQ(got, i);
    }
}

static void wildcards_see_no_other_traffic(void)
{
    int got, cancelled;
    MPI_Request request;
    MPI_Status status;
    MPI_Comm other;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Comm_dup(WORLD, &other);
    MPI_Sendrecv_replace(&(int){0}, 1, MPI_INT, right, 0, left, 0, other, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    EXPECT(cancelled);
    MPI_Comm_free(&other);
}

static void cancel_after_match_delivers(void)
{
    int got = -1, cancelled;
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&got, 1, MPI_INT, left, 0, WORLD, &request);
    MPI_Ssend(&rank, 1, MPI_INT, right, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    EXPECT(!cancelled && got == left);
}

static void probes_see_the_true_length(int count)
{
    MPI_Request requests[2];
    MPI_Message message;
    MPI_Status status;
    int found = 0, got, *in = new_ints(count + 1);
    MPI_Isend(new_pattern(count, 1), count, MPI_INT, right, 7, WORLD, &requests[0]);
    MPI_Isend(new_pattern(count + 1, 2), count + 1, MPI_INT, right, 7, WORLD, &requests[1]);
    while (!found)
        MPI_Iprobe(left, MPI_ANY_TAG, WORLD, &found, &status);
    MPI_Get_count(&status, MPI_INT, &got);
    EXPECT(got == count && status.MPI_TAG == 7);

    /* Once the first is set aside, a receive gets the second. */
    MPI_Mprobe(MPI_ANY_SOURCE, 7, WORLD, &message, &status);
    MPI_Recv(in, count + 1, MPI_INT, left, 7, WORLD, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(in, count + 1, 1, 2);
    MPI_Mrecv(in, count, MPI_INT, &message, &status);
    EXPECT_PATTERN(in, count, 1, 1);
    EXPECT(message == MPI_MESSAGE_NULL && status.MPI_SOURCE == left);
    MPI_Improbe(left, 7, WORLD, &found, &message, &status);
    EXPECT(!found);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void expect_from_nobody(const MPI_Status *status)
{
    int count;
    MPI_Get_count(status, MPI_INT, &count);
    EXPECT(status->MPI_SOURCE == MPI_PROC_NULL && status->MPI_TAG == MPI_ANY_TAG && count == 0);
}

static void proc_null_does_nothing(void)
{
    int value = 9;
    MPI_Status status;
    MPI_Message message;
    MPI_Request request;
    MPI_Ssend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD);
    MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status);
    expect_from_nobody(&status);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
    EXPECT(message == MPI_MESSAGE_NO_PROC);
    MPI_Imrecv(&value, 1, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
    expect_from_nobody(&status);
    EXPECT_EQ(value, 9);
}

static void truncation_stays_inside_the_buffer(int count, int stride, bool posted_first)
{
    MPI_Request send, receive;
    int *in = new_ints(4 * count);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int turn = 0; turn < 2; turn++) {
        if (turn == posted_first)
            MPI_Isend(new_pattern(2 * count, 0), 2 * count, MPI_INT, right, 0, WORLD, &send);
        else
            MPI_Irecv(in, count, stride == 1 ? MPI_INT : spaced_int, left, 0, WORLD, &receive);
        if (turn == 0 && !posted_first)
            MPI_Probe(left, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(WORLD);
    }
    char sizes[64];
    snprintf(sizes, sizeof sizes, "has %d bytes, but the buffer holds %d", 8 * count, 4 * count);
    EXPECT_ERROR(MPI_Wait(&receive, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE, sizes);
    EXPECT_EQ(MPI_Wait(&send, MPI_STATUS_IGNORE), MPI_SUCCESS);
    for (int i = count * stride; i < 4 * count; i++)
        EXPECT_EQ(in[i], -1);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

void run_tests(void)
{
    void (*const tests[])(void) = {wildcards_keep_each_senders_order,
                                   tags_select_among_early_messages, wildcards_see_no_other_traffic,
                                   cancel_after_match_delivers, proc_null_does_nothing};
    for (int i = 0; i < COUNT_OF(tests); i++) {
        tests[i]();
        MPI_Barrier(WORLD);
    }
    for (int count = 1; count <= 100001; count += 100000) {
        probes_see_the_true_length(count);
        for (int variant = 0; variant < 4; variant++) {
            MPI_Barrier(WORLD);
            truncation_stays_inside_the_buffer(count, 1 + variant % 2, variant / 2);
        }
    }
}
