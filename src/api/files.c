/* Opening and closing files, and their sizes, hints, views and pointers. */
#include "api/files.h"

#include "cuda/kinds.h"
#include "progress/wait.h"

#define ACCESS_MODES (MPI_MODE_RDONLY | MPI_MODE_WRONLY | MPI_MODE_RDWR)
#define FILE_MODES                                                                                 \
    (ACCESS_MODES | MPI_MODE_APPEND | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE | MPI_MODE_EXCL | \
     MPI_MODE_SEQUENTIAL | MPI_MODE_UNIQUE_OPEN)

static void arg_amode(struct call *call, int amode)
{
    REQUIRE(call, !(amode & ~FILE_MODES), MPI_ERR_AMODE,
            "amode = %d is not made of the MPI_MODE_ constants for files", amode);
    REQUIRE(call, __builtin_popcount(amode & ACCESS_MODES) == 1, MPI_ERR_AMODE,
            "amode = %d must have one of MPI_MODE_RDONLY, MPI_MODE_WRONLY and MPI_MODE_RDWR",
            amode);
    REQUIRE(call, !(amode & MPI_MODE_RDONLY && amode & (MPI_MODE_CREATE | MPI_MODE_EXCL)),
            MPI_ERR_AMODE, "amode = %d has MPI_MODE_RDONLY with MPI_MODE_CREATE or MPI_MODE_EXCL",
            amode);
    REQUIRE(call, !(amode & MPI_MODE_RDWR && amode & MPI_MODE_SEQUENTIAL), MPI_ERR_AMODE,
            "amode = %d has MPI_MODE_RDWR with MPI_MODE_SEQUENTIAL", amode);
}

static const struct info *arg_name_and_hints(struct call *call, const char *filename, MPI_Info info)
{
    REQUIRE(call, filename, MPI_ERR_BAD_FILE, "filename is a null pointer");
    return arg_hints(call, info);
}

API(MPI_File_open)(MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh)
{
    struct call call = CALL;
    call.comm = comm_no_file;
    struct comm *group = ARG_INTRACOMM(&call, comm);
    bool can_join = call_ok(&call);
    const struct info *hints = arg_name_and_hints(&call, filename, info);
    arg_amode(&call, amode);
    ARG_POINTER(&call, fh);
    struct file *file = NULL;
    if (can_join)
        call.error = file_open(group, call.error, filename, amode, hints, &file);
    if (fh)
        *fh = file ? (MPI_File)file->comm->handle : MPI_FILE_NULL;
    return call_end(&call);
}

API(MPI_File_close)(MPI_File *fh)
{
    struct call call = CALL;
    struct file *file = fh ? arg_file(&call, *fh) : NULL;
    if (!fh)
        call.comm = comm_no_file;
    ARG_POINTER(&call, fh);
    arg_no_split(&call, file);
    if (file)
        call.error = file_agree_to_close(file, call.error);
    if (!call_ok(&call))
        return call_end(&call);

    struct comm *held = comm_retain(file->comm);
    call.error = file_close(file);
    file_destroy(file);
    *fh = MPI_FILE_NULL;
    return call_end_releasing(&call, held);
}

API(MPI_File_delete)(const char *filename, MPI_Info info)
{
    struct call call = CALL;
    call.comm = comm_no_file;
    arg_running(&call);
    arg_name_and_hints(&call, filename, info);
    if (call_ok(&call))
        call.error = disk_delete(filename);
    return call_end(&call);
}

static int set_size(struct call call, MPI_File fh, MPI_Offset size, bool only_allocates)
{
    struct file *file = arg_file(&call, fh);
    ARG_NOT_NEGATIVE(&call, size);
    arg_writable(&call, file);
    arg_not_sequential(&call, file);
    if (file)
        call.error = file_set_size(file, call.error, size, only_allocates);
    return call_end(&call);
}

API(MPI_File_set_size)(MPI_File fh, MPI_Offset size)
{
    return set_size(CALL, fh, size, false);
}

API(MPI_File_preallocate)(MPI_File fh, MPI_Offset size)
{
    return set_size(CALL, fh, size, true);
}

