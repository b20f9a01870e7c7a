/* The part of the driver's interface that tests need and the library does not. */
#pragma once

#include "cuda/abi.h"

typedef struct CUgraphExec_st *cuda_executable;

struct cuda_update_result {
    unsigned result;
    cuda_graph_node node, from_node;
};

enum {
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_DEVICE_UNAVAILABLE = 46,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CUDA_ERROR_INVALID_CONTEXT = 201,
    CUDA_ERROR_INVALID_PTX = 218,
    CUDA_ERROR_INVALID_HANDLE = 400,
    CUDA_ERROR_ILLEGAL_STATE = 401,
    CUDA_ERROR_NOT_FOUND = 500,
    CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED = 713,
    CUDA_ERROR_NOT_SUPPORTED = 801,
    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED = 900,
    CUDA_ERROR_STREAM_CAPTURE_INVALIDATED = 901,
    CUDA_ERROR_STREAM_CAPTURE_MERGE = 902,
    CUDA_ERROR_STREAM_CAPTURE_UNMATCHED = 903,
    CUDA_ERROR_STREAM_CAPTURE_UNJOINED = 904,
    CUDA_ERROR_STREAM_CAPTURE_ISOLATION = 905,
    CUDA_ERROR_STREAM_CAPTURE_IMPLICIT = 906,
    CUDA_ERROR_CAPTURED_EVENT = 907,
    CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD = 908,
    CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE = 910,
    CUDA_ERROR_UNKNOWN = 999,

    CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED = 2,
    CU_MEM_ATTACH_GLOBAL = 1,
    CU_MEMORYTYPE_DEVICE = 2,
    CU_POINTER_ATTRIBUTE_BUFFER_ID = 7,
    CU_STREAM_CAPTURE_MODE_GLOBAL = 0,
    CU_STREAM_CAPTURE_MODE_THREAD_LOCAL = 1,
    CU_STREAM_CAPTURE_STATUS_NONE = 0,
};

// clang-format off
#define PROGRAM_FUNCTIONS(X)                                                                       \
    X(cuMemFree, cuda_address address)                                                             \
    X(cuIpcCloseMemHandle, cuda_address address)                                                   \
    X(cuStreamDestroy, cuda_stream stream)                                                         \
    X(cuStreamWaitEvent, cuda_stream stream, cuda_event event, unsigned flags)                     \
    X(cuEventDestroy, cuda_event event)                                                            \
    X(cuMemAllocManaged, cuda_address *address, size_t size, unsigned flags)                       \
    X(cuMemAllocAsync, cuda_address *address, size_t size, cuda_stream stream)                     \
    X(cuLaunchHostFunc, cuda_stream stream, cuda_callback *function, void *data)                   \
    X(cuStreamBeginCapture, cuda_stream stream, unsigned mode)                                     \
    X(cuStreamEndCapture, cuda_stream stream, cuda_graph *graph)                                   \
    X(cuGraphDestroy, cuda_graph graph)                                                            \
    X(cuGraphInstantiateWithFlags, cuda_executable *executable, cuda_graph graph,                  \
      unsigned long long flags)                                                                    \
    X(cuGraphExecUpdate, cuda_executable executable, cuda_graph graph,                             \
      struct cuda_update_result *result)                                                           \
    X(cuGraphLaunch, cuda_executable executable, cuda_stream stream)                               \
    X(cuGraphExecDestroy, cuda_executable executable)
// clang-format on

#define ALL_FUNCTIONS(X) CUDA_FUNCTIONS(X) PROGRAM_FUNCTIONS(X)
