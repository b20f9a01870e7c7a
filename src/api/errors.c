/* Error handlers, codes and classes. */
#include "api/argument.h"
#include "base/error_code.h"

static void arg_code(struct call *call, int errorcode)
{
    REQUIRE(call, error_code_exists(errorcode), MPI_ERR_ARG, "errorcode = %d is not an error code",
            errorcode);
}

static void arg_users_code(struct call *call, int errorcode)
{
    REQUIRE(call, error_code_is_users(errorcode), MPI_ERR_ARG,
            "%d is not an error code or class that this program added", errorcode);
}

static int create_handler(struct call call, enum handle_kind kind, errhandler_fn *function,
                          MPI_Errhandler *errhandler)
{
    REQUIRE(&call, function, MPI_ERR_ARG, "the handler's function is a null pointer");
    CALL_REPORT(&call, errhandler, errhandler_create(kind, function));
    return call_end(&call);
}

static int set_handler(struct call call, enum handle_kind kind, void *handle,
                       MPI_Errhandler errhandler)
{
    struct comm *target = arg_comm_of(&call, handle, kind);
    struct errhandler *handler = arg_errhandler_for(&call, errhandler, kind);
    if (call_ok(&call))
        comm_set_errhandler(target, handler);
    return call_end(&call);
}

static int get_handler(struct call call, enum handle_kind kind, void *handle,
                       MPI_Errhandler *errhandler)
{
    struct comm *target = arg_comm_of(&call, handle, kind);
    CALL_REPORT(&call, errhandler, errhandler_share(target->errhandler));
    return call_end(&call);
}

static int call_handler(struct call call, enum handle_kind kind, void *handle, int errorcode)
{
    struct comm *target = arg_comm_of(&call, handle, kind);
    if (call_ok(&call)) {
        char text[MPI_MAX_ERROR_STRING] = "";
        if (error_code_is_users(errorcode))
            error_code_text(errorcode, text);
        error_describe("errorcode = %d%s%s", errorcode, *text ? ": " : "", text);
        call_raise(call.function, target, errorcode);
    }
    return call_end(&call);
}

/* Defines MPI_X_create_errhandler, _set_, _get_ and _call_errhandler. */
#define HANDLER_CALLS(type, object, kind)                                         \
    API(type##_create_errhandler)(type##_errhandler_function * function,          \
                                  MPI_Errhandler * errhandler)                    \
    {                                                                             \
        return create_handler(CALL, kind, (errhandler_fn *)function, errhandler); \
    }                                                                             \
    API(type##_set_errhandler)(type object, MPI_Errhandler errhandler)            \
    {                                                                             \
        return set_handler(CALL, kind, object, errhandler);                       \
    }                                                                             \
    API(type##_get_errhandler)(type object, MPI_Errhandler * errhandler)          \
    {                                                                             \
        return get_handler(CALL, kind, object, errhandler);                       \
    }                                                                             \
    API(type##_call_errhandler)(type object, int errorcode)                       \
    {                                                                             \
        return call_handler(CALL, kind, object, errorcode);                       \
    }

HANDLER_CALLS(MPI_Comm, comm, HANDLE_COMM)
HANDLER_CALLS(MPI_File, file, HANDLE_FILE)
HANDLER_CALLS(MPI_Session, session, HANDLE_SESSION)
HANDLER_CALLS(MPI_Win, win, HANDLE_WIN)

API(MPI_Errhandler_free)(MPI_Errhandler *errhandler)
{
    struct call call = CALL;
    ARG_POINTER(&call, errhandler);
    struct errhandler *handler =
        call_ok(&call) ? arg_errhandler_for(&call, *errhandler, HANDLE_UNUSED) : NULL;
    REQUIRE(&call, !handler->function || handler->user_refs, MPI_ERR_ERRHANDLER,
            "errhandler has been freed");
    if (call_ok(&call)) {
        errhandler_unshare(handler);
        *errhandler = MPI_ERRHANDLER_NULL;
    }
    return call_end(&call);
}

API(MPI_Error_class)(int errorcode, int *errorclass)
{
    struct call call = CALL;
    arg_code(&call, errorcode);
    CALL_REPORT(&call, errorclass, error_code_class(errorcode));
    return call_end(&call);
}

API(MPI_Error_string)(int errorcode, char *string, int *resultlen)
{
    struct call call = CALL;
    char text[MPI_MAX_ERROR_STRING];
    arg_code(&call, errorcode);
    error_code_text(errorcode, text);
    call_report_string(&call, string, resultlen, sizeof text, text);
    return call_end(&call);
}

API(MPI_Add_error_class)(int *errorclass)
{
    struct call call = CALL;
    CALL_REPORT(&call, errorclass, error_code_add(MPI_UNDEFINED));
    return call_end(&call);
}

API(MPI_Add_error_code)(int errorclass, int *errorcode)
{
    struct call call = CALL;
    REQUIRE(&call, error_code_class(errorclass) == errorclass, MPI_ERR_ARG,
            "errorclass = %d is not an error class", errorclass);
    CALL_REPORT(&call, errorcode, error_code_add(errorclass));
    return call_end(&call);
}

API(MPI_Add_error_string)(int errorcode, const char *string)
{
    struct call call = CALL;
    arg_users_code(&call, errorcode);
    ARG_POINTER(&call, string);
    if (call_ok(&call))
        error_code_set_text(errorcode, string);
    return call_end(&call);
}

API(MPI_Remove_error_string)(int errorcode)
{
    struct call call = CALL;
    arg_users_code(&call, errorcode);
    if (call_ok(&call))
        error_code_set_text(errorcode, NULL);
    return call_end(&call);
}

static int remove_code(struct call call, int code, bool is_class)
{
    arg_users_code(&call, code);
    REQUIRE(&call, (error_code_class(code) == code) == is_class, MPI_ERR_ARG, "%d is %s", code,
            is_class ? "an error code, not a class" : "an error class, not a code");
    if (call_ok(&call))
        call.error = error_code_remove(code);
    return call_end(&call);
}

API(MPI_Remove_error_class)(int errorclass)
{
    return remove_code(CALL, errorclass, true);
}

API(MPI_Remove_error_code)(int errorcode)
{
    return remove_code(CALL, errorcode, false);
}
