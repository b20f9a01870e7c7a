#include "coll/label.h"

#define KIND_SHIFT 11
#define OP_SHIFT 16
#define ROOT_SHIFT 20

_Static_assert(COLL_KINDS <= LABEL_IMPLIED && KERNEL_OPERATIONS <= 1 << (ROOT_SHIFT - OP_SHIFT),
               "a label must fit a tag");

static unsigned low_bits(unsigned value, int count)
{
    return value & ((1U << count) - 1);
}

int label_tag(struct call_label label, unsigned number)
{
    unsigned bits = low_bits(number, KIND_SHIFT) | label.kind << KIND_SHIFT | label.op << OP_SHIFT |
                    (unsigned)label.root << ROOT_SHIFT;
    return (int)(bits & match_bits.tag_max);
}

struct call_label label_from_tag(int tag)
{
    return (struct call_label){low_bits(tag >> KIND_SHIFT, OP_SHIFT - KIND_SHIFT),
                               low_bits(tag >> OP_SHIFT, ROOT_SHIFT - OP_SHIFT),
                               (int16_t)(tag >> ROOT_SHIFT)};
}

bool label_tags_have_same_number(int first, int second)
{
    return low_bits(first ^ second, KIND_SHIFT) == 0;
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
