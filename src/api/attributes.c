/* Attributes and names, of communicators, datatypes and windows. */
#include "api/argument.h"
#include "base/error_code.h"
#include "boot/job.h"
#include "rma/window.h"

/* What has attributes and a name. */
struct owner {
    struct attributes *attributes;
    char *name;
};

static struct owner owner_of(struct call *call, void *handle, enum handle_kind kind)
{
    if (kind != HANDLE_DATATYPE) {
        struct comm *comm = arg_comm_of(call, handle, kind);
        if (call_ok(call))
            return (struct owner){&comm->attributes, comm->name};
    } else {
        struct datatype *type = arg_type(call, "datatype", handle);
        if (call_ok(call))
            return (struct owner){&type->attributes, type->name};
    }
    return (struct owner){0};
}

/* NULL unless `id` is one of the keys that every communicator has. */
static const int *predefined_value(int id)
{
    static const int any_source = MPI_ANY_SOURCE;
    static const int no_rank = MPI_PROC_NULL;
    static const int truth[] = {false, true};
    switch (id) {
    case MPI_TAG_UB:
        return &match_bits.tag_max;
    case MPI_IO:
        return &any_source;
    case MPI_HOST:
        return &no_rank;
    case MPI_WTIME_IS_GLOBAL:
        return &truth[!job_spans_hosts()];
    case MPI_APPNUM:
        return &job.appnum;
    case MPI_LASTUSEDCODE:
        return &error_code_last_used;
    case MPI_UNIVERSE_SIZE:
        return &job.universe_size;
    default:
        return NULL;
    }
}

static bool is_window_key(int id)
{
    return id >= MPI_WIN_BASE && id <= MPI_WIN_MODEL;
}

static const void *window_value(const struct win *window, int id)
{
    static const int model = MPI_WIN_UNIFIED;
    switch (id) {
    case MPI_WIN_BASE:
        return window_self(window)->base;
    case MPI_WIN_SIZE:
        return &window_self(window)->size;
    case MPI_WIN_DISP_UNIT:
        return &window->disp_unit;
    case MPI_WIN_CREATE_FLAVOR:
        return &window->flavor;
    default:
        return &model;
    }
}

static struct keyval *arg_keyval(struct call *call, int id, enum handle_kind kind)
{
    struct keyval *keyval = keyval_find(id);
    REQUIRE(call, !predefined_value(id) && !is_window_key(id), MPI_ERR_KEYVAL,
            "keyval = %d is predefined and read-only", id);
    REQUIRE(call, keyval, MPI_ERR_KEYVAL, "keyval = %d is not an attribute key", id);
    REQUIRE(call, keyval->owner_kind == kind, MPI_ERR_KEYVAL,
            "keyval = %d was made for another kind of object", id);
    return keyval;
}

static int create_keyval(struct call call, enum handle_kind kind, attribute_copy_fn *copy,
                         attribute_delete_fn *delete, int *keyval, void *extra_state)
{
    arg_running(&call);
    CALL_REPORT(&call, keyval, keyval_create(kind, copy, delete, extra_state));
    return call_end(&call);
}

static int free_keyval(struct call call, enum handle_kind kind, int *keyval)
{
    arg_running(&call);
    ARG_POINTER(&call, keyval);
    struct keyval *found = call_ok(&call) ? arg_keyval(&call, *keyval, kind) : NULL;
    if (call_ok(&call)) {
        keyval_free(found);
        *keyval = MPI_KEYVAL_INVALID;
    }
    return call_end(&call);
}

static int set_attribute(struct call call, void *handle, enum handle_kind kind, int id, void *value)
{
    struct owner owner = owner_of(&call, handle, kind);
    struct keyval *keyval = arg_keyval(&call, id, kind);
    if (call_ok(&call))
        call.error = attributes_set(owner.attributes, handle, keyval, value);
    return call_end(&call);
}

