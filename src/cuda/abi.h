/*
 * The part of the CUDA driver's binary interface that we use, so that building needs no toolkit.
 * tests/cuda/toolkit.sh compares all of it with cuda.h.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CUDA_LIBRARY "libcuda.so.1"

/* Functions are looked up as this version had them: later ones changed some signatures. */
#define CUDA_ABI_VERSION 12000

typedef unsigned cuda_result;
typedef unsigned long long cuda_address;
typedef struct CUctx_st *cuda_context;
typedef struct CUevent_st *cuda_event;
typedef struct CUfunc_st *cuda_function;
typedef struct CUgraph_st *cuda_graph;
typedef struct CUgraphNode_st *cuda_graph_node;
typedef struct CUmod_st *cuda_module;
typedef struct CUstream_st *cuda_stream;
typedef struct CUuserObject_st *cuda_user_object;
typedef void cuda_callback(void *data);

struct cuda_uuid {
    char bytes[16];
};

struct cuda_ipc_handle {
    char bytes[64];
};

/* The constants have the driver's own names, by which its manual explains them. */
enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_NOT_READY = 600,
    CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED = 712,

    CU_COMPUTEMODE_DEFAULT = 0,
    CU_COMPUTEMODE_PROHIBITED = 2,
    CU_COMPUTEMODE_EXCLUSIVE_PROCESS = 3,
    CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
    CU_DEVICE_ATTRIBUTE_MPS_ENABLED = 133,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_GET_PROC_ADDRESS_LEGACY_STREAM = 1,
    CU_GRAPH_USER_OBJECT_MOVE = 1,
    CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1,
    CU_MEMHOSTALLOC_PORTABLE = 1,
    CU_MEMHOSTALLOC_DEVICEMAP = 2,
    CU_MEMHOSTREGISTER_PORTABLE = 1,
    CU_MEMHOSTREGISTER_DEVICEMAP = 2,
    CU_MEMORYTYPE_HOST = 1,
    CU_POINTER_ATTRIBUTE_CONTEXT = 1,
    CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
    CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
    CU_STREAM_CAPTURE_MODE_RELAXED = 2,
    CU_STREAM_CAPTURE_STATUS_ACTIVE = 1,
    CU_STREAM_CAPTURE_STATUS_INVALIDATED = 2,
    CU_STREAM_NON_BLOCKING = 1,
    CU_STREAM_WAIT_VALUE_EQ = 1,
    CU_STREAM_WRITE_VALUE_DEFAULT = 0,
    CU_USER_OBJECT_NO_DESTRUCTOR_SYNC = 1,
};

/* The one function that is found by dlsym(), under this name. It finds the others. */
#define CUDA_LOOKUP_SYMBOL "cuGetProcAddress_v2"
typedef cuda_result cuda_lookup(const char *name, void **function, int version, uint64_t flags,
                                unsigned *status);

/* X(name, parameters...). Each returns a cuda_result. */
// clang-format off
#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, unsigned flags)                                                                      \
    X(cuGetErrorName, cuda_result result, const char **name)                                       \
    X(cuGetErrorString, cuda_result result, const char **text)                                     \
    X(cuDeviceGetCount, int *count)                                                                \
    X(cuDeviceGet, int *device, int ordinal)                                                       \
    X(cuDeviceGetAttribute, int *value, unsigned attribute, int device)                            \
    X(cuDeviceGetUuid, struct cuda_uuid *uuid, int device)                                         \
    X(cuDeviceTotalMem, size_t *size, int device)                                                  \
    X(cuDevicePrimaryCtxRetain, cuda_context *context, int device)                                 \
    X(cuDevicePrimaryCtxRelease, int device)                                                       \
    X(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *active)                        \
    X(cuCtxGetCurrent, cuda_context *context)                                                      \
    X(cuCtxSetCurrent, cuda_context context)                                                       \
    X(cuCtxPushCurrent, cuda_context context)                                                      \
    X(cuCtxPopCurrent, cuda_context *context)                                                      \
    X(cuCtxGetDevice, int *device)                                                                 \
    X(cuCtxGetId, cuda_context context, unsigned long long *id)                                    \
    X(cuCtxSynchronize, void)                                                                      \
    X(cuMemAlloc, cuda_address *address, size_t size)                                              \
    X(cuMemHostAlloc, void **start, size_t size, unsigned flags)                                   \
    X(cuMemFreeHost, void *start)                                                                  \
    X(cuMemHostRegister, void *start, size_t size, unsigned flags)                                 \
    X(cuMemHostUnregister, void *start)                                                            \
    X(cuPointerGetAttributes, unsigned count, unsigned *attributes, void **values,                 \
      cuda_address address)                                                                        \
    X(cuIpcGetMemHandle, struct cuda_ipc_handle *handle, cuda_address address)                     \
    X(cuIpcOpenMemHandle, cuda_address *address, struct cuda_ipc_handle handle, unsigned flags)    \
    X(cuStreamCreate, cuda_stream *stream, unsigned flags)                                         \
    X(cuStreamGetCtx, cuda_stream stream, cuda_context *context)                                   \
    X(cuStreamGetId, cuda_stream stream, unsigned long long *id)                                   \
    X(cuStreamQuery, cuda_stream stream)                                                           \
    X(cuStreamSynchronize, cuda_stream stream)                                                     \
    X(cuStreamWaitValue32, cuda_stream stream, cuda_address address, uint32_t value,               \
      unsigned flags)                                                                              \
    X(cuStreamWriteValue32, cuda_stream stream, cuda_address address, uint32_t value,              \
      unsigned flags)                                                                              \
    X(cuMemcpyAsync, cuda_address to, cuda_address from, size_t size, cuda_stream stream)          \
    X(cuMemsetD32Async, cuda_address to, unsigned value, size_t count, cuda_stream stream)         \
    X(cuEventCreate, cuda_event *event, unsigned flags)                                            \
    X(cuEventRecord, cuda_event event, cuda_stream stream)                                         \
    X(cuEventQuery, cuda_event event)                                                              \
    X(cuEventSynchronize, cuda_event event)                                                        \
    X(cuStreamGetCaptureInfo, cuda_stream stream, unsigned *status, uint64_t *id,                  \
      cuda_graph *graph, const cuda_graph_node **dependencies, size_t *dependency_count)           \
    X(cuThreadExchangeStreamCaptureMode, unsigned *mode)                                           \
    X(cuUserObjectCreate, cuda_user_object *object, void *data, cuda_callback *destroy,            \
      unsigned refs, unsigned flags)                                                               \
    X(cuUserObjectRelease, cuda_user_object object, unsigned refs)                                 \
    X(cuGraphRetainUserObject, cuda_graph graph, cuda_user_object object, unsigned refs,           \
      unsigned flags)                                                                              \
    X(cuModuleLoadData, cuda_module *module, const void *image)                                    \
    X(cuModuleGetFunction, cuda_function *function, cuda_module module, const char *name)          \
    X(cuLaunchKernel, cuda_function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,   \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,                  \
      cuda_stream stream, void **arguments, void **extra)
// clang-format on

#define CUDA_FUNCTION_POINTER(name, ...) cuda_result (*name)(__VA_ARGS__);
