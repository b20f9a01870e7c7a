/* The MPI_Abi_ calls, and handles and statuses as integers. */
#include "test.h"

static const char *value_of(MPI_Info info, const char *key)
{
    static char value[MPI_MAX_INFO_VAL];
    int found;
    MPI_Info_get_string(info, key, &(int){sizeof value}, value, &found);
    EXPECT(found);
    return value;
}

static void expect_size(MPI_Info info, const char *key, MPI_Datatype type)
{
    int bytes;
    MPI_Type_size(type, &bytes);
    EXPECT_EQ(strtol(value_of(info, key), NULL, 10), bytes);
}

static void version_and_sizes(void)
{
    int major, minor;
    MPI_Abi_get_version(&major, &minor);
    EXPECT(major == 1 && minor == 0);
    MPI_Info info;
    MPI_Abi_get_info(&info);
    expect_size(info, "mpi_aint_size", MPI_AINT);
    expect_size(info, "mpi_count_size", MPI_COUNT);
    expect_size(info, "mpi_offset_size", MPI_OFFSET);
    MPI_Info_free(&info);
}

static void fortran_sizes_are_fixed(void)
{
    MPI_Info info;
    MPI_Abi_get_fortran_info(&info);
    expect_size(info, "mpi_logical_size", MPI_LOGICAL);
    expect_size(info, "mpi_integer_size", MPI_INTEGER);
    expect_size(info, "mpi_real_size", MPI_REAL);
    expect_size(info, "mpi_double_precision_size", MPI_DOUBLE_PRECISION);
    EXPECT_EQ(strcmp(value_of(info, "mpi_integer16_supported"), "true"), 0);
    MPI_Info_set(info, "mpi_real2_supported", "false");
    EXPECT_EQ(MPI_Abi_set_fortran_info(info), MPI_SUCCESS);
    MPI_Info_set(info, "mpi_integer_size", "8");
    EXPECT_ERROR(MPI_Abi_set_fortran_info(info), MPI_ERR_ABI, "mpi_integer_size = \"8\"");
    MPI_Info_free(&info);
}

static void fortran_booleans_are_the_operators(void)
{
    int16_t truth[] = {-1, -1}, falsehood = -1, result = 4;
    int is_set = 0;
    MPI_Abi_get_fortran_booleans(sizeof *truth, truth, &falsehood, &is_set);
    MPI_Reduce_local(&(int16_t){2}, &result, 1, MPI_LOGICAL2, MPI_LAND);
    EXPECT(is_set && truth[0] == result && truth[1] == -1 && falsehood == 0);
    EXPECT_EQ(MPI_Abi_set_fortran_booleans(2, truth, &falsehood), MPI_SUCCESS);
    EXPECT_ERROR(MPI_Abi_set_fortran_booleans(2, &truth[1], &falsehood), MPI_ERR_ABI, "1 and 0");
    EXPECT_ERROR(MPI_Abi_get_fortran_booleans(3, truth, &falsehood, &is_set), MPI_ERR_ARG,
                 "logical_size = 3");
}

#define EXPECT_OWN_VALUE(prefix, handle)                      \
    do {                                                      \
        EXPECT_EQ(prefix##_toint(handle), (intptr_t)handle);  \
        EXPECT(prefix##_f2c(prefix##_c2f(handle)) == handle); \
    } while (0)

static void predefined_handles_keep_their_values(void)
{
    EXPECT_OWN_VALUE(MPI_Comm, MPI_COMM_WORLD);
    EXPECT_OWN_VALUE(MPI_Errhandler, MPI_ERRORS_RETURN);
    EXPECT_OWN_VALUE(MPI_File, MPI_FILE_NULL);
    EXPECT_OWN_VALUE(MPI_Group, MPI_GROUP_EMPTY);
    EXPECT_OWN_VALUE(MPI_Info, MPI_INFO_ENV);
    EXPECT_OWN_VALUE(MPI_Message, MPI_MESSAGE_NO_PROC);
    EXPECT_OWN_VALUE(MPI_Op, MPI_SUM);
    EXPECT_OWN_VALUE(MPI_Request, MPI_REQUEST_NULL);
    EXPECT_OWN_VALUE(MPI_Session, MPI_SESSION_NULL);
    EXPECT_OWN_VALUE(MPI_Type, MPI_INT);
    EXPECT_OWN_VALUE(MPI_Win, MPI_WIN_NULL);
}

static void made_handles_come_back(void)
{
    for (int round = 0; round < 3; round++) {
        MPI_Comm comm;
        MPI_Comm_dup(WORLD, &comm);
        int integer = MPI_Comm_toint(comm);
        EXPECT(integer >= 4096 && MPI_Comm_fromint(integer) == comm);
        MPI_Comm_free(&comm);
        EXPECT_ERROR(MPI_Barrier(MPI_Comm_fromint(integer)), MPI_ERR_COMM, "comm");
    }
    EXPECT_ERROR(MPI_Barrier(MPI_Comm_fromint(-5)), MPI_ERR_COMM, "is not a communicator");
}

static void status_for_fortran(void)
{
    MPI_Status status, copy;
    MPI_Fint integers[MPI_F_STATUS_SIZE];
    MPI_Sendrecv(new_pattern(3, 0), 3, MPI_INT, right, 7, new_ints(5), 5, MPI_INT, left, 7, WORLD,
                 &status);
    MPI_Status_c2f(&status, integers);
    EXPECT(integers[MPI_F_SOURCE] == left && integers[MPI_F_TAG] == 7);
    MPI_Status_f2c(integers, &copy);
    int count;
    MPI_Get_count(&copy, MPI_INT, &count);
    EXPECT_EQ(count, 3);
    EXPECT_ERROR(MPI_Status_c2f(MPI_STATUS_IGNORE, integers), MPI_ERR_ARG, "MPI_STATUS_IGNORE");
}

static void unsupported_calls_use_the_right_handler(void)
{
    MPI_Comm child;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    EXPECT_ERROR(MPI_Register_datarep("mine", NULL, NULL, NULL, NULL),
                 MPI_ERR_UNSUPPORTED_OPERATION, "MPI_Register_datarep");
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    EXPECT_ERROR(MPI_Comm_spawn("true", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, WORLD, &child,
                                MPI_ERRCODES_IGNORE),
                 MPI_ERR_UNSUPPORTED_OPERATION, "MPI_Comm_spawn");
}

void run_tests(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    version_and_sizes();
    fortran_sizes_are_fixed();
    fortran_booleans_are_the_operators();
    predefined_handles_keep_their_values();
    made_handles_come_back();
    status_for_fortran();
    unsupported_calls_use_the_right_handler();
}
