/*
 * For devices.sh. Each rank prints the device that it is given, or the error; with HOLD set, it
 * first makes a context on that device. With REPORT set, it prints what the other calls say.
 */
#include <mpi-ext.h>

#include "gpu_test.h"

static void print_error(int error)
{
    char text[MPI_MAX_ERROR_STRING];
    MPI_Error_string(error, text, &(int){0});
    puts(strstr(text, "MPIX_") ? strstr(text, "MPIX_") : text);
}

static void select_device(const char *held)
{
    if (held) {
        gpu_load();
        gpu_device_count();
        gpu_use_device((int)strtol(held, NULL, 10));
    }
    int device;
    int error = MPIX_Cuda_select_device(WORLD, &device);
    if (error)
        print_error(error);
    else
        printf("rank %d: device %d\n", rank, device);
}

static void report(void)
{
    char kinds[MPI_MAX_INFO_VAL] = "";
    MPI_Info_get_string(MPI_INFO_ENV, "mpi_memory_alloc_kinds", &(int){sizeof kinds}, kinds,
                        &(int){0});
    printf("support %d, kinds %s\n", MPIX_Query_cuda_support(), kinds);
    for (int device = 0, mode; MPIX_Cuda_get_compute_mode(device, &mode) == MPI_SUCCESS; device++)
        puts(MPIX_Cuda_compute_mode_name(mode));
    int error = MPIX_Cuda_pin(kinds, sizeof kinds);
    if (error)
        print_error(error);
    else
        MPIX_Cuda_unpin(kinds);
}

void run_tests(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    if (getenv("REPORT"))
        report();
    else
        select_device(getenv("HOLD"));
}
