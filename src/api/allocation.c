/* Memory for the program: ordinary, or pinned for CUDA. */
#include <stdlib.h>

#include "api/argument.h"
#include "cuda/kinds.h"
#include "cuda/pin.h"

static size_t arg_alignment(struct call *call, const struct info *hints)
{
    const char *asked = info_get(hints, "mpi_minimum_memory_alignment");
    long alignment = asked ? strtol(asked, NULL, 10) : CACHE_LINE;
    REQUIRE(call, alignment > 0 && (alignment & (alignment - 1)) == 0, MPI_ERR_INFO_VALUE,
            "mpi_minimum_memory_alignment = \"%s\" is not a power of two", asked);
    return MAX(alignment, CACHE_LINE);
}

static int allocate(size_t size, size_t alignment, const struct info *hints, void **start)
{
    bool pinned;
    int error = memory_kinds_ask_pinned(hints, &pinned);
    if (error)
        return error;
    if (pinned)
        return cuda_alloc_pinned(size, alignment, start);
    if (posix_memalign(start, alignment, size) != 0)
        return error_set(MPI_ERR_NO_MEM, "size = %zu bytes cannot be allocated", size);
    return MPI_SUCCESS;
}

API(MPI_Alloc_mem)(MPI_Aint size, MPI_Info info, void *baseptr)
{
    struct call call = CALL;
    arg_running(&call);
    ARG_NOT_NEGATIVE(&call, size);
    const struct info *hints = arg_hints(&call, info);
    size_t alignment = arg_alignment(&call, hints);
    ARG_POINTER(&call, baseptr);
    if (call_ok(&call))
        call.error = allocate(size, alignment, hints, baseptr);
    return call_end(&call);
}

API(MPI_Free_mem)(void *base)
{
    struct call call = CALL;
    bool was_pinned;
    call.error = cuda_free_pinned(base, &was_pinned);
    if (call_ok(&call) && !was_pinned)
        free(base);
    return call_end(&call);
}
