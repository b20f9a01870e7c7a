/* The tool interface. The error handlers stay fatal, since it must never call one. */
#include "test.h"

static void start_tools(void)
{
    int provided = -1;
    EXPECT_EQ(MPI_T_init_thread(MPI_THREAD_MULTIPLE, &provided), MPI_SUCCESS);
    EXPECT_EQ(provided, MPI_THREAD_MULTIPLE);
}

static void initializations_are_counted(void)
{
    int count;
    EXPECT_EQ(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
    start_tools();
    start_tools();
    EXPECT_EQ(MPI_T_finalize(), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_cvar_get_num(&count), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_finalize(), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
    EXPECT_EQ(MPI_T_cvar_get_index("any", &count), MPI_T_ERR_NOT_INITIALIZED);
}

static void there_is_nothing_to_find(void)
{
    int (*const counters[])(int *) = {MPI_T_cvar_get_num, MPI_T_pvar_get_num, MPI_T_event_get_num,
                                      MPI_T_source_get_num, MPI_T_category_get_num};
    int number;
    start_tools();
    for (int i = 0; i < COUNT_OF(counters); i++) {
        number = -1;
        EXPECT_EQ(counters[i](&number), MPI_SUCCESS);
        EXPECT_EQ(number, 0);
        EXPECT_EQ(counters[i](NULL), MPI_T_ERR_INVALID);
    }
    EXPECT_EQ(MPI_T_event_get_index("any", &number), MPI_T_ERR_INVALID_NAME);
    EXPECT_EQ(MPI_T_category_get_cvars(0, 1, &number), MPI_T_ERR_INVALID_INDEX);
    EXPECT_EQ(MPI_T_cvar_read(MPI_T_CVAR_HANDLE_NULL, &number), MPI_T_ERR_INVALID_HANDLE);
    MPI_T_finalize();
}

static void sessions(void)
{
    MPI_T_pvar_session first, second;
    MPI_T_pvar_handle handle = MPI_T_PVAR_HANDLE_NULL;
    EXPECT_EQ(MPI_T_pvar_session_create(&first), MPI_T_ERR_NOT_INITIALIZED);
    start_tools();
    EXPECT_EQ(MPI_T_pvar_session_create(&first), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_pvar_session_create(&second), MPI_SUCCESS);
    EXPECT_EQ(MPI_T_pvar_start(first, handle), MPI_T_ERR_INVALID_HANDLE);
    EXPECT_EQ(MPI_T_pvar_handle_alloc(first, 0, NULL, &handle, &(int){0}), MPI_T_ERR_INVALID_INDEX);

    MPI_T_pvar_session stale = first;
    EXPECT_EQ(MPI_T_pvar_session_free(&first), MPI_SUCCESS);
    EXPECT(first == MPI_T_PVAR_SESSION_NULL);
    EXPECT_EQ(MPI_T_pvar_session_free(&stale), MPI_T_ERR_INVALID_SESSION);
    EXPECT_EQ(MPI_T_pvar_stop(first, MPI_T_PVAR_ALL_HANDLES), MPI_T_ERR_INVALID_SESSION);
    EXPECT_EQ(MPI_T_pvar_stop(second, MPI_T_PVAR_ALL_HANDLES), MPI_SUCCESS);

    MPI_T_finalize();
    start_tools();
    EXPECT_EQ(MPI_T_pvar_reset(second, MPI_T_PVAR_ALL_HANDLES), MPI_T_ERR_INVALID_SESSION);
    MPI_T_finalize();
}

void run_tests(void)
{
    initializations_are_counted();
    there_is_nothing_to_find();
    sessions();
}
