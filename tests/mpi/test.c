#include "test.h"

int rank, size, left, right;
MPI_Datatype spaced_int;
enum form form;
__attribute__((weak)) int thread_level_wanted = MPI_THREAD_SINGLE;

static struct array {
    struct array *next;
    int values[];
} *arrays;

void fail(const char *file, int line, const char *what, long long got, long long wanted)
{
    fprintf(stderr, "%s:%d: rank %d of %d: %s is %lld, not %lld\n", file, line, rank, size, what,
            got, wanted);
    MPI_Abort(WORLD, 1);
    abort();
}

void expect_error(const char *file, int line, int code, int class, const char *text)
{
    char message[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, message, &length);
    if (code != class || !strstr(message, text)) {
        fprintf(stderr, "wanted \"%s\" in \"%s\"\n", text, message);
        fail(file, line, "the error", code, class);
    }
}

bool spans_hosts(void)
{
    MPI_Comm host;
    int host_size;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &host_size);
    MPI_Comm_free(&host);
    return host_size < size;
}

int *new_ints(int count)
{
    struct array *array = malloc(sizeof *array + count * sizeof(int));
    array->next = arrays;
    arrays = array;
    return memset(array->values, 0xff, count * sizeof(int));
}

void release_arrays(void)
{
    while (arrays) {
        struct array *next = arrays->next;
        free(arrays);
        arrays = next;
    }
}

int pattern(int seed, int index)
{
    return (seed * 7919 + index) % 1000003;
}

int *new_pattern(int count, int seed)
{
    int *data = new_ints(count);
    for (int i = 0; i < count; i++)
        data[i] = pattern(seed, i);
    return data;
}

void expect_pattern(const char *file, int line, const int *data, int count, int stride, int seed)
{
    for (int i = 0; i < count; i++) {
        if (data[i * stride] != pattern(seed, i))
            fail(file, line, "an item", data[i * stride], pattern(seed, i));
        if (stride > 1 && data[i * stride + 1] != -1)
            fail(file, line, "a gap", data[i * stride + 1], -1);
    }
}

void complete_collective(MPI_Request *request)
{
    if (form == PERSISTENT)
        MPI_Start(request);
    if (form != BLOCKING)
        MPI_Wait(request, MPI_STATUS_IGNORE);
    if (form == PERSISTENT)
        MPI_Request_free(request);
}

int main(void)
{
    MPI_Init_thread(NULL, NULL, thread_level_wanted, &(int){0});
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced_int);
    MPI_Type_commit(&spaced_int);
    run_tests();
    MPI_Type_free(&spaced_int);
    release_arrays();
    MPI_Finalize();
    return 0;
}
