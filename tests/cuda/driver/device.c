/* Devices, their compute modes, and contexts. */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "driver.h"

#define MOST_NESTED_CONTEXTS 16

static struct CUctx_st *devices;
static int device_count;

/* The entry at depth 0 is always NULL. */
static PER_THREAD cuda_context stack[1 + MOST_NESTED_CONTEXTS];
static PER_THREAD int depth;

/* The item after the one that `list` begins with, or its end. */
static const char *next_item(const char *list)
{
    list += strcspn(list, ",");
    return list + (*list == ',');
}

static int mode_named(const char *item)
{
    static const char *const names[] = {"default", "exclusive", "prohibited", "exclusive_process"};
    size_t length = strcspn(item, ",");
    for (size_t mode = 0; mode < COUNT_OF(names); mode++)
        if (strlen(names[mode]) == length && strncmp(names[mode], item, length) == 0)
            return (int)mode;
    fault("TEST_CUDA_DEVICES has no compute mode at \"%s\"", item);
}

/* False if there is no such device. */
static bool add_device(long physical)
{
    const char *modes = getenv("TEST_CUDA_DEVICES");
    modes = modes ? modes : "default";
    for (long i = 0; i < physical && *modes; i++)
        modes = next_item(modes);
    if (physical < 0 || !*modes)
        return false;
    devices = resized(devices, device_count + 1, sizeof *devices);
    devices[device_count] =
        (struct CUctx_st){device_count, (int)physical, mode_named(modes), .claim = -1};
    device_count++;
    return true;
}

static void find_devices(void)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    while (visible ? *visible && add_device(strtol(visible, NULL, 10)) : add_device(device_count))
        visible = visible ? next_item(visible) : NULL;
}

cuda_result cuInit(unsigned flags)
{
    REQUIRE(flags == 0, CUDA_ERROR_INVALID_VALUE);
    pthread_mutex_lock(&driver_lock);
    if (!initialized)
        find_devices();
    bool found = initialized = device_count > 0;
    pthread_mutex_unlock(&driver_lock);
    return found ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

#define ENTER_DEVICE(device) \
    ENTER();                 \
    REQUIRE((device) >= 0 && (device) < device_count, CUDA_ERROR_INVALID_DEVICE)

cuda_result cuDeviceGetCount(int *count)
{
    ENTER();
    *count = device_count;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGet(int *device, int ordinal)
{
    ENTER_DEVICE(ordinal);
    *device = ordinal;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    ENTER_DEVICE(device);
    if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)
        *value = devices[device].mode;
    else if (attribute == CU_DEVICE_ATTRIBUTE_MPS_ENABLED)
        *value = (int)setting("TEST_CUDA_MPS", 0);
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

/* It is not enforced, and so small that tests pass the library's share of it. */
cuda_result cuDeviceTotalMem(size_t *size, int device)
{
    ENTER_DEVICE(device);
    *size = 256 * MIB;
    return CUDA_SUCCESS;
}

cuda_result cuDeviceGetUuid(struct cuda_uuid *uuid, int device)
{
    ENTER_DEVICE(device);
    *uuid = (struct cuda_uuid){"test"};
    memcpy(uuid->bytes + strlen("test"), &devices[device].physical, sizeof(int));
    return CUDA_SUCCESS;
}

/*
 * Among the children of one launcher, only one can bind this name, and it is free again when that
 * one ends. Nothing listens on it.
 */
static bool claim(cuda_context device)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "mpi-lite-test-gpu.%d.%d", getppid(),
             device->physical);
    int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (holder < 0)
        fault("cannot make a socket: %m");
    if (bind(holder, (struct sockaddr *)&name, sizeof name) == 0)
        device->claim = holder;
    else
        close(holder);
    return device->claim >= 0;
}

cuda_result cuDevicePrimaryCtxRetain(cuda_context *context, int device)
{
    ENTER_DEVICE(device);
    cuda_context primary = &devices[device];
    REQUIRE(primary->mode != CU_COMPUTEMODE_PROHIBITED, CUDA_ERROR_UNKNOWN);
    bool shared = primary->mode == CU_COMPUTEMODE_DEFAULT || setting("TEST_CUDA_MPS", 0);
    REQUIRE(shared || primary->refs || claim(primary), CUDA_ERROR_DEVICE_UNAVAILABLE);
    primary->refs++;
    *context = primary;
    return CUDA_SUCCESS;
}

cuda_result cuDevicePrimaryCtxRelease(int device)
{
    ENTER_DEVICE(device);
    cuda_context primary = &devices[device];
    REQUIRE(primary->refs, CUDA_ERROR_INVALID_CONTEXT);
    if (--primary->refs == 0 && primary->claim >= 0) {
        close(primary->claim);
        primary->claim = -1;
    }
    return CUDA_SUCCESS;
}

cuda_result cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active)
{
    ENTER_DEVICE(device);
    *flags = 0;
    *active = devices[device].refs > 0;
    return CUDA_SUCCESS;
}

cuda_context current_context(void)
{
    return stack[depth];
}

cuda_result cuCtxGetCurrent(cuda_context *context)
{
    ENTER();
    *context = current_context();
    return CUDA_SUCCESS;
}

cuda_result cuCtxPushCurrent(cuda_context context)
{
    REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
    if (depth == MOST_NESTED_CONTEXTS)
        fault("contexts are pushed and never popped");
    stack[++depth] = context;
    return CUDA_SUCCESS;
}

cuda_result cuCtxPopCurrent(cuda_context *context)
{
    REQUIRE(depth > 0, CUDA_ERROR_INVALID_CONTEXT);
    if (context)
        *context = current_context();
    depth--;
    return CUDA_SUCCESS;
}

cuda_result cuCtxSetCurrent(cuda_context context)
{
    cuCtxPopCurrent(NULL);
    return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

cuda_result cuCtxGetDevice(int *device)
{
    ENTER_CONTEXT();
    *device = current_context()->ordinal;
    return CUDA_SUCCESS;
}

cuda_result cuCtxGetId(cuda_context context, unsigned long long *id)
{
    context = context ? context : current_context();
    REQUIRE(context, CUDA_ERROR_INVALID_CONTEXT);
    *id = 1 + context->ordinal;
    return CUDA_SUCCESS;
}

cuda_result cuCtxSynchronize(void)
{
    ENTER_CONTEXT();
    for (cuda_stream stream = streams; stream; stream = stream->next)
        if (stream->capture && stream->context == current_context())
            return capture_spoil(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    queues_drain(current_context());
    return CUDA_SUCCESS;
}