static int get_attribute(struct call call, void *handle, enum handle_kind kind, int id,
                         void *attribute_val, int *flag)
{
    struct owner owner = owner_of(&call, handle, kind);
    bool predefined =
        kind == HANDLE_WIN ? is_window_key(id) : kind == HANDLE_COMM && predefined_value(id);
    const struct keyval *keyval = predefined ? NULL : arg_keyval(&call, id, kind);
    ARG_POINTER(&call, attribute_val);
    CALL_REPORT(&call, flag, predefined || attributes_get(owner.attributes, keyval, attribute_val));
    if (call_ok(&call) && predefined)
        *(const void **)attribute_val =
            kind == HANDLE_WIN ? window_value(handle_object(handle), id) : predefined_value(id);
    return call_end(&call);
}

static int delete_attribute(struct call call, void *handle, enum handle_kind kind, int id)
{
    struct owner owner = owner_of(&call, handle, kind);
    struct keyval *keyval = arg_keyval(&call, id, kind);
    if (call_ok(&call))
        call.error = attributes_delete(owner.attributes, handle, keyval);
    return call_end(&call);
}

static int set_name(struct call call, void *handle, enum handle_kind kind, const char *name)
{
    struct owner owner = owner_of(&call, handle, kind);
    ARG_POINTER(&call, name);
    if (call_ok(&call))
        snprintf(owner.name, MPI_MAX_OBJECT_NAME, "%s", name);
    return call_end(&call);
}

static int get_name(struct call call, void *handle, enum handle_kind kind, char *name,
                    int *resultlen)
{
    const char *null_name = arg_null_name(handle, kind);
    const char *text = null_name ? null_name : owner_of(&call, handle, kind).name;
    call_report_string(&call, name, resultlen, MPI_MAX_OBJECT_NAME, text);
    return call_end(&call);
}

/* Defines the seven calls of one kind of object, whose names begin with `prefix`. */
#define ATTRIBUTE_CALLS(prefix, type, kind)                                             \
    API(prefix##_create_keyval)(prefix##_copy_attr_function * copy_fn,                  \
                                prefix##_delete_attr_function * delete_fn, int *keyval, \
                                void *extra_state)                                      \
    {                                                                                   \
        return create_keyval(CALL, kind, (attribute_copy_fn *)copy_fn,                  \
                             (attribute_delete_fn *)delete_fn, keyval, extra_state);    \
    }                                                                                   \
    API(prefix##_free_keyval)(int *keyval)                                              \
    {                                                                                   \
        return free_keyval(CALL, kind, keyval);                                         \
    }                                                                                   \
    API(prefix##_set_attr)(type object, int keyval, void *attribute_val)                \
    {                                                                                   \
        return set_attribute(CALL, object, kind, keyval, attribute_val);                \
    }                                                                                   \
    API(prefix##_get_attr)(type object, int keyval, void *attribute_val, int *flag)     \
    {                                                                                   \
        return get_attribute(CALL, object, kind, keyval, attribute_val, flag);          \
    }                                                                                   \
    API(prefix##_delete_attr)(type object, int keyval)                                  \
    {                                                                                   \
        return delete_attribute(CALL, object, kind, keyval);                            \
    }                                                                                   \
    API(prefix##_set_name)(type object, const char *name)                               \
    {                                                                                   \
        return set_name(CALL, object, kind, name);                                      \
    }                                                                                   \
    API(prefix##_get_name)(type object, char *name, int *resultlen)                     \
    {                                                                                   \
        return get_name(CALL, object, kind, name, resultlen);                           \
    }

ATTRIBUTE_CALLS(MPI_Comm, MPI_Comm, HANDLE_COMM)
ATTRIBUTE_CALLS(MPI_Type, MPI_Datatype, HANDLE_DATATYPE)
ATTRIBUTE_CALLS(MPI_Win, MPI_Win, HANDLE_WIN)
