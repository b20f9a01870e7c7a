#include "net/crate.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "boot/host.h"
#include "boot/job.h"
#include "cuda/workspace.h"
#include "datatype/staging.h"
#include "net/ticket.h"

#define SMALLEST_CAPACITY (64 * KIB)
#define SHARE_OF_DEVICE 16 /* the host's ranks keep at most this fraction of one between them */

/*
 * Only trying tells whether IPC works, and after the match it would be too late to learn that it
 * does not. So a sender asks, and its messages go through the host until the answer is yes.
 */
enum reach {
    UNASKED,
    ASKED,
    REACHES,
    CANNOT_REACH,
};

/* Its voucher leaves before it is filled. The sender's GPU sets the flag to `serial` once it is. */
struct crate {
    alignas(CACHE_LINE) atomic_bool is_needed; /* by the receiver */
    uint32_t serial;
    struct slab_place place, flag_place;
    char note[NET_NOTE_SIZE];

    /* For the sender alone. */
    bool is_out;
    const struct buffer *lent; /* a message to the rank itself needs no copy */
    struct buffer kept;        /* but an eager one may not wait for its receive */
    struct workspace *workspace;
    struct buffer room;
    char *flag;
};

static struct dock {
    struct crate crates[CRATES_PER_RANK];
    struct slab_place sample; /* for those who are asked to try */
    atomic_uint questions;    /* grows whenever this rank is asked */
} *docks;

static _Atomic uint8_t *reaches; /* by receiver, and then by sender */

/* Answers hold for one device at each end: the first to be used. */
#define NO_DEVICE (-1)
static int sending_device = NO_DEVICE, receiving_device = NO_DEVICE;
static int64_t budget;

void crates_open(void)
{
    docks = host_share(job.local_size * (sizeof *docks + job.local_size));
    reaches = (_Atomic uint8_t *)&docks[job.local_size];
}

uint32_t crate_number(const struct crate *crate)
{
    return job.local_rank * CRATES_PER_RANK + (uint32_t)(crate - docks[job.local_rank].crates);
}

struct crate *crate_with_number(uint32_t number)
{
    return &docks[number / CRATES_PER_RANK].crates[number % CRATES_PER_RANK];
}

static _Atomic uint8_t *reach(int receiver, int sender)
{
    return &reaches[(size_t)receiver * job.local_size + sender];
}

static bool carve(struct workspace *workspace, int64_t size, char **start, struct slab_place *place)
{
    if (size > budget || slab_carve(&workspace->crates, false, size, start, place))
        return false;
    budget -= size;
    return place->exported;
}

static void start_sending(struct workspace *workspace, int device)
{
    size_t total = 0;
    char *unused;
    cuda.cuDeviceTotalMem(&total, device);
    sending_device = device;
    budget = (int64_t)total / SHARE_OF_DEVICE / job.local_size;
    carve(workspace, SMALLEST_CAPACITY, &unused, &docks[job.local_rank].sample);
}

static bool is_within_reach(struct workspace *workspace, int peer)
{
    int device;
    if (cuda.cuCtxGetDevice(&device) != CUDA_SUCCESS)
        return false;
    if (sending_device == NO_DEVICE)
        start_sending(workspace, device);
    if (*reach(peer, job.local_rank) == UNASKED) {
        *reach(peer, job.local_rank) = ASKED;
        docks[peer].questions++;
    }
    return device == sending_device && *reach(peer, job.local_rank) == REACHES;
}

/* The one with the least room of those that have `size`, in `workspace` unless that is NULL. */
static struct crate *find_idle(const struct workspace *workspace, int64_t size)
{
    struct crate *crates = docks[job.local_rank].crates;
    struct crate *best = NULL;
    for (struct crate *crate = crates; crate < crates + CRATES_PER_RANK; crate++)
        if (!crate->is_out && (!workspace || crate->workspace == workspace) &&
            crate->room.count >= size && (!best || crate->room.count < best->room.count))
            best = crate;
    return best;
}

static struct crate *claim(struct workspace *workspace, int64_t size)
{
    struct crate *crate = find_idle(workspace, size);
    if (crate)
        return crate;
    int64_t capacity = SMALLEST_CAPACITY;
    while (capacity < size)
        capacity *= 2;
    struct crate made = {.workspace = workspace,
                         .room = {NULL, capacity, basic_byte, workspace->context}};
    crate = find_idle(NULL, 0);
    if (!crate || !carve(workspace, capacity, (char **)&made.room.base, &made.place) ||
        slab_carve(&workspace->crate_flags, false, SLAB_FLAG_SPACING, &made.flag, &made.flag_place))
        return NULL;
    staging_set_flag(workspace->context, made.flag, made.serial);
    staging_await(workspace->context);
    return memcpy(crate, &made, sizeof made);
}

