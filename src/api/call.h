/*
 * The frame of every entry point: begin a call, check the arguments, call down, end the call.
 *
 * The first error sticks, and later checks are then skipped, so they may use what earlier ones
 * returned without testing it. call_end() raises that error.
 */
#pragma once

#include <inttypes.h>

#include <mpi.h>

#include "base/error.h"
#include "base/lock.h"
#include "comm/comm.h"
#include "diagnose/observer.h"

/* Starts the definition of PMPI_X, with MPI_X as a weak alias that a profiler may replace. */
#define API_RETURNING(type, name)                                         \
    extern typeof(P##name)(name) __attribute__((weak, alias("P" #name))); \
    type P##name
#define API(name) API_RETURNING(int, name)

/* Defines a call and its _c form. PARAMETERS takes the types of counts and of displacements. */
#define API_AND_LARGE(name, PARAMETERS, body)      \
    API(name)(PARAMETERS(int, int))                \
    {                                              \
        return body;                               \
    }                                              \
    API(name##_c)(PARAMETERS(MPI_Count, MPI_Aint)) \
    {                                              \
        return body;                               \
    }

struct call {
    const char *function;
    struct comm *comm; /* whose handler gets the error; NULL for the default */
    int error;
};

static ALWAYS_INLINE struct call call_begin(const char *function, const void *caller)
{
    if (observer_is_enabled())
        observer_enter(function, caller);
    site_now.function = function;
    site_now.caller = caller;
    return (struct call){.function = function};
}

/* Begins a call, which must reach call_end() exactly once. Only an entry point itself may use it.
 */
#define CALL call_begin(__func__, __builtin_return_address(0))

#define REQUIRE(call, condition, class, ...)                  \
    do {                                                      \
        if (likely(!(call)->error) && unlikely(!(condition))) \
            (call)->error = error_set(class, __VA_ARGS__);    \
    } while (0)

static inline bool call_ok(const struct call *call)
{
    return likely(!call->error);
}

/* Runs the handler on the error last described, and returns `error` if the handler returns. */
COLD int call_raise(const char *function, struct comm *comm, int error);

static inline int call_end(const struct call *call)
{
    int result = call_ok(call) ? MPI_SUCCESS : call_raise(call->function, call->comm, call->error);
    if (observer_is_enabled())
        observer_leave();
    return result;
}

/* For a call that holds a reference to `held`, which may be NULL, for the sake of its handler. */
int call_end_releasing(const struct call *call, struct comm *held);

/* Whether an error on `comm`, which may be NULL, ends the job. */
bool call_errors_are_fatal(struct comm *comm);
