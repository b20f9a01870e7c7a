/* Reading and writing MPI_Status. */
#include "api/argument.h"
#include "datatype/signature.h"
#include "progress/status.h"

static void arg_status(struct call *call, const MPI_Status *status)
{
    REQUIRE(call, status, MPI_ERR_ARG, "status is MPI_STATUS_IGNORE, or a null pointer");
}

static int64_t items_in(const struct datatype *type, int64_t size)
{
    if (size == 0)
        return 0;
    return datatype_size(type) && size % datatype_size(type) == 0 ? size / datatype_size(type)
                                                                  : MPI_UNDEFINED;
}

static int measure(struct call call, int64_t (*count_in)(const struct datatype *type, int64_t size),
                   const MPI_Status *status, MPI_Datatype datatype, struct results count)
{
    arg_status(&call, status);
    const struct datatype *type = ARG_TYPE(&call, datatype);
    arg_array(&call, "count", count.values, 1);
    if (call_ok(&call))
        results_put(count, 0, count_in(type, status_size(status)));
    return call_end(&call);
}

#define GET(count_t, displacement_t) const MPI_Status *status, MPI_Datatype datatype, count_t *count

API_AND_LARGE(MPI_Get_count, GET, measure(CALL, items_in, status, datatype, RESULTS(count)))
API_AND_LARGE(MPI_Get_elements, GET,
              measure(CALL, signature_elements_in, status, datatype, RESULTS(count)))

API(MPI_Get_elements_x)(const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count)
{
    return measure(CALL, signature_elements_in, status, datatype, RESULTS(count));
}

static int set_elements(struct call call, MPI_Status *status, MPI_Datatype datatype,
                        MPI_Count count)
{
    arg_status(&call, status);
    const struct datatype *type = ARG_TYPE(&call, datatype);
    ARG_COUNT(&call, count);
    if (call_ok(&call))
        status_set_size(status, datatype_size(type) ? signature_size_of(type, count) : 0);
    return call_end(&call);
}

#define SET(count_t, displacement_t) MPI_Status *status, MPI_Datatype datatype, count_t count

API_AND_LARGE(MPI_Status_set_elements, SET, set_elements(CALL, status, datatype, count))

API(MPI_Status_set_elements_x)(MPI_Status *status, MPI_Datatype datatype, MPI_Count count)
{
    return set_elements(CALL, status, datatype, count);
}

/* Defines the calls that read and write one int of a status. */
#define ACCESSORS(getter, setter, name, field)         \
    API(getter)(const MPI_Status *status, int *(name)) \
    {                                                  \
        struct call call = CALL;                       \
        arg_status(&call, status);                     \
        CALL_REPORT(&call, name, status->field);       \
        return call_end(&call);                        \
    }                                                  \
    API(setter)(MPI_Status * status, int(name))        \
    {                                                  \
        struct call call = CALL;                       \
        arg_status(&call, status);                     \
        if (call_ok(&call))                            \
            status->field = name;                      \
        return call_end(&call);                        \
    }

ACCESSORS(MPI_Status_get_source, MPI_Status_set_source, source, MPI_SOURCE)
ACCESSORS(MPI_Status_get_tag, MPI_Status_set_tag, tag, MPI_TAG)
ACCESSORS(MPI_Status_get_error, MPI_Status_set_error, error, MPI_ERROR)
ACCESSORS(MPI_Test_cancelled, MPI_Status_set_cancelled, flag, MPI_internal[STATUS_CANCELLED_FIELD])
