/* Synchronization on windows. */
#include "api/windows.h"
#include "diagnose/origins.h"
#include "rma/epoch.h"

static void release_origins(const struct call *call, const struct win *window, int targets)
{
    if (call_ok(call) && unlikely(settings.check))
        origins_release(window, targets);
}

/* An assertion that a call has no use for is harmless, and other MPIs let it pass. */
static void arg_assertions(struct call *call, int assertions)
{
    const int known = MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                      MPI_MODE_NOSUCCEED;
    REQUIRE(call, !(assertions & ~known), MPI_ERR_ASSERT,
            "assert = %d is not a combination of the MPI_MODE_NO... constants", assertions);
}

API(MPI_Win_fence)(int assert, MPI_Win win)
{
    struct call call = CALL;
    struct win *window = ARG_WIN(&call, win);
    arg_assertions(&call, assert);
    release_origins(&call, window, ALL_TARGETS);
    if (call_ok(&call))
        call.error = epoch_fence(window, assert);
    return call_end(&call);
}

static int open_with_group(struct call call, MPI_Group group, int assertions, MPI_Win win,
                           int (*open)(struct win *, const struct group *, int))
{
    struct win *window = ARG_WIN(&call, win);
    const struct group *others = ARG_GROUP(&call, group);
    REQUIRE(&call, group_count_shared(others, window->comm->group) == others->size, MPI_ERR_GROUP,
            "group has members that are not in the window");
    arg_assertions(&call, assertions);
    if (call_ok(&call))
        call.error = open(window, others, assertions);
    return call_end(&call);
}

API(MPI_Win_post)(MPI_Group group, int assert, MPI_Win win)
{
    return open_with_group(CALL, group, assert, win, epoch_post);
}

API(MPI_Win_start)(MPI_Group group, int assert, MPI_Win win)
{
    return open_with_group(CALL, group, assert, win, epoch_start);
}

API(MPI_Win_complete)(MPI_Win win)
{
    struct call call = CALL;
    struct win *window = ARG_WIN(&call, win);
    release_origins(&call, window, ALL_TARGETS);
    if (call_ok(&call))
        call.error = epoch_complete(window);
    return call_end(&call);
}

static int end_exposure(struct call call, MPI_Win win, bool block, int *flag)
{
    struct win *window = ARG_WIN(&call, win);
    ARG_POINTER(&call, flag);
    if (call_ok(&call))
        call.error = epoch_end_exposure(window, block, flag);
    return call_end(&call);
}

API(MPI_Win_wait)(MPI_Win win)
{
    return end_exposure(CALL, win, true, &(int){0});
}

API(MPI_Win_test)(MPI_Win win, int *flag)
{
    return end_exposure(CALL, win, false, flag);
}

/* The rank that a call names, or ALL_TARGETS if it names none. */
static int arg_targets(struct call *call, const int *rank, const struct win *window)
{
    if (rank)
        arg_target(call, "rank", *rank, window);
    return rank ? *rank : ALL_TARGETS;
}

static int lock(struct call call, int lock_type, const int *rank, int assertions, MPI_Win win)
{
    struct win *window = ARG_WIN(&call, win);
    REQUIRE(&call, lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE,
            MPI_ERR_LOCKTYPE, "lock_type = %d is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE",
            lock_type);
    int targets = arg_targets(&call, rank, window);
    arg_assertions(&call, assertions);
    if (call_ok(&call) && targets != MPI_PROC_NULL)
        call.error = epoch_lock(window, targets, lock_type == MPI_LOCK_EXCLUSIVE, assertions);
    return call_end(&call);
}

API(MPI_Win_lock)(int lock_type, int rank, int assert, MPI_Win win)
{
    return lock(CALL, lock_type, &rank, assert, win);
}

API(MPI_Win_lock_all)(int assert, MPI_Win win)
{
    return lock(CALL, MPI_LOCK_SHARED, NULL, assert, win);
}

static int unlock(struct call call, const int *rank, MPI_Win win)
{
    struct win *window = ARG_WIN(&call, win);
    int targets = arg_targets(&call, rank, window);
    release_origins(&call, window, targets);
    if (call_ok(&call) && targets != MPI_PROC_NULL)
        call.error = epoch_unlock(window, targets);
    return call_end(&call);
}

API(MPI_Win_unlock)(int rank, MPI_Win win)
{
    return unlock(CALL, &rank, win);
}

API(MPI_Win_unlock_all)(MPI_Win win)
{
    return unlock(CALL, NULL, win);
}

static int flush(struct call call, const int *rank, MPI_Win win, bool at_target)
{
    struct win *window = ARG_WIN(&call, win);
    int targets = arg_targets(&call, rank, window);
    release_origins(&call, window, targets);
    if (call_ok(&call) && targets != MPI_PROC_NULL)
        call.error = epoch_flush(window, targets, at_target);
    return call_end(&call);
}

API(MPI_Win_flush)(int rank, MPI_Win win)
{
    return flush(CALL, &rank, win, true);
}

API(MPI_Win_flush_all)(MPI_Win win)
{
    return flush(CALL, NULL, win, true);
}

API(MPI_Win_flush_local)(int rank, MPI_Win win)
{
    return flush(CALL, &rank, win, false);
}

API(MPI_Win_flush_local_all)(MPI_Win win)
{
    return flush(CALL, NULL, win, false);
}

API(MPI_Win_sync)(MPI_Win win)
{
    struct call call = CALL;
    struct win *window = ARG_WIN(&call, win);
    if (call_ok(&call))
        epoch_sync(window);
    return call_end(&call);
}
