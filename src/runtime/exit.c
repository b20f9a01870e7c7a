#include "runtime/exit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/settings.h"

static void (*finalize_hook)(void);
static pid_t rank_process;
static bool exits_successfully;

static void note_status(int status, void *)
{
    exits_successfully = status == EXIT_SUCCESS;
}

void exit_watch(void (*finalize)(void))
{
    finalize_hook = finalize;
    rank_process = getpid();
    on_exit(note_status, NULL);
}

void exit_unwatch(void)
{
    finalize_hook = NULL;
}

/* A destructor runs after the program's own exit handlers, which may yet call MPI_Finalize. */
__attribute__((destructor)) static void end_rank(void)
{
    if (!exits_successfully || getpid() != rank_process)
        return;
    if (finalize_hook)
        finalize_hook();
    if (settings.strict && error_has_warned()) {
        fcloseall();
        _exit(STATUS_WARNED);
    }
}
