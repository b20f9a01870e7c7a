/* What the entry points of all collectives share: their six forms, and checks on their blocks. */
#pragma once

#include "api/argument.h"
#include "diagnose/watched.h"

/* A collective call as it is being checked and described. */
struct form {
    struct call call;
    enum {
        FORM_BLOCKING,
        FORM_NONBLOCKING,
        FORM_PERSISTENT,
    } mode;
    MPI_Info info;
    MPI_Request *request;
    struct collective *collective; /* apart, so that the rest can stay in registers */
};

#define FORM(...) (&(struct form){CALL, __VA_ARGS__, .collective = &(struct collective){0}})

/*
 * Defines the blocking, nonblocking and persistent entry points, whose shared `body` takes a struct
 * form and then the remaining arguments. PARAMETERS is as for API_AND_LARGE.
 */
#define FORMS_OF_SIZE(blocking, nonblocking, suffix, attribute, parameters, body, ...) \
    API_RETURNING(attribute int, blocking##suffix)(parameters)                         \
    {                                                                                  \
        return body(FORM(FORM_BLOCKING), __VA_ARGS__);                                 \
    }                                                                                  \
    API(nonblocking##suffix)(parameters, MPI_Request * request)                        \
    {                                                                                  \
        return body(FORM(FORM_NONBLOCKING, .request = request), __VA_ARGS__);          \
    }                                                                                  \
    API(blocking##_init##suffix)(parameters, MPI_Info info, MPI_Request * request)     \
    {                                                                                  \
        return body(FORM(FORM_PERSISTENT, info, request), __VA_ARGS__);                \
    }

/* The form that programs call most gets a body of its own. */
#define FORMS(blocking, nonblocking, PARAMETERS, ...)                                    \
    FORMS_OF_SIZE(blocking, nonblocking, , FLATTENED, PARAMETERS(int, int), __VA_ARGS__) \
    FORMS_OF_SIZE(blocking, nonblocking, _c, , PARAMETERS(MPI_Count, MPI_Aint), __VA_ARGS__)

/* One side's arguments, as the user gave them. */
struct side {
    struct buffer_names names;
    const char *displacements_name;
    const void *start;
    int64_t count;
    MPI_Datatype type;
    bool varies; /* the arrays below apply, and not `count` */
    struct numbers counts, displacements;
    bool has_types;
    const MPI_Datatype *types;
};

#define SIDE(start_, count_, type_) \
    (&(struct side){                \
        {#start_, #count_, #type_}, .start = (start_), .count = (count_), .type = (type_)})
#define SIDE_V(start_, counts_, displacements_, type_) \
    (&(struct side){{#start_, #counts_, #type_},       \
                    #displacements_,                   \
                    start_,                            \
                    .type = (type_),                   \
                    .varies = true,                    \
                    NUMBERS(counts_),                  \
                    NUMBERS(displacements_)})
#define SIDE_W(start_, counts_, displacements_, types_) \
    (&(struct side){{#start_, #counts_, #types_},       \
                    #displacements_,                    \
                    start_,                             \
                    .varies = true,                     \
                    NUMBERS(counts_),                   \
                    NUMBERS(displacements_),            \
                    true,                               \
                    types_})

/* What this rank does in a collective with a root. */
struct role {
    bool is_root;
    bool is_leaf; /* exchanges a block with the root. An intracommunicator's root does too. */
};

static inline struct comm *form_begin(struct form *form, enum collective_kind kind, MPI_Comm comm)
{
    form->collective->kind = kind;
    return form->collective->comm = ARG_COMM(&form->call, comm);
}

static inline struct role form_root(struct form *form, int root)
{
    const struct comm *comm = form->collective->comm;
    form->collective->root = root;
    bool is_inter = call_ok(&form->call) && comm_is_inter(comm);
    if (is_inter && (root == MPI_ROOT || root == MPI_PROC_NULL))
        return (struct role){.is_root = root == MPI_ROOT};
    arg_rank(&form->call, "root", root, comm, MPI_ERR_ROOT);
    if (!call_ok(&form->call))
        return (struct role){0};
    return (struct role){!is_inter && root == comm->rank, true};
}

/* Whether `start` is MPI_IN_PLACE, and may be. If it may not, the check on its buffer says so. */
static inline bool form_in_place(struct form *form, const void *start, bool allowed)
{
    return form->collective->in_place = start == MPI_IN_PLACE && allowed && call_ok(&form->call) &&
                                        !comm_is_inter(form->collective->comm);
}

/*
 * A side that is one block, and one with a block for each of `peers`. They fill zeroed blocks in
 * place: a copy of those would have to wait for the stores of the last collective.
 */
static inline void form_block(struct form *form, const struct side *side, struct blocks *block)
{
    block->buffer = arg_buffer(&form->call, &side->names, side->start, side->count, side->type);
}

void form_varying_blocks(struct call *call, const struct side *side, int peers,
                         struct blocks *blocks);

static inline void form_blocks(struct form *form, const struct side *side, int peers,
                               struct blocks *blocks)
{
    blocks->consecutive = true;
    if (side->varies) {
        form_varying_blocks(&form->call, side, peers, blocks);
        return;
    }
    form_block(form, side, blocks);
    if (call_ok(&form->call) && unlikely(settings.check)) {
        struct buffer all = buffer_slice(&blocks->buffer, 0, side->count * peers);
        storage_check(&all, side->names.start);
    }
}

/* Rejects what the user should have said with MPI_IN_PLACE. */
static inline void form_distinct(struct form *form, struct buffer send, struct buffer receive)
{
    REQUIRE(&form->call,
            send.base != receive.base || send.type != receive.type || send.count != receive.count ||
                buffer_size(&send) == 0 || form->collective->in_place,
            MPI_ERR_BUFFER, "sendbuf and recvbuf are the same memory, %p; use MPI_IN_PLACE",
            send.base);
}

/* Both sides of a reduction. `sends` and `receives` say which of the buffers this rank uses. */
static inline void form_reduction(struct form *form, const void *sendbuf, void *recvbuf,
                                  MPI_Count count, MPI_Datatype datatype, MPI_Op op, bool sends,
                                  bool receives)
{
    struct call *call = &form->call;
    struct buffer *input = &form->collective->send.buffer;
    struct buffer *output = &form->collective->receive.buffer;
    bool in_place = form_in_place(form, sendbuf, receives);
    if (receives)
        *output = ARG_BUFFER(call, recvbuf, count, datatype);
    *input = sends && !in_place ? ARG_BUFFER(call, sendbuf, count, datatype) : *output;
    if (sends && receives)
        form_distinct(form, *input, *output);
    form->collective->op = arg_op(call, op, input->type);
}

/* Runs the collective, or makes its request. */
static inline int form_end(struct form *form)
{
    struct call *call = &form->call;
    if (form->mode == FORM_PERSISTENT)
        arg_hints(call, form->info);
    arg_array(call, "request", form->request, form->mode != FORM_BLOCKING);
    const struct collective *what = form->collective;
    if (call_ok(call) && form->mode == FORM_BLOCKING)
        call->error =
            unlikely(settings.watched) ? watched_collective_run(what) : collective_run(what);
    else if (call_ok(call))
        call->error = request_issue(unlikely(settings.watched) ? watched_collective_request(what)
                                                               : collective_request(what),
                                    form->mode == FORM_PERSISTENT, form->request);
    return call_end(call);
}
