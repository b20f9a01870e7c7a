/*
 * Device memory is a range of addresses that nothing can touch. Its bytes are in a file, mapped
 * elsewhere, which another process opens to follow an IPC handle.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver.h"

#define LARGEST_ALLOCATION (4096 * MIB)
#define GARBAGE 0xa5

enum kind {
    DEVICE,
    POOLED, /* device memory with no context to report, and no IPC handle */
    IMPORTED,
    MANAGED,
    PINNED,
    REGISTERED,
};

/* Where device memory's bytes are. It is also the content of an IPC handle. */
struct source {
    pid_t process;
    int file;
    off_t offset;
    size_t size;
};

static struct region {
    struct region *next;
    enum kind kind;
    cuda_address start;
    size_t size;
    char *bytes;
    cuda_context context;
    unsigned long long id;
    int refs;
    struct source source;
} *regions;

static struct region *region_within(cuda_address address, size_t size)
{
    struct region *region = regions;
    while (region && (address + size <= region->start || address >= region->start + region->size))
        region = region->next;
    return region;
}

static bool is_on_device(const struct region *region)
{
    return region->kind <= IMPORTED;
}

static char *bytes_of(const struct region *region, cuda_address address, size_t size)
{
    bool inside = address >= region->start && address + size <= region->start + region->size;
    return inside ? region->bytes + (address - region->start) : NULL;
}

char *memory_reach(cuda_context context, cuda_address address, size_t size)
{
    const struct region *region = region_within(address, size);
    if (!region || (is_on_device(region) && region->context != context))
        return NULL;
    return bytes_of(region, address, size);
}

char *memory_reach_to_copy(cuda_address address, size_t size)
{
    const struct region *region = region_within(address, size);
    return region ? bytes_of(region, address, size) : (char *)address;
}

bool memory_is_pageable(cuda_address address)
{
    return !region_within(address, 1);
}

bool memory_is_managed(cuda_address address)
{
    const struct region *region = region_within(address, 1);
    return region && region->kind == MANAGED;
}

static void *map(size_t size, int protection, int file, off_t offset)
{
    int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void *start = mmap(NULL, size, protection, flags, file, offset);
    if (start == MAP_FAILED)
        fault("cannot map %zu bytes: %m", size);
    return start;
}

static struct region *add_region(enum kind kind, char *bytes, size_t size)
{
    regions = NEW(struct region, regions, kind, (uintptr_t)bytes, size, bytes, current_context(),
                  new_id(), .refs = 1);
    if (is_on_device(regions))
        regions->start = (uintptr_t)map(size, PROT_NONE, -1, 0);
    return regions;
}

static struct source extend_file(size_t size)
{
    static int file = -1;
    static off_t end;
    if (file < 0)
        file = memfd_create("device memory", MFD_CLOEXEC);
    struct source source = {getpid(), file, end, size};
    end += ROUND_UP((off_t)size, getpagesize());
    if (ftruncate(file, end) != 0)
        fault("cannot make room for device memory: %m");
    return source;
}

static cuda_result allocate(enum kind kind, size_t size, cuda_address *address)
{
    ENTER_CONTEXT();
    TRY(capture_permit_unsafe_call());
    REQUIRE(size > 0, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(size <= LARGEST_ALLOCATION, CUDA_ERROR_OUT_OF_MEMORY);
    struct source source = kind == DEVICE ? extend_file(size) : (struct source){.file = -1};
    char *bytes = map(size, PROT_READ | PROT_WRITE, source.file, source.offset);
    struct region *region = add_region(kind, memset(bytes, GARBAGE, size), size);
    region->source = source;
    *address = region->start;
    return CUDA_SUCCESS;
}

static void remove_region(struct region *region)
{
    struct region **link = &regions;
    while (*link != region)
        link = &(*link)->next;
    *link = region->next;
    if (region->kind == DEVICE)
        madvise(region->bytes, region->size, MADV_REMOVE);
    if (is_on_device(region))
        munmap((void *)region->start, region->size);
    if (region->kind != REGISTERED)
        munmap(region->bytes, region->size);
    free(region);
}

/* Like the real driver, it waits for all of the context's work first. */
static cuda_result release(cuda_address address, unsigned kinds, cuda_result if_unknown)
{
    ENTER();
    TRY(capture_permit_unsafe_call());
    struct region *region = region_within(address, 1);
    REQUIRE(region, if_unknown);
    REQUIRE(region->start == address && kinds & 1U << region->kind, CUDA_ERROR_INVALID_VALUE);
    if (--region->refs == 0) {
        queues_drain(region->context);
        remove_region(region);
    }
    return CUDA_SUCCESS;
}

cuda_result cuMemAlloc(cuda_address *address, size_t size)
{
    return allocate(DEVICE, size, address);
}

cuda_result cuMemAllocAsync(cuda_address *address, size_t size, cuda_stream)
{
    return allocate(POOLED, size, address);
}

cuda_result cuMemAllocManaged(cuda_address *address, size_t size, unsigned flags)
{
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL, CUDA_ERROR_INVALID_VALUE);
    return allocate(MANAGED, size, address);
}

