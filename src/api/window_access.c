/* Puts, gets and accumulates. */
#include "api/legs.h"
#include "api/windows.h"
#include "diagnose/watched.h"

/* A buffer of the origin's, as the program gives it. */
struct local {
    const void *addr;
    MPI_Count count;
    MPI_Datatype datatype;
};

struct target {
    int rank;
    MPI_Aint disp;
    MPI_Count count;
    MPI_Datatype datatype;
    MPI_Win win;
};

#define ORIGIN ((struct local){origin_addr, origin_count, origin_datatype})
#define RESULT ((struct local){result_addr, result_count, result_datatype})
#define TARGET ((struct target){target_rank, target_disp, target_count, target_datatype, win})
#define NO_REQUEST NOW(NULL)

static const struct buffer_names origin_names = {"origin_addr", "origin_count", "origin_datatype"};
static const struct buffer_names result_names = {"result_addr", "result_count", "result_datatype"};
static const struct buffer_names target_names = {"", "target_count", "target_datatype"};

static ALWAYS_INLINE struct buffer arg_local(struct call *call, const struct buffer_names *names,
                                             struct local local)
{
    return arg_buffer(call, names, local.addr, local.count, local.datatype);
}

/* A count and a type that are at no address yet. */
static ALWAYS_INLINE struct buffer arg_target_buffer(struct call *call,
                                                     const struct buffer_names *names,
                                                     MPI_Count count, MPI_Datatype datatype)
{
    if (count == 0 && datatype == MPI_DATATYPE_NULL)
        return buffer_of_bytes(NULL, 0);
    struct datatype *type = handle_find(datatype, HANDLE_DATATYPE);
    if (call_ok(call) && !count_is_valid(count, type))
        call_reject(call, arg_explain_buffer(names->start, names->count, names->type, NULL, count,
                                             datatype));
    return type ? (struct buffer){.count = count, .type = type} : buffer_of_bytes(NULL, 0);
}

static ALWAYS_INLINE struct access arg_access(struct call *call, const struct buffer_names *names,
                                              struct target target, struct action action)
{
    MPI_Win win = target.win;
    struct win *window = ARG_WIN(call, win);
    arg_target(call, "target_rank", target.rank, window);
    if (call_ok(call) && window->flavor != MPI_WIN_FLAVOR_DYNAMIC && target.rank != MPI_PROC_NULL)
        arg_not_negative(call, "target_disp", target.disp, MPI_ERR_DISP);
    return (struct access){
        .window = window,
        .rank = target.rank,
        .action = action,
        .operand = buffer_of_bytes(NULL, 0),
        .result = buffer_of_bytes(NULL, 0),
        .displacement = target.disp,
        .target = arg_target_buffer(call, names, target.count, target.datatype),
    };
}

static ALWAYS_INLINE void arg_fits(struct call *call, const char *from_name,
                                   const struct buffer *from, const char *to_name,
                                   const struct buffer *to)
{
    REQUIRE(call, buffer_size(from) <= buffer_size(to), MPI_ERR_TRUNCATE,
            "the %s's %" PRId64 " of %s are %" PRId64 " bytes, but the %s's %" PRId64
            " of %s hold only %" PRId64,
            from_name, from->count, datatype_label(from->type), buffer_size(from), to_name,
            to->count, datatype_label(to->type), buffer_size(to));
}

static ALWAYS_INLINE int finish(struct call *call, const struct access *access,
                                struct ending ending)
{
    bool moves = access->rank != MPI_PROC_NULL;
    if (moves && access->action.effect != EFFECT_SWAP_IF_EQUAL)
        arg_fits(call, "origin", &access->operand, "target", &access->target);
    if (moves && access->action.fetches)
        arg_fits(call, "target", &access->target, access->action.atomic ? "result" : "origin",
                 &access->result);
    arg_ending(call, ending);
    if (call_ok(call))
        call->error = access_start(access, ending.request);
    if (call_ok(call) && unlikely(settings.watched))
        watched_access(access, ending.request);
    return call_end(call);
}

