#include "mpirun/children.h"

#include "mpirun/util.h"

#include <signal.h>

struct children children;

void children_reserve(int count)
{
    children.items = allocate(count, sizeof *children.items);
}

void children_add(enum child_kind kind, const char *name, pid_t pid)
{
    children.items[children.count] = (struct child){
        .number = children.count, .kind = kind, .name = text("%s", name), .pid = pid};
    children.count++;
}

struct child *children_find(pid_t pid)
{
    for (int i = 0; i < children.count; i++)
        if (children.items[i].pid == pid)
            return &children.items[i];
    return NULL;
}

bool children_are(enum child_kind kind)
{
    return children.count > 0 && children.items[0].kind == kind;
}

bool child_is_running(const struct child *child)
{
    return child->pid != 0;
}

bool child_has_joined(const struct child *child)
{
    return child->stage != OUTSIDE_MPI;
}

bool child_is_inside_mpi(const struct child *child)
{
    return child_is_running(child) && child->stage == JOINED;
}

bool child_is_debugging(const struct child *child)
{
    return child_is_running(child) && child->kind == CHILD_DEBUGGER;
}

bool children_any(child_test *is_so)
{
    for (int i = 0; i < children.count; i++)
        if (is_so(&children.items[i]))
            return true;
    return false;
}

void children_signal(child_test *is_so, int signal_number)
{
    for (int i = 0; i < children.count; i++)
        if (is_so(&children.items[i]))
            kill(children.items[i].pid, signal_number);
}
