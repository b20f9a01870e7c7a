/* mpi-lite's extensions to MPI. */
#ifndef MPI_LITE_MPI_EXT_H
#define MPI_LITE_MPI_EXT_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A barrier among only the listed ranks of an intracommunicator. Each of them gives the same set,
 * in any order. A rank that is not listed need not call this, and returns at once if it does.
 */
int MPIX_Barrier_ranks(int count, const int ranks[], MPI_Comm comm);

/* Prints the versions, transports and settings in effect on standard output. */
int MPIX_Print_config(void);

#ifdef __cplusplus
}
#endif

#endif
