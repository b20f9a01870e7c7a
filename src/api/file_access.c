/* Every form of MPI_File_read and MPI_File_write. */
#include "api/files.h"
#include "api/legs.h"
#include "io/access.h"
#include "progress/progress.h"

/* What the name and the last arguments of a call say. */
struct manner {
    bool writes;
    enum {
        AT_OFFSET,
        AT_OWN_POINTER,
        AT_SHARED_POINTER,
    } place;
    bool is_collective;
    MPI_Offset offset;
    struct ending ending;
    const char *split_name; /* of a split collective */
};

/* Returns how many bytes of the file the buffer stands for. */
static int64_t arg_access(struct call *call, const struct file *file, const struct manner *manner,
                          const struct buffer *buffer)
{
    if (manner->writes)
        arg_writable(call, file);
    REQUIRE(call, manner->writes || !(file->amode & MPI_MODE_WRONLY), MPI_ERR_ACCESS,
            "\"%.256s\" was opened with MPI_MODE_WRONLY", file->disk.name);
    if (manner->place != AT_SHARED_POINTER)
        arg_not_sequential(call, file);
    if (manner->split_name)
        arg_no_split(call, file);
    else
        arg_ending(call, manner->ending);
    if (!call_ok(call))
        return 0;
    const struct view *view = &file->view;
    int64_t size = buffer->count * view_size_of(view, buffer->type);
    REQUIRE(call, size % view->etype_size == 0, MPI_ERR_TYPE,
            "count = %" PRId64 " of %s is not a whole number of the view's etype, %s",
            buffer->count, datatype_label(buffer->type), datatype_label(view->etype));
    REQUIRE(call, view->tile.size || !size || !manner->writes, MPI_ERR_IO,
            "count = %" PRId64 ", but the view's filetype is empty", buffer->count);
    return call_ok(call) && view->tile.size ? size : 0;
}

/* Finds where `size` bytes go, and moves the pointer past them. */
static struct range claim(struct call *call, struct file *file, const struct manner *manner,
                          int64_t size)
{
    int64_t etypes = size / file->view.etype_size;
    int64_t offset = manner->place == AT_OFFSET ? manner->offset : file->position;
    if (manner->place == AT_SHARED_POINTER && manner->is_collective) {
        int error = shared_pointer_add_in_order(&file->shared, etypes, &offset);
        call->error = error ? error : call->error;
    } else if (manner->place == AT_SHARED_POINTER) {
        offset = etypes ? shared_pointer_add(&file->shared, etypes) : 0;
    }
    arg_offset(call, file, offset, size);
    if (!call_ok(call))
        return (struct range){0};
    if (manner->place == AT_OWN_POINTER)
        file->position += etypes;
    int64_t first = offset * file->view.etype_size;
    return (struct range){first, first + size};
}

static int run_alone(struct file_access *access, MPI_Status *status)
{
    int error = access_run(access);
    status_fill(status, MPI_ANY_SOURCE, MPI_ANY_TAG, error ? 0 : access->payload.done);
    payload_release(&access->payload);
    return error;
}

static int begin(struct file_access *access, const struct manner *manner)
{
    struct ending ending = manner->ending;
    if (!manner->is_collective) {
        progress_poll(); /* nothing below waits, yet others may need this rank's shared pointer */
        return ending.blocks ? run_alone(access, ending.status)
                             : end_request(access_request(access), ending);
    }
    struct request *request = access_collective_request(access, MPI_SUCCESS, ending.blocks);
    if (!manner->split_name)
        return end_request(request, ending);
    access->file->split = request;
    access->file->split_name = manner->split_name;
    return request_start(request);
}

/* Takes part with no data, so that the other ranks get the error too and do not wait for ever. */
static int fail_together(struct file *file, int error)
{
    struct file_access nothing = {file, .payload.buffer = buffer_of_bytes(NULL, 0)};
    return request_run(access_collective_request(&nothing, error, true), MPI_STATUS_IGNORE);
}

