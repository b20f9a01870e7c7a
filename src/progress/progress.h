/* Progress: everything that moves on while the program is inside MPI. */
#pragma once

/* Work that needs more than the network's own progress, such as serving a window. */
struct task {
    /* Returns true when the task is finished, and may then have freed it. */
    bool (*advance)(struct task *task);
    struct task *next;
};

void progress_add_task(struct task *task);

/* Polls until something happens, at most `polls` times, and returns whether anything has. */
bool progress_spin(unsigned polls);

static inline bool progress_poll(void)
{
    return progress_spin(1);
}
