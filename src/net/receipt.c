#include "net/receipt.h"

#include <stdatomic.h>

#include "boot/host.h"
#include "boot/job.h"
#include "net/worker.h"

#define WORDS 64
#define PER_RANK (64 * WORDS)

/* A sender arms and then looks, and a receiver signs and then looks, so one sees the other. */
static struct book {
    alignas(CACHE_LINE) atomic_bool is_armed;
    alignas(CACHE_LINE) _Atomic uint64_t signatures[WORDS];
} *books;

static struct {
    struct net_op *op;
    int peer;
} sends[PER_RANK];
static uint64_t issued[WORDS];
static uint64_t words_in_use, words_full;
static uint16_t out_by_peer[256]; /* peers may share a count */

int receipts_out;
bool receipts_owe_wake;

void receipts_open(void)
{
    books = host_share(job.local_size * sizeof *books);
}

static uint64_t bit(int index)
{
    return UINT64_C(1) << index % 64;
}

uint64_t receipt_issue(struct net_op *op, int peer)
{
    if (receipts_out == PER_RANK)
        return NO_RECEIPT;
    int word = __builtin_ctzll(~words_full);
    int index = 64 * word + __builtin_ctzll(~issued[word]);
    issued[word] |= bit(index);
    words_in_use |= bit(word);
    words_full |= ~issued[word] ? 0 : bit(word);
    sends[index].op = op;
    sends[index].peer = peer;
    out_by_peer[peer % COUNT_OF(out_by_peer)]++;
    receipts_out++;
    return 1 + (uint64_t)job.local_rank * PER_RANK + index;
}

bool receipt_may_be_out_for(int peer)
{
    return out_by_peer[peer % COUNT_OF(out_by_peer)];
}

void receipt_sign(uint64_t receipt)
{
    struct book *book = &books[(receipt - 1) / PER_RANK];
    int index = (int)((receipt - 1) % PER_RANK);
    book->signatures[index / 64] |= bit(index);
    receipts_owe_wake |= book->is_armed;
}

static bool has_signatures(const struct book *book)
{
    for (int word = 0; word < WORDS; word++)
        if (book->signatures[word])
            return true;
    return false;
}

void receipts_wake_senders(void)
{
    receipts_owe_wake = false;
    for (int rank = 0; rank < job.local_size; rank++)
        if (books[rank].is_armed && has_signatures(&books[rank]) &&
            atomic_exchange(&books[rank].is_armed, false))
            net_wake(job.local_ranks[rank]);
}

void receipts_collect(void)
{
    struct book *book = &books[job.local_rank];
    if (book->is_armed)
        book->is_armed = false;
    for (uint64_t words = words_in_use; words; words &= words - 1) {
        int word = __builtin_ctzll(words);
        if (!book->signatures[word])
            continue;
        uint64_t signatures = atomic_exchange(&book->signatures[word], 0);
        issued[word] &= ~signatures;
        words_in_use &= ~(issued[word] ? 0 : bit(word));
        words_full &= ~bit(word);
        for (; signatures; signatures &= signatures - 1, receipts_out--) {
            int index = 64 * word + __builtin_ctzll(signatures);
            out_by_peer[sends[index].peer % COUNT_OF(out_by_peer)]--;
            worker_end_wait(sends[index].op);
        }
    }
}

bool receipts_arm(void)
{
    books[job.local_rank].is_armed = true;
    return !has_signatures(&books[job.local_rank]);
}