static int transfer(struct call call, struct manner manner, MPI_File fh, const void *buf,
                    MPI_Count count, MPI_Datatype datatype)
{
    struct file *file = arg_file(&call, fh);
    struct buffer buffer = ARG_BUFFER(&call, buf, count, datatype);
    int64_t size = arg_access(&call, file, &manner, &buffer);
    bool others_wait = manner.is_collective && manner.ending.blocks;
    if (!file || (!call_ok(&call) && !others_wait))
        return call_end(&call);

    struct file_access access = {
        file,
        {buffer, .is_external32 = file->view.datarep == DATAREP_EXTERNAL32, manner.writes},
        claim(&call, file, &manner, size),
    };
    if (call_ok(&call))
        call.error = begin(&access, &manner);
    else if (others_wait)
        call.error = fail_together(file, call.error);
    return call_end(&call);
}

static int end_split(struct call call, const char *name, MPI_File fh, MPI_Status *status)
{
    struct file *file = arg_file(&call, fh);
    REQUIRE(&call, file->split && strcmp(file->split_name, name) == 0, MPI_ERR_IO,
            "MPI_File_%s_begin has not been called on \"%.256s\"", name, file->disk.name);
    if (!call_ok(&call))
        return call_end(&call);
    struct request *request = file->split;
    file->split = NULL;
    request_wait(request);
    call.error = request->ops->result(request, status);
    request->ops->destroy(request);
    return call_end(&call);
}

#define UNPARENTHESIZE(...) __VA_ARGS__

/* Defines a call and its _c form. `before` and `after` are the parameters around the count. */
#define FORM_OF_SIZE(name, before, count_t, after, ...)                                \
    API(name)(MPI_File fh, UNPARENTHESIZE before, count_t count, UNPARENTHESIZE after) \
    {                                                                                  \
        return transfer(CALL, (struct manner){__VA_ARGS__}, fh, buf, count, datatype); \
    }
#define FORM(name, before, after, ...)                             \
    FORM_OF_SIZE(MPI_File_##name, before, int, after, __VA_ARGS__) \
    FORM_OF_SIZE(MPI_File_##name##_c, before, MPI_Count, after, __VA_ARGS__)

#define BLOCKING(name, before, ...)                                               \
    FORM(name, before, (MPI_Datatype datatype, MPI_Status * status), __VA_ARGS__, \
         .ending = NOW(status))
#define NONBLOCKING(name, before, ...)                                                 \
    FORM(i##name, before, (MPI_Datatype datatype, MPI_Request * request), __VA_ARGS__, \
         .ending = LATER(request))
#define SPLIT(name, buf_t, before, ...)                                                   \
    FORM(name##_begin, before, (MPI_Datatype datatype), __VA_ARGS__, .split_name = #name) \
    API(MPI_File_##name##_end)(MPI_File fh, buf_t buf, MPI_Status * status)               \
    {                                                                                     \
        (void)buf;                                                                        \
        return end_split(CALL, #name, fh, status);                                        \
    }

#define ALONE(name, before, ...)        \
    BLOCKING(name, before, __VA_ARGS__) \
    NONBLOCKING(name, before, __VA_ARGS__)
#define TOGETHER(name, buf_t, before, ...)                     \
    BLOCKING(name, before, __VA_ARGS__, .is_collective = true) \
    SPLIT(name, buf_t, before, __VA_ARGS__, .is_collective = true)
#define ALONE_AND_ALL(name, buf_t, before, ...)      \
    ALONE(name, before, __VA_ARGS__)                 \
    TOGETHER(name##_all, buf_t, before, __VA_ARGS__) \
    NONBLOCKING(name##_all, before, __VA_ARGS__, .is_collective = true)

#define EVERY_FORM(verb, buf_t, direction)                                                         \
    ALONE_AND_ALL(verb, buf_t, (buf_t buf), direction, .place = AT_OWN_POINTER)                    \
    ALONE_AND_ALL(verb##_at, buf_t, (MPI_Offset offset, buf_t buf), direction, .place = AT_OFFSET, \
                  .offset = offset)                                                                \
    ALONE(verb##_shared, (buf_t buf), direction, .place = AT_SHARED_POINTER)                       \
    TOGETHER(verb##_ordered, buf_t, (buf_t buf), direction, .place = AT_SHARED_POINTER)

EVERY_FORM(read, void *, .writes = false)
EVERY_FORM(write, const void *, .writes = true)
