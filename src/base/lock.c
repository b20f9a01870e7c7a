#include "base/lock.h"

#include <pthread.h>

#include "base/yield.h"

atomic_bool lock_enabled;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static thread_local int held_depth;
static thread_local bool owes_yield;

void lock_take_enabled(void)
{
    if (held_depth++ == 0)
        pthread_mutex_lock(&mutex);
}

/* The call that enables the lock began without it. */
void lock_drop_enabled(void)
{
    if (held_depth == 0 || --held_depth)
        return;
    pthread_mutex_unlock(&mutex);
    if (owes_yield)
        yield_core();
    owes_yield = false;
}

struct lock_pause lock_suspend(void)
{
    struct lock_pause pause = {held_depth, site_now};
    held_depth = 0;
    if (pause.depth)
        pthread_mutex_unlock(&mutex);
    return pause;
}

void lock_resume(struct lock_pause pause)
{
    if (pause.depth)
        pthread_mutex_lock(&mutex);
    held_depth = pause.depth;
    site_now = pause.site;
}

void lock_yield(void)
{
    if (lock_is_enabled() && held_depth)
        owes_yield = true;
    else
        yield_core();
}
