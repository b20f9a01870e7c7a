/* Every way to make an intracommunicator gives the right ranks, and one that works. */
#include <sched.h>

#include "test.h"

/* It has the world's ranks from `first` on, `step` apart. Frees it. */
static void expect_members(MPI_Comm comm, int count, int first, int step)
{
    int got, own_rank, *members = new_ints(count);
    MPI_Comm_size(comm, &got);
    MPI_Comm_rank(comm, &own_rank);
    EXPECT_EQ(got, count);
    EXPECT_EQ(first + own_rank * step, rank);
    MPI_Allgather(&rank, 1, MPI_INT, members, 1, MPI_INT, comm);
    for (int i = 0; i < count; i++)
        EXPECT_EQ(members[i], first + i * step);
    MPI_Sendrecv(&rank, 1, MPI_INT, (own_rank + count - 1) % count, 0, &got, 1, MPI_INT,
                 MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    EXPECT_EQ(got, members[(own_rank + 1) % count]);
    MPI_Comm_free(&comm);
    EXPECT(comm == MPI_COMM_NULL);
}

static void split_orders_by_key_then_rank(void)
{
    MPI_Comm made;
    int count = (size + 1 - rank % 2) / 2;
    MPI_Comm_split(WORLD, rank % 2, -rank, &made);
    expect_members(made, count, rank % 2 + 2 * (count - 1), -2);
    MPI_Comm_split(WORLD, rank ? 7 : MPI_UNDEFINED, 0, &made);
    if (rank)
        expect_members(made, size - 1, 1, 1);
    else
        EXPECT(made == MPI_COMM_NULL);
}

static void groups_become_communicators(void)
{
    MPI_Group world, mine;
    MPI_Comm made;
    int count = (size + 1 - rank % 2) / 2;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_range_incl(world, 1, (int[][3]){{rank % 2, size - 1, 2}}, &mine);
    MPI_Comm_create(WORLD, mine, &made);
    expect_members(made, count, rank % 2, 2);
    if (rank % 2 == 0) { /* the others take no part, so contexts now differ between ranks */
        MPI_Comm_create_group(WORLD, mine, 3, &made);
        expect_members(made, count, 0, 2);
    }
    MPI_Group_free(&mine);
    MPI_Group_free(&world);
}

static void duplicates_are_congruent(void)
{
    MPI_Comm first, second;
    MPI_Request request;
    MPI_Info info;
    int result;
    char value[8];
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_tag", "true");
    MPI_Comm_idup(WORLD, &first, &request);
    MPI_Comm_dup_with_info(WORLD, info, &second);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Info_free(&info);

    MPI_Comm_compare(first, second, &result);
    EXPECT_EQ(result, MPI_CONGRUENT);
    MPI_Comm_get_info(second, &info);
    MPI_Info_get(info, "mpi_assert_no_any_tag", sizeof value - 1, value, &result);
    EXPECT(result && strcmp(value, "true") == 0);
    MPI_Info_free(&info);
    expect_members(first, size, 0, 1);
    expect_members(second, size, 0, 1);
}

static MPI_Comm split_by(const char *resource)
{
    MPI_Comm made;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_hw_resource_type", resource);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &made);
    MPI_Info_free(&info);
    return made;
}

/* The even ranks bind themselves to one CPU, and the odd ones to another. */
static void split_follows_the_hardware(void)
{
    MPI_Comm made;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &made);
    expect_members(made, size, size - 1, -1);
    expect_members(split_by("hwloc://Machine"), size, 0, 1);
    EXPECT(split_by("no such thing") == MPI_COMM_NULL);

    cpu_set_t allowed, one;
    sched_getaffinity(0, sizeof allowed, &allowed);
    if (CPU_COUNT(&allowed) < 2)
        return;
    EXPECT(split_by("hwloc://PU") == MPI_COMM_NULL);
    int cpu = 0;
    for (int skip = rank % 2; !CPU_ISSET(cpu, &allowed) || skip--;)
        cpu++;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    expect_members(split_by("hwloc://PU"), (size + 1 - rank % 2) / 2, rank % 2, 2);
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_HW_UNGUIDED, 0, MPI_INFO_NULL, &made);
    if (size > 1)
        expect_members(made, (size + 1 - rank % 2) / 2, rank % 2, 2);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/* On the way the shared memory for boards runs out too, and later ones use messages. */
static void running_out_is_an_error_for_all(void)
{
    enum {
        LIMIT = 131072
    };
    MPI_Comm *comms = malloc(LIMIT * sizeof *comms);
    int count = 0, error;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    while ((error = MPI_Comm_dup(WORLD, &comms[count])) == MPI_SUCCESS)
        count++;
    EXPECT_ERROR(error, MPI_ERR_OTHER, "limit of 131072 communicators");
    EXPECT(count > LIMIT - 8);
    EXPECT_ERROR(MPI_Comm_split(WORLD, rank ? MPI_UNDEFINED : 0, 0, &comms[count]), MPI_ERR_OTHER,
                 "rank 0 has reached the limit");
    expect_members(comms[--count], size, 0, 1);
    while (count)
        MPI_Comm_free(&comms[--count]);
    EXPECT_EQ(MPI_Comm_dup(WORLD, comms), MPI_SUCCESS);
    expect_members(comms[0], size, 0, 1);
    free(comms);
}

void run_tests(void)
{
    split_orders_by_key_then_rank();
    groups_become_communicators();
    duplicates_are_congruent();
    split_follows_the_hardware();
    if (size <= 2)
        running_out_is_an_error_for_all();
}
