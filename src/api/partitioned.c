/* Partitioned communication. */
#include "p2p/partitioned.h"

#include <stdckdint.h>

#include "api/legs.h"

static int create(struct call call, bool sends, const void *buf, int partitions, MPI_Count count,
                  MPI_Datatype datatype, int peer, int tag, MPI_Comm comm, MPI_Info info,
                  MPI_Request *request)
{
    struct comm *on = ARG_COMM(&call, comm);
    ARG_NOT_NEGATIVE(&call, partitions);
    ARG_COUNT(&call, count);
    REQUIRE(&call, !ckd_mul(&count, count, partitions), MPI_ERR_COUNT,
            "count times partitions = %d is more than any memory holds", partitions);
    struct leg leg;
    leg.buffer = ARG_BUFFER(&call, buf, count, datatype);
    leg.route = arg_route(&call, on, sends ? "dest" : "source", peer, "tag", tag, false);
    arg_hints(&call, info);
    ARG_POINTER(&call, request);
    if (call_ok(&call))
        call.error = request_issue(
            (sends ? partitioned_send_request : partitioned_receive_request)(&leg, partitions),
            true, request);
    return call_end(&call);
}

API(MPI_Psend_init)(const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype,
                    int dest, int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    return create(CALL, true, buf, partitions, count, datatype, dest, tag, comm, info, request);
}

API(MPI_Precv_init)(void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int source,
                    int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request)
{
    return create(CALL, false, buf, partitions, count, datatype, source, tag, comm, info, request);
}

static struct request *arg_partition(struct call *call, MPI_Request request, int partition,
                                     bool sends)
{
    struct request *found = arg_request(call, &request);
    REQUIRE(call, partitioned_count(found, sends), MPI_ERR_REQUEST,
            "request is not from %s, or has no partitions",
            sends ? "MPI_Psend_init" : "MPI_Precv_init");
    REQUIRE(call, partition >= 0 && partition < partitioned_count(found, sends), MPI_ERR_ARG,
            "partition = %d, but the request has %d", partition, partitioned_count(found, sends));
    return found;
}

static void mark_ready(struct call *call, int partition, MPI_Request request)
{
    struct request *found = arg_partition(call, request, partition, true);
    REQUIRE(call, found->active, MPI_ERR_REQUEST, "request needs MPI_Start first");
    if (call_ok(call))
        call->error = partitioned_mark_ready(found, partition);
}

API(MPI_Pready)(int partition, MPI_Request request)
{
    struct call call = CALL;
    mark_ready(&call, partition, request);
    return call_end(&call);
}

API(MPI_Pready_range)(int partition_low, int partition_high, MPI_Request request)
{
    struct call call = CALL;
    for (int partition = partition_low; partition <= partition_high && call_ok(&call); partition++)
        mark_ready(&call, partition, request);
    return call_end(&call);
}

API(MPI_Pready_list)(int length, const int array_of_partitions[], MPI_Request request)
{
    struct call call = CALL;
    ARG_NOT_NEGATIVE(&call, length);
    ARG_ARRAY(&call, array_of_partitions, length);
    for (int i = 0; i < length && call_ok(&call); i++)
        mark_ready(&call, array_of_partitions[i], request);
    return call_end(&call);
}

API(MPI_Parrived)(MPI_Request request, int partition, int *flag)
{
    struct call call = CALL;
    struct request *found =
        request == MPI_REQUEST_NULL ? NULL : arg_partition(&call, request, partition, false);
    CALL_REPORT(&call, flag,
                !found || !found->active || request_is_complete(found) ||
                    (wait_poll() && request_is_complete(found)));
    return call_end(&call);
}
