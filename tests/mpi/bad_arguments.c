/* A bad argument gives its class, and a message that names it. Nothing crashes. */
#include <limits.h>
#include <mpi-ext.h>

#include "test.h"

static int data[8], out;

static void message_names_rank_call_argument_and_value(void)
{
    char wanted[128];
    snprintf(wanted, sizeof wanted,
             "rank %d: MPI_Send: dest = 99, but MPI_COMM_WORLD has only ranks 0 to %d", rank,
             size - 1);
    EXPECT_ERROR(MPI_Send(data, 1, MPI_INT, 99, 0, WORLD), MPI_ERR_RANK, wanted);
}

static void point_to_point(void)
{
    MPI_Request request;
    EXPECT_ERROR(MPI_Send(data, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD), MPI_ERR_RANK, "dest = -1");
    EXPECT_ERROR(MPI_Recv(data, 1, MPI_INT, -7, 0, WORLD, NULL), MPI_ERR_RANK, "source = -7");
    EXPECT_ERROR(MPI_Send(data, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD), MPI_ERR_TAG, "tag = -2");
    EXPECT_ERROR(MPI_Probe(0, -5, WORLD, NULL), MPI_ERR_TAG, "tag = -5");
    EXPECT_ERROR(MPI_Send(data, -1, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT, "count = -1");
    EXPECT_ERROR(MPI_Send_c(data, INT64_MAX, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT, "more than");
    EXPECT_ERROR(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER, "buf is a null pointer");
    EXPECT_ERROR(MPI_Send((void *)42, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER, "& missing");
    EXPECT_ERROR(MPI_Isend(data, 1, MPI_INT, 0, 0, WORLD, NULL), MPI_ERR_ARG, "request is a null");
    EXPECT_ERROR(MPI_Sendrecv(data, 1, MPI_INT, 0, 0, &out, -3, MPI_INT, 0, 0, WORLD, NULL),
                 MPI_ERR_COUNT, "recvcount = -3");
    EXPECT_ERROR(MPI_Get_count(MPI_STATUS_IGNORE, MPI_INT, &out), MPI_ERR_ARG, "MPI_STATUS_IGNORE");

    MPI_Irecv(data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    MPI_Request twice[] = {request, request};
    EXPECT_ERROR(MPI_Start(&request), MPI_ERR_REQUEST, "not persistent");
    EXPECT_EQ(MPI_Waitall(2, twice, MPI_STATUSES_IGNORE), MPI_SUCCESS);
    EXPECT_ERROR(MPI_Wait(&request, NULL), MPI_ERR_REQUEST, "has been completed or freed");
}

static void handles(void)
{
    MPI_Comm comm, stale, world = WORLD;
    MPI_Datatype type, user, copy;
    MPI_Comm_dup(WORLD, &comm);
    stale = comm;
    MPI_Comm_free(&comm);
    EXPECT_ERROR(MPI_Barrier(comm), MPI_ERR_COMM, "comm is MPI_COMM_NULL");
    MPI_Comm_dup(WORLD, &comm); /* takes the freed one's place */
    EXPECT_ERROR(MPI_Barrier(stale), MPI_ERR_COMM, "comm has been freed");
    MPI_Comm_free(&comm);
    EXPECT_ERROR(MPI_Barrier((MPI_Comm)0xdeadbeef), MPI_ERR_COMM,
                 "0xdeadbeef is not a communicator");
    EXPECT_ERROR(MPI_Barrier((MPI_Comm)MPI_INT), MPI_ERR_COMM, "is not a communicator");
    EXPECT_ERROR(MPI_Comm_free(&world), MPI_ERR_COMM, "MPI_COMM_WORLD cannot be freed");
    EXPECT_ERROR(MPI_Comm_rank(WORLD, NULL), MPI_ERR_ARG, "rank is a null pointer");

    MPI_Type_contiguous(2, MPI_INT, &type);
    EXPECT_ERROR(MPI_Send(data, 1, type, 0, 0, WORLD), MPI_ERR_TYPE, "needs MPI_Type_commit");
    MPI_Type_commit(&type);
    MPI_Type_contiguous(2, type, &user); /* keeps it alive inside the library */
    copy = type;
    MPI_Type_free(&type);
    EXPECT_ERROR(MPI_Send(data, 1, copy, 0, 0, WORLD), MPI_ERR_TYPE, "datatype has been freed");
    EXPECT_ERROR(MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, &copy, &type), MPI_ERR_TYPE,
                 "array_of_types[0] has been freed");
    EXPECT_ERROR(MPI_Type_free(&copy), MPI_ERR_TYPE, "has been freed");
    MPI_Type_free(&user);
    EXPECT_ERROR(MPI_Type_free(&(MPI_Datatype){MPI_INT}), MPI_ERR_TYPE, "MPI_INT is predefined");
}

static void collectives(void)
{
    int *negative = new_ints(size);
    EXPECT_ERROR(MPI_Bcast(data, 1, MPI_INT, 99, WORLD), MPI_ERR_ROOT, "root = 99");
    EXPECT_ERROR(MPI_Bcast(MPI_IN_PLACE, 1, MPI_INT, 0, WORLD), MPI_ERR_BUFFER, "MPI_IN_PLACE");
    EXPECT_ERROR(MPI_Allreduce(data, data, 1, MPI_INT, MPI_SUM, WORLD), MPI_ERR_BUFFER,
                 "use MPI_IN_PLACE");
    EXPECT_ERROR(MPI_Exscan(data, data, 1, MPI_INT, MPI_SUM, WORLD), MPI_ERR_BUFFER, "same memory");
    EXPECT_ERROR(MPI_Allreduce(data, &out, 1, MPI_FLOAT, MPI_BAND, WORLD), MPI_ERR_OP,
                 "MPI_BAND is not defined for MPI_FLOAT");
    EXPECT_ERROR(MPI_Allreduce(data, &out, 1, MPI_INT, MPI_OP_NULL, WORLD), MPI_ERR_OP,
                 "MPI_OP_NULL");
    EXPECT_ERROR(MPI_Allgatherv(data, 1, MPI_INT, &out, negative, negative, MPI_INT, WORLD),
                 MPI_ERR_COUNT, "recvcounts[0] = -1");
    EXPECT_ERROR(MPI_Allgatherv(data, 1, MPI_INT, &out, NULL, NULL, MPI_INT, WORLD), MPI_ERR_ARG,
                 "recvcounts is a null pointer");
    EXPECT_ERROR(MPI_Allgatherv(MPI_IN_PLACE, 1, MPI_INT, &out, negative, NULL, MPI_INT, WORLD),
                 MPI_ERR_ARG, "displs is a null pointer");
    EXPECT_ERROR(MPI_Reduce_scatter(data, &out, negative, MPI_INT, MPI_SUM, WORLD), MPI_ERR_COUNT,
                 "recvcounts[0] = -1");
    EXPECT_ERROR(MPI_Neighbor_allgather(data, 1, MPI_INT, &out, 1, MPI_INT, WORLD),
                 MPI_ERR_TOPOLOGY, "no topology");
    EXPECT_ERROR(MPIX_Barrier_ranks(2, (int[]){0, 0}, WORLD), MPI_ERR_RANK,
                 "ranks[1] = 0 is listed twice");

    int *ones = new_ints(size);
    MPI_Datatype *garbage = malloc(size * sizeof *garbage);
    for (int peer = 0; peer < size; peer++) {
        ones[peer] = 1;
        garbage[peer] = (MPI_Datatype)0xdeadbeef;
    }
    EXPECT_ERROR(MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, data, ones, ones, garbage, WORLD),
                 MPI_ERR_TYPE, "recvtypes[0] = 0xdeadbeef");
    free(garbage);

    int *all = new_ints(size + 1);
    EXPECT_ERROR(MPI_Allgather(data, 2, MPI_INT, all, 1, MPI_INT, WORLD), MPI_ERR_TRUNCATE,
                 "sends 8 bytes");
    EXPECT_EQ(all[size], -1);
}

static void groups_and_topologies(void)
{
    MPI_Group group, made;
    MPI_Comm comm;
    MPI_Comm_group(WORLD, &group);
    EXPECT_ERROR(MPI_Group_incl(group, 1, (int[]){99}, &made), MPI_ERR_RANK, "ranks[0] = 99");
    EXPECT_ERROR(MPI_Group_range_incl(group, 1, (int[][3]){{0, 0, 0}}, &made), MPI_ERR_ARG,
                 "ranges[0]");
    EXPECT_ERROR(MPI_Group_range_incl(group, 1, (int[][3]){{0, INT_MAX, 1}}, &made), MPI_ERR_RANK,
                 "ranges[0]");
    MPI_Group_free(&group);
    EXPECT_ERROR(MPI_Comm_split(WORLD, -4, 0, &comm), MPI_ERR_ARG, "color = -4");
    EXPECT_ERROR(MPI_Comm_remote_size(WORLD, &out), MPI_ERR_COMM, "must be an intercommunicator");
    EXPECT_ERROR(MPI_Cart_create(WORLD, 2, (int[]){65536, 65536}, data, 0, &comm), MPI_ERR_ARG,
                 "grid of 4294967296 ranks");
    EXPECT_ERROR(MPI_Dims_create(7, 2, (int[]){2, 0}), MPI_ERR_DIMS, "dims[0] = 2");
    EXPECT_ERROR(MPI_Cart_coords(WORLD, 0, 1, data), MPI_ERR_TOPOLOGY, "MPI_Cart_create");
    EXPECT_ERROR(MPI_Comm_set_attr(WORLD, MPI_TAG_UB, NULL), MPI_ERR_KEYVAL, "read-only");
    EXPECT_ERROR(MPI_Comm_get_attr(WORLD, 123456, &group, &out), MPI_ERR_KEYVAL, "123456");
    EXPECT_ERROR(MPI_Info_set(MPI_INFO_NULL, "a", "b"), MPI_ERR_INFO, "MPI_INFO_NULL");
    EXPECT_ERROR(MPI_Init(NULL, NULL), MPI_ERR_OTHER, "initialized already");
}

static void datatypes(void)
{
    MPI_Datatype type, next;
    int position = 1;
    EXPECT_ERROR(MPI_Type_vector(1, -2, 1, MPI_INT, &type), MPI_ERR_ARG, "blocklength = -2");
    EXPECT_ERROR(MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0},
                                        (MPI_Datatype[]){MPI_DATATYPE_NULL}, &type),
                 MPI_ERR_TYPE, "array_of_types[0]");
    EXPECT_ERROR(MPI_Type_create_subarray(1, (int[]){4}, (int[]){3}, (int[]){2}, MPI_ORDER_C,
                                          MPI_INT, &type),
                 MPI_ERR_ARG, "array_of_starts[0] = 2");
    EXPECT_ERROR(MPI_Type_create_hvector(INT_MAX, 1, INTPTR_MAX / 4, MPI_INT, &type), MPI_ERR_ARG,
                 "would not fit");
    EXPECT_ERROR(
        MPI_Type_create_indexed_block_c(2, 1, (MPI_Count[]){0, INT64_MAX / 2}, MPI_INT, &type),
        MPI_ERR_ARG, "would not fit");
    EXPECT_ERROR(MPI_Pack(data, 1, MPI_INT, &out, 4, &position, WORLD), MPI_ERR_TRUNCATE,
                 "outsize = 4");
    EXPECT_ERROR(MPI_Unpack(&out, 4, &position, data, 1, MPI_INT, WORLD), MPI_ERR_TRUNCATE,
                 "insize = 4");

    int error, depth = 1;
    MPI_Type_dup(MPI_INT, &type);
    for (; (error = MPI_Type_dup(type, &next)) == MPI_SUCCESS; depth++, type = next)
        MPI_Type_free(&type);
    EXPECT_ERROR(error, MPI_ERR_TYPE, "at most 2000 deep");
    EXPECT_EQ(depth, 2000);
    MPI_Type_free(&type);
}

void run_tests(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    message_names_rank_call_argument_and_value();
    point_to_point();
    handles();
    collectives();
    groups_and_topologies();
    datatypes();
}
