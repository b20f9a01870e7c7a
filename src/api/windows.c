/* Making, freeing and asking about windows. */
#include "api/windows.h"

#include "cuda/kinds.h"
#include "rma/creation.h"
#include "rma/epoch.h"

static void arg_memory(struct call *call, const void *base, MPI_Aint size, bool has_base)
{
    arg_not_negative(call, "size", size, MPI_ERR_SIZE);
    REQUIRE(call, !has_base || base || size == 0, MPI_ERR_BASE,
            "base is a null pointer, but size = %" PRId64, (int64_t)size);
    if (call_ok(call) && has_base && unlikely(settings.check)) {
        struct buffer memory = buffer_of_bytes(base, size);
        storage_check(&memory, "base");
    }
}

static int create(struct call call, struct window_part part, MPI_Info info, MPI_Comm comm,
                  void *baseptr, MPI_Win *win)
{
    bool allocates = flavor_allocates(part.flavor);
    struct comm *parent = ARG_INTRACOMM(&call, comm);
    arg_memory(&call, part.base, part.size, !allocates);
    REQUIRE(&call, part.disp_unit > 0, MPI_ERR_DISP, "disp_unit = %" PRId64 " is not positive",
            part.disp_unit);
    part.hints = arg_hints(&call, info);
    ARG_ARRAY(&call, baseptr, allocates);
    ARG_POINTER(&call, win);
    struct win *window = NULL;
    if (call_ok(&call))
        call.error = window_create(parent, &part, &window);
    if (call_ok(&call)) {
        *win = (MPI_Win)window->comm->handle;
        if (allocates)
            *(void **)baseptr = window_self(window)->base;
    }
    return call_end(&call);
}

#define PART(FLAVOR, base) \
    ((struct window_part){MPI_WIN_FLAVOR_##FLAVOR, base, size, disp_unit, NULL})

#define CREATE(COUNT, DISPLACEMENT) \
    void *base, MPI_Aint size, DISPLACEMENT disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win
API_AND_LARGE(MPI_Win_create, CREATE, create(CALL, PART(CREATE, base), info, comm, NULL, win))

#define ALLOCATE(COUNT, DISPLACEMENT) \
    MPI_Aint size, DISPLACEMENT disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win
API_AND_LARGE(MPI_Win_allocate, ALLOCATE,
              create(CALL, PART(ALLOCATE, NULL), info, comm, baseptr, win))
API_AND_LARGE(MPI_Win_allocate_shared, ALLOCATE,
              create(CALL, PART(SHARED, NULL), info, comm, baseptr, win))

API(MPI_Win_create_dynamic)(MPI_Info info, MPI_Comm comm, MPI_Win *win)
{
    struct window_part part = {.flavor = MPI_WIN_FLAVOR_DYNAMIC, .disp_unit = 1};
    return create(CALL, part, info, comm, NULL, win);
}

API(MPI_Win_free)(MPI_Win *win)
{
    struct call call = CALL;
    ARG_POINTER(&call, win);
    struct win *window = call_ok(&call) ? ARG_WIN(&call, *win) : NULL;
    if (call_ok(&call))
        call.error = epoch_check_closed(window);
    if (call_ok(&call))
        call.error = attributes_clear(&window->comm->attributes, *win);
    if (call_ok(&call))
        call.error = window_free(window);
    if (call_ok(&call))
        *win = MPI_WIN_NULL;
    return call_end(&call);
}

static struct win *arg_dynamic_window(struct call *call, MPI_Win win)
{
    struct win *window = ARG_WIN(call, win);
    REQUIRE(call, window->flavor == MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR,
            "win was not made by MPI_Win_create_dynamic");
    return window;
}

API(MPI_Win_attach)(MPI_Win win, void *base, MPI_Aint size)
{
    struct call call = CALL;
    struct win *window = arg_dynamic_window(&call, win);
    arg_memory(&call, base, size, true);
    if (call_ok(&call))
        call.error = regions_attach(&window->attached, base, size);
    return call_end(&call);
}

API(MPI_Win_detach)(MPI_Win win, const void *base)
{
    struct call call = CALL;
    struct win *window = arg_dynamic_window(&call, win);
    if (call_ok(&call))
        call.error = regions_detach(&window->attached, base);
    return call_end(&call);
}

/* MPI_PROC_NULL stands for the first rank that has memory, even if this one cannot reach it. */
static const struct peer *queried_peer(const struct win *window, int rank)
{
    for (int each = 0; rank == MPI_PROC_NULL && each < window->comm->size; each++)
        if (window->peers[each].size > 0)
            rank = each;
    return &window->peers[rank == MPI_PROC_NULL ? 0 : rank];
}

static int shared_query(struct call call, MPI_Win win, int rank, MPI_Aint *size,
                        struct results disp_unit, void *baseptr)
{
    const struct win *window = ARG_WIN(&call, win);
    REQUIRE(&call, window->flavor != MPI_WIN_FLAVOR_DYNAMIC, MPI_ERR_RMA_FLAVOR,
            "win was made by MPI_Win_create_dynamic");
    ARG_TARGET(&call, rank, window);
    ARG_POINTER(&call, size);
    arg_array(&call, "disp_unit", disp_unit.values, 1);
    ARG_POINTER(&call, baseptr);
    if (call_ok(&call)) {
        const struct peer *peer = queried_peer(window, rank);
        *size = peer->mapped ? peer->size : 0;
        results_put(disp_unit, 0, peer->disp_unit);
        *(void **)baseptr = peer->base;
    }
    return call_end(&call);
}

#define QUERY(COUNT, DISPLACEMENT) \
    MPI_Win win, int rank, MPI_Aint *size, DISPLACEMENT *disp_unit, void *baseptr
API_AND_LARGE(MPI_Win_shared_query, QUERY,
              shared_query(CALL, win, rank, size, RESULTS(disp_unit), baseptr))

API(MPI_Win_get_group)(MPI_Win win, MPI_Group *group)
{
    struct call call = CALL;
    const struct win *window = ARG_WIN(&call, win);
    CALL_REPORT(&call, group, group_publish(group_retain(window->comm->group)));
    return call_end(&call);
}

API(MPI_Win_set_info)(MPI_Win win, MPI_Info info)
{
    struct call call = CALL;
    struct win *window = ARG_WIN(&call, win);
    const struct info *hints = arg_hints(&call, info);
    if (call_ok(&call))
        window_take_hints(window, hints);
    return call_end(&call);
}

API(MPI_Win_get_info)(MPI_Win win, MPI_Info *info_used)
{
    struct call call = CALL;
    const struct win *window = ARG_WIN(&call, win);
    CALL_REPORT(&call, info_used,
                handle_open(HANDLE_INFO, memory_kinds_announce(info_copy(window->comm->hints))));
    return call_end(&call);
}
