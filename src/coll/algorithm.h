/* The algorithms, among which choice.c chooses. P is the number of ranks, N the data's size. */
#pragma once

#include "coll/schedule.h"

/* Over messages: each adds its steps to a schedule. */
typedef void message_algorithm(struct schedule *schedule, const struct collective *call);

message_algorithm exchange_directly, exchange_every_block, exchange_with_neighbors;
message_algorithm bruck_barrier, bruck_allgather;
message_algorithm star_barrier, star_allreduce;
message_algorithm bundled_alltoall;
message_algorithm tree_bcast, tree_reduce, tree_allreduce;
message_algorithm doubling_allreduce, doubling_scan;
message_algorithm sliced_allreduce, sliced_reduce_scatter;
message_algorithm inter_barrier, inter_bcast, inter_reduce, inter_allreduce, inter_reduce_scatter;
message_algorithm chain_scan;

/* These need tiers_suit(). */
message_algorithm tiered_barrier, tiered_bcast, tiered_reduce, tiered_allreduce, tiered_allgather;
message_algorithm tiered_reduce_scatter, courier_gather, courier_scatter;
bool tiers_suit(const struct collective *call);

/* As collective_schedule(), but it pays no heed to hosts. */
message_algorithm collective_schedule_flat;

/* For an allgather of `size` bytes in all: whether its rounds matter more than the bytes moved. */
static inline bool bruck_suits(int ranks, int64_t size)
{
    return ranks > 3 && size <= 64 * KIB;
}

/* On the communicator's board: each runs to its end. */
typedef int shared_algorithm(const struct collective *call);

shared_algorithm shared_barrier, shared_spread, shared_gather, shared_deal, shared_reduce;

/* Ranks from `first` up to, but not including, `end`. */
struct span {
    int first, end;
};

static inline int span_size(struct span span)
{
    return span.end - span.first;
}

static inline bool span_holds(struct span span, int rank)
{
    return rank >= span.first && rank < span.end;
}

/* The part of exchange_directly() that concerns these peers. */
void exchange_within(struct schedule *schedule, const struct collective *call, struct span peers);

/* The peers of a rank in a collective whose data flows to the root, or else from it. */
static inline struct span span_of_peers(const struct collective *call, bool flows_to_root,
                                        bool sending)
{
    if (flows_to_root != sending)
        return (struct span){0, collective_is_root(call) ? call->comm->peer_count : 0};
    return call->root >= 0 ? (struct span){call->root, call->root + 1} : (struct span){0, 0};
}

/* Whom this rank sends a block to, or gets one from, in a collective that only moves data. */
static inline struct span span_of_blocks(const struct collective *call, bool sending)
{
    if (call->kind == COLL_ALLGATHER || call->kind == COLL_ALLTOALL)
        return (struct span){0, call->comm->peer_count};
    return span_of_peers(call, call->kind == COLL_GATHER, sending);
}

/* A reduction's input as packed bytes, which are the user's own if they are plain. */
static inline struct buffer packed_input(struct schedule *schedule, const struct buffer *input)
{
    if (buffer_is_plain(input))
        return buffer_of_bytes(buffer_start(input), buffer_size(input));
    return schedule_stage(schedule, *input);
}

/* Likewise a place for its output, from which the algorithm must copy it in the end. */
static inline struct buffer packed_output(struct schedule *schedule, const struct buffer *output)
{
    if (buffer_is_plain(output))
        return buffer_of_bytes(buffer_start(output), buffer_size(output));
    return schedule_scratch(schedule, buffer_size(output));
}

static inline void ask_peer(struct schedule *schedule, struct buffer question, struct buffer answer,
                            int peer)
{
    schedule_send(schedule, question, peer);
    schedule_wait(schedule); /* the two may be the same memory */
    schedule_receive(schedule, answer, peer);
}

/* Combines this rank's packed data with a peer's, lower rank first. */
static inline void combine_pair(struct schedule *schedule, const struct collective *call,
                                struct buffer out, struct buffer mine, struct buffer theirs,
                                bool mine_first)
{
    const char *inputs[2];
    inputs[!mine_first] = mine.base;
    inputs[mine_first] = theirs.base;
    schedule_combine(schedule, call, out, inputs, 2);
}

/* Where the part of `rank` begins, in items, when `count` are split evenly among `size` ranks. */
static inline int64_t slice_start(int64_t count, int size, int rank)
{
    return count / size * rank + MIN(rank, count % size);
}
