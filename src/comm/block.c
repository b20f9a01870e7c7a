#include "comm/block.h"

#include <stdatomic.h>
#include <string.h>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(start, size) 0
#endif

#include "boot/host.h"
#include "boot/job.h"

/* Only the pages in use cost memory. Communicators that find no room use messages. */
#define MAX_HEAP (256 * MIB)
#define SIZE_CLASSES 32
#define STARTUP_MEETINGS 2

/* Blocks are named by their offset in the heap, since each rank maps it somewhere else. */
#define NO_BLOCK 0

struct header {
    alignas(CACHE_LINE) atomic_int users;
    int size_class; /* it has room for 2 to this power of users */
    size_t next_free;
};

/* A block that some of its users have yet to join. */
struct meeting {
    uint64_t key;
    size_t block;
    int absent;
};

/* Under host_lock(). A rank is late for one meeting at most, or for those of start-up. */
static struct {
    size_t used;
    size_t free_lists[SIZE_CLASSES];
    int meeting_count;
    struct meeting meetings[];
} *books;

static char *heap;

static size_t size_of_class(int size_class)
{
    return sizeof(struct header) + ((size_t)BLOCK_BYTES_PER_USER << size_class);
}

static size_t heap_size(void)
{
    return MIN(MAX_HEAP, host.share_limit / 4);
}

static struct header *header_of(size_t block)
{
    return (struct header *)(heap + block) - 1;
}

void blocks_attach(void)
{
    books =
        host_share(sizeof *books + (job.local_size + STARTUP_MEETINGS) * sizeof(struct meeting));
    heap = host_share(heap_size());
}

static size_t allocate(int users)
{
    int size_class = 32 - __builtin_clz((unsigned)users - 1);
    size_t block = books->free_lists[size_class];
    if (block != NO_BLOCK) {
        books->free_lists[size_class] = header_of(block)->next_free;
    } else if (books->used + size_of_class(size_class) <= heap_size()) {
        block = books->used + sizeof(struct header);
        books->used += size_of_class(size_class);
    } else {
        return NO_BLOCK;
    }
    header_of(block)->size_class = size_class;
    header_of(block)->users = users;
    return block;
}

void *block_join(uint64_t key, int users)
{
    host_lock();
    struct meeting *meeting = books->meetings;
    while (meeting < books->meetings + books->meeting_count && meeting->key != key)
        meeting++;
    if (meeting == books->meetings + books->meeting_count) {
        *meeting = (struct meeting){key, allocate(users), users};
        books->meeting_count++;
    }
    size_t block = meeting->block;
    if (--meeting->absent == 0)
        *meeting = books->meetings[--books->meeting_count];
    host_unlock();
    if (block == NO_BLOCK)
        return NULL;
    /* Valgrind remembers unset bytes that we once wrote here, and cannot see others' stores. */
    (void)VALGRIND_MAKE_MEM_DEFINED(heap + block, (size_t)users * BLOCK_BYTES_PER_USER);
    return heap + block;
}

void block_leave(void *block, size_t dirty)
{
    struct header *header = (struct header *)block - 1;
    if (--header->users)
        return;
    memset(block, 0, dirty);
    host_lock();
    header->next_free = books->free_lists[header->size_class];
    books->free_lists[header->size_class] = (char *)block - heap;
    host_unlock();
}
