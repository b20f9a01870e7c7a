/* What the tests of files share: a folder that all ranks see, with one file in it. */
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "test.h"

#define CREATE (MPI_MODE_CREATE | MPI_MODE_RDWR)
#define SCRATCH (CREATE | MPI_MODE_DELETE_ON_CLOSE)
#define INT_BYTES ((MPI_Offset)sizeof(int))

static char folder[] = "files.XXXXXX";
static char path[64];

static inline void make_folder(void)
{
    EXPECT(rank != 0 || mkdtemp(folder));
    MPI_Bcast(folder, sizeof folder, MPI_CHAR, 0, WORLD);
    snprintf(path, sizeof path, "%s/data", folder);
}

/* Fails if anything was left in it. */
static inline void remove_folder(void)
{
    MPI_Barrier(WORLD);
    EXPECT(rank != 0 || rmdir(folder) == 0);
}

/* Errors on this file end the job. */
static inline MPI_File open_file(int amode)
{
    MPI_File file;
    EXPECT_EQ(MPI_File_open(WORLD, path, amode, MPI_INFO_NULL, &file), MPI_SUCCESS);
    MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
    return file;
}

/* Commits and frees `filetype`. */
static inline void set_view(MPI_File file, MPI_Offset disp, MPI_Datatype etype,
                            MPI_Datatype filetype, const char *datarep)
{
    MPI_Type_commit(&filetype);
    MPI_File_set_view(file, disp, etype, filetype, datarep, MPI_INFO_NULL);
    MPI_Type_free(&filetype);
}

/* This rank sees every `period`th int, from its own rank on. */
static inline void set_cyclic_view(MPI_File file, int period)
{
    MPI_Datatype type;
    MPI_Type_create_resized(MPI_INT, 0, period * INT_BYTES, &type);
    set_view(file, rank * INT_BYTES, MPI_INT, type, "native");
}

static inline void set_hint(MPI_File file, const char *key, const char *value)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    MPI_File_set_info(file, info);
    MPI_Info_free(&info);
}

/* Collective, and without MPI-IO: reads the whole file, which must have `bytes`. */
static inline void *contents(MPI_Offset bytes)
{
    int *data = new_ints((int)(bytes / INT_BYTES + 1));
    MPI_Barrier(WORLD);
    int fd = open(path, O_RDONLY);
    EXPECT_EQ(read(fd, data, bytes + 1), bytes);
    close(fd);
    MPI_Barrier(WORLD);
    return data;
}

static inline int count_of(const MPI_Status *status, MPI_Datatype type)
{
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}
