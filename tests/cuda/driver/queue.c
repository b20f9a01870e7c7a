/* Threads that do work in order, each a little later than the caller might hope. */
#include <unistd.h>

#include "driver.h"

#define LONGEST_DELAY_US 100
#define LONGEST_POLL_US 500

struct item {
    struct item *next;
    struct work work;
};

/* Never freed, since marks point to it. One that is closed and idle is opened again. */
static struct queue {
    struct queue *next;
    cuda_context context;
    int users;
    uint64_t added, done;
    struct item *first, *last;
    pthread_cond_t changed;
    unsigned seed;
} *queues;

static PER_THREAD unsigned seed;

static void nap(unsigned microseconds)
{
    pthread_mutex_unlock(&driver_lock);
    usleep(microseconds);
    pthread_mutex_lock(&driver_lock);
}

bool one_time_in(int times)
{
    return rand_r(&seed) % times == 0;
}

void dawdle(void)
{
    if (one_time_in(4))
        nap(rand_r(&seed) % LONGEST_DELAY_US);
}

static void *serve(void *argument)
{
    struct queue *queue = argument;
    pthread_mutex_lock(&driver_lock);
    seed = queue->seed;
    for (;;) {
        while (!queue->first)
            pthread_cond_wait(&queue->changed, &driver_lock);
        struct item *item = queue->first;
        dawdle();
        for (unsigned pause = 1; !item->work.attempt(&item->work);
             pause = MIN(2 * pause, LONGEST_POLL_US))
            nap(pause);
        queue->first = item->next;
        queue->done++;
        free(item);
        pthread_cond_broadcast(&queue->changed);
    }
    return NULL;
}

static bool can_serve(const struct queue *queue, cuda_context context)
{
    return queue->context == context &&
           ((!queue->users && !queue->first) || setting("CUDA_DEVICE_MAX_CONNECTIONS", 0) == 1);
}

struct queue *queue_open(cuda_context context)
{
    struct queue *queue = queues;
    while (queue && !can_serve(queue, context))
        queue = queue->next;
    if (!queue) {
        queue = queues = NEW(struct queue, queues, context, .changed = PTHREAD_COND_INITIALIZER,
                             .seed = setting("TEST_CUDA_SEED", 1) * 7919 + new_id());
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, queue) != 0)
            fault("cannot start a stream's thread");
        pthread_detach(thread);
    }
    queue->users++;
    return queue;
}

void queue_close(struct queue *queue)
{
    queue->users--;
}

struct mark queue_add(struct queue *queue, struct work work)
{
    struct item **link = queue->first ? &queue->last->next : &queue->first;
    queue->last = *link = NEW(struct item, .work = work);
    pthread_cond_broadcast(&queue->changed);
    return (struct mark){queue, ++queue->added};
}

bool mark_is_reached(struct mark mark)
{
    return !mark.queue || mark.queue->done >= mark.count;
}

void mark_await(struct mark mark)
{
    while (!mark_is_reached(mark))
        pthread_cond_wait(&mark.queue->changed, &driver_lock);
}

void queues_drain(cuda_context context)
{
    for (struct queue *queue = queues; queue; queue = queue->next)
        if (queue->context == context)
            mark_await((struct mark){queue, queue->added});
}

static bool attempt_await(const struct work *work)
{
    return mark_is_reached(work->mark);
}

struct work work_awaiting(struct mark mark)
{
    return (struct work){attempt_await, .mark = mark};
}

static bool attempt_call(const struct work *work)
{
    pthread_mutex_unlock(&driver_lock);
    work->call.function(work->call.data);
    pthread_mutex_lock(&driver_lock);
    return true;
}

struct work work_calling(cuda_callback *function, void *data)
{
    return (struct work){attempt_call, .call = {function, data}};
}
