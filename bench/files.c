/* The file rows. Each rank moves `size` bytes of one file, which stays in the page cache. */
#include "bench.h"

#define MAX_SHARE (4 << 20)
#define PIECE 8

static MPI_File file = MPI_FILE_NULL;

void close_file(void)
{
    if (file != MPI_FILE_NULL)
        MPI_File_close(&file);
}

/* The ranks' pieces take turns. */
static void open_with_pieces(int piece)
{
    close_file();
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, "mpi-lite-bench.data",
                  MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, &file);
    MPI_Datatype type;
    MPI_Type_vector((size + piece - 1) / piece, piece, piece * ranks, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_File_set_view(file, (MPI_Offset)rank * piece, MPI_BYTE, type, "native", MPI_INFO_NULL);
    MPI_Type_free(&type);
}

static void in_blocks(void)
{
    open_with_pieces(size);
}

static void interleaved(void)
{
    open_with_pieces(PIECE);
}

static void write_and_read(void)
{
    write_payload(sent, size, rank);
    MPI_File_write_at(file, 0, sent, size, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, received, size, MPI_BYTE, MPI_STATUS_IGNORE);
    check_payload(received, size, rank);
}

static void write_and_read_all(void)
{
    write_payload(sent, size, rank);
    MPI_File_write_at_all(file, 0, sent, size, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, received, size, MPI_BYTE, MPI_STATUS_IGNORE);
    check_payload(received, size, rank);
}

const struct row file_rows[] = {
    {"file", write_and_read, MAX_SHARE, in_blocks},
    {"file_all", write_and_read_all, MAX_SHARE, in_blocks},
    {"file_strided", write_and_read, MAX_SHARE, interleaved},
    {"file_strided_all", write_and_read_all, MAX_SHARE, interleaved},
    {0},
};
