#include "cuda/context.h"

int cuda_enter(cuda_context context, struct cuda_scope *scope)
{
    *scope = (struct cuda_scope){context, .outer_capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED};
    int error = CUDA_CALL(cuCtxGetId, context, &scope->id);
    if (!error)
        error = CUDA_CALL(cuCtxPushCurrent, context);
    if (error)
        return error;
    error = CUDA_CALL(cuThreadExchangeStreamCaptureMode, &scope->outer_capture_mode);
    if (error)
        cuda.cuCtxPopCurrent(&context);
    return error;
}

int cuda_enter_stream(cuda_stream stream, struct cuda_scope *scope)
{
    cuda_context context;
    int error = cuda_load();
    if (!error)
        error = CUDA_CALL(cuStreamGetCtx, stream, &context);
    return error ? error : cuda_enter(context, scope);
}

void cuda_leave(struct cuda_scope *scope)
{
    cuda.cuThreadExchangeStreamCaptureMode(&scope->outer_capture_mode);
    cuda.cuCtxPopCurrent(&scope->context);
}

/* Retaining anew each time is what revives the context after a cudaDeviceReset. */
int cuda_primary_context(int ordinal, cuda_context *context)
{
    int device;
    int error = CUDA_CALL(cuDeviceGet, &device, ordinal);
    return error ? error : CUDA_CALL(cuDevicePrimaryCtxRetain, context, device);
}

void cuda_primary_release(int ordinal)
{
    int handle;
    if (cuda.cuDeviceGet(&handle, ordinal) == CUDA_SUCCESS)
        cuda.cuDevicePrimaryCtxRelease(handle);
}

int cuda_capturing_graph(cuda_stream stream, cuda_graph *graph)
{
    unsigned status;
    cuda_graph found;
    int error = CUDA_CALL(cuStreamGetCaptureInfo, stream, &status, NULL, &found, NULL, NULL);
    if (error)
        return error;
    if (status == CU_STREAM_CAPTURE_STATUS_INVALIDATED)
        return error_set(MPI_ERR_OTHER, "an earlier CUDA error has spoiled the stream's capture");
    *graph = status == CU_STREAM_CAPTURE_STATUS_ACTIVE ? found : NULL;
    return MPI_SUCCESS;
}

int cuda_graph_on_release(cuda_graph graph, cuda_callback *release, void *data)
{
    cuda_user_object object;
    int error =
        CUDA_CALL(cuUserObjectCreate, &object, data, release, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    if (error) {
        release(data);
        return error;
    }
    error = CUDA_CALL(cuGraphRetainUserObject, graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    if (error)
        cuda.cuUserObjectRelease(object, 1);
    return error;
}
