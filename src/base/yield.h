#pragma once

/* As sched_yield(), but sooner back. */
void yield_core(void);
