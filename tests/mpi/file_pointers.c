/* File pointers, sizes, queries, atomic mode, and the progress of nonblocking collectives. */
#include <sys/stat.h>
#include <time.h>

#include "file_test.h"

#define EXPECT_OFFSET(query, file, wanted) \
    do {                                   \
        MPI_Offset offset = -1;            \
        query(file, &offset);              \
        EXPECT_EQ(offset, wanted);         \
    } while (0)

static void test_individual_pointer(void)
{
    MPI_File file = open_file(SCRATCH);
    set_cyclic_view(file, size);
    const int *data = new_pattern(10, rank);
    MPI_Request request;
    MPI_File_iwrite(file, data, 4, MPI_INT, &request);
    EXPECT_OFFSET(MPI_File_get_position, file, 4);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_write_all(file, data + 4, 6, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_File_seek(file, -3, MPI_SEEK_END);
    MPI_File_seek(file, -2, MPI_SEEK_CUR);
    int value;
    MPI_File_read(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT_EQ(value, data[5]);
    MPI_Offset byte;
    MPI_File_get_byte_offset(file, 6, &byte);
    EXPECT_EQ(byte, (6 * size + rank) * INT_BYTES);
    set_cyclic_view(file, size);
    EXPECT_OFFSET(MPI_File_get_position, file, 0);
    MPI_File_close(&file);
    EXPECT(file == MPI_FILE_NULL);
}

/* No record is lost, and each rank's keep their order. */
static void test_shared_pointer(void)
{
    enum {
        RECORDS = 50
    };
    MPI_File file = open_file(SCRATCH);
    for (int i = 0; i < RECORDS; i++)
        MPI_File_write_shared(file, (int[]){rank, i}, 2, MPI_INT, MPI_STATUS_IGNORE);
    const int *found = contents(2 * INT_BYTES * RECORDS * size);
    int *last = new_ints(size);
    for (int i = 0; i < RECORDS * size; i++)
        EXPECT_EQ(found[2 * i + 1], ++last[found[2 * i]]);
    EXPECT_OFFSET(MPI_File_get_position_shared, file, 2 * INT_BYTES * RECORDS * size);

    MPI_File_seek_shared(file, -2 * INT_BYTES, MPI_SEEK_END);
    MPI_Request request;
    MPI_Status status;
    MPI_File_iread_shared(file, new_ints(2), 2, MPI_INT, &request);
    MPI_Wait(&request, &status);
    int total = count_of(&status, MPI_INT);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_INT, MPI_SUM, WORLD);
    EXPECT_EQ(total, 2);
    MPI_File_close(&file);
}

/* Ranks on other hosts need rank 0's answers, while it makes only calls that never wait. */
static void test_polling_serves_the_shared_pointer(bool by_reading)
{
    MPI_File file = open_file(SCRATCH);
    if (rank > 0) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        MPI_File_write_shared(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    }
    int *all = new_ints(size);
    for (MPI_Offset seen = 0; rank == 0 && seen < (size - 1) * INT_BYTES;) {
        if (by_reading) {
            MPI_Status status;
            MPI_File_read_at(file, 0, all, size, MPI_INT, &status);
            seen = count_of(&status, MPI_BYTE);
        } else {
            MPI_File_get_position_shared(file, &seen);
        }
    }
    MPI_File_close(&file);
}

static void test_ordered_appended_and_sequential(void)
{
    int total = size * (size - 1) / 2;
    MPI_File file = open_file(CREATE);
    MPI_File_write_ordered(file, new_pattern(rank, rank), rank, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    file = open_file(MPI_MODE_WRONLY | MPI_MODE_APPEND);
    EXPECT_OFFSET(MPI_File_get_position, file, total * INT_BYTES);
    MPI_File_write_ordered_begin(file, &rank, 1, MPI_INT);
    MPI_File_write_ordered_end(file, &rank, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    const int *found = contents((total + size) * INT_BYTES);
    EXPECT_PATTERN(found + rank * (rank - 1) / 2, rank, 1, rank);

    file = open_file(MPI_MODE_RDONLY | MPI_MODE_SEQUENTIAL | MPI_MODE_DELETE_ON_CLOSE);
    MPI_File_read_shared(file, new_ints(rank), rank, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    int value = -1;
    MPI_File_read_ordered(file, &value, 1, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT_EQ(value, rank);
    MPI_File_close(&file);
}

static void test_sizes(void)
{
    MPI_File file = open_file(SCRATCH);
    MPI_File_preallocate(file, 5000);
    MPI_File_preallocate(file, 10);
    EXPECT_OFFSET(MPI_File_get_size, file, 5000);
    MPI_File_set_size(file, 7);
    EXPECT_OFFSET(MPI_File_get_size, file, 7);
    MPI_File_close(&file);
}

static void test_queries(void)
{
    MPI_File file = open_file(SCRATCH);
    int number;
    MPI_File_get_amode(file, &number);
    EXPECT_EQ(number, SCRATCH);
    MPI_Group group;
    MPI_File_get_group(file, &group);
    MPI_Group_rank(group, &number);
    EXPECT_EQ(number, rank);
    MPI_Group_free(&group);

    set_cyclic_view(file, 9);
    MPI_Offset disp;
    MPI_Datatype etype;
    MPI_Datatype filetype;
    char text[MPI_MAX_DATAREP_STRING];
    MPI_File_get_view(file, &disp, &etype, &filetype, text);
    EXPECT(disp == rank * INT_BYTES && etype == MPI_INT && strcmp(text, "native") == 0);
    MPI_File_set_view(file, 0, etype, filetype, text, MPI_INFO_NULL);
    MPI_Count extent;
    MPI_File_get_type_extent_c(file, filetype, &extent);
    EXPECT_EQ(extent, 9 * INT_BYTES);
    MPI_Type_free(&filetype);

    set_hint(file, "cb_buffer_size", "4096");
    set_hint(file, "cb_buffer_size", "plenty");
    MPI_Info info;
    MPI_File_get_info(file, &info);
    MPI_Info_get_string(info, "cb_buffer_size", &(int){sizeof text}, text, &number);
    EXPECT(number && strcmp(text, "4096") == 0);
    MPI_Info_free(&info);
    MPI_File_close(&file);
}

static void test_permissions(void)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "file_perm", "0600");
    MPI_File file;
    MPI_File_open(WORLD, path, SCRATCH, info, &file);
    struct stat facts;
    EXPECT(stat(path, &facts) == 0 && (facts.st_mode & 0777) == 0600);
    MPI_File_close(&file);
    MPI_Info_free(&info);
}

/* All ranks write the same many runs, and no read sees two writers. */
static void test_atomic_mode(void)
{
    enum {
        RUNS = 64
    };
    MPI_File file = open_file(SCRATCH);
    MPI_Datatype type;
    MPI_Type_vector(RUNS, 1, 2000, MPI_INT, &type);
    set_view(file, 0, MPI_INT, type, "native");
    MPI_File_set_atomicity(file, true);
    int data[RUNS];
    MPI_File_get_atomicity(file, data);
    EXPECT_EQ(data[0], true);
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < RUNS; i++)
            data[i] = round * size + rank;
        MPI_File_write_at(file, 0, data, RUNS, MPI_INT, MPI_STATUS_IGNORE);
        MPI_File_read_at(file, 0, data, RUNS, MPI_INT, MPI_STATUS_IGNORE);
        for (int i = 1; i < RUNS; i++)
            EXPECT_EQ(data[i], data[0]);
    }
    MPI_File_close(&file);
}

/* Each rank starts its collectives only after the one before it has started all of its own. */
static void test_nonblocking_collectives_do_not_wait(void)
{
    enum {
        CALLS = 3,
        COUNT = 500
    };
    MPI_File file = open_file(SCRATCH);
    set_cyclic_view(file, size);
    set_hint(file, "cb_buffer_size", "1000");
    const int *data = new_pattern(CALLS * COUNT, rank);
    MPI_Request requests[CALLS];
    MPI_Recv(NULL, 0, MPI_INT, rank ? left : MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < CALLS; i++)
        MPI_File_iwrite_all(file, data + i * COUNT, COUNT, MPI_INT, &requests[i]);
    MPI_Send(NULL, 0, MPI_INT, right ? right : MPI_PROC_NULL, 0, WORLD);
    MPI_Waitall(CALLS, requests, MPI_STATUSES_IGNORE);
    int *back = new_ints(CALLS * COUNT);
    MPI_File_read_at(file, 0, back, CALLS * COUNT, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(back, CALLS * COUNT, 1, rank);
    MPI_File_close(&file);
}

void run_tests(void)
{
    make_folder();
    test_individual_pointer();
    test_shared_pointer();
    test_polling_serves_the_shared_pointer(false);
    test_polling_serves_the_shared_pointer(true);
    test_ordered_appended_and_sequential();
    test_sizes();
    test_queries();
    test_permissions();
    test_atomic_mode();
    test_nonblocking_collectives_do_not_wait();
    remove_folder();
}
