/* mpi-lite's extensions to MPI. */
#ifndef MPI_LITE_MPI_EXT_H
#define MPI_LITE_MPI_EXT_H

#include "mpi.h"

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

/* Buffers may be in CUDA memory. The call says whether this process has a driver and a device. */
#define MPIX_CUDA_AWARE_SUPPORT 1
int MPIX_Query_cuda_support(void);

/* Pins host memory for CUDA. Pins of the same range are counted, and others may not overlap it. */
int MPIX_Cuda_pin(const void *buf, MPI_Aint size);
int MPIX_Cuda_unpin(const void *buf);

#define MPIX_CUDA_COMPUTE_MODE_DEFAULT 0
#define MPIX_CUDA_COMPUTE_MODE_EXCLUSIVE 1
#define MPIX_CUDA_COMPUTE_MODE_PROHIBITED 2
#define MPIX_CUDA_COMPUTE_MODE_EXCLUSIVE_PROCESS 3
int MPIX_Cuda_get_compute_mode(int device, int *mode);
const char *MPIX_Cuda_compute_mode_name(int mode);

/* Collective. Spreads each host's ranks over its GPUs, and makes this rank's the current device. */
int MPIX_Cuda_select_device(MPI_Comm comm, int *device);

/* Communication in CUDA stream order, and in CUDA graphs. See MPIX_Stream_create(3). */

typedef struct MPIX_ABI_Stream *MPIX_Stream;
#define MPIX_STREAM_NULL ((MPIX_Stream)0)

int MPIX_Info_set_hex(MPI_Info info, const char *key, const void *value, int value_size);
int MPIX_Stream_create(MPI_Info info, MPIX_Stream *stream);
int MPIX_Stream_free(MPIX_Stream *stream);
int MPIX_Stream_comm_create(MPI_Comm comm, MPIX_Stream stream, MPI_Comm *newcomm);
int MPIX_Start_progress_thread(MPIX_Stream stream);
int MPIX_Stop_progress_thread(MPIX_Stream stream);

int MPIX_Send_enqueue(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm);
int MPIX_Recv_enqueue(void *buf, int count, MPI_Datatype datatype, int source, int tag,
                      MPI_Comm comm, MPI_Status *status);
int MPIX_Isend_enqueue(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                       MPI_Comm comm, MPI_Request *request);
int MPIX_Irecv_enqueue(void *buf, int count, MPI_Datatype datatype, int source, int tag,
                       MPI_Comm comm, MPI_Request *request);
int MPIX_Wait_enqueue(MPI_Request *request, MPI_Status *status);
int MPIX_Waitall_enqueue(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses);
int MPIX_Allreduce_enqueue(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                           MPI_Op op, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