API(MPI_File_get_size)(MPI_File fh, MPI_Offset *size)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    ARG_POINTER(&call, size);
    if (call_ok(&call))
        call.error = disk_size(&file->disk, size);
    return call_end(&call);
}

API(MPI_File_get_group)(MPI_File fh, MPI_Group *group)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    CALL_REPORT(&call, group, group_publish(group_retain(file->comm->group)));
    return call_end(&call);
}

API(MPI_File_get_amode)(MPI_File fh, int *amode)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    CALL_REPORT(&call, amode, file->amode);
    return call_end(&call);
}

API(MPI_File_set_info)(MPI_File fh, MPI_Info info)
{
    struct call call = CALL;
    struct file *file = arg_file(&call, fh);
    const struct info *hints = arg_hints(&call, info);
    if (call_ok(&call))
        hints_take(&file->hints, hints, file->comm->size);
    return call_end(&call);
}

static struct info *describe(const struct file *file)
{
    struct info *info = info_new();
    if (strlen(file->disk.name) < MPI_MAX_INFO_VAL)
        info_set(info, "filename", file->disk.name);
    hints_report(&file->hints, info);
    return memory_kinds_announce(info);
}

API(MPI_File_get_info)(MPI_File fh, MPI_Info *info_used)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    CALL_REPORT(&call, info_used, handle_open(HANDLE_INFO, describe(file)));
    return call_end(&call);
}

static enum datarep arg_datarep(struct call *call, const char *datarep)
{
    ARG_POINTER(call, datarep);
    for (int i = 0; i < DATAREPS && call_ok(call); i++)
        if (strcmp(datarep, datarep_names[i]) == 0)
            return i;
    REQUIRE(call, false, MPI_ERR_UNSUPPORTED_DATAREP,
            "datarep = \"%.64s\" is none of \"native\", \"internal\" and \"external32\"", datarep);
    return DATAREP_NATIVE;
}

static struct datatype *arg_committed(struct call *call, const char *name, MPI_Datatype handle)
{
    struct datatype *type = arg_type(call, name, handle);
    REQUIRE(call, type->committed, MPI_ERR_TYPE, "%s needs MPI_Type_commit first", name);
    return type;
}

static void arg_displacement(struct call *call, const struct file *file, MPI_Offset disp)
{
    if (disp != MPI_DISPLACEMENT_CURRENT)
        ARG_NOT_NEGATIVE(call, disp);
    REQUIRE(call, disp != MPI_DISPLACEMENT_CURRENT || file->amode & MPI_MODE_SEQUENTIAL,
            MPI_ERR_ARG, "disp = -1, or MPI_DISPLACEMENT_CURRENT, needs MPI_MODE_SEQUENTIAL");
    REQUIRE(call, disp <= DISK_MAX_OFFSET, MPI_ERR_ARG, "disp = %" PRId64 " is beyond any file",
            disp);
}

API(MPI_File_set_view)(MPI_File fh, MPI_Offset disp, MPI_Datatype etype, MPI_Datatype filetype,
                       const char *datarep, MPI_Info info)
{
    struct call call = CALL;
    struct file *file = arg_file(&call, fh);
    arg_displacement(&call, file, disp);
    struct datatype *unit = arg_committed(&call, "etype", etype);
    struct datatype *tile = arg_committed(&call, "filetype", filetype);
    struct view view = {.datarep = arg_datarep(&call, datarep)};
    const struct info *hints = arg_hints(&call, info);
    arg_no_split(&call, file);
    if (call_ok(&call))
        call.error = view_create(disp, unit, tile, view.datarep, file_is_writable(file), &view);
    if (!file)
        return call_end(&call);
    call.error = file_set_view(file, call.error, &view);
    if (call_ok(&call))
        hints_take(&file->hints, hints, file->comm->size);
    return call_end(&call);
}

/* The program may have freed the type since it set the view. */
static MPI_Datatype share_committed(struct datatype *type)
{
    type->committed = true;
    return datatype_share(type);
}

