#include "base/error_code.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

#define CLASS(code, meaning) [code] = {#code, meaning}

static const struct {
    const char *name;
    const char *meaning;
} classes[] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "invalid buffer"),
    CLASS(MPI_ERR_COUNT, "invalid count"),
    CLASS(MPI_ERR_TYPE, "invalid datatype"),
    CLASS(MPI_ERR_TAG, "invalid tag"),
    CLASS(MPI_ERR_COMM, "invalid communicator"),
    CLASS(MPI_ERR_RANK, "invalid rank"),
    CLASS(MPI_ERR_REQUEST, "invalid request"),
    CLASS(MPI_ERR_ROOT, "invalid root"),
    CLASS(MPI_ERR_GROUP, "invalid group"),
    CLASS(MPI_ERR_OP, "invalid operator"),
    CLASS(MPI_ERR_TOPOLOGY, "invalid topology"),
    CLASS(MPI_ERR_DIMS, "invalid dimensions"),
    CLASS(MPI_ERR_ARG, "invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "message longer than the receive buffer"),
    CLASS(MPI_ERR_OTHER, "error of no other class"),
    CLASS(MPI_ERR_INTERN, "internal error"),
    CLASS(MPI_ERR_PENDING, "request still pending"),
    CLASS(MPI_ERR_IN_STATUS, "the error is in a status"),
    CLASS(MPI_ERR_ACCESS, "permission denied"),
    CLASS(MPI_ERR_AMODE, "invalid file access mode"),
    CLASS(MPI_ERR_ASSERT, "invalid assertion"),
    CLASS(MPI_ERR_BAD_FILE, "invalid file name"),
    CLASS(MPI_ERR_BASE, "invalid base address"),
    CLASS(MPI_ERR_CONVERSION, "data conversion failed"),
    CLASS(MPI_ERR_DISP, "invalid displacement"),
    CLASS(MPI_ERR_DUP_DATAREP, "data representation already defined"),
    CLASS(MPI_ERR_FILE_EXISTS, "file exists"),
    CLASS(MPI_ERR_FILE_IN_USE, "file in use"),
    CLASS(MPI_ERR_FILE, "invalid file handle"),
    CLASS(MPI_ERR_INFO_KEY, "invalid info key"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_INFO_VALUE, "invalid info value"),
    CLASS(MPI_ERR_INFO, "invalid info object"),
    CLASS(MPI_ERR_IO, "input or output error"),
    CLASS(MPI_ERR_KEYVAL, "invalid attribute key"),
    CLASS(MPI_ERR_LOCKTYPE, "invalid lock type"),
    CLASS(MPI_ERR_NAME, "service name not published"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "the ranks' collective calls disagree"),
    CLASS(MPI_ERR_NO_SPACE, "no space left"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_PORT, "invalid port name"),
    CLASS(MPI_ERR_QUOTA, "quota exceeded"),
    CLASS(MPI_ERR_READ_ONLY, "read-only file or file system"),
    CLASS(MPI_ERR_RMA_ATTACH, "memory cannot be attached"),
    CLASS(MPI_ERR_RMA_CONFLICT, "conflicting window accesses"),
    CLASS(MPI_ERR_RMA_RANGE, "access outside the window"),
    CLASS(MPI_ERR_RMA_SHARED, "memory cannot be shared"),
    CLASS(MPI_ERR_RMA_SYNC, "wrong window synchronization"),
    CLASS(MPI_ERR_SERVICE, "invalid service name"),
    CLASS(MPI_ERR_SIZE, "invalid size"),
    CLASS(MPI_ERR_SPAWN, "processes cannot be spawned"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unsupported data representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(MPI_ERR_WIN, "invalid window"),
    CLASS(MPI_ERR_RMA_FLAVOR, "wrong kind of window"),
    CLASS(MPI_ERR_PROC_ABORTED, "a peer has aborted"),
    CLASS(MPI_ERR_VALUE_TOO_LARGE, "value too large to store"),
    CLASS(MPI_ERR_SESSION, "invalid session"),
    CLASS(MPI_ERR_ERRHANDLER, "invalid error handler"),
    CLASS(MPI_ERR_ABI, "ABI mismatch"),
};

static char *latest_details[COUNT_OF(classes)];

/* Another thread may fail in the same way before this one asks why. */
static thread_local struct {
    int class;
    char details[MPI_MAX_ERROR_STRING];
} own_latest;

#define FIRST_USER_CODE (MPI_ERR_LASTCODE + 1)
#define REMOVED MPI_UNDEFINED

static struct user_code {
    int class;
    char *text;
} *user_codes;
static size_t user_code_capacity;

int error_code_last_used = MPI_ERR_LASTCODE;

static struct user_code *user_code(int code)
{
    return &user_codes[code - FIRST_USER_CODE];
}

static bool is_class_of_ours(int code)
{
    return code >= 0 && code < (int)COUNT_OF(classes);
}

bool error_code_is_users(int code)
{
    return code >= FIRST_USER_CODE && code <= error_code_last_used &&
           user_code(code)->class != REMOVED;
}

bool error_code_exists(int code)
{
    return (code >= 0 && code <= MPI_ERR_LASTCODE) || error_code_is_users(code);
}

int error_code_class(int code)
{
    if (error_code_is_users(code))
        return user_code(code)->class;
    return is_class_of_ours(code) ? code : MPI_ERR_UNKNOWN;
}

const char *error_code_name(int code)
{
    return error_code_is_users(code) ? NULL : classes[error_code_class(code)].name;
}

void error_code_text(int code, char *text)
{
    if (error_code_is_users(code)) {
        const char *given = user_code(code)->text;
        snprintf(text, MPI_MAX_ERROR_STRING, "%s", given ? given : "");
        return;
    }
    int class = error_code_class(code);
    int used = sprintf(text, "%s: %s", classes[class].name, classes[class].meaning);
    if (!latest_details[class])
        return;
    snprintf(text + used, MPI_MAX_ERROR_STRING - used, " (latest: %s)",
             class == own_latest.class ? own_latest.details : latest_details[class]);
}

static void replace_text(char **place, const char *text)
{
    free(*place);
    *place = text ? memory_copy_string(text) : NULL;
}

void error_code_remember(int code, const char *details)
{
    if (!is_class_of_ours(code))
        return;
    replace_text(&latest_details[code], details);
    own_latest.class = code;
    snprintf(own_latest.details, sizeof own_latest.details, "%s", details);
}

int error_code_add(int class)
{
    int code = ++error_code_last_used;
    user_codes =
        memory_grow(user_codes, &user_code_capacity, code - MPI_ERR_LASTCODE, sizeof *user_codes);
    *user_code(code) = (struct user_code){.class = class == MPI_UNDEFINED ? code : class};
    return code;
}

int error_code_remove(int code)
{
    if (user_code(code)->text)
        return error_set(MPI_ERR_ARG, "%d still has an error string; remove that first", code);
    for (int other = code + 1; other <= error_code_last_used; other++)
        if (user_code(other)->class == code)
            return error_set(MPI_ERR_ARG, "class %d still has the error code %d", code, other);
    user_code(code)->class = REMOVED;
    return MPI_SUCCESS;
}

void error_code_set_text(int code, const char *text)
{
    replace_text(&user_code(code)->text, text);
}
