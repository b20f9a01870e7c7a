/* Sessions work with no MPI_Init, one after another, and beside the world model. */
#include <pthread.h>

#include "test.h"

static MPI_Comm world_of(MPI_Session session)
{
    MPI_Group group;
    MPI_Comm comm;
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "world", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    MPI_Group_free(&group);
    return comm;
}

static void halves_meet(MPI_Comm comm, int own_rank, int count)
{
    MPI_Group all, halves[2];
    MPI_Comm inter;
    int side = own_rank % 2, got;
    MPI_Comm_group(comm, &all);
    for (int i = 0; i < 2; i++)
        MPI_Group_range_incl(all, 1, (int[][3]){{i, count - 1, 2}}, &halves[i]);
    MPI_Intercomm_create_from_groups(halves[side], 0, halves[!side], 0, "halves", MPI_INFO_NULL,
                                     MPI_ERRORS_ARE_FATAL, &inter);
    MPI_Allreduce(&own_rank, &got, 1, MPI_INT, MPI_MIN, inter);
    EXPECT_EQ(got, !side);
    MPI_Comm_disconnect(&inter);
    MPI_Group_free(&halves[0]);
    MPI_Group_free(&halves[1]);
    MPI_Group_free(&all);
}

static void use_a_session(void)
{
    MPI_Session session;
    MPI_Info info;
    char text[MPI_MAX_PSET_NAME_LEN], buffer[100];
    int count, own_rank, length = sizeof text, flag, got;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
    MPI_Session_get_nth_pset(session, MPI_INFO_NULL, 1, &length, text);
    EXPECT(strcmp(text, "mpi://SELF") == 0 && length == 11);
    EXPECT_ERROR(MPI_Session_get_pset_info(session, "nowhere", &info), MPI_ERR_ARG, "nowhere");

    MPI_Comm comm = world_of(session);
    MPI_Comm_size(comm, &count);
    MPI_Comm_rank(comm, &own_rank);
    MPI_Session_get_pset_info(session, "mpi://WORLD", &info);
    MPI_Info_get(info, "mpi_size", 10, text, &flag);
    EXPECT(flag && strtol(text, NULL, 10) == count);
    MPI_Info_free(&info);

    MPI_Session_attach_buffer(session, buffer, sizeof buffer);
    MPI_Bsend(&own_rank, 1, MPI_INT, (own_rank + 1) % count, 0, comm);
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    EXPECT_EQ((got + 1) % count, own_rank);
    if (count > 1)
        halves_meet(comm, own_rank, count);
    MPI_Comm_free(&comm);
    MPI_Session_finalize(&session);
}

static void *race_to_start(void *unused)
{
    MPI_Session session;
    EXPECT_EQ(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session), MPI_SUCCESS);
    EXPECT_EQ(MPI_Session_finalize(&session), MPI_SUCCESS);
    return unused;
}

__attribute__((constructor)) static void before_init(void)
{
    int initialized;
    pthread_t threads[3];
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, race_to_start, NULL);
    for (int i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    use_a_session();
    use_a_session();
    MPI_Initialized(&initialized);
    EXPECT(!initialized);
}

static void after_finalize(void)
{
    int finalized;
    MPI_Finalized(&finalized);
    EXPECT(finalized);
    use_a_session();
}

void run_tests(void)
{
    use_a_session();
    atexit(after_finalize);
}
