#include "progress/progress.h"

#include "net/net.h"

static struct task *tasks;

void progress_add_task(struct task *task)
{
    task->next = tasks;
    tasks = task;
}

static bool advance_tasks(void)
{
    bool any_finished = false;
    for (struct task **link = &tasks; *link;) {
        struct task *task = *link;
        struct task *next = task->next;
        if (task->advance(task)) {
            *link = next;
            any_finished = true;
        } else {
            link = &task->next;
        }
    }
    return any_finished;
}

static void resume_watchers(void)
{
    while (net_fired_watches) {
        struct net_watch *watch = net_fired_watches;
        net_fired_watches = watch->next;
        watch->resume(watch);
    }
}

bool progress_spin(unsigned polls)
{
    bool happened = net_progress(unlikely(tasks) ? 1 : polls);
    if (unlikely(net_fired_watches)) {
        resume_watchers();
        happened = true;
    }
    if (unlikely(tasks))
        happened |= advance_tasks();
    return happened;
}
