#include "stream/deferred.h"

#include <stdatomic.h>
#include <stddef.h>

static struct deferred *_Atomic waiting;

void defer(void *deferred)
{
    struct deferred *work = deferred;
    work->next = waiting;
    while (!atomic_compare_exchange_weak(&waiting, &work->next, work))
        continue;
}

void deferred_run_all(void)
{
    for (struct deferred *work = atomic_exchange(&waiting, NULL), *next; work; work = next) {
        next = work->next;
        work->run(work);
    }
}
