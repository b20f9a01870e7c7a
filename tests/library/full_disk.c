/* Writes more than the working directory's file system holds, in each way that data can take. */
#include "../mpi/file_test.h"

#define COUNT (1 << 20)

static void fill(int period, bool together)
{
    MPI_File file = open_file(SCRATCH);
    set_cyclic_view(file, period);
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    EXPECT_ERROR((together ? MPI_File_write_all : MPI_File_write)(file, new_ints(COUNT), COUNT,
                                                                  MPI_INT, MPI_STATUS_IGNORE),
                 MPI_ERR_NO_SPACE, path);
    EXPECT_ERROR(MPI_File_preallocate(file, COUNT * INT_BYTES), MPI_ERR_NO_SPACE, path);
    MPI_File_close(&file);
}

void run_tests(void)
{
    const int periods[] = {1, size, size + 1};
    make_folder();
    for (int i = 0; i < COUNT_OF(periods); i++) {
        fill(periods[i], false);
        fill(periods[i], true);
    }
    remove_folder();
}
