#include "rma/convoy.h"

#include "base/memory.h"
#include "boot/host.h"
#include "boot/job.h"
#include "net/remote.h"
#include "progress/presence.h"

static bool depart(struct task *task)
{
    struct convoy *convoy = CONTAINER_OF(task, struct convoy, task);
    remote_tell(convoy->op, convoy->rank, REMOTE_COMMANDS, convoy->op->packed_copy, convoy->size);
    int local_rank = job_local_rank_of(convoy->rank);
    if (host.crowded && local_rank >= 0)
        presence_set_has_work(local_rank, true);
    convoy->op = NULL;
    return true;
}

void convoy_begin(struct convoy *convoy, struct net_op *op, int rank)
{
    if (convoy->op) {
        depart(&convoy->task);
    } else {
        convoy->task.advance = depart;
        progress_add_task(&convoy->task);
    }
    *op = (struct net_op){.state = NET_PENDING};
    *convoy = (struct convoy){.op = op, .rank = rank, .task = convoy->task};
}

char *convoy_extend(struct convoy *convoy, int64_t size)
{
    char *bytes = memory_grow(convoy->op->packed_copy, &convoy->capacity, convoy->size + size, 1);
    convoy->op->packed_copy = bytes;
    convoy->size += size;
    return bytes + convoy->size - size;
}
