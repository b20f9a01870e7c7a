/* The CUDA driver, loaded at run time into one table of functions. */
#pragma once

#include "base/error.h"
#include "cuda/abi.h"

/* Filled once cuda_load() has succeeded, or cuda_memory_of() has found CUDA memory. */
extern struct cuda_driver {
    CUDA_FUNCTIONS(CUDA_FUNCTION_POINTER)
} cuda;

/* Loads the library and fills the table, without initializing CUDA. */
int cuda_load(void);

/* Also initializes CUDA, but creates no context. It fails if there is no driver or no device. */
int cuda_start(void);

/* Describes the failure of the driver's `function`, and returns its MPI error class. */
COLD int cuda_explain(const char *function, cuda_result result);

static inline int cuda_check(const char *function, cuda_result result)
{
    if (likely(result == CUDA_SUCCESS))
        return MPI_SUCCESS;
    int error = cuda_explain(function, result);
    if (error == MPI_SUCCESS)
        unreachable();
    return error;
}

/* Calls a function of the table, and yields an MPI error class. */
#define CUDA_CALL(function, ...) cuda_check(#function, cuda.function(__VA_ARGS__))