cuda_result cuMemFree(cuda_address address)
{
    return release(address, 1U << DEVICE | 1U << POOLED | 1U << MANAGED, CUDA_ERROR_INVALID_VALUE);
}

cuda_result cuMemHostAlloc(void **start, size_t size, unsigned)
{
    cuda_address address;
    TRY(allocate(PINNED, size, &address));
    *start = (void *)address;
    return CUDA_SUCCESS;
}

cuda_result cuMemFreeHost(void *start)
{
    return release((uintptr_t)start, 1U << PINNED, CUDA_ERROR_INVALID_VALUE);
}

static bool is_mapped(char *start, size_t size)
{
    size_t skew = (uintptr_t)start % getpagesize();
    return msync(start - skew, size + skew, MS_ASYNC) == 0;
}

cuda_result cuMemHostRegister(void *start, size_t size, unsigned)
{
    ENTER_CONTEXT();
    TRY(capture_permit_unsafe_call());
    REQUIRE(start && size > 0 && is_mapped(start, size), CUDA_ERROR_INVALID_VALUE);
    const struct region *other = region_within((uintptr_t)start, size);
    REQUIRE(!other, other->kind == REGISTERED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                              : CUDA_ERROR_INVALID_VALUE);
    add_region(REGISTERED, start, size);
    return CUDA_SUCCESS;
}

cuda_result cuMemHostUnregister(void *start)
{
    return release((uintptr_t)start, 1U << REGISTERED, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

static cuda_result describe(const struct region *region, unsigned attribute, void *value)
{
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        *(cuda_context *)value = region && region->kind != POOLED ? region->context : NULL;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)value = !region                  ? 0
                             : region->kind >= PINNED ? CU_MEMORYTYPE_HOST
                                                      : CU_MEMORYTYPE_DEVICE;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
        *(unsigned long long *)value = region ? region->id : 0;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        *(unsigned *)value = region && region->kind == MANAGED;
        return CUDA_SUCCESS;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        *(int *)value = region ? region->context->ordinal : -2;
        return CUDA_SUCCESS;
    default:
        return CUDA_ERROR_INVALID_VALUE;
    }
}

cuda_result cuPointerGetAttributes(unsigned count, unsigned *attributes, void **values,
                                   cuda_address address)
{
    ENTER();
    for (unsigned i = 0; i < count; i++)
        TRY(describe(region_within(address, 1), attributes[i], values[i]));
    return CUDA_SUCCESS;
}

cuda_result cuIpcGetMemHandle(struct cuda_ipc_handle *handle, cuda_address address)
{
    ENTER_CONTEXT();
    const struct region *region = region_within(address, 1);
    REQUIRE(region && region->kind == DEVICE && region->start == address, CUDA_ERROR_INVALID_VALUE);
    *handle = (struct cuda_ipc_handle){0};
    memcpy(handle->bytes, &region->source, sizeof region->source);
    return CUDA_SUCCESS;
}

static struct region *import(struct source source)
{
    for (struct region *region = regions; region; region = region->next) {
        if (region->source.process == source.process && region->source.offset == source.offset &&
            region->context == current_context()) {
            region->refs++;
            return region;
        }
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", source.process, source.file);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    char *bytes = map(source.size, PROT_READ | PROT_WRITE, file, source.offset);
    close(file);
    struct region *region = add_region(IMPORTED, bytes, source.size);
    region->source = source;
    return region;
}

cuda_result cuIpcOpenMemHandle(cuda_address *address, struct cuda_ipc_handle handle, unsigned flags)
{
    ENTER_CONTEXT();
    TRY(capture_permit_unsafe_call());
    struct source source;
    memcpy(&source, handle.bytes, sizeof source);
    REQUIRE(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS && source.size, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(source.process != getpid(), CUDA_ERROR_INVALID_CONTEXT);
    REQUIRE(setting("TEST_CUDA_IPC", 1), CUDA_ERROR_NOT_SUPPORTED);
    const struct region *region = import(source);
    REQUIRE(region, CUDA_ERROR_INVALID_HANDLE);
    *address = region->start;
    return CUDA_SUCCESS;
}

cuda_result cuIpcCloseMemHandle(cuda_address address)
{
    return release(address, 1U << IMPORTED, CUDA_ERROR_INVALID_VALUE);
}
