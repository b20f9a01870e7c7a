#include "base/yield.h"

#include <sched.h>

#ifdef __x86_64__

#include <stdint.h>
#include <sys/syscall.h>

static bool has_shadow_stack(void)
{
    uintptr_t top = 0;
    __asm__ volatile("rdsspq %0" : "+r"(top)); /* otherwise this does nothing */
    return top;
}

/*
 * Linux's defence of AMD processors leaves a kernel address on top of the return predictor. On Zen
 * 3 the next return then takes 0.4 microseconds, a fifth of a context switch. So bury that address
 * under calls that never return, more of them than MPI is deep. The frame pointer keeps the
 * function's frame unwindable meanwhile.
 */
static void yield_and_refill_predictor(void)
{
    long number = SYS_sched_yield;
    __asm__ volatile("syscall\n"
                     "lea -128(%%rsp), %%rsp\n" /* the red zone */
                     ".rept 16\n"
                     "call 1f\n"
                     "int3\n" /* a call of the very next instruction would not count */
                     "1:\n"
                     ".endr\n"
                     "lea 128 + 8 * 16(%%rsp), %%rsp"
                     : "+a"(number)
                     : "r"(__builtin_frame_address(0))
                     : "rcx", "r11", "memory");
}

void yield_core(void)
{
    if (__builtin_cpu_is("amd") && !has_shadow_stack())
        yield_and_refill_predictor();
    else
        sched_yield();
}

#else

void yield_core(void)
{
    sched_yield();
}

#endif
