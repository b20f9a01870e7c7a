#include "stream/mailbox.h"

#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"

#define SMALLEST_CLASS 8 /* which keeps data as aligned as CUDA's allocations are */
#define CLASS_COUNT 64

struct pool {
    bool pinned;
    struct slab flags, data; /* those being carved */
    /* By `repeats`, and then by size. A single use may be yet to run when its mailbox is free. */
    struct mailbox *free_lists[2][CLASS_COUNT];
};

struct mailbox_pools {
    struct mailbox_pools *next;
    struct workspace *workspace;
    struct pool device, pinned;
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

/* It waits for the GPU, so a stream's creation does it for the first 65,536 mailboxes. */
static int renew_flags(struct workspace *workspace, struct pool *pool)
{
    struct slab slab;
    int error = slab_allocate(&slab, pool->pinned, SLAB_SIZE);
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

static int carve(struct workspace *workspace, struct pool *pool, int size_class,
                 struct mailbox **free_list)
{
    struct mailbox made = {.port.ticket = (uint32_t)-2, /* as if a use had left the flag at 0 */
                           .id = (int)mailbox_count,
                           .free_list = free_list};
    int error =
        slab_has_room(&pool->flags, SLAB_FLAG_SPACING) ? MPI_SUCCESS : renew_flags(workspace, pool);
    if (!error)
        error = slab_carve(&pool->data, pool->pinned, INT64_C(1) << size_class, &made.port.data,
                           &made.address.data);
    if (!error)
        error = slab_carve(&pool->flags, pool->pinned, SLAB_FLAG_SPACING, &made.port.flag,
                           &made.address.flag);
    if (error)
        return error;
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
                        .repeats = repeats};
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

int mailbox_map(struct workspace *workspace, const struct mailbox_address *address,
                struct port *port)
{
    int error = slab_map(&workspace->mappings, &address->flag, &port->flag);
    return error ? error : slab_map(&workspace->mappings, &address->data, &port->data);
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