API(MPI_File_get_view)(MPI_File fh, MPI_Offset *disp, MPI_Datatype *etype, MPI_Datatype *filetype,
                       char *datarep)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    ARG_POINTER(&call, disp);
    ARG_POINTER(&call, etype);
    ARG_POINTER(&call, filetype);
    ARG_POINTER(&call, datarep);
    if (call_ok(&call)) {
        *disp = file->view.displacement;
        *etype = share_committed(file->view.etype);
        *filetype = share_committed(file->view.filetype);
        snprintf(datarep, MPI_MAX_DATAREP_STRING, "%s", datarep_names[file->view.datarep]);
    }
    return call_end(&call);
}

static int get_type_extent(struct call call, MPI_File fh, MPI_Datatype datatype,
                           struct results extent)
{
    const struct file *file = arg_file(&call, fh);
    const struct datatype *type = ARG_TYPE(&call, datatype);
    arg_array(&call, "extent", extent.values, 1);
    if (call_ok(&call))
        results_put(extent, 0, view_extent_of(&file->view, type));
    return call_end(&call);
}

API(MPI_File_get_type_extent)(MPI_File fh, MPI_Datatype datatype, MPI_Aint *extent)
{
    return get_type_extent(CALL, fh, datatype, RESULTS(extent));
}

API(MPI_File_get_type_extent_c)(MPI_File fh, MPI_Datatype datatype, MPI_Count *extent)
{
    return get_type_extent(CALL, fh, datatype, RESULTS(extent));
}

static struct file *arg_seek(struct call *call, MPI_File fh, int whence)
{
    struct file *file = arg_file(call, fh);
    arg_not_sequential(call, file);
    REQUIRE(call, whence == MPI_SEEK_SET || whence == MPI_SEEK_CUR || whence == MPI_SEEK_END,
            MPI_ERR_ARG, "whence = %d is none of MPI_SEEK_SET, MPI_SEEK_CUR and MPI_SEEK_END",
            whence);
    return file;
}

API(MPI_File_seek)(MPI_File fh, MPI_Offset offset, int whence)
{
    struct call call = CALL;
    struct file *file = arg_seek(&call, fh, whence);
    if (call_ok(&call))
        call.error = file_seek(file, offset, whence, &file->position);
    return call_end(&call);
}

API(MPI_File_seek_shared)(MPI_File fh, MPI_Offset offset, int whence)
{
    struct call call = CALL;
    struct file *file = arg_seek(&call, fh, whence);
    if (file)
        call.error = file_seek_shared(file, call.error, offset, whence);
    return call_end(&call);
}

API(MPI_File_get_position)(MPI_File fh, MPI_Offset *offset)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    arg_not_sequential(&call, file);
    CALL_REPORT(&call, offset, file->position);
    return call_end(&call);
}

API(MPI_File_get_position_shared)(MPI_File fh, MPI_Offset *offset)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    if (call_ok(&call))
        wait_poll(); /* a program may poll the pointer, which others move with this rank's help */
    CALL_REPORT(&call, offset, shared_pointer_add(&file->shared, 0));
    return call_end(&call);
}

API(MPI_File_get_byte_offset)(MPI_File fh, MPI_Offset offset, MPI_Offset *disp)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    arg_offset(&call, file, offset, 1);
    CALL_REPORT(&call, disp, view_offset_of(&file->view, offset * file->view.etype_size));
    return call_end(&call);
}

API(MPI_File_set_atomicity)(MPI_File fh, int flag)
{
    struct call call = CALL;
    struct file *file = arg_file(&call, fh);
    if (call_ok(&call))
        call.error = file_set_atomicity(file, flag);
    return call_end(&call);
}

API(MPI_File_get_atomicity)(MPI_File fh, int *flag)
{
    struct call call = CALL;
    const struct file *file = arg_file(&call, fh);
    CALL_REPORT(&call, flag, file->is_atomic);
    return call_end(&call);
}

API(MPI_File_sync)(MPI_File fh)
{
    struct call call = CALL;
    struct file *file = arg_file(&call, fh);
    if (call_ok(&call))
        call.error = file_sync(file);
    return call_end(&call);
}