static struct crate *pack(const struct buffer *data, int peer)
{
    struct cuda_scope scope;
    struct workspace *workspace;
    if (workspace_enter(data->gpu, &scope, &workspace))
        return NULL;
    struct crate *crate =
        is_within_reach(workspace, peer) ? claim(workspace, buffer_size(data)) : NULL;
    cuda_leave(&scope);
    if (crate) {
        staging_start_copy(&crate->room, data, buffer_size(data));
        staging_set_flag(data->gpu, crate->flag, ++crate->serial);
    }
    return crate;
}

struct crate *crate_fill(const struct net_op *op, int note_size, int peer)
{
    bool is_to_self = peer == job.local_rank;
    struct crate *crate = is_to_self ? find_idle(NULL, 0) : pack(&op->buffer, peer);
    if (!crate)
        return NULL;
    if (note_size)
        memcpy(crate->note, op->note, note_size);
    crate->lent = is_to_self ? &op->buffer : NULL;
    crate->is_out = true;
    crate->is_needed = true;
    return crate;
}

/* Where `context` finds that place of another rank's. */
static int map(cuda_context context, const struct slab_place *place, char **mapped)
{
    struct cuda_scope scope;
    struct workspace *workspace;
    int error = workspace_enter(context, &scope, &workspace);
    if (error)
        return error;
    error = slab_map(&workspace->mappings, place, mapped);
    cuda_leave(&scope);
    return error;
}

void crates_answer(const struct buffer *buffer)
{
    static unsigned answered;
    unsigned questions = docks[job.local_rank].questions;
    if (questions == answered)
        return;
    int device = cuda_memory_of(buffer_lowest_byte(buffer)).device;
    if (receiving_device == NO_DEVICE)
        receiving_device = device;
    if (device != receiving_device)
        return;
    answered = questions;
    for (int sender = 0; sender < job.local_size; sender++) {
        char *unused;
        if (*reach(job.local_rank, sender) == ASKED)
            *reach(job.local_rank, sender) =
                map(buffer->gpu, &docks[sender].sample, &unused) ? CANNOT_REACH : REACHES;
    }
}

/* Its context's later copies will wait until the crate is filled. */
static struct buffer contents_of(const struct crate *crate, int64_t size, cuda_context context)
{
    char *start = NULL, *flag = NULL;
    int error = MPI_SUCCESS;
    if (!context || map(context, &crate->place, &start)) {
        error = cuda_primary_context(receiving_device, &context);
        if (!error)
            error = map(context, &crate->place, &start);
    }
    if (error || map(context, &crate->flag_place, &flag))
        error_fatal("cannot reach a message in another rank's GPU memory: %s", error_description());
    staging_follow_flag(context, flag, crate->serial);
    return (struct buffer){start, size, basic_byte, context};
}

void crate_empty(struct crate *crate, const struct net_op *op, int note_size, int64_t size)
{
    if (note_size)
        memcpy(op->note, crate->note, note_size);
    const struct buffer *to = &op->buffer;
    struct buffer contents = crate->lent ? *crate->lent : contents_of(crate, size, to->gpu);
    bool fits = size <= buffer_size(to);
    if (fits && contents.gpu == to->gpu && staging_copies_directly(to, &contents)) {
        staging_start_copy(to, &contents, size);
        ((struct ticket *)op->request)->crate = crate;
        return;
    }
    if (!crate->lent)
        staging_await(contents.gpu);
    if (fits)
        buffer_copy(to, &contents);
    crate_let_go(crate);
}

void crate_let_go(struct crate *crate)
{
    crate->is_needed = false;
}

bool crate_keep_copy(struct crate *crate)
{
    if (!crate->is_needed)
        return false;
    crate->kept = buffer_of_bytes(buffer_packed_copy(crate->lent), buffer_size(crate->lent));
    crate->lent = &crate->kept;
    return true;
}

bool crate_take_back(struct crate *crate)
{
    if (crate->is_needed)
        return false;
    free(crate->kept.base);
    crate->kept.base = NULL;
    crate->is_out = false;
    return true;
}
