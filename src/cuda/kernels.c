#include "cuda/kernels.h"

#include "base/memory.h"
#include "cuda/ptx.h"
#include "cuda/workspace.h"

#define MOST_BLOCKS 2048 /* fills any GPU; beyond that, each thread takes several items */

static const char *const names[CUDA_KERNELS] = {
    [CUDA_SWEEP] = "sweep",
    [CUDA_COPY] = "copy",
    [CUDA_COMBINE_S8] = "combine_s8",
    [CUDA_COMBINE_S16] = "combine_s16",
    [CUDA_COMBINE_S32] = "combine_s32",
    [CUDA_COMBINE_S64] = "combine_s64",
    [CUDA_COMBINE_U8] = "combine_u8",
    [CUDA_COMBINE_U16] = "combine_u16",
    [CUDA_COMBINE_U32] = "combine_u32",
    [CUDA_COMBINE_U64] = "combine_u64",
    [CUDA_COMBINE_F32] = "combine_f32",
    [CUDA_COMBINE_F64] = "combine_f64",
};

/* A module goes only with its context, since a graph that outlives MPI may still name it. */
static int functions_of(const struct cuda_scope *scope, cuda_function **found)
{
    struct workspace *workspace;
    int error = workspace_get(scope, &workspace);
    if (error || (*found = workspace->kernels))
        return error;

    /* Where loading is lazy, it is asking for a function that loads it. */
    cuda_function functions[CUDA_KERNELS];
    cuda_module module;
    error = CUDA_CALL(cuModuleLoadData, &module, cuda_ptx);
    for (int i = 0; !error && i < CUDA_KERNELS; i++)
        error = CUDA_CALL(cuModuleGetFunction, &functions[i], module, names[i]);
    if (!error)
        *found = workspace->kernels = memory_copy(functions, 1, sizeof functions);
    return error;
}

int cuda_kernels_load(const struct cuda_scope *scope)
{
    cuda_function *functions;
    return functions_of(scope, &functions);
}

int cuda_kernel_launch(const struct cuda_scope *scope, enum cuda_kernel kernel, int64_t items,
                       struct cuda_arguments arguments, cuda_stream stream)
{
    cuda_function *functions;
    int error = functions_of(scope, &functions);
    if (error)
        return error;
    void *places[1 + COUNT_OF(arguments.values)] = {&items};
    for (size_t i = 0; i < COUNT_OF(arguments.values); i++)
        places[1 + i] = &arguments.values[i];
    unsigned blocks = MIN((items - 1) / CUDA_BLOCK_THREADS + 1, MOST_BLOCKS);
    return CUDA_CALL(cuLaunchKernel, functions[kernel], blocks, 1, 1, CUDA_BLOCK_THREADS, 1, 1, 0,
                     stream, places, NULL);
}
