/* Info objects, error handlers and codes, memory, and the profiling interface. */
#include <unistd.h>

#include "test.h"

static int barriers_seen;

int MPI_Barrier(MPI_Comm comm)
{
    barriers_seen++;
    return PMPI_Barrier(comm);
}

static void profiler_sees_only_the_programs_calls(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Barrier(copy);
    MPI_Comm_free(&copy);
    EXPECT_EQ(barriers_seen, 1);
}

static void environment_describes_itself(void)
{
    char name[MPI_MAX_LIBRARY_VERSION_STRING], host[MPI_MAX_PROCESSOR_NAME];
    int length, flag, version, subversion;
    MPI_Get_processor_name(name, &length);
    gethostname(host, sizeof host);
    EXPECT(strcmp(name, host) == 0 && length == (int)strlen(host));
    MPI_Get_library_version(name, &length);
    EXPECT(strncmp(name, "mpi-lite ", 9) == 0);
    MPI_Get_version(&version, &subversion);
    EXPECT(version == 5 && subversion == 0);
    MPI_Info_get(MPI_INFO_ENV, "maxprocs", 20, name, &flag);
    EXPECT(flag && strtol(name, NULL, 10) == size);
    MPI_Query_thread(&flag);
    EXPECT_EQ(flag, MPI_THREAD_SINGLE);

    double start = MPI_Wtime();
    usleep(10000);
    EXPECT(start >= 0 && start < 1000 && MPI_Wtime() - start >= 0.01 && MPI_Wtick() > 0);
}

static void info_keeps_its_pairs(void)
{
    MPI_Info info, copy;
    char text[MPI_MAX_INFO_KEY];
    int count, flag, room = 3;
    MPI_Info_create(&info);
    MPI_Info_set(info, "a", "first");
    MPI_Info_set(info, "b", "second");
    MPI_Info_set(info, "a", "third");
    MPI_Info_dup(info, &copy);
    MPI_Info_delete(info, "a");
    MPI_Info_get_nkeys(info, &count);
    MPI_Info_get_nthkey(info, 0, text);
    EXPECT(count == 1 && strcmp(text, "b") == 0);
    MPI_Info_get_string(copy, "a", &room, text, &flag);
    EXPECT(flag && room == 6 && strcmp(text, "th") == 0);
    MPI_Info_get_valuelen(info, "a", &count, &flag);
    EXPECT(!flag);

    void *memory;
    MPI_Info_set(info, "mpi_minimum_memory_alignment", "8192");
    MPI_Alloc_mem(10, info, &memory);
    EXPECT_EQ((uintptr_t)memory % 8192, 0);
    MPI_Free_mem(memory);
    MPI_Info_free(&info);
    MPI_Info_free(&copy);
}

static MPI_Comm handled_comm;
static int handled_code;

static void handle(MPI_Comm *comm, int *code, ...)
{
    handled_comm = *comm;
    handled_code = *code;
}

static void handlers_are_inherited_and_called(void)
{
    MPI_Errhandler handler;
    MPI_Comm parent, child;
    int class, code, got;
    MPI_Comm_create_errhandler(handle, &handler);
    MPI_Comm_dup(WORLD, &parent);
    MPI_Comm_set_errhandler(parent, handler);
    MPI_Errhandler_free(&handler);
    MPI_Comm_split(parent, 0, 0, &child);
    MPI_Comm_free(&parent);
    EXPECT_EQ(MPI_Send(NULL, 0, MPI_INT, size, 0, child), MPI_ERR_RANK);
    EXPECT(handled_comm == child && handled_code == MPI_ERR_RANK);

    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, "my own");
    MPI_Comm_call_errhandler(child, code);
    EXPECT_ERROR(handled_code, code, "my own");
    MPI_Error_class(code, &got);
    EXPECT(got == class && class > MPI_ERR_LASTCODE);
    MPI_Remove_error_string(code);
    MPI_Remove_error_code(code);
    MPI_Remove_error_class(class);
    MPI_Comm_free(&child);
}

void run_tests(void)
{
    profiler_sees_only_the_programs_calls();
    environment_describes_itself();
    info_keeps_its_pairs();
    handlers_are_inherited_and_called();
}
