/* Checks on the arguments of calls on files. */
#pragma once

#include "api/argument.h"
#include "io/file.h"

/* Errors go to the file's handler, or without a file to that of MPI_FILE_NULL. */
static inline struct file *arg_file(struct call *call, MPI_File fh)
{
    struct file *file = arg_owner(call, "fh", fh, HANDLE_FILE);
    if (!file)
        call->comm = comm_no_file;
    return file;
}

static inline void arg_not_sequential(struct call *call, const struct file *file)
{
    REQUIRE(call, !(file->amode & MPI_MODE_SEQUENTIAL), MPI_ERR_UNSUPPORTED_OPERATION,
            "\"%.256s\" was opened with MPI_MODE_SEQUENTIAL", file->disk.name);
}

static inline void arg_writable(struct call *call, const struct file *file)
{
    REQUIRE(call, file_is_writable(file), MPI_ERR_READ_ONLY,
            "\"%.256s\" was opened with MPI_MODE_RDONLY", file->disk.name);
}

static inline void arg_no_split(struct call *call, const struct file *file)
{
    REQUIRE(call, !file->split, MPI_ERR_IO, "MPI_File_%s_begin on \"%.256s\" has not been ended",
            file->split_name, file->disk.name);
}

/* `size` bytes from etype `offset` on. */
static inline void arg_offset(struct call *call, const struct file *file, int64_t offset,
                              int64_t size)
{
    ARG_NOT_NEGATIVE(call, offset);
    REQUIRE(call, view_reaches(&file->view, offset, size), MPI_ERR_ARG,
            "offset = %" PRId64 " is beyond any file", offset);
}
