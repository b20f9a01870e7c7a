/* Reductions, scans, and their operators. */
#include <stdckdint.h>

#include "api/collective_forms.h"

static int reduce(struct form *form, const void *sendbuf, void *recvbuf, MPI_Count count,
                  MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm)
{
    form_begin(form, COLL_REDUCE, comm);
    struct role role = form_root(form, root);
    if (role.is_root || role.is_leaf)
        form_reduction(form, sendbuf, recvbuf, count, datatype, op, role.is_leaf, role.is_root);
    return form_end(form);
}

static int reduce_for_all(struct form *form, enum collective_kind kind, const void *sendbuf,
                          void *recvbuf, MPI_Count count, MPI_Datatype datatype, MPI_Op op,
                          MPI_Comm comm)
{
    const struct comm *on = form_begin(form, kind, comm);
    if (kind != COLL_ALLREDUCE)
        ARG_INTRACOMM(&form->call, comm);
    if (call_ok(&form->call))
        form_reduction(form, sendbuf, recvbuf, count, datatype, op, true,
                       kind != COLL_EXSCAN || on->rank > 0 || recvbuf);
    return form_end(form);
}

#define VECTORS(count_t) \
    const void *sendbuf, void *recvbuf, count_t count, MPI_Datatype datatype, MPI_Op op
#define REDUCE(count_t, displacement_t) VECTORS(count_t), int root, MPI_Comm comm
#define FOR_ALL(count_t, displacement_t) VECTORS(count_t), MPI_Comm comm

FORMS(MPI_Reduce, MPI_Ireduce, REDUCE, reduce, sendbuf, recvbuf, count, datatype, op, root, comm)
FORMS(MPI_Allreduce, MPI_Iallreduce, FOR_ALL, reduce_for_all, COLL_ALLREDUCE, sendbuf, recvbuf,
      count, datatype, op, comm)
FORMS(MPI_Scan, MPI_Iscan, FOR_ALL, reduce_for_all, COLL_SCAN, sendbuf, recvbuf, count, datatype,
      op, comm)
FORMS(MPI_Exscan, MPI_Iexscan, FOR_ALL, reduce_for_all, COLL_EXSCAN, sendbuf, recvbuf, count,
      datatype, op, comm)

/* `counts` is NULL in the block form, where every rank gets `recvcount`. */
static int reduce_scatter(struct form *form, const void *sendbuf, void *recvbuf,
                          const struct numbers *counts, MPI_Count recvcount, MPI_Datatype datatype,
                          MPI_Op op, MPI_Comm comm)
{
    struct call *call = &form->call;
    const struct comm *on = form_begin(form, COLL_REDUCE_SCATTER, comm);
    struct blocks *shares = &form->collective->receive;
    shares->buffer.count = recvcount;
    if (counts) {
        arg_array(call, "recvcounts", counts->values, 1);
        shares->counts = *counts;
    }
    MPI_Count total = 0;
    for (int rank = 0; call_ok(call) && rank < on->size; rank++) {
        int64_t count = blocks_count(shares, rank);
        REQUIRE(call, count >= 0 && !ckd_add(&total, total, count), MPI_ERR_COUNT,
                "%s = %" PRId64 " is %s", counts ? arg_item_name("recvcounts", rank) : "recvcount",
                count, count < 0 ? "negative" : "too large");
        if (rank == on->rank)
            recvcount = count;
    }
    shares->buffer = ARG_BUFFER(call, recvbuf, recvcount, datatype);
    struct buffer *input = &form->collective->send.buffer;
    *input = form_in_place(form, sendbuf, true) ? ARG_BUFFER(call, recvbuf, total, datatype)
                                                : ARG_BUFFER(call, sendbuf, total, datatype);
    if (call_ok(call))
        form_distinct(form, buffer_slice(input, 0, recvcount), shares->buffer);
    form->collective->op = arg_op(call, op, input->type);
    return form_end(form);
}

#define SHARES(count_t, displacement_t)                                                    \
    const void *sendbuf, void *recvbuf, const count_t recvcounts[], MPI_Datatype datatype, \
        MPI_Op op, MPI_Comm comm
#define EQUAL_SHARES(count_t, displacement_t)                                                \
    const void *sendbuf, void *recvbuf, count_t recvcount, MPI_Datatype datatype, MPI_Op op, \
        MPI_Comm comm

FORMS(MPI_Reduce_scatter, MPI_Ireduce_scatter, SHARES, reduce_scatter, sendbuf, recvbuf,
      &NUMBERS(recvcounts), 0, datatype, op, comm)
FORMS(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, EQUAL_SHARES, reduce_scatter, sendbuf,
      recvbuf, NULL, recvcount, datatype, op, comm)

static int reduce_local(struct call call, const void *inbuf, void *inoutbuf, MPI_Count count,
                        MPI_Datatype datatype, MPI_Op op)
{
    struct buffer in = ARG_BUFFER(&call, inbuf, count, datatype);
    struct buffer inout = ARG_BUFFER(&call, inoutbuf, count, datatype);
    REQUIRE(&call, inbuf != inoutbuf || count == 0, MPI_ERR_BUFFER,
            "inbuf and inoutbuf are the same memory, %p", inbuf);
    const struct op *found = arg_op(&call, op, in.type);
    if (call_ok(&call))
        op_accumulate(found, &in, &inout);
    return call_end(&call);
}

#define LOCAL(count_t, displacement_t) \
    const void *inbuf, void *inoutbuf, count_t count, MPI_Datatype datatype, MPI_Op op

API_AND_LARGE(MPI_Reduce_local, LOCAL, reduce_local(CALL, inbuf, inoutbuf, count, datatype, op))

static int create_op(struct call call, MPI_User_function *function,
                     MPI_User_function_c *large_function, int commute, MPI_Op *op)
{
    arg_running(&call);
    REQUIRE(&call, function || large_function, MPI_ERR_ARG, "user_fn is a null pointer");
    CALL_REPORT(&call, op, op_create(function, large_function, commute));
    return call_end(&call);
}

API(MPI_Op_create)(MPI_User_function *user_fn, int commute, MPI_Op *op)
{
    return create_op(CALL, user_fn, NULL, commute, op);
}

API(MPI_Op_create_c)(MPI_User_function_c *user_fn, int commute, MPI_Op *op)
{
    return create_op(CALL, NULL, user_fn, commute, op);
}

API(MPI_Op_free)(MPI_Op *op)
{
    struct call call = CALL;
    ARG_POINTER(&call, op);
    struct op *found = call_ok(&call) ? arg_handle(&call, "*op", *op, HANDLE_OP) : NULL;
    REQUIRE(&call, op_is_users(found), MPI_ERR_OP, "%s is predefined and cannot be freed",
            found->name);
    if (call_ok(&call)) {
        handle_close(*op);
        op_release(found);
        *op = MPI_OP_NULL;
    }
    return call_end(&call);
}

API(MPI_Op_commutative)(MPI_Op op, int *commute)
{
    struct call call = CALL;
    const struct op *found = arg_handle(&call, "op", op, HANDLE_OP);
    CALL_REPORT(&call, commute, found->commutative);
    return call_end(&call);
}
