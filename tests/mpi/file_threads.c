/* Threads use files at once: each one of its own, and all a common one. */
#include "file_test.h"
#include "threads.h"

#define ROUNDS 8
#define COUNT 500

int thread_level_wanted = MPI_THREAD_MULTIPLE;

static MPI_File common;

/* Interleaved, so that the accesses are aggregated, and one thread advances another's. */
static void use_own_file(int thread, MPI_Comm comm)
{
    char name[sizeof path + 16];
    int data[COUNT], back[COUNT];
    MPI_File file;
    snprintf(name, sizeof name, "%s%d", path, thread);
    EXPECT_EQ(MPI_File_open(comm, name, SCRATCH, MPI_INFO_NULL, &file), MPI_SUCCESS);
    set_cyclic_view(file, size);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Request request;
        for (int i = 0; i < COUNT; i++)
            data[i] = pattern(rank + thread + round, i);
        MPI_File_iwrite_all(file, data, COUNT, MPI_INT, &request);
        EXPECT_EQ(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
        MPI_File_read_at_all(file, (MPI_Offset)round * COUNT, back, COUNT, MPI_INT,
                             MPI_STATUS_IGNORE);
        EXPECT_PATTERN(back, COUNT, 1, rank + thread + round);
    }
    EXPECT_EQ(MPI_File_close(&file), MPI_SUCCESS);

    EXPECT_ERROR(MPI_File_open(comm, name, MPI_MODE_RDONLY, MPI_INFO_NULL, &file),
                 MPI_ERR_NO_SUCH_FILE, name);
}

/* A record is its writer's number, repeated once more than the thread's. */
static void append_records(int thread, MPI_Comm)
{
    int record[THREADS];
    for (int i = 0; i < THREADS; i++)
        record[i] = rank * THREADS + thread;
    for (int round = 0; round < ROUNDS; round++)
        MPI_File_write_shared(common, record, thread + 1, MPI_INT, MPI_STATUS_IGNORE);
}

static void threads_share_a_pointer(void)
{
    common = open_file(SCRATCH);
    MPI_File_set_atomicity(common, true);
    run_in_threads(append_records);
    int total = size * ROUNDS * THREADS * (THREADS + 1) / 2;
    const int *found = contents(total * INT_BYTES);
    int *counts = memset(new_ints(size * THREADS), 0, size * THREADS * sizeof(int));
    for (int i = 0; i < total; i++)
        counts[found[i]]++;
    for (int writer = 0; writer < size * THREADS; writer++)
        EXPECT_EQ(counts[writer], ROUNDS * (writer % THREADS + 1));
    MPI_File_close(&common);
}

void run_tests(void)
{
    make_folder();
    run_in_threads(use_own_file);
    threads_share_a_pointer();
    remove_folder();
}
