/*
 * Checks on arguments, one for each kind. The upper-case forms take the name for the message from
 * the parameter itself, which is why parameters are named as in the standard.
 */
#pragma once

#include "api/call.h"
#include "base/settings.h"
#include "datatype/op.h"
#include "diagnose/storage.h"
#include "runtime/runtime.h"

#define ARG_COMM(call, handle) arg_comm(call, #handle, handle)
#define ARG_INTRACOMM(call, handle) arg_comm_of_kind(call, #handle, handle, false)
#define ARG_INTERCOMM(call, handle) arg_comm_of_kind(call, #handle, handle, true)
#define ARG_GROUP(call, handle) ((struct group *)arg_handle(call, #handle, handle, HANDLE_GROUP))
#define ARG_INFO(call, handle) ((struct info *)arg_handle(call, #handle, handle, HANDLE_INFO))
#define ARG_TYPE(call, handle) arg_type(call, #handle, handle)
#define ARG_POINTER(call, pointer) arg_array(call, #pointer, pointer, 1)
#define ARG_ARRAY(call, array, count) arg_array(call, #array, array, count)
#define ARG_COUNT(call, count) arg_not_negative(call, #count, count, MPI_ERR_COUNT)
#define ARG_NOT_NEGATIVE(call, value) arg_not_negative(call, #value, value, MPI_ERR_ARG)
#define ARG_RANK(call, rank, comm) arg_rank(call, #rank, rank, comm, MPI_ERR_RANK)
#define ARG_TAG(call, tag) arg_tag(call, #tag, tag)
#define ARG_BUFFER(call, start, count, type) \
    arg_buffer(call, &(const struct buffer_names){#start, #count, #type}, start, count, type)

struct buffer_names {
    const char *start, *count, *type;
};

/* "name[index]", for messages about one item of an array. Valid until the next call. */
COLD const char *arg_item_name(const char *name, int64_t index);

/* "MPI_COMM_NULL", if `handle` is the null one of its kind; otherwise NULL. */
const char *arg_null_name(const void *handle, enum handle_kind kind);

/* These describe what is wrong, and return the error class, which is never MPI_SUCCESS. */
COLD int arg_explain_phase(void);
COLD int arg_explain_handle(const char *name, const void *handle, enum handle_kind kind);
COLD int arg_explain_buffer(const char *start_name, const char *count_name, const char *type_name,
                            const void *start, int64_t count, MPI_Datatype type);

static inline void call_reject(struct call *call, int error)
{
    if (error == MPI_SUCCESS)
        unreachable();
    call->error = error;
}

/* Calls that take a handle need not ask this: outside MPI's lifetime no handle is valid. */
static inline void arg_running(struct call *call)
{
    if (call_ok(call) && runtime.phase != RUNTIME_RUNNING)
        call_reject(call, arg_explain_phase());
}

static inline void *arg_handle(struct call *call, const char *name, const void *handle,
                               enum handle_kind kind)
{
    void *object = handle_find(handle, kind);
    if (call_ok(call) && unlikely(!object))
        call_reject(call, arg_explain_handle(name, handle, kind));
    return object;
}

/* The call's first communicator is the one whose handler gets its errors. */
static inline struct comm *arg_comm(struct call *call, const char *name, MPI_Comm handle)
{
    struct comm *comm = arg_handle(call, name, handle, HANDLE_COMM);
    if (!call->comm)
        call->comm = comm;
    return comm;
}

static inline struct comm *arg_comm_of_kind(struct call *call, const char *name, MPI_Comm handle,
                                            bool inter)
{
    struct comm *comm = arg_comm(call, name, handle);
    REQUIRE(call, comm_is_inter(comm) == inter, MPI_ERR_COMM, "%s must %s an intercommunicator",
            name, inter ? "be" : "not be");
    return comm;
}

/*
 * A window, file or session. Each begins with a pointer to a communicator of its own, which has the
 * owner's handle and keeps its error handler, attributes and name. That becomes the call's.
 */
static inline void *arg_owner(struct call *call, const char *name, const void *handle,
                              enum handle_kind kind)
{
    struct comm **owner = arg_handle(call, name, handle, kind);
    if (owner && !call->comm)
        call->comm = *owner;
    return owner;
}

/* The communicator that stands for an object of any of those four kinds. */
struct comm *arg_comm_of(struct call *call, void *handle, enum handle_kind kind);

/* NULL for MPI_INFO_NULL. */
static inline struct info *arg_hints(struct call *call, MPI_Info info)
{
    return info == MPI_INFO_NULL ? NULL : ARG_INFO(call, info);
}

/* The topology of `comm`, which must be of this kind. */
static inline const struct topology *arg_topology(struct call *call, MPI_Comm comm, int kind)
{
    const struct comm *found = ARG_COMM(call, comm);
    REQUIRE(call, found->topology && found->topology->kind == kind, MPI_ERR_TOPOLOGY,
            "%s was not made by %s", comm_label(found),
            kind == MPI_CART    ? "MPI_Cart_create"
            : kind == MPI_GRAPH ? "MPI_Graph_create"
                                : "MPI_Dist_graph_create");
    return call_ok(call) ? found->topology : NULL;
}

/* A type that the program has freed lives on while another is built on it. */
static inline bool type_is_usable(const struct datatype *type)
{
    return type && (type->permanent || type->user_refs);
}

static inline struct datatype *arg_type(struct call *call, const char *name, MPI_Datatype handle)
{
    struct datatype *type = arg_handle(call, name, handle, HANDLE_DATATYPE);
    REQUIRE(call, type_is_usable(type), MPI_ERR_TYPE, "%s has been freed", name);
    return type;
}

static inline void arg_array(struct call *call, const char *name, const void *array, int64_t count)
{
    REQUIRE(call, array || count <= 0, MPI_ERR_ARG, "%s is a null pointer", name);
}

static inline void arg_not_negative(struct call *call, const char *name, int64_t value, int class)
{
    if (call_ok(call) && unlikely(value < 0))
        call_reject(call, error_set(class, "%s = %" PRId64 " is negative", name, value));
}

/* A rank that `comm` sends to. */
static inline void arg_rank(struct call *call, const char *name, int rank, const struct comm *comm,
                            int class)
{
    if (call_ok(call) && unlikely((unsigned)rank >= (unsigned)comm->peer_count))
        call_reject(call, error_set(class, "%s = %d, but %s has only ranks 0 to %d", name, rank,
                                    comm_label(comm), comm->peer_count - 1));
}

static inline void arg_tag(struct call *call, const char *name, int tag)
{
    REQUIRE(call, (unsigned)tag <= (unsigned)match_bits.tag_max, MPI_ERR_TAG,
            "%s = %d, but tags go from 0 to %d", name, tag, match_bits.tag_max);
}

/* No data lives in the first page, which holds NULL and MPI_IN_PLACE. */
static inline bool buffer_has_address(const struct buffer *buffer)
{
    return likely((uintptr_t)buffer_lowest_byte(buffer) >= 4096) || buffer_size(buffer) == 0;
}

static inline bool count_is_valid(int64_t count, const struct datatype *type)
{
    return type && type->committed && (uint64_t)count <= (uint64_t)type->max_count;
}

static inline bool buffer_is_valid(const struct buffer *buffer)
{
    return count_is_valid(buffer->count, buffer->type) && buffer_has_address(buffer);
}

static ALWAYS_INLINE struct buffer arg_buffer(struct call *call, const struct buffer_names *names,
                                              const void *start, int64_t count, MPI_Datatype type)
{
    struct buffer buffer = {(void *)start, count, handle_find(type, HANDLE_DATATYPE), NULL};
    if (call_ok(call) && unlikely(!buffer_is_valid(&buffer))) {
        /* Programs pass no type where they pass no data, and other MPIs let them. */
        if (count == 0 && type == MPI_DATATYPE_NULL && runtime.phase == RUNTIME_RUNNING)
            return buffer_of_bytes(start, 0);
        call_reject(
            call, arg_explain_buffer(names->start, names->count, names->type, start, count, type));
    }
    if (call_ok(call))
        buffer_locate(&buffer);
    if (call_ok(call) && unlikely(settings.check)) {
        struct buffer copy = buffer; /* so that the original can stay in registers */
        storage_check(&copy, names->start);
    }
    return buffer;
}

/* One that suits objects of this kind, or with HANDLE_UNUSED any. */
struct errhandler *arg_errhandler_for(struct call *call, MPI_Errhandler errhandler,
                                      enum handle_kind kind);

/* Its communicator becomes the call's. */
struct request *arg_request(struct call *call, const MPI_Request *request);

/* An operator that can reduce `type`. */
static inline struct op *arg_op(struct call *call, MPI_Op op, const struct datatype *type)
{
    struct op *found = arg_handle(call, "op", op, HANDLE_OP);
    REQUIRE(call, op_takes(found, type), MPI_ERR_OP, "op = %s is not defined for %s", found->name,
            datatype_label(type));
    return found;
}

/* `count` distinct ranks, each below `size`. */
void arg_distinct_ranks(struct call *call, const int *ranks, int count, int size);

/* For a call that only reports a value. */
#define CALL_REPORT(call, place, value) \
    do {                                \
        ARG_POINTER(call, place);       \
        if (call_ok(call))              \
            *(place) = (value);         \
    } while (0)

/* Copies as much of `text` as `room` bytes hold, and its length, with the null checks. */
void call_report_string(struct call *call, char *place, int *resultlen, size_t room,
                        const char *text);
