/* Attributes are copied and deleted through their callbacks, at the right times. */
#include "test.h"

static char deleted[16]; /* the values, in the order that they went */

static int note_deletion(MPI_Comm, int, void *value, void *state)
{
    strncat(deleted, value, 1);
    return state ? *(int *)state : MPI_SUCCESS;
}

static int copy_next_letter(MPI_Comm, int, void *, void *in, void *out, int *flag)
{
    *(char **)out = (char *)in + 1;
    *flag = true;
    return MPI_SUCCESS;
}

static void expect_deleted(const char *values)
{
    EXPECT_EQ(strcmp(deleted, values), 0);
    deleted[0] = '\0';
}

static void callbacks_run_in_order(void)
{
    int copied, dropped, found;
    char *value;
    MPI_Comm first, second;
    MPI_Comm_create_keyval(copy_next_letter, note_deletion, &copied, NULL);
    MPI_Keyval_create(MPI_NULL_COPY_FN, note_deletion, &dropped, NULL);
    MPI_Comm_dup(WORLD, &first);
    MPI_Comm_set_attr(first, copied, "x");
    MPI_Comm_set_attr(first, copied, "ab");
    expect_deleted("x");
    MPI_Attr_put(first, dropped, "d");

    MPI_Comm_dup(first, &second);
    MPI_Comm_get_attr(second, copied, &value, &found);
    EXPECT(found && *value == 'b');
    MPI_Attr_get(second, dropped, &value, &found);
    EXPECT(!found);
    MPI_Comm_free_keyval(&copied);
    MPI_Keyval_free(&dropped);
    EXPECT_EQ(copied, MPI_KEYVAL_INVALID);
    MPI_Comm_free(&first);
    MPI_Comm_free(&second);
    expect_deleted("dab");
}

static void failing_callback_keeps_the_object(void)
{
    int result = MPI_ERR_OTHER, keyval;
    MPI_Comm comm;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note_deletion, &keyval, &result);
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_set_attr(comm, keyval, "a");
    EXPECT_ERROR(MPI_Comm_free(&comm), MPI_ERR_OTHER, "delete callback");
    result = MPI_SUCCESS;
    EXPECT_EQ(MPI_Comm_free(&comm), MPI_SUCCESS);
    expect_deleted("aa");
    MPI_Comm_free_keyval(&keyval);
}

static void datatypes_have_attributes_and_names(void)
{
    int keyval, found, length;
    char *value, name[MPI_MAX_OBJECT_NAME];
    MPI_Datatype copy;
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &keyval, NULL);
    MPI_Type_set_attr(spaced_int, keyval, "t");
    MPI_Type_dup(spaced_int, &copy);
    MPI_Type_delete_attr(spaced_int, keyval);
    MPI_Type_get_attr(copy, keyval, &value, &found);
    EXPECT(found && *value == 't');
    MPI_Type_set_name(copy, "copy");
    MPI_Type_get_name(copy, name, &length);
    EXPECT(length == 4 && strcmp(name, "copy") == 0);
    MPI_Comm_get_name(WORLD, name, &length);
    EXPECT_EQ(strcmp(name, "MPI_COMM_WORLD"), 0);
    MPI_Type_free(&copy);
    MPI_Type_free_keyval(&keyval);
}

static int use_mpi_while_finalizing(MPI_Comm comm, int keyval, void *value, void *state)
{
    int finalized;
    MPI_Finalized(&finalized);
    EXPECT(!finalized);
    MPI_Barrier(WORLD);
    return note_deletion(comm, keyval, value, state);
}

static void expect_finalize_deleted_it(void)
{
    expect_deleted("s");
}

void run_tests(void)
{
    callbacks_run_in_order();
    failing_callback_keeps_the_object();
    datatypes_have_attributes_and_names();

    int keyval;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, use_mpi_while_finalizing, &keyval, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, keyval, "s");
    MPI_Comm_free_keyval(&keyval);
    atexit(expect_finalize_deleted_it);
}
