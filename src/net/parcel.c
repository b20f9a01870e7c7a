/*
 * Each rank makes parcels in an area of its own. An empty one is a spare, which either its maker or
 * its last receiver may take. The receiver has it in its cache, so prefers it to a new one.
 */
#include "net/parcel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "boot/host.h"
#include "boot/job.h"

#define MAX_AREA (INT64_C(1) << PARCEL_SIZE_BITS)
#define HOST_BUDGET (64 * MIB)
#define PARCELS_PER_RANK 64
#define SPARES_REMEMBERED 8

/* The receiver copies one piece while the sender copies the next. */
#define PIECES 8
#define MIN_PIECE (8 * KIB)
#define MAX_PIECE (64 * KIB)
#define SPINS_BEFORE_YIELDING 4096

#define IN_USE (-1)

struct parcel {
    alignas(CACHE_LINE) atomic_int last_receiver; /* a local rank, or IN_USE */
    atomic_int capacity;
    _Atomic int64_t filled; /* bytes of data */
    int64_t place;          /* among the areas */
    int data_offset;        /* past the note; it is set before anything is filled */
};

static struct parcel *parcels;
static char *areas;
static int64_t area_size;

/*
 * For reading. Valgrind would take what a peer sends for the unset bytes that we once wrote there,
 * so it gets a second mapping. Nothing else does, since that slows a copy by up to a third.
 */
static const char *view;

/* Those that this rank has made and not taken back, in the order of their places. */
static struct parcel *made[PARCELS_PER_RANK];
static int made_count;
static uint64_t unmade = UINT64_MAX; /* a bit for each of its others */

static struct parcel *spares[SPARES_REMEMBERED]; /* the latest last; any may have gone since */
static int spare_count;

void parcels_open(void)
{
    int64_t budget = MIN(HOST_BUDGET, host.share_limit / 4) / job.local_size;
    area_size = MIN(MAX_AREA, budget) / CACHE_LINE * CACHE_LINE;
    parcels = host_share(job.local_size * (PARCELS_PER_RANK * sizeof *parcels + area_size));
    areas = (char *)&parcels[job.local_size * PARCELS_PER_RANK];
    const char *preloaded = getenv("LD_PRELOAD");
    bool is_under_valgrind = preloaded && strstr(preloaded, "vgpreload");
    view = is_under_valgrind ? (const char *)host_view_again() + (areas - (char *)parcels) : areas;
}

uint32_t parcel_number(const struct parcel *parcel)
{
    return (uint32_t)(parcel - parcels);
}

struct parcel *parcel_with_number(uint32_t number)
{
    return &parcels[number];
}

static bool take_from(struct parcel *parcel, int receiver)
{
    return receiver != IN_USE &&
           atomic_compare_exchange_strong(&parcel->last_receiver, &receiver, IN_USE);
}

static struct parcel *take_spare(int64_t capacity)
{
    while (spare_count) {
        struct parcel *spare = spares[--spare_count];
        if (spare->capacity >= capacity && take_from(spare, job.local_rank))
            return spare;
    }
    return NULL;
}

static void take_back_spares(void)
{
    int kept = 0;
    for (int i = 0; i < made_count; i++) {
        if (take_from(made[i], made[i]->last_receiver))
            unmade |= UINT64_C(1) << parcel_number(made[i]) % PARCELS_PER_RANK;
        else
            made[kept++] = made[i];
    }
    made_count = kept;
}

/* In the first gap that will do, so that few pages are ever touched. */
static struct parcel *make(int64_t capacity)
{
    take_back_spares();
    int64_t place = job.local_rank * area_size;
    int64_t end = place + area_size;
    int index = 0;
    for (; index < made_count && made[index]->place - place < capacity; index++)
        place = made[index]->place + made[index]->capacity;
    if (!unmade || place + capacity > end)
        return NULL;

    struct parcel *parcel = &parcels[job.local_rank * PARCELS_PER_RANK + __builtin_ctzll(unmade)];
    unmade &= unmade - 1;
    for (int i = made_count++; i > index; i--)
        made[i] = made[i - 1];
    made[index] = parcel;
    parcel->place = place;
    atomic_store_explicit(&parcel->capacity, (int)capacity, memory_order_relaxed);
    atomic_store_explicit(&parcel->last_receiver, IN_USE, memory_order_relaxed);
    return parcel;
}

struct parcel *parcel_claim(int64_t size)
{
    int64_t capacity = ROUND_UP(size, CACHE_LINE) + CACHE_LINE; /* for any data_offset */
    if (capacity > area_size)
        return NULL;
    struct parcel *parcel = take_spare(capacity);
    parcel = parcel ? parcel : make(capacity);
    if (parcel)
        atomic_store_explicit(&parcel->filled, 0, memory_order_relaxed);
    return parcel;
}

void parcel_fill(struct parcel *parcel, const struct net_op *op, int note_size)
{
    static struct bulk_habit habit;
    char *note = areas + parcel->place;
    if (note_size)
        memcpy(note, op->note, note_size);
    /* A copy is a tenth faster if its two sides are aligned alike. */
    char *data = note + note_size;
    data += ((uintptr_t)buffer_start(&op->buffer) - (uintptr_t)data) % CACHE_LINE;
    parcel->data_offset = (int)(data - note);

    int64_t size = buffer_size(&op->buffer);
    int64_t piece = MAX(MIN_PIECE, MIN(size / PIECES / MIN_PIECE * MIN_PIECE, MAX_PIECE));
    for (int64_t done = 0, length; done < size; done += length) {
        length = MIN(piece, size - done);
        buffer_hand_over(&op->buffer, done, length, data + done, &habit);
        atomic_store_explicit(&parcel->filled, done + length, memory_order_release);
    }
}

/* The sender is copying, and waits for nothing. */
static int64_t await_more_than(const struct parcel *parcel, int64_t known)
{
    for (unsigned spins = 0;; spins++) {
        int64_t filled = atomic_load_explicit(&parcel->filled, memory_order_acquire);
        if (filled > known)
            return filled;
        if (spins >= SPINS_BEFORE_YIELDING)
            sched_yield();
    }
}

static void leave_as_spare(struct parcel *parcel)
{
    if (spare_count == SPARES_REMEMBERED)
        memmove(spares, spares + 1, --spare_count * sizeof(struct parcel *));
    spares[spare_count++] = parcel;
    atomic_store_explicit(&parcel->last_receiver, job.local_rank, memory_order_release);
}

void parcel_empty(struct parcel *parcel, const struct net_op *op, int note_size, int64_t size)
{
    bool fits = size <= buffer_size(&op->buffer);
    const char *note = view + parcel->place;
    for (int64_t done = 0, filled; done < size; done = filled) {
        filled = await_more_than(parcel, done);
        if (fits)
            buffer_unpack(&op->buffer, done, filled - done, note + parcel->data_offset + done);
    }
    if (note_size)
        memcpy(op->note, note, note_size);
    leave_as_spare(parcel);
}
