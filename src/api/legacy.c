/* MPI-1 names that textbooks still print, for calls that the standard has since renamed. */
#include "api/call.h"

API(MPI_Address)(const void *location, MPI_Aint *address)
{
    return PMPI_Get_address(location, address);
}

API(MPI_Type_hvector)(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                      MPI_Datatype *newtype)
{
    return PMPI_Type_create_hvector(count, blocklength, stride, oldtype, newtype);
}

API(MPI_Type_hindexed)(int count, const int array_of_blocklengths[],
                       const MPI_Aint array_of_displacements[], MPI_Datatype oldtype,
                       MPI_Datatype *newtype)
{
    return PMPI_Type_create_hindexed(count, array_of_blocklengths, array_of_displacements, oldtype,
                                     newtype);
}

API(MPI_Type_struct)(int count, const int array_of_blocklengths[],
                     const MPI_Aint array_of_displacements[], const MPI_Datatype array_of_types[],
                     MPI_Datatype *newtype)
{
    return PMPI_Type_create_struct(count, array_of_blocklengths, array_of_displacements,
                                   array_of_types, newtype);
}

API(MPI_Errhandler_create)(MPI_Handler_function *comm_errhandler_fn, MPI_Errhandler *errhandler)
{
    return PMPI_Comm_create_errhandler(comm_errhandler_fn, errhandler);
}

API(MPI_Errhandler_set)(MPI_Comm comm, MPI_Errhandler errhandler)
{
    return PMPI_Comm_set_errhandler(comm, errhandler);
}

API(MPI_Errhandler_get)(MPI_Comm comm, MPI_Errhandler *errhandler)
{
    return PMPI_Comm_get_errhandler(comm, errhandler);
}

API(MPI_Keyval_create)(MPI_Copy_function *copy_fn, MPI_Delete_function *delete_fn, int *keyval,
                       void *extra_state)
{
    return PMPI_Comm_create_keyval(copy_fn, delete_fn, keyval, extra_state);
}

API(MPI_Keyval_free)(int *keyval)
{
    return PMPI_Comm_free_keyval(keyval);
}

API(MPI_Attr_put)(MPI_Comm comm, int keyval, void *attribute_val)
{
    return PMPI_Comm_set_attr(comm, keyval, attribute_val);
}

API(MPI_Attr_get)(MPI_Comm comm, int keyval, void *attribute_val, int *flag)
{
    return PMPI_Comm_get_attr(comm, keyval, attribute_val, flag);
}

API(MPI_Attr_delete)(MPI_Comm comm, int keyval)
{
    return PMPI_Comm_delete_attr(comm, keyval);
}
