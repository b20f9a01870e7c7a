#include "stream/mailbox.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"

#define SLAB_SIZE (2 * MIB)
#define SMALLEST_CLASS 8
#define CLASS_COUNT 64

struct slab {
    char *start;
    int64_t size, used;
    bool exported;
    struct cuda_ipc_handle handle;
};

struct pool {
    struct slab slab; /* the one being carved */
    struct mailbox *free_lists[CLASS_COUNT];
};

struct mapping {
    struct mapping *next;
    struct cuda_ipc_handle handle;
    cuda_address start;
};

struct mailbox_pools {
    struct mailbox_pools *next;
    struct workspace *workspace;
    struct pool device, pinned;
    struct mapping *mappings;
};

static struct mailbox_pools *all_pools;
static struct mailbox **mailboxes; /* by id */
static size_t mailbox_count, mailbox_capacity;

static struct mailbox_pools *pools_of(struct workspace *workspace)
{
    if (!workspace->mailboxes) {
        struct mailbox_pools pools = {all_pools, .workspace = workspace};
        workspace->mailboxes = all_pools = memory_copy(&pools, 1, sizeof pools);
    }
    return workspace->mailboxes;
}

static int allocate_slab(struct slab *slab, bool pinned, int64_t size)
{
    *slab = (struct slab){.size = size};
    if (pinned)
        return CUDA_CALL(cuMemHostAlloc, (void **)&slab->start, size, CU_MEMHOSTALLOC_DEVICEMAP);
    cuda_address start = 0;
    int error = CUDA_CALL(cuMemAlloc, &start, size);
    slab->start = (char *)start;
    slab->exported = !error && cuda.cuIpcGetMemHandle(&slab->handle, start) == CUDA_SUCCESS;
    return error;
}

static int carve(struct pool *pool, bool pinned, int size_class)
{
    int64_t size = PORT_HEADER_SIZE + (INT64_C(1) << size_class);
    struct slab own;
    struct slab *slab = size > SLAB_SIZE / 2 ? &own : &pool->slab;
    if (slab == &own || slab->used + size > slab->size) {
        int error = allocate_slab(&own, pinned, ROUND_UP(size, SLAB_SIZE));
        if (error)
            return error;
        *slab = own;
    }
    struct mailbox made = {
        .port = {.start = slab->start + slab->used, .repeats = true}, /* so that it gets reset */
        .id = (int)mailbox_count,
        .exported = slab->exported,
        .address = {slab->handle, slab->used},
        .free_list = &pool->free_lists[size_class],
    };
    slab->used += size;
    mailboxes = memory_grow(mailboxes, &mailbox_capacity, mailbox_count + 1, sizeof *mailboxes);
    *made.free_list = mailboxes[mailbox_count++] = memory_copy(&made, 1, sizeof made);
    return MPI_SUCCESS;
}

static int set_flag(struct workspace *workspace, bool pinned, char *flag, uint32_t value)
{
    if (pinned) {
        atomic_store((_Atomic uint32_t *)flag, value);
        return MPI_SUCCESS;
    }
    int error = CUDA_CALL(cuMemsetD32Async, (uintptr_t)flag, value, 1, workspace->stream);
    return error ? error : CUDA_CALL(cuStreamSynchronize, workspace->stream);
}

int mailbox_take(struct workspace *workspace, bool pinned, int64_t size, bool repeats,
                 struct mailbox **taken)
{
    struct pool *pool = pinned ? &pools_of(workspace)->pinned : &pools_of(workspace)->device;
    int size_class = SMALLEST_CLASS;
    while (INT64_C(1) << size_class < size)
        size_class++;
    int error = pool->free_lists[size_class] ? MPI_SUCCESS : carve(pool, pinned, size_class);
    if (error)
        return error;

    /* A single use will leave the flag at the next ticket. Graphs may have left it at either value.
     */
    struct mailbox *mailbox = pool->free_lists[size_class];
    struct port port = {mailbox->port.start, size, mailbox->port.ticket + 2, repeats};
    if (mailbox->port.repeats)
        error = set_flag(workspace, pinned, port.start, port.ticket);
    if (error)
        return error;
    pool->free_lists[size_class] = mailbox->next_free;
    mailbox->port = port;
    mailbox->holders = 1;
    *taken = mailbox;
    return MPI_SUCCESS;
}

void mailbox_release(struct mailbox *mailbox)
{
    if (--mailbox->holders)
        return;
    mailbox->next_free = *mailbox->free_list;
    *mailbox->free_list = mailbox;
}

struct mailbox *mailbox_with_id(int id)
{
    return mailboxes[id];
}

int mailbox_map(struct workspace *workspace, const struct mailbox_address *address, char **start)
{
    struct mailbox_pools *pools = pools_of(workspace);
    struct mapping *mapping = pools->mappings;
    while (mapping && memcmp(&mapping->handle, &address->slab, sizeof address->slab) != 0)
        mapping = mapping->next;
    if (!mapping) {
        struct mapping made = {pools->mappings, .handle = address->slab};
        int error = CUDA_CALL(cuIpcOpenMemHandle, &made.start, made.handle,
                              CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        if (error)
            return error;
        mapping = pools->mappings = memory_copy(&made, 1, sizeof made);
    }
    *start = (char *)mapping->start + address->offset;
    return MPI_SUCCESS;
}

void mailboxes_drain(void)
{
    for (const struct mailbox_pools *pools = all_pools; pools; pools = pools->next) {
        struct cuda_scope scope;
        if (cuda_enter(pools->workspace->context, &scope) != MPI_SUCCESS)
            continue; /* the program has destroyed it, and its work with it */
        cuda.cuCtxSynchronize();
        cuda_leave(&scope);
    }
}
