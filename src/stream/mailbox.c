#include "stream/mailbox.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"

#define SLAB_SIZE (2 * MIB)
#define FLAG_SPACING 32
#define SMALLEST_CLASS 8 /* which keeps data as aligned as CUDA's allocations are */
#define CLASS_COUNT 64

struct slab {
    char *start;
    int64_t size, used;
    bool exported;
    struct cuda_ipc_handle handle;
};

struct pool {
    bool pinned;
    struct slab flags, data; /* those being carved */
    /* By `repeats`, and then by size. A single use may be yet to run when its mailbox is free. */
    struct mailbox *free_lists[2][CLASS_COUNT];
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
    struct mailbox *probe;
};

static struct mailbox_pools *all_pools;
static struct mailbox **mailboxes; /* by id */
static size_t mailbox_count, mailbox_capacity;

static struct mailbox_pools *pools_of(struct workspace *workspace)
{
    for (struct mailbox_pools *pools = all_pools; pools; pools = pools->next)
        if (pools->workspace == workspace)
            return pools;
    struct mailbox_pools pools = {all_pools, .workspace = workspace, .pinned.pinned = true};
    return all_pools = memory_copy(&pools, 1, sizeof pools);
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

/* It waits for the GPU, so a stream's creation does it for the first 65,536 mailboxes. */
static int renew_flags(struct workspace *workspace, struct pool *pool)
{
    struct slab slab;
    int error = allocate_slab(&slab, pool->pinned, SLAB_SIZE);
    if (!error && pool->pinned)
        memset(slab.start, 0, SLAB_SIZE);
    else if (!error)
        error = CUDA_CALL(cuMemsetD32Async, (uintptr_t)slab.start, 0, SLAB_SIZE / sizeof(uint32_t),
                          workspace->stream);
    if (!error && !pool->pinned)
        error = CUDA_CALL(cuStreamSynchronize, workspace->stream);
    if (!error)
        pool->flags = slab;
    return error;
}

static char *cut(struct slab *slab, int64_t size, struct slab_place *place)
{
    *place = (struct slab_place){slab->handle, slab->used};
    slab->used += size;
    return slab->start + place->offset;
}

static int carve(struct workspace *workspace, struct pool *pool, int size_class,
                 struct mailbox **free_list)
{
    int64_t size = INT64_C(1) << size_class;
    int error = pool->flags.used == pool->flags.size ? renew_flags(workspace, pool) : MPI_SUCCESS;
    struct slab fresh;
    struct slab *slab = size >= SLAB_SIZE ? &fresh : &pool->data;
    if (!error && (slab == &fresh || slab->used + size > slab->size)) {
        error = allocate_slab(&fresh, pool->pinned, MAX(size, SLAB_SIZE));
        if (!error)
            *slab = fresh;
    }
    if (error)
        return error;
    struct mailbox made = {.id = (int)mailbox_count, .free_list = free_list};
    made.port = (struct port){cut(&pool->flags, FLAG_SPACING, &made.address.flag),
                              cut(slab, size, &made.address.data),
                              .ticket = (uint32_t)-2}; /* as if a use had just left the flag at 0 */
    made.address.exported = pool->flags.exported && slab->exported;
    mailboxes = memory_grow(mailboxes, &mailbox_capacity, mailbox_count + 1, sizeof *mailboxes);
    *made.free_list = mailboxes[mailbox_count++] = memory_copy(&made, 1, sizeof made);
    return MPI_SUCCESS;
}

/* Nobody need wait for this but the port's filling end, which does anyway. */
static int set_flag(struct workspace *workspace, bool pinned, char *flag, uint32_t value)
{
    if (!pinned)
        return CUDA_CALL(cuMemsetD32Async, (uintptr_t)flag, value, 1, workspace->stream);
    atomic_store((_Atomic uint32_t *)flag, value);
    return MPI_SUCCESS;
}

int mailbox_take(struct workspace *workspace, bool pinned, int64_t size, bool repeats,
                 struct mailbox **taken)
{
    struct pool *pool = pinned ? &pools_of(workspace)->pinned : &pools_of(workspace)->device;
    int size_class = SMALLEST_CLASS;
    while (INT64_C(1) << size_class < size)
        size_class++;
    struct mailbox **free_list = &pool->free_lists[repeats][size_class];
    int error = *free_list ? MPI_SUCCESS : carve(workspace, pool, size_class, free_list);
    if (error)
        return error;

    /* A single use will leave the flag at the next ticket. Graphs may have left it at either value.
     */
    struct mailbox *mailbox = *free_list;
    struct port port = {mailbox->port.flag, mailbox->port.data, size, mailbox->port.ticket + 2,
                        repeats};
    if (mailbox->port.repeats)
        error = set_flag(workspace, pinned, port.flag, port.ticket);
    if (error)
        return error;
    *free_list = mailbox->next_free;
    mailbox->port = port;
    mailbox->holders = 1;
    *taken = mailbox;
    return MPI_SUCCESS;
}

int mailbox_probe(struct workspace *workspace, const struct mailbox **probe)
{
    struct mailbox_pools *pools = pools_of(workspace);
    int error =
        pools->probe ? MPI_SUCCESS : mailbox_take(workspace, false, 0, false, &pools->probe);
    *probe = pools->probe;
    return error;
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

static int map(struct workspace *workspace, const struct slab_place *place, char **start)
{
    struct mailbox_pools *pools = pools_of(workspace);
    struct mapping *mapping = pools->mappings;
    while (mapping && memcmp(&mapping->handle, &place->slab, sizeof place->slab) != 0)
        mapping = mapping->next;
    if (!mapping) {
        struct mapping made = {pools->mappings, .handle = place->slab};
        int error = CUDA_CALL(cuIpcOpenMemHandle, &made.start, made.handle,
                              CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
        if (error)
            return error;
        mapping = pools->mappings = memory_copy(&made, 1, sizeof made);
    }
    *start = (char *)mapping->start + place->offset;
    return MPI_SUCCESS;
}

int mailbox_map(struct workspace *workspace, const struct mailbox_address *address,
                struct port *port)
{
    if (!address->exported)
        return error_set(MPI_ERR_OTHER, "CUDA IPC cannot share the sender's memory");
    int error = map(workspace, &address->flag, &port->flag);
    return error ? error : map(workspace, &address->data, &port->data);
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
