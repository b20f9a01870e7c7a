#include "cuda/slab.h"

#include <string.h>

#include "base/memory.h"

struct slab_mapping {
    struct slab_mapping *next;
    struct cuda_ipc_handle handle;
    cuda_address start;
};

int slab_allocate(struct slab *slab, bool pinned, int64_t size)
{
    memset(slab, 0, sizeof *slab); /* its place is sent, padding and all */
    slab->size = size;
    if (pinned)
        return CUDA_CALL(cuMemHostAlloc, (void **)&slab->start, size, CU_MEMHOSTALLOC_DEVICEMAP);
    cuda_address start = 0;
    int error = CUDA_CALL(cuMemAlloc, &start, size);
    slab->start = (char *)start;
    slab->next.exported = !error && cuda.cuIpcGetMemHandle(&slab->next.slab, start) == CUDA_SUCCESS;
    return error;
}

int slab_carve(struct slab *slab, bool pinned, int64_t size, char **start, struct slab_place *place)
{
    struct slab fresh;
    if (!slab_has_room(slab, size)) {
        int error = slab_allocate(&fresh, pinned, MAX(size, SLAB_SIZE));
        if (error)
            return error;
        if (size >= SLAB_SIZE)
            slab = &fresh;
        else
            *slab = fresh;
    }
    *place = slab->next;
    *start = slab->start + place->offset;
    slab->next.offset += size;
    return MPI_SUCCESS;
}

int slab_map(struct slab_mapping **mappings, const struct slab_place *place, char **start)
{
    if (!place->exported)
        return error_set(MPI_ERR_OTHER, "CUDA IPC cannot share the sender's memory");
    struct slab_mapping *mapping = *mappings;
    while (mapping && memcmp(&mapping->handle, &place->slab, sizeof place->slab) != 0)
        mapping = mapping->next;
    if (!mapping) {
        struct slab_mapping made = {*mappings, .handle = place->slab};
        int error = CUDA_CALL(cuIpcOpenMemHandle, &made.start, made.handle,
                              CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        if (error)
            return error;
        mapping = *mappings = memory_copy(&made, 1, sizeof made);
    }
    *start = (char *)mapping->start + place->offset;
    return MPI_SUCCESS;
}
