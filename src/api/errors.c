/* Error handlers, codes and classes. */
#include "api/argument.h"
#include "base/error_code.h"

static struct errhandler *arg_errhandler(struct call *call, MPI_Errhandler errhandler)
{
    struct errhandler *found = errhandler_find(errhandler);
    if (call_ok(call) && !found)
        call_reject(call, arg_explain_handle("errhandler", errhandler, HANDLE_ERRHANDLER));
    return found;
}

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

API(MPI_Comm_create_errhandler)
(MPI_Comm_errhandler_function *comm_errhandler_fn, MPI_Errhandler *errhandler)
{
    struct call call = CALL;
    REQUIRE(&call, comm_errhandler_fn, MPI_ERR_ARG, "comm_errhandler_fn is a null pointer");
    CALL_REPORT(&call, errhandler, errhandler_create(comm_errhandler_fn));
    return call_end(&call);
}

API(MPI_Comm_set_errhandler)(MPI_Comm comm, MPI_Errhandler errhandler)
{
    struct call call = CALL;
    struct comm *target = ARG_COMM(&call, comm);
    struct errhandler *handler = arg_errhandler(&call, errhandler);
    if (call_ok(&call))
        comm_set_errhandler(target, handler);
    return call_end(&call);
}

API(MPI_Comm_get_errhandler)(MPI_Comm comm, MPI_Errhandler *errhandler)
{
    struct call call = CALL;
    struct comm *target = ARG_COMM(&call, comm);
    CALL_REPORT(&call, errhandler, errhandler_share(target->errhandler));
    return call_end(&call);
}

API(MPI_Comm_call_errhandler)(MPI_Comm comm, int errorcode)
{
    struct call call = CALL;
    struct comm *target = ARG_COMM(&call, comm);
    if (call_ok(&call)) {
        char text[MPI_MAX_ERROR_STRING] = "";
        if (error_code_is_users(errorcode))
            error_code_text(errorcode, text);
        error_describe("errorcode = %d%s%s", errorcode, *text ? ": " : "", text);
        call_raise(call.function, target, errorcode);
    }
    return call_end(&call);
}

API(MPI_Errhandler_free)(MPI_Errhandler *errhandler)
{
    struct call call = CALL;
    ARG_POINTER(&call, errhandler);
    struct errhandler *handler = call_ok(&call) ? arg_errhandler(&call, *errhandler) : NULL;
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
