/* Questions about the standard ABI, and handles as integers. All of these work at any time. */
#include "api/argument.h"

API(MPI_Abi_get_version)(int *abi_major, int *abi_minor)
{
    struct call call = CALL;
    CALL_REPORT(&call, abi_major, MPI_ABI_VERSION);
    CALL_REPORT(&call, abi_minor, MPI_ABI_SUBVERSION);
    return call_end(&call);
}

static struct info *describe_c(void)
{
    struct info *info = info_new();
    info_set_number(info, "mpi_aint_size", sizeof(MPI_Aint));
    info_set_number(info, "mpi_count_size", sizeof(MPI_Count));
    info_set_number(info, "mpi_offset_size", sizeof(MPI_Offset));
    return info;
}

API(MPI_Abi_get_info)(MPI_Info *info)
{
    struct call call = CALL;
    CALL_REPORT(&call, info, handle_open(HANDLE_INFO, describe_c()));
    return call_end(&call);
}

/* The Fortran datatypes of datatype/basic.c are fixed, so the setters can only confirm them. */
static struct info *describe_fortran(void)
{
    static const char *const optional_types[] = {
        "logical1", "logical2", "logical4",  "logical8",  "logical16",      "integer1", "integer2",
        "integer4", "integer8", "integer16", "real2",     "real4",          "real8",    "real16",
        "complex4", "complex8", "complex16", "complex32", "double_complex",
    };
    struct info *info = info_new();
    info_set_number(info, "mpi_logical_size", sizeof(MPI_Fint));
    info_set_number(info, "mpi_integer_size", sizeof(MPI_Fint));
    info_set_number(info, "mpi_real_size", sizeof(float));
    info_set_number(info, "mpi_double_precision_size", sizeof(double));
    for (size_t i = 0; i < COUNT_OF(optional_types); i++) {
        char key[MPI_MAX_INFO_KEY];
        snprintf(key, sizeof key, "mpi_%s_supported", optional_types[i]);
        info_set(info, key, "true");
    }
    return info;
}

API(MPI_Abi_get_fortran_info)(MPI_Info *info)
{
    struct call call = CALL;
    CALL_REPORT(&call, info, handle_open(HANDLE_INFO, describe_fortran()));
    return call_end(&call);
}

API(MPI_Abi_set_fortran_info)(MPI_Info info)
{
    struct call call = CALL;
    const struct info *given = ARG_INFO(&call, info);
    struct info *ours = describe_fortran();
    for (size_t i = 0; call_ok(&call) && i < ours->count; i++) {
        const struct info_pair *fact = &ours->pairs[i];
        const char *value = info_get(given, fact->key);
        /* That a compiler lacks an optional type does no harm. */
        if (value && strstr(fact->key, "_size"))
            REQUIRE(&call, strcmp(value, fact->value) == 0, MPI_ERR_ABI,
                    "%s = \"%s\", but it is fixed at %s", fact->key, value, fact->value);
    }
    info_free(ours);
    return call_end(&call);
}

#define LARGEST_LOGICAL 16

static void arg_logicals(struct call *call, int logical_size, const void *logical_true,
                         const void *logical_false)
{
    REQUIRE(call,
            logical_size > 0 && logical_size <= LARGEST_LOGICAL &&
                (logical_size & (logical_size - 1)) == 0,
            MPI_ERR_ARG, "logical_size = %d is not 1, 2, 4, 8 or 16", logical_size);
    ARG_POINTER(call, logical_true);
    ARG_POINTER(call, logical_false);
}

/* The bytes of an integer of `size` bytes that holds `truth`, as the logical operators leave it. */
static const void *logical(bool truth, int size)
{
    static const __int128 values[] = {false, true};
    bool big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    return (const char *)&values[truth] + (big_endian ? LARGEST_LOGICAL - size : 0);
}

API(MPI_Abi_get_fortran_booleans)(int logical_size, void *logical_true, void *logical_false,
                                  int *is_set)
{
    struct call call = CALL;
    arg_logicals(&call, logical_size, logical_true, logical_false);
    CALL_REPORT(&call, is_set, true);
    if (call_ok(&call)) {
        memcpy(logical_true, logical(true, logical_size), logical_size);
        memcpy(logical_false, logical(false, logical_size), logical_size);
    }
    return call_end(&call);
}

API(MPI_Abi_set_fortran_booleans)(int logical_size, void *logical_true, void *logical_false)
{
    struct call call = CALL;
    arg_logicals(&call, logical_size, logical_true, logical_false);
    REQUIRE(&call,
            memcmp(logical_true, logical(true, logical_size), logical_size) == 0 &&
                memcmp(logical_false, logical(false, logical_size), logical_size) == 0,
            MPI_ERR_ABI, "true and false are fixed at 1 and 0");
    return call_end(&call);
}

/* It cannot fail, but it reads the table of handles. */
static void *from_int(struct call call, int integer)
{
    void *handle = handle_from_int(integer);
    call_end(&call);
    return handle;
}

#define CONVERSIONS(prefix, type, parameter)             \
    API(prefix##_toint)(type parameter)                  \
    {                                                    \
        return handle_to_int(parameter);                 \
    }                                                    \
    API_RETURNING(type, prefix##_fromint)(int parameter) \
    {                                                    \
        return from_int(CALL, parameter);                \
    }

CONVERSIONS(MPI_Comm, MPI_Comm, comm)
CONVERSIONS(MPI_Errhandler, MPI_Errhandler, errhandler)
CONVERSIONS(MPI_File, MPI_File, file)
CONVERSIONS(MPI_Group, MPI_Group, group)
CONVERSIONS(MPI_Info, MPI_Info, info)
CONVERSIONS(MPI_Message, MPI_Message, message)
CONVERSIONS(MPI_Op, MPI_Op, op)
CONVERSIONS(MPI_Request, MPI_Request, request)
CONVERSIONS(MPI_Session, MPI_Session, session)
CONVERSIONS(MPI_Type, MPI_Datatype, datatype)
CONVERSIONS(MPI_Win, MPI_Win, win)

static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint), "one layout for both");

static int copy_status(struct call call, void *to, const void *from)
{
    REQUIRE(&call, to && from, MPI_ERR_ARG, "a status is a null pointer or MPI_STATUS_IGNORE");
    if (call_ok(&call))
        memmove(to, from, sizeof(MPI_Status));
    return call_end(&call);
}

API(MPI_Status_c2f)(const MPI_Status *c_status, MPI_Fint *f_status)
{
    return copy_status(CALL, f_status, c_status);
}

API(MPI_Status_f2c)(const MPI_Fint *f_status, MPI_Status *c_status)
{
    return copy_status(CALL, c_status, f_status);
}
