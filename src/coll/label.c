#include "coll/label.h"

/* Both are odd, so a difference in one field shows in as many low bits as it has itself. */
#define KIND_VALUES 29
#define OP_VALUES 17

static_assert(COLL_KINDS <= LABEL_IMPLIED && LABEL_IMPLIED + COLL_KINDS <= KIND_VALUES &&
                  KERNEL_OPERATIONS <= OP_VALUES,
              "different labels must have different digests");

#define BLOCKING_DIGEST_BITS 20
#define MIN_BLOCKING_NUMBER_BITS 11
#define NONBLOCKING_NUMBER_BITS 31

/* Blocking calls do not overlap, but a persistent one keeps its number for as long as it lives. */
static int number_bits(enum channel channel)
{
    if (channel != CHANNEL_BLOCKING)
        return NONBLOCKING_NUMBER_BITS;
    return MAX(match_bits.tag_width - BLOCKING_DIGEST_BITS, MIN_BLOCKING_NUMBER_BITS);
}

int64_t label_number(enum channel channel, int64_t tag)
{
    return tag & ((INT64_C(1) << number_bits(channel)) - 1);
}

int64_t label_tag(struct call_label label, enum channel channel, int64_t number)
{
    uint64_t digest =
        ((uint64_t)(uint16_t)label.root * OP_VALUES + label.op) * KIND_VALUES + label.kind;
    return match_tag(digest << number_bits(channel) | label_number(channel, number));
}

const char *label_name(struct call_label label)
{
    static const char *const names[COLL_KINDS] = {
        [COLL_BARRIER] = "MPI_Barrier",
        [COLL_BCAST] = "MPI_Bcast",
        [COLL_GATHER] = "MPI_Gather",
        [COLL_SCATTER] = "MPI_Scatter",
        [COLL_ALLGATHER] = "MPI_Allgather",
        [COLL_ALLTOALL] = "MPI_Alltoall",
        [COLL_NEIGHBORS] = "a neighbour collective",
        [COLL_REDUCE] = "MPI_Reduce",
        [COLL_ALLREDUCE] = "MPI_Allreduce",
        [COLL_REDUCE_SCATTER] = "MPI_Reduce_scatter",
        [COLL_SCAN] = "MPI_Scan",
        [COLL_EXSCAN] = "MPI_Exscan",
    };
    return label.kind < COLL_KINDS ? names[label.kind] : "a communicator, window or file function";
}

struct label_arguments label_arguments(struct call_label label)
{
    struct label_arguments arguments = {""};
    if (label_reduces(label))
        APPEND(arguments.text, "with %s", op_name_of(label.op));
    if (label.kind == COLL_BCAST || label.kind == COLL_GATHER || label.kind == COLL_SCATTER ||
        label.kind == COLL_REDUCE)
        APPEND(arguments.text, "%s root %d", *arguments.text ? " and" : "with", label.root);
    return arguments;
}