static ALWAYS_INLINE int put(struct call call, struct local origin, struct target target,
                             struct ending ending)
{
    struct access access =
        arg_access(&call, &target_names, target, (struct action){.effect = EFFECT_REPLACE});
    access.operand = arg_local(&call, &origin_names, origin);
    return finish(&call, &access, ending);
}

static ALWAYS_INLINE int get(struct call call, struct local origin, struct target target,
                             struct ending ending)
{
    struct access access =
        arg_access(&call, &target_names, target, (struct action){.fetches = true});
    access.result = arg_local(&call, &origin_names, origin);
    return finish(&call, &access, ending);
}

static const struct datatype *arg_element(struct call *call, const char *name,
                                          const struct buffer *buffer)
{
    const struct datatype *element = call_ok(call) ? action_element_of(buffer->type) : NULL;
    REQUIRE(call, element, MPI_ERR_TYPE, "%s mixes predefined types, so op cannot combine it",
            name);
    return element;
}

/* Completes the action, once the operand and the target are known. */
static void arg_operator(struct call *call, struct access *access, MPI_Op op)
{
    const struct op *found = arg_handle(call, "op", op, HANDLE_OP);
    REQUIRE(call, !op_is_users(found), MPI_ERR_OP, "op is a user's, but must be predefined");
    REQUIRE(call, op != MPI_NO_OP || access->action.fetches, MPI_ERR_OP,
            "op = MPI_NO_OP is only for calls that have a result");
    if (!call_ok(call) || buffer_size(&access->operand) == 0 || buffer_size(&access->target) == 0)
        return;
    access->action.effect = op == MPI_REPLACE ? EFFECT_REPLACE : EFFECT_COMBINE;
    if (op == MPI_REPLACE)
        return;

    const struct datatype *ours = arg_element(call, "origin_datatype", &access->operand);
    const struct datatype *theirs = arg_element(call, "target_datatype", &access->target);
    arg_op(call, op, theirs);
    REQUIRE(call, ours->basic->element == theirs->basic->element, MPI_ERR_TYPE,
            "origin_datatype is made of %s, but target_datatype of %s", ours->basic->name,
            theirs->basic->name);
    if (call_ok(call)) {
        access->action.operation = found->operation;
        access->action.element = theirs->basic->element;
        access->action.element_size = (int)datatype_size(theirs);
    }
}

/* `result` is NULL if the call has none. */
FLATTENED static int accumulate(struct call call, struct local origin, const struct local *result,
                                struct target target, MPI_Op op, struct ending ending)
{
    struct access access = arg_access(&call, &target_names, target,
                                      (struct action){.atomic = true, .fetches = result});
    if (op != MPI_NO_OP)
        access.operand = arg_local(&call, &origin_names, origin);
    if (result)
        access.result = arg_local(&call, &result_names, *result);
    arg_operator(&call, &access, op);
    return finish(&call, &access, ending);
}

#define BUFFER(name, COUNT) void *name##_addr, COUNT name##_count, MPI_Datatype name##_datatype
#define PLACE(COUNT) \
    int target_rank, MPI_Aint target_disp, COUNT target_count, MPI_Datatype target_datatype

#define GET(COUNT, DISPLACEMENT) BUFFER(origin, COUNT), PLACE(COUNT), MPI_Win win
#define RGET(COUNT, DISPLACEMENT) GET(COUNT, DISPLACEMENT), MPI_Request *request
API_AND_LARGE(MPI_Get, GET, get(CALL, ORIGIN, TARGET, NO_REQUEST))
API_AND_LARGE(MPI_Rget, RGET, get(CALL, ORIGIN, TARGET, LATER(request)))

#define PUT(COUNT, DISPLACEMENT) const GET(COUNT, DISPLACEMENT)
#define RPUT(COUNT, DISPLACEMENT) PUT(COUNT, DISPLACEMENT), MPI_Request *request
API_AND_LARGE(MPI_Put, PUT, put(CALL, ORIGIN, TARGET, NO_REQUEST))
API_AND_LARGE(MPI_Rput, RPUT, put(CALL, ORIGIN, TARGET, LATER(request)))

