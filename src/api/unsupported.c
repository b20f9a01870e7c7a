/* The calls of the ABI that mpi-lite does not implement. docs/calls.md lists them. */
#include "api/argument.h"

#define NO_SPAWNING "mpi-lite cannot add processes to a job; start them all with mpirun"
#define NO_CONNECTING "mpi-lite cannot connect jobs; start both as one, with mpirun A : B"

static int refuse(struct call call, const char *reason)
{
    REQUIRE(&call, false, MPI_ERR_UNSUPPORTED_OPERATION, "%s", reason);
    return call_end(&call);
}

static int refuse_on(struct call call, MPI_Comm comm, const char *reason)
{
    ARG_COMM(&call, comm);
    return refuse(call, reason);
}

static int refuse_datarep(struct call call)
{
    arg_comm_of(&call, MPI_FILE_NULL, HANDLE_FILE);
    return refuse(call, "mpi-lite has only the standard's own data representations");
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

API(MPI_Comm_spawn)(const char *command, char *argv[], int maxprocs, MPI_Info info, int root,
                    MPI_Comm comm, MPI_Comm *intercomm, int array_of_errcodes[])
{
    return refuse_on(CALL, comm, NO_SPAWNING);
}

API(MPI_Comm_spawn_multiple)(int count, char *array_of_commands[], char **array_of_argv[],
                             const int array_of_maxprocs[], const MPI_Info array_of_info[],
                             int root, MPI_Comm comm, MPI_Comm *intercomm, int array_of_errcodes[])
{
    return refuse_on(CALL, comm, NO_SPAWNING);
}

API(MPI_Open_port)(MPI_Info info, char *port_name)
{
    return refuse(CALL, NO_CONNECTING);
}

API(MPI_Close_port)(const char *port_name)
{
    return refuse(CALL, NO_CONNECTING);
}

API(MPI_Comm_accept)(const char *port_name, MPI_Info info, int root, MPI_Comm comm,
                     MPI_Comm *newcomm)
{
    return refuse_on(CALL, comm, NO_CONNECTING);
}

API(MPI_Comm_connect)(const char *port_name, MPI_Info info, int root, MPI_Comm comm,
                      MPI_Comm *newcomm)
{
    return refuse_on(CALL, comm, NO_CONNECTING);
}

API(MPI_Comm_join)(int fd, MPI_Comm *intercomm)
{
    return refuse(CALL, NO_CONNECTING);
}

API(MPI_Publish_name)(const char *service_name, MPI_Info info, const char *port_name)
{
    return refuse(CALL, NO_CONNECTING);
}

API(MPI_Unpublish_name)(const char *service_name, MPI_Info info, const char *port_name)
{
    return refuse(CALL, NO_CONNECTING);
}

API(MPI_Lookup_name)(const char *service_name, MPI_Info info, char *port_name)
{
    return refuse(CALL, NO_CONNECTING);
}

API(MPI_Register_datarep)(const char *datarep, MPI_Datarep_conversion_function *read_conversion_fn,
                          MPI_Datarep_conversion_function *write_conversion_fn,
                          MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state)
{
    return refuse_datarep(CALL);
}

API(MPI_Register_datarep_c)(const char *datarep,
                            MPI_Datarep_conversion_function_c *read_conversion_fn,
                            MPI_Datarep_conversion_function_c *write_conversion_fn,
                            MPI_Datarep_extent_function *dtype_file_extent_fn, void *extra_state)
{
    return refuse_datarep(CALL);
}

/* NOLINTEND(misc-unused-parameters) */
