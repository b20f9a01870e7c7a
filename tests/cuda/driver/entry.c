/* Finding functions, naming errors, and the helpers that all calls share. */
#include <stdarg.h>
#include <stdio.h>

#include "driver.h"

pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
bool initialized;

void unlock(const int *)
{
    pthread_mutex_unlock(&driver_lock);
}

void fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("test driver: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

long setting(const char *name, long by_default)
{
    const char *text = getenv(name);
    return text && *text ? strtol(text, NULL, 10) : by_default;
}

unsigned long long new_id(void)
{
    static unsigned long long last;
    return ++last;
}

void *resized(void *array, size_t count, size_t size)
{
    void *moved = reallocarray(array, MAX(count, 1), size);
    if (!moved)
        fault("out of memory");
    return moved;
}

cuda_result cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags,
                                unsigned *status)
{
#define NAMED(name, ...) {#name, (void *)name},
    static const struct {
        const char *name;
        void *function;
    } functions[] = {ALL_FUNCTIONS(NAMED)};

    REQUIRE(version == CUDA_ABI_VERSION && flags <= CU_GET_PROC_ADDRESS_LEGACY_STREAM,
            CUDA_ERROR_NOT_SUPPORTED);
    *function = NULL;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            *function = functions[i].function;
    if (status)
        *status = !*function;
    return CUDA_SUCCESS;
}

cuda_result cuGetErrorName(cuda_result result, const char **name)
{
#define QUOTE(text) #text
#define ERROR(name) [CUDA_ERROR_##name] = QUOTE(CUDA_ERROR_##name)
    static const char *const names[] = {
        ERROR(INVALID_VALUE),
        ERROR(OUT_OF_MEMORY),
        ERROR(NOT_INITIALIZED),
        ERROR(DEVICE_UNAVAILABLE),
        ERROR(NO_DEVICE),
        ERROR(INVALID_DEVICE),
        ERROR(INVALID_CONTEXT),
        ERROR(INVALID_PTX),
        ERROR(INVALID_HANDLE),
        ERROR(ILLEGAL_STATE),
        ERROR(NOT_FOUND),
        ERROR(NOT_READY),
        ERROR(HOST_MEMORY_ALREADY_REGISTERED),
        ERROR(HOST_MEMORY_NOT_REGISTERED),
        ERROR(NOT_SUPPORTED),
        ERROR(STREAM_CAPTURE_UNSUPPORTED),
        ERROR(STREAM_CAPTURE_INVALIDATED),
        ERROR(STREAM_CAPTURE_MERGE),
        ERROR(STREAM_CAPTURE_UNMATCHED),
        ERROR(STREAM_CAPTURE_UNJOINED),
        ERROR(STREAM_CAPTURE_ISOLATION),
        ERROR(STREAM_CAPTURE_IMPLICIT),
        ERROR(CAPTURED_EVENT),
        ERROR(STREAM_CAPTURE_WRONG_THREAD),
        ERROR(GRAPH_EXEC_UPDATE_FAILURE),
        ERROR(UNKNOWN),
    };
    *name = result < COUNT_OF(names) ? names[result] : NULL;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

cuda_result cuGetErrorString(cuda_result result, const char **text)
{
    TRY(cuGetErrorName(result, text));
    *text = "refused by the test driver";
    return CUDA_SUCCESS;
}