#define ACCUMULATE(COUNT, DISPLACEMENT) \
    const BUFFER(origin, COUNT), PLACE(COUNT), MPI_Op op, MPI_Win win
#define RACCUMULATE(COUNT, DISPLACEMENT) ACCUMULATE(COUNT, DISPLACEMENT), MPI_Request *request
API_AND_LARGE(MPI_Accumulate, ACCUMULATE, accumulate(CALL, ORIGIN, NULL, TARGET, op, NO_REQUEST))
API_AND_LARGE(MPI_Raccumulate, RACCUMULATE,
              accumulate(CALL, ORIGIN, NULL, TARGET, op, LATER(request)))

#define GET_ACCUMULATE(COUNT, DISPLACEMENT) \
    const BUFFER(origin, COUNT), BUFFER(result, COUNT), PLACE(COUNT), MPI_Op op, MPI_Win win
#define RGET_ACCUMULATE(COUNT, DISPLACEMENT) \
    GET_ACCUMULATE(COUNT, DISPLACEMENT), MPI_Request *request
API_AND_LARGE(MPI_Get_accumulate, GET_ACCUMULATE,
              accumulate(CALL, ORIGIN, &RESULT, TARGET, op, NO_REQUEST))
API_AND_LARGE(MPI_Rget_accumulate, RGET_ACCUMULATE,
              accumulate(CALL, ORIGIN, &RESULT, TARGET, op, LATER(request)))

/* The two calls that work on one item of a predefined type. */
#define ARG_ITEM(call, addr)                                                                \
    arg_buffer(call, &(const struct buffer_names){#addr, "the count", "datatype"}, addr, 1, \
               datatype)

static struct access arg_item_access(struct call *call, void *result_addr, MPI_Datatype datatype,
                                     int rank, MPI_Aint disp, MPI_Win win)
{
    static const struct buffer_names names = {"", "the count", "datatype"};
    struct access access = arg_access(call, &names, (struct target){rank, disp, 1, datatype, win},
                                      (struct action){.atomic = true, .fetches = true});
    REQUIRE(call, access.target.type->basic, MPI_ERR_TYPE, "datatype is %s, but must be predefined",
            datatype_label(access.target.type));
    access.result = ARG_ITEM(call, result_addr);
    return access;
}

API_RETURNING(FLATTENED int, MPI_Fetch_and_op)
(const void *origin_addr, void *result_addr, MPI_Datatype datatype, int target_rank,
 MPI_Aint target_disp, MPI_Op op, MPI_Win win)
{
    struct call call = CALL;
    struct access access =
        arg_item_access(&call, result_addr, datatype, target_rank, target_disp, win);
    if (op != MPI_NO_OP)
        access.operand = ARG_ITEM(&call, origin_addr);
    arg_operator(&call, &access, op);
    return finish(&call, &access, NO_REQUEST);
}

API(MPI_Compare_and_swap)(const void *origin_addr, const void *compare_addr, void *result_addr,
                          MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win)
{
    const unsigned comparable = GROUP_C_INTEGER | GROUP_OTHER_INTEGER | GROUP_LOGICAL | GROUP_BYTE;
    struct call call = CALL;
    struct access access =
        arg_item_access(&call, result_addr, datatype, target_rank, target_disp, win);
    REQUIRE(&call, access.target.type->basic->group & comparable, MPI_ERR_TYPE,
            "datatype = %s is not an integer, logical or byte type",
            datatype_label(access.target.type));
    if (!call_ok(&call))
        return call_end(&call);
    struct buffer origin = ARG_ITEM(&call, origin_addr);
    struct buffer compare = ARG_ITEM(&call, compare_addr);
    char both[2 * SWAP_MAX_SIZE]; /* small enough to go inline, so it need not outlast the call */
    if (call_ok(&call)) {
        int64_t size = buffer_size(&origin);
        buffer_pack(&origin, 0, size, both);
        buffer_pack(&compare, 0, size, both + size);
        access.operand = buffer_of_bytes(both, 2 * size);
        access.action.effect = EFFECT_SWAP_IF_EQUAL;
    }
    return finish(&call, &access, NO_REQUEST);
}
