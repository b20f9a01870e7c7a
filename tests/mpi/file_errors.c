/* Failures of the file system, and bad arguments: the right class, on every rank. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "file_test.h"

#define IGNORE MPI_STATUS_IGNORE

static int try_open(const char *name, int amode)
{
    MPI_File file;
    int error = MPI_File_open(WORLD, name, amode, MPI_INFO_NULL, &file);
    EXPECT(file == MPI_FILE_NULL);
    return error;
}

static MPI_File open_returning(int amode)
{
    MPI_File file = open_file(amode);
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    return file;
}

static void test_opening(void)
{
    EXPECT_ERROR(try_open(path, MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE, path);
    EXPECT_ERROR(MPI_File_delete(path, MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE, path);
    EXPECT_ERROR(try_open(folder, MPI_MODE_RDONLY), MPI_ERR_BAD_FILE, folder);
    EXPECT_ERROR(try_open(NULL, CREATE), MPI_ERR_BAD_FILE, "filename");
    EXPECT_ERROR(try_open(path, MPI_MODE_CREATE), MPI_ERR_AMODE, "amode = 2");
    EXPECT_ERROR(try_open(path, MPI_MODE_CREATE | MPI_MODE_RDONLY), MPI_ERR_AMODE, "amode = 18");
    if (size > 1)
        EXPECT_ERROR(try_open(path, rank ? CREATE : SCRATCH), MPI_ERR_NOT_SAME, "amode");

    MPI_File file = open_file(SCRATCH | MPI_MODE_EXCL);
    EXPECT_ERROR(try_open(path, CREATE | MPI_MODE_EXCL), MPI_ERR_FILE_EXISTS, path);
    EXPECT_ERROR(try_open(rank == size - 1 ? "nowhere/data" : path, MPI_MODE_RDONLY),
                 MPI_ERR_NO_SUCH_FILE, "nowhere/data");
    EXPECT(rank != 0 || chmod(path, 0) == 0);
    MPI_Barrier(WORLD);
    if (access(path, R_OK) != 0) /* root may read it even so */
        EXPECT_ERROR(try_open(path, MPI_MODE_RDONLY), MPI_ERR_ACCESS, path);
    MPI_File_close(&file);
}

static void test_full_device(void)
{
    MPI_File file;
    EXPECT_EQ(MPI_File_open(WORLD, "/dev/full", MPI_MODE_WRONLY, MPI_INFO_NULL, &file), 0);
    EXPECT_ERROR(MPI_File_write(file, &rank, 1, MPI_INT, IGNORE), MPI_ERR_NO_SPACE, "/dev/full");
    EXPECT_ERROR(MPI_File_write_all(file, &rank, rank == size - 1, MPI_INT, IGNORE),
                 MPI_ERR_NO_SPACE, "/dev/full");
    MPI_Request request;
    MPI_File_iwrite_all(file, &rank, rank == 0, MPI_INT, &request);
    EXPECT_ERROR(MPI_Wait(&request, IGNORE), MPI_ERR_NO_SPACE, "/dev/full");
    MPI_File_close(&file);
}

/* The system takes the bytes up to the limit, which is too high to hinder the transports. */
static void test_short_writes(void)
{
    const MPI_Offset limit = 1L << 30;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit, usual.rlim_max}), 0);
    MPI_File file = open_returning(SCRATCH);
    const int *data = new_pattern(1000, rank);
    EXPECT_ERROR(MPI_File_write_at(file, limit - 10, data, 1000, MPI_INT, IGNORE), MPI_ERR_IO,
                 "at byte 1073741824");
    set_cyclic_view(file, size + 1);
    MPI_Offset near = limit / INT_BYTES / (size + 1) - 500;
    EXPECT_ERROR(MPI_File_write_at(file, near, data, 1000, MPI_INT, IGNORE), MPI_ERR_IO, path);
    EXPECT_ERROR(MPI_File_write_at_all(file, near, data, 1000, MPI_INT, IGNORE), MPI_ERR_IO, path);
    EXPECT_ERROR(MPI_File_set_size(file, 2 * limit), MPI_ERR_IO, path);
    MPI_File_close(&file);
    setrlimit(RLIMIT_FSIZE, &usual);
}

