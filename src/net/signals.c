/*
 * As it loads, UCX takes SIGHUP for debugging and the crash signals for backtraces. A rank would
 * then outlive its terminal. Our constructor runs after UCX's, and gives them back.
 */
#include <signal.h>
#include <stdlib.h>

#include <ucs/debug/debug.h>

#include "net/failure.h"

__attribute__((constructor(101))) static void give_signals_back(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    failure_watch_log();
    failure_ignore(true); /* UCX warns of each signal that this version of it did not take */
    if (!getenv("UCX_DEBUG_SIGNO"))
        ucs_debug_disable_signal(SIGHUP);
    for (size_t i = 0; i < COUNT_OF(crashes) && !getenv("UCX_HANDLE_ERRORS"); i++)
        ucs_debug_disable_signal(crashes[i]);
    failure_ignore(false);
}
