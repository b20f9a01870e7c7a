/*
 * Says where a rank is when it crashes, or when its job is stopped. The handlers are installed as
 * the library loads, and only for signals that nothing else handles.
 */
#pragma once

/* At MPI_Init: adds Ctrl-C, and tells mpirun which process this rank is. */
void signals_join_job(void);