static void test_modes(void)
{
    int value = 0;
    MPI_File file = open_returning(MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_SEQUENTIAL);
    EXPECT_ERROR(MPI_File_read_shared(file, &value, 1, MPI_INT, IGNORE), MPI_ERR_ACCESS, path);
    EXPECT_ERROR(MPI_File_write(file, &value, 1, MPI_INT, IGNORE), MPI_ERR_UNSUPPORTED_OPERATION,
                 "MPI_MODE_SEQUENTIAL");
    MPI_File_close(&file);
    file = open_returning(MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE);
    EXPECT_ERROR(MPI_File_write_all(file, &value, 1, MPI_INT, IGNORE), MPI_ERR_READ_ONLY, path);
    EXPECT_ERROR(MPI_File_set_size(file, 0), MPI_ERR_READ_ONLY, path);
    MPI_File stale = file;
    MPI_File_close(&file);
    EXPECT_ERROR(MPI_File_sync(stale), MPI_ERR_FILE, "fh has been freed");
    EXPECT_ERROR(MPI_File_close(&file), MPI_ERR_FILE, "fh is MPI_FILE_NULL");
    EXPECT_ERROR(MPI_File_close(NULL), MPI_ERR_ARG, "fh is a null pointer");
}

static int try_view(MPI_File file, int first, int second)
{
    MPI_Datatype type;
    MPI_Type_create_indexed_block(2, 2, (int[]){first, second}, MPI_INT, &type);
    MPI_Type_commit(&type);
    int error = MPI_File_set_view(file, 0, MPI_INT, type, "native", MPI_INFO_NULL);
    MPI_Type_free(&type);
    return error;
}

static void test_bad_views(MPI_File file)
{
    EXPECT_ERROR(try_view(file, rank ? 0 : -1, 4), MPI_ERR_IO, "negative displacement -4");
    EXPECT_ERROR(try_view(file, 4, 0), MPI_ERR_IO, "decrease");
    EXPECT_ERROR(try_view(file, 0, 1), MPI_ERR_IO, "overlaps");
    EXPECT_ERROR(MPI_File_set_view(file, -2, MPI_INT, MPI_INT, "native", MPI_INFO_NULL),
                 MPI_ERR_ARG, "disp = -2");
    EXPECT_ERROR(MPI_File_set_view(file, 0, MPI_INT, MPI_SHORT, "native", MPI_INFO_NULL),
                 MPI_ERR_TYPE, "not made of etypes");
    EXPECT_ERROR(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "exotic", MPI_INFO_NULL),
                 MPI_ERR_UNSUPPORTED_DATAREP, "exotic");
}

/* Where only rank 0 errs in a collective, the others hear of it. */
static void test_bad_accesses(MPI_File file)
{
    int value = 0;
    set_cyclic_view(file, size);
    EXPECT_ERROR(MPI_File_read_at(file, -1, &value, 1, MPI_INT, IGNORE), MPI_ERR_ARG,
                 "offset = -1");
    EXPECT_ERROR(MPI_File_write_at(file, INT64_MAX, &value, 1, MPI_INT, IGNORE), MPI_ERR_ARG,
                 "beyond any file");
    EXPECT_ERROR(MPI_File_write(file, &value, 1, MPI_SHORT, IGNORE), MPI_ERR_TYPE, "MPI_SHORT");
    EXPECT_ERROR(MPI_File_iread(file, &value, 1, MPI_INT, NULL), MPI_ERR_ARG, "request");
    EXPECT_ERROR(MPI_File_read_all(file, &value, rank ? 1 : -1, MPI_INT, IGNORE), MPI_ERR_COUNT,
                 "count = -1");
    EXPECT_ERROR(MPI_File_write_all(file, new_ints(50000), rank ? 50000 : -1, MPI_INT, IGNORE),
                 MPI_ERR_COUNT, "count = -1");
    EXPECT_ERROR(MPI_File_write_ordered(file, rank ? &value : NULL, 1, MPI_INT, IGNORE),
                 MPI_ERR_BUFFER, "buf is a null pointer");
    EXPECT_ERROR(MPI_File_seek(file, -1, MPI_SEEK_SET), MPI_ERR_ARG, "negative");
    EXPECT_ERROR(MPI_File_seek_shared(file, 0, SEEK_SET), MPI_ERR_ARG, "whence = 0");

    EXPECT_ERROR(MPI_File_read_all_end(file, &value, IGNORE), MPI_ERR_IO, "read_all_begin");
    MPI_File_read_all_begin(file, &value, 1, MPI_INT);
    EXPECT_ERROR(MPI_File_write_all_begin(file, &value, 1, MPI_INT), MPI_ERR_IO, "not been ended");
    EXPECT(rank == 0 || MPI_File_read_all_end(file, &value, IGNORE) == MPI_SUCCESS);
    EXPECT_ERROR(MPI_File_close(&file), MPI_ERR_IO, "not been ended");
    EXPECT(rank != 0 || MPI_File_read_all_end(file, &value, IGNORE) == MPI_SUCCESS);
}

void run_tests(void)
{
    make_folder();
    test_opening();
    test_full_device();
    test_short_writes();
    test_modes();
    MPI_File file = open_returning(SCRATCH);
    test_bad_views(file);
    test_bad_accesses(file);
    MPI_File_close(&file);
    remove_folder();
}
