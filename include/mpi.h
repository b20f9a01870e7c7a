/*
 * mpi-lite's MPI interface. Types and constants are those of the MPI 5.0 standard ABI.
 * The calls that mpi-lite implements are declared, each as MPI_X and as PMPI_X.
 */
#ifndef MPI_LITE_MPI_H
#define MPI_LITE_MPI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPI_LITE 1
#define MPI_VERSION 5
#define MPI_SUBVERSION 0
#define MPI_ABI_VERSION 1
#define MPI_ABI_SUBVERSION 0

/* Types */

typedef intptr_t MPI_Aint;
typedef int64_t MPI_Offset;
typedef int64_t MPI_Count;

typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int MPI_internal[5];
} MPI_Status;

typedef struct MPI_ABI_Comm *MPI_Comm;
typedef struct MPI_ABI_Datatype *MPI_Datatype;
typedef struct MPI_ABI_Errhandler *MPI_Errhandler;
typedef struct MPI_ABI_File *MPI_File;
typedef struct MPI_ABI_Group *MPI_Group;
typedef struct MPI_ABI_Info *MPI_Info;
typedef struct MPI_ABI_Message *MPI_Message;
typedef struct MPI_ABI_Op *MPI_Op;
typedef struct MPI_ABI_Request *MPI_Request;
typedef struct MPI_ABI_Session *MPI_Session;
typedef struct MPI_ABI_Win *MPI_Win;

/* Predefined handles */

#define MPI_COMM_NULL ((MPI_Comm)0x100)
#define MPI_COMM_WORLD ((MPI_Comm)0x101)
#define MPI_COMM_SELF ((MPI_Comm)0x102)
#define MPI_GROUP_NULL ((MPI_Group)0x108)
#define MPI_GROUP_EMPTY ((MPI_Group)0x109)
#define MPI_WIN_NULL ((MPI_Win)0x110)
#define MPI_FILE_NULL ((MPI_File)0x118)
#define MPI_SESSION_NULL ((MPI_Session)0x120)
#define MPI_MESSAGE_NULL ((MPI_Message)0x128)
#define MPI_MESSAGE_NO_PROC ((MPI_Message)0x129)
#define MPI_INFO_NULL ((MPI_Info)0x130)
#define MPI_INFO_ENV ((MPI_Info)0x131)
#define MPI_ERRHANDLER_NULL ((MPI_Errhandler)0x140)
#define MPI_ERRORS_ARE_FATAL ((MPI_Errhandler)0x141)
#define MPI_ERRORS_ABORT ((MPI_Errhandler)0x142)
#define MPI_ERRORS_RETURN ((MPI_Errhandler)0x143)
#define MPI_REQUEST_NULL ((MPI_Request)0x180)

/* Operators */

#define MPI_OP_NULL ((MPI_Op)0x20)
#define MPI_SUM ((MPI_Op)0x21)
#define MPI_MIN ((MPI_Op)0x22)
#define MPI_MAX ((MPI_Op)0x23)
#define MPI_PROD ((MPI_Op)0x24)
#define MPI_BAND ((MPI_Op)0x28)
#define MPI_BOR ((MPI_Op)0x29)
#define MPI_BXOR ((MPI_Op)0x2a)
#define MPI_LAND ((MPI_Op)0x30)
#define MPI_LOR ((MPI_Op)0x31)
#define MPI_LXOR ((MPI_Op)0x32)
#define MPI_MINLOC ((MPI_Op)0x38)
#define MPI_MAXLOC ((MPI_Op)0x39)
#define MPI_REPLACE ((MPI_Op)0x3c)
#define MPI_NO_OP ((MPI_Op)0x3d)

/* Datatypes of C and C++ */

#define MPI_DATATYPE_NULL ((MPI_Datatype)0x200)
#define MPI_BYTE ((MPI_Datatype)0x247)
#define MPI_PACKED ((MPI_Datatype)0x207)
#define MPI_CHAR ((MPI_Datatype)0x243)
#define MPI_SIGNED_CHAR ((MPI_Datatype)0x244)
#define MPI_UNSIGNED_CHAR ((MPI_Datatype)0x245)
#define MPI_WCHAR ((MPI_Datatype)0x23c)
#define MPI_SHORT ((MPI_Datatype)0x208)
#define MPI_INT ((MPI_Datatype)0x209)
#define MPI_LONG ((MPI_Datatype)0x20a)
#define MPI_LONG_LONG ((MPI_Datatype)0x20b)
#define MPI_LONG_LONG_INT MPI_LONG_LONG
#define MPI_UNSIGNED_SHORT ((MPI_Datatype)0x20c)
#define MPI_UNSIGNED ((MPI_Datatype)0x20d)
#define MPI_UNSIGNED_LONG ((MPI_Datatype)0x20e)
#define MPI_UNSIGNED_LONG_LONG ((MPI_Datatype)0x20f)
#define MPI_INT8_T ((MPI_Datatype)0x240)
#define MPI_UINT8_T ((MPI_Datatype)0x241)
#define MPI_INT16_T ((MPI_Datatype)0x248)
#define MPI_UINT16_T ((MPI_Datatype)0x249)
#define MPI_INT32_T ((MPI_Datatype)0x250)
#define MPI_UINT32_T ((MPI_Datatype)0x251)
#define MPI_INT64_T ((MPI_Datatype)0x258)
#define MPI_UINT64_T ((MPI_Datatype)0x259)
#define MPI_AINT ((MPI_Datatype)0x201)
#define MPI_COUNT ((MPI_Datatype)0x202)
#define MPI_OFFSET ((MPI_Datatype)0x203)
#define MPI_FLOAT ((MPI_Datatype)0x210)
#define MPI_DOUBLE ((MPI_Datatype)0x214)
#define MPI_LONG_DOUBLE ((MPI_Datatype)0x220)
#define MPI_C_BOOL ((MPI_Datatype)0x238)
#define MPI_C_FLOAT_COMPLEX ((MPI_Datatype)0x212)
#define MPI_C_COMPLEX MPI_C_FLOAT_COMPLEX
#define MPI_C_DOUBLE_COMPLEX ((MPI_Datatype)0x216)
#define MPI_C_LONG_DOUBLE_COMPLEX ((MPI_Datatype)0x224)
#define MPI_CXX_BOOL ((MPI_Datatype)0x239)
#define MPI_CXX_FLOAT_COMPLEX ((MPI_Datatype)0x213)
#define MPI_CXX_DOUBLE_COMPLEX ((MPI_Datatype)0x217)
#define MPI_CXX_LONG_DOUBLE_COMPLEX ((MPI_Datatype)0x225)

/* Pairs, for MPI_MINLOC and MPI_MAXLOC */

#define MPI_FLOAT_INT ((MPI_Datatype)0x228)
#define MPI_DOUBLE_INT ((MPI_Datatype)0x229)
#define MPI_LONG_INT ((MPI_Datatype)0x22a)
#define MPI_2INT ((MPI_Datatype)0x22b)
#define MPI_SHORT_INT ((MPI_Datatype)0x22c)
#define MPI_LONG_DOUBLE_INT ((MPI_Datatype)0x22d)
#define MPI_2REAL ((MPI_Datatype)0x230)
#define MPI_2DOUBLE_PRECISION ((MPI_Datatype)0x231)
#define MPI_2INTEGER ((MPI_Datatype)0x232)

/* Datatypes of Fortran */

#define MPI_LOGICAL ((MPI_Datatype)0x218)
#define MPI_INTEGER ((MPI_Datatype)0x219)
#define MPI_REAL ((MPI_Datatype)0x21a)
#define MPI_COMPLEX ((MPI_Datatype)0x21b)
#define MPI_DOUBLE_PRECISION ((MPI_Datatype)0x21c)
#define MPI_DOUBLE_COMPLEX ((MPI_Datatype)0x21d)
#define MPI_CHARACTER ((MPI_Datatype)0x21e)
#define MPI_LOGICAL1 ((MPI_Datatype)0x2c0)
#define MPI_LOGICAL2 ((MPI_Datatype)0x2c8)
#define MPI_LOGICAL4 ((MPI_Datatype)0x2d0)
#define MPI_LOGICAL8 ((MPI_Datatype)0x2d8)
#define MPI_LOGICAL16 ((MPI_Datatype)0x2e0)
#define MPI_INTEGER1 ((MPI_Datatype)0x2c1)
#define MPI_INTEGER2 ((MPI_Datatype)0x2c9)
#define MPI_INTEGER4 ((MPI_Datatype)0x2d1)
#define MPI_INTEGER8 ((MPI_Datatype)0x2d9)
#define MPI_INTEGER16 ((MPI_Datatype)0x2e1)
#define MPI_REAL2 ((MPI_Datatype)0x2ca)
#define MPI_REAL4 ((MPI_Datatype)0x2d2)
#define MPI_REAL8 ((MPI_Datatype)0x2da)
#define MPI_REAL16 ((MPI_Datatype)0x2e2)
#define MPI_COMPLEX4 ((MPI_Datatype)0x2d3)
#define MPI_COMPLEX8 ((MPI_Datatype)0x2db)
#define MPI_COMPLEX16 ((MPI_Datatype)0x2e3)
#define MPI_COMPLEX32 ((MPI_Datatype)0x2eb)

/* Error classes */

#define MPI_SUCCESS 0
#define MPI_ERR_BUFFER 1
#define MPI_ERR_COUNT 2
#define MPI_ERR_TYPE 3
#define MPI_ERR_TAG 4
#define MPI_ERR_COMM 5
#define MPI_ERR_RANK 6
#define MPI_ERR_REQUEST 7
#define MPI_ERR_ROOT 8
#define MPI_ERR_GROUP 9
#define MPI_ERR_OP 10
#define MPI_ERR_TOPOLOGY 11
#define MPI_ERR_DIMS 12
#define MPI_ERR_ARG 13
#define MPI_ERR_UNKNOWN 14
#define MPI_ERR_TRUNCATE 15
#define MPI_ERR_OTHER 16
#define MPI_ERR_INTERN 17
#define MPI_ERR_PENDING 18
#define MPI_ERR_IN_STATUS 19
#define MPI_ERR_ACCESS 20
#define MPI_ERR_AMODE 21
#define MPI_ERR_ASSERT 22
#define MPI_ERR_BAD_FILE 23
#define MPI_ERR_BASE 24
#define MPI_ERR_CONVERSION 25
#define MPI_ERR_DISP 26
#define MPI_ERR_DUP_DATAREP 27
#define MPI_ERR_FILE_EXISTS 28
#define MPI_ERR_FILE_IN_USE 29
#define MPI_ERR_FILE 30
#define MPI_ERR_INFO_KEY 31
#define MPI_ERR_INFO_NOKEY 32
#define MPI_ERR_INFO_VALUE 33
#define MPI_ERR_INFO 34
#define MPI_ERR_IO 35
#define MPI_ERR_KEYVAL 36
#define MPI_ERR_LOCKTYPE 37
#define MPI_ERR_NAME 38
#define MPI_ERR_NO_MEM 39
#define MPI_ERR_NOT_SAME 40
#define MPI_ERR_NO_SPACE 41
#define MPI_ERR_NO_SUCH_FILE 42
#define MPI_ERR_PORT 43
#define MPI_ERR_QUOTA 44
#define MPI_ERR_READ_ONLY 45
#define MPI_ERR_RMA_ATTACH 46
#define MPI_ERR_RMA_CONFLICT 47
#define MPI_ERR_RMA_RANGE 48
#define MPI_ERR_RMA_SHARED 49
#define MPI_ERR_RMA_SYNC 50
#define MPI_ERR_SERVICE 51
#define MPI_ERR_SIZE 52
#define MPI_ERR_SPAWN 53
#define MPI_ERR_UNSUPPORTED_DATAREP 54
#define MPI_ERR_UNSUPPORTED_OPERATION 55
#define MPI_ERR_WIN 56
#define MPI_ERR_RMA_FLAVOR 57
#define MPI_ERR_PROC_ABORTED 58
#define MPI_ERR_VALUE_TOO_LARGE 59
#define MPI_ERR_SESSION 60
#define MPI_ERR_ERRHANDLER 61
#define MPI_ERR_ABI 62
#define MPI_ERR_LASTCODE 16383

/* Special addresses */

#define MPI_BOTTOM ((void *)0)
#define MPI_IN_PLACE ((void *)1)
#define MPI_BUFFER_AUTOMATIC ((void *)2)
#define MPI_STATUS_IGNORE ((MPI_Status *)0)
#define MPI_STATUSES_IGNORE ((MPI_Status *)0)
#define MPI_UNWEIGHTED ((int *)10)
#define MPI_WEIGHTS_EMPTY ((int *)11)
#define MPI_ARGV_NULL ((char **)0)
#define MPI_ARGVS_NULL ((char ***)0)
#define MPI_ERRCODES_IGNORE ((int *)0)

/* Special ranks, tags and values */

#define MPI_ANY_SOURCE (-1)
#define MPI_ANY_TAG (-2)
#define MPI_PROC_NULL (-3)
#define MPI_ROOT (-4)
#define MPI_UNDEFINED (-32766)

/* Sizes */

#define MPI_BSEND_OVERHEAD 512
#define MPI_MAX_DATAREP_STRING 128
#define MPI_MAX_ERROR_STRING 512
#define MPI_MAX_INFO_KEY 256
#define MPI_MAX_INFO_VAL 1024
#define MPI_MAX_LIBRARY_VERSION_STRING 8192
#define MPI_MAX_OBJECT_NAME 128
#define MPI_MAX_PORT_NAME 1024
#define MPI_MAX_PROCESSOR_NAME 256
#define MPI_MAX_PSET_NAME_LEN 1024
#define MPI_MAX_STRINGTAG_LEN 1024
#define MPI_F_STATUS_SIZE 8
#define MPI_F_SOURCE 0
#define MPI_F_TAG 1
#define MPI_F_ERROR 2

/* Thread levels */

#define MPI_THREAD_SINGLE 0
#define MPI_THREAD_FUNNELED 1024
#define MPI_THREAD_SERIALIZED 2048
#define MPI_THREAD_MULTIPLE 4096

/* Making and decoding datatypes */

#define MPI_ORDER_C 12
#define MPI_ORDER_FORTRAN 15
#define MPI_DISTRIBUTE_NONE 16
#define MPI_DISTRIBUTE_BLOCK 17
#define MPI_DISTRIBUTE_CYCLIC 18
#define MPI_DISTRIBUTE_DFLT_DARG 19
#define MPI_COMBINER_NAMED 101
#define MPI_COMBINER_DUP 102
#define MPI_COMBINER_CONTIGUOUS 103
#define MPI_COMBINER_VECTOR 104
#define MPI_COMBINER_HVECTOR 105
#define MPI_COMBINER_INDEXED 106
#define MPI_COMBINER_HINDEXED 107
#define MPI_COMBINER_INDEXED_BLOCK 108
#define MPI_COMBINER_HINDEXED_BLOCK 109
#define MPI_COMBINER_STRUCT 110
#define MPI_COMBINER_SUBARRAY 111
#define MPI_COMBINER_DARRAY 112
#define MPI_COMBINER_F90_REAL 113
#define MPI_COMBINER_F90_COMPLEX 114
#define MPI_COMBINER_F90_INTEGER 115
#define MPI_COMBINER_RESIZED 116
#define MPI_COMBINER_VALUE_INDEX 117
#define MPI_TYPECLASS_INTEGER 192
#define MPI_TYPECLASS_REAL 193
#define MPI_TYPECLASS_COMPLEX 194

/* Groups, communicators and topologies */

#define MPI_IDENT 201
#define MPI_CONGRUENT 202
#define MPI_SIMILAR 203
#define MPI_UNEQUAL 204
#define MPI_CART 211
#define MPI_GRAPH 212
#define MPI_DIST_GRAPH 213
#define MPI_COMM_TYPE_SHARED 221
#define MPI_COMM_TYPE_HW_UNGUIDED 222
#define MPI_COMM_TYPE_HW_GUIDED 223
#define MPI_COMM_TYPE_RESOURCE_GUIDED 224

/* Attribute keys */

#define MPI_KEYVAL_INVALID 0
#define MPI_TAG_UB 501
#define MPI_IO 502
#define MPI_HOST 503
#define MPI_WTIME_IS_GLOBAL 504
#define MPI_APPNUM 505
#define MPI_LASTUSEDCODE 506
#define MPI_UNIVERSE_SIZE 507
#define MPI_WIN_BASE 601
#define MPI_WIN_DISP_UNIT 602
#define MPI_WIN_SIZE 603
#define MPI_WIN_CREATE_FLAVOR 604
#define MPI_WIN_MODEL 605

/* Windows and files */

#define MPI_MODE_NOCHECK 1024
#define MPI_MODE_NOPRECEDE 2048
#define MPI_MODE_NOPUT 4096
#define MPI_MODE_NOSTORE 8192
#define MPI_MODE_NOSUCCEED 16384
#define MPI_LOCK_EXCLUSIVE 301
#define MPI_LOCK_SHARED 302
#define MPI_WIN_FLAVOR_CREATE 311
#define MPI_WIN_FLAVOR_ALLOCATE 312
#define MPI_WIN_FLAVOR_DYNAMIC 313
#define MPI_WIN_FLAVOR_SHARED 314
#define MPI_WIN_UNIFIED 321
#define MPI_WIN_SEPARATE 322
#define MPI_MODE_APPEND 1
#define MPI_MODE_CREATE 2
#define MPI_MODE_DELETE_ON_CLOSE 4
#define MPI_MODE_EXCL 8
#define MPI_MODE_RDONLY 16
#define MPI_MODE_RDWR 32
#define MPI_MODE_SEQUENTIAL 64
#define MPI_MODE_UNIQUE_OPEN 128
#define MPI_MODE_WRONLY 256
#define MPI_SEEK_CUR 401
#define MPI_SEEK_END 402
#define MPI_SEEK_SET 403
#define MPI_DISPLACEMENT_CURRENT ((MPI_Offset)-1)

/* Callbacks */

typedef void MPI_User_function(void *invec, void *inoutvec, int *len, MPI_Datatype *datatype);
typedef void MPI_User_function_c(void *invec, void *inoutvec, MPI_Count *len,
                                 MPI_Datatype *datatype);
typedef void MPI_Comm_errhandler_function(MPI_Comm *comm, int *error_code, ...);
typedef void MPI_File_errhandler_function(MPI_File *file, int *error_code, ...);
typedef void MPI_Session_errhandler_function(MPI_Session *session, int *error_code, ...);
typedef void MPI_Win_errhandler_function(MPI_Win *win, int *error_code, ...);

typedef int MPI_Comm_copy_attr_function(MPI_Comm comm, int keyval, void *extra_state,
                                        void *attribute_val_in, void *attribute_val_out, int *flag);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int keyval, void *attribute_val,
                                          void *extra_state);
#define MPI_COMM_NULL_COPY_FN ((MPI_Comm_copy_attr_function *)0)
#define MPI_COMM_DUP_FN ((MPI_Comm_copy_attr_function *)1)
#define MPI_COMM_NULL_DELETE_FN ((MPI_Comm_delete_attr_function *)0)

typedef int MPI_Type_copy_attr_function(MPI_Datatype datatype, int keyval, void *extra_state,
                                        void *attribute_val_in, void *attribute_val_out, int *flag);
typedef int MPI_Type_delete_attr_function(MPI_Datatype datatype, int keyval, void *attribute_val,
                                          void *extra_state);
#define MPI_TYPE_NULL_COPY_FN ((MPI_Type_copy_attr_function *)0)
#define MPI_TYPE_DUP_FN ((MPI_Type_copy_attr_function *)1)
#define MPI_TYPE_NULL_DELETE_FN ((MPI_Type_delete_attr_function *)0)

/* Older names for these, and the bound markers of MPI-1, which the ABI leaves out */

typedef MPI_Comm_errhandler_function MPI_Comm_errhandler_fn;
typedef MPI_File_errhandler_function MPI_File_errhandler_fn;
typedef MPI_Session_errhandler_function MPI_Session_errhandler_fn;
typedef MPI_Win_errhandler_function MPI_Win_errhandler_fn;
typedef MPI_Comm_errhandler_function MPI_Handler_function;
typedef MPI_Comm_copy_attr_function MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Delete_function;
#define MPI_NULL_COPY_FN MPI_COMM_NULL_COPY_FN
#define MPI_DUP_FN MPI_COMM_DUP_FN
#define MPI_NULL_DELETE_FN MPI_COMM_NULL_DELETE_FN
#define MPI_LB ((MPI_Datatype)0x205)
#define MPI_UB ((MPI_Datatype)0x206)

#define MPI_LITE_DECLARE(type, name, parameters) \
    type name parameters;                        \
    type P##name parameters
#define MPI_LITE_CALL(name, parameters) MPI_LITE_DECLARE(int, name, parameters)

/* Start-up and the environment */

MPI_LITE_CALL(MPI_Init, (int *argc, char ***argv));
MPI_LITE_CALL(MPI_Init_thread, (int *argc, char ***argv, int required, int *provided));
MPI_LITE_CALL(MPI_Finalize, (void));
MPI_LITE_CALL(MPI_Abort, (MPI_Comm comm, int errorcode));
MPI_LITE_CALL(MPI_Initialized, (int *flag));
MPI_LITE_CALL(MPI_Finalized, (int *flag));
MPI_LITE_CALL(MPI_Query_thread, (int *provided));
MPI_LITE_CALL(MPI_Is_thread_main, (int *flag));
MPI_LITE_CALL(MPI_Get_version, (int *version, int *subversion));
MPI_LITE_CALL(MPI_Get_library_version, (char *version, int *resultlen));
MPI_LITE_CALL(MPI_Get_processor_name, (char *name, int *resultlen));
MPI_LITE_CALL(MPI_Get_hw_resource_info, (MPI_Info * hw_info));
MPI_LITE_DECLARE(double, MPI_Wtime, (void));
MPI_LITE_DECLARE(double, MPI_Wtick, (void));
MPI_LITE_CALL(MPI_Alloc_mem, (MPI_Aint size, MPI_Info info, void *baseptr));
MPI_LITE_CALL(MPI_Free_mem, (void *base));
MPI_LITE_CALL(MPI_Pcontrol, (const int level, ...));

/* Errors */

MPI_LITE_CALL(MPI_Comm_create_errhandler,
              (MPI_Comm_errhandler_function * function, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler errhandler));
MPI_LITE_CALL(MPI_Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Comm_call_errhandler, (MPI_Comm comm, int errorcode));
MPI_LITE_CALL(MPI_File_create_errhandler,
              (MPI_File_errhandler_function * function, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_File_set_errhandler, (MPI_File file, MPI_Errhandler errhandler));
MPI_LITE_CALL(MPI_File_get_errhandler, (MPI_File file, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_File_call_errhandler, (MPI_File file, int errorcode));
MPI_LITE_CALL(MPI_Session_create_errhandler,
              (MPI_Session_errhandler_function * function, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Session_set_errhandler, (MPI_Session session, MPI_Errhandler errhandler));
MPI_LITE_CALL(MPI_Session_get_errhandler, (MPI_Session session, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Session_call_errhandler, (MPI_Session session, int errorcode));
MPI_LITE_CALL(MPI_Win_create_errhandler,
              (MPI_Win_errhandler_function * function, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Win_set_errhandler, (MPI_Win win, MPI_Errhandler errhandler));
MPI_LITE_CALL(MPI_Win_get_errhandler, (MPI_Win win, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Win_call_errhandler, (MPI_Win win, int errorcode));
MPI_LITE_CALL(MPI_Errhandler_free, (MPI_Errhandler * errhandler));
MPI_LITE_CALL(MPI_Error_class, (int errorcode, int *errorclass));
MPI_LITE_CALL(MPI_Error_string, (int errorcode, char *string, int *resultlen));
MPI_LITE_CALL(MPI_Add_error_class, (int *errorclass));
MPI_LITE_CALL(MPI_Add_error_code, (int errorclass, int *errorcode));
MPI_LITE_CALL(MPI_Add_error_string, (int errorcode, const char *string));
MPI_LITE_CALL(MPI_Remove_error_string, (int errorcode));
MPI_LITE_CALL(MPI_Remove_error_class, (int errorclass));
MPI_LITE_CALL(MPI_Remove_error_code, (int errorcode));

/* Info objects */

MPI_LITE_CALL(MPI_Info_create, (MPI_Info * info));
MPI_LITE_CALL(MPI_Info_create_env, (int argc, char *argv[], MPI_Info *info));
MPI_LITE_CALL(MPI_Info_dup, (MPI_Info info, MPI_Info *newinfo));
MPI_LITE_CALL(MPI_Info_free, (MPI_Info * info));
MPI_LITE_CALL(MPI_Info_set, (MPI_Info info, const char *key, const char *value));
MPI_LITE_CALL(MPI_Info_delete, (MPI_Info info, const char *key));
MPI_LITE_CALL(MPI_Info_get, (MPI_Info info, const char *key, int valuelen, char *value, int *flag));
MPI_LITE_CALL(MPI_Info_get_string,
              (MPI_Info info, const char *key, int *buflen, char *value, int *flag));
MPI_LITE_CALL(MPI_Info_get_valuelen, (MPI_Info info, const char *key, int *valuelen, int *flag));
MPI_LITE_CALL(MPI_Info_get_nkeys, (MPI_Info info, int *nkeys));
MPI_LITE_CALL(MPI_Info_get_nthkey, (MPI_Info info, int n, char *key));

/* Sends, receives and probes */

MPI_LITE_CALL(MPI_Send, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                         MPI_Comm comm));
MPI_LITE_CALL(MPI_Send_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                           int tag, MPI_Comm comm));
MPI_LITE_CALL(MPI_Isend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                          MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Isend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                            int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Send_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                              MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Send_init_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Rsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                          MPI_Comm comm));
MPI_LITE_CALL(MPI_Rsend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                            int tag, MPI_Comm comm));
MPI_LITE_CALL(MPI_Irsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                           MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Irsend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                             int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Rsend_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Rsend_init_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                 int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Ssend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                          MPI_Comm comm));
MPI_LITE_CALL(MPI_Ssend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                            int tag, MPI_Comm comm));
MPI_LITE_CALL(MPI_Issend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                           MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Issend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                             int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Ssend_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Ssend_init_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                 int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Bsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                          MPI_Comm comm));
MPI_LITE_CALL(MPI_Bsend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                            int tag, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ibsend, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                           MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Ibsend_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                             int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Bsend_init, (const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Bsend_init_c, (const void *buf, MPI_Count count, MPI_Datatype datatype, int dest,
                                 int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Recv, (void *buf, int count, MPI_Datatype datatype, int source, int tag,
                         MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Recv_c, (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag,
                           MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Irecv, (void *buf, int count, MPI_Datatype datatype, int source, int tag,
                          MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Irecv_c, (void *buf, MPI_Count count, MPI_Datatype datatype, int source, int tag,
                            MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Recv_init, (void *buf, int count, MPI_Datatype datatype, int source, int tag,
                              MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Recv_init_c, (void *buf, MPI_Count count, MPI_Datatype datatype, int source,
                                int tag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Sendrecv, (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest,
                             int sendtag, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                             int source, int recvtag, MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Sendrecv_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest,
               int sendtag, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source,
               int recvtag, MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Isendrecv, (const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest,
                              int sendtag, void *recvbuf, int recvcount, MPI_Datatype recvtype,
                              int source, int recvtag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Isendrecv_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, int dest,
               int sendtag, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source,
               int recvtag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Sendrecv_replace,
              (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
               int recvtag, MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Sendrecv_replace_c,
              (void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source,
               int recvtag, MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Isendrecv_replace,
              (void *buf, int count, MPI_Datatype datatype, int dest, int sendtag, int source,
               int recvtag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Isendrecv_replace_c,
              (void *buf, MPI_Count count, MPI_Datatype datatype, int dest, int sendtag, int source,
               int recvtag, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Mrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
                          MPI_Status *status));
MPI_LITE_CALL(MPI_Mrecv_c, (void *buf, MPI_Count count, MPI_Datatype datatype, MPI_Message *message,
                            MPI_Status *status));
MPI_LITE_CALL(MPI_Imrecv, (void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
                           MPI_Request *request));
MPI_LITE_CALL(MPI_Imrecv_c, (void *buf, MPI_Count count, MPI_Datatype datatype,
                             MPI_Message *message, MPI_Request *request));
MPI_LITE_CALL(MPI_Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status));
MPI_LITE_CALL(MPI_Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status));
MPI_LITE_CALL(MPI_Mprobe,
              (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status));
MPI_LITE_CALL(MPI_Improbe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                            MPI_Status *status));

/* Buffers for buffered sends */

MPI_LITE_CALL(MPI_Buffer_attach, (void *buffer, int size));
MPI_LITE_CALL(MPI_Buffer_attach_c, (void *buffer, MPI_Count size));
MPI_LITE_CALL(MPI_Buffer_detach, (void *buffer_addr, int *size));
MPI_LITE_CALL(MPI_Buffer_detach_c, (void *buffer_addr, MPI_Count *size));
MPI_LITE_CALL(MPI_Comm_attach_buffer, (MPI_Comm comm, void *buffer, int size));
MPI_LITE_CALL(MPI_Comm_attach_buffer_c, (MPI_Comm comm, void *buffer, MPI_Count size));
MPI_LITE_CALL(MPI_Comm_detach_buffer, (MPI_Comm comm, void *buffer_addr, int *size));
MPI_LITE_CALL(MPI_Comm_detach_buffer_c, (MPI_Comm comm, void *buffer_addr, MPI_Count *size));
MPI_LITE_CALL(MPI_Buffer_flush, (void));
MPI_LITE_CALL(MPI_Comm_flush_buffer, (MPI_Comm comm));
MPI_LITE_CALL(MPI_Buffer_iflush, (MPI_Request * request));
MPI_LITE_CALL(MPI_Comm_iflush_buffer, (MPI_Comm comm, MPI_Request *request));

/* Requests */

MPI_LITE_CALL(MPI_Wait, (MPI_Request * request, MPI_Status *status));
MPI_LITE_CALL(MPI_Test, (MPI_Request * request, int *flag, MPI_Status *status));
MPI_LITE_CALL(MPI_Request_get_status, (MPI_Request request, int *flag, MPI_Status *status));
MPI_LITE_CALL(MPI_Waitany,
              (int count, MPI_Request array_of_requests[], int *indx, MPI_Status *status));
MPI_LITE_CALL(MPI_Testany, (int count, MPI_Request array_of_requests[], int *indx, int *flag,
                            MPI_Status *status));
MPI_LITE_CALL(MPI_Request_get_status_any, (int count, const MPI_Request array_of_requests[],
                                           int *indx, int *flag, MPI_Status *status));
MPI_LITE_CALL(MPI_Waitsome, (int incount, MPI_Request array_of_requests[], int *outcount,
                             int array_of_indices[], MPI_Status *array_of_statuses));
MPI_LITE_CALL(MPI_Testsome, (int incount, MPI_Request array_of_requests[], int *outcount,
                             int array_of_indices[], MPI_Status *array_of_statuses));
MPI_LITE_CALL(MPI_Request_get_status_some,
              (int incount, const MPI_Request array_of_requests[], int *outcount,
               int array_of_indices[], MPI_Status *array_of_statuses));
MPI_LITE_CALL(MPI_Waitall,
              (int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses));
MPI_LITE_CALL(MPI_Testall, (int count, MPI_Request array_of_requests[], int *flag,
                            MPI_Status *array_of_statuses));
MPI_LITE_CALL(MPI_Request_get_status_all, (int count, const MPI_Request array_of_requests[],
                                           int *flag, MPI_Status *array_of_statuses));
MPI_LITE_CALL(MPI_Start, (MPI_Request * request));
MPI_LITE_CALL(MPI_Startall, (int count, MPI_Request array_of_requests[]));
MPI_LITE_CALL(MPI_Cancel, (MPI_Request * request));
MPI_LITE_CALL(MPI_Request_free, (MPI_Request * request));

/* Statuses */

MPI_LITE_CALL(MPI_Get_count, (const MPI_Status *status, MPI_Datatype datatype, int *count));
MPI_LITE_CALL(MPI_Get_count_c, (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
MPI_LITE_CALL(MPI_Get_elements, (const MPI_Status *status, MPI_Datatype datatype, int *count));
MPI_LITE_CALL(MPI_Get_elements_c,
              (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
MPI_LITE_CALL(MPI_Get_elements_x,
              (const MPI_Status *status, MPI_Datatype datatype, MPI_Count *count));
MPI_LITE_CALL(MPI_Status_set_elements, (MPI_Status * status, MPI_Datatype datatype, int count));
MPI_LITE_CALL(MPI_Status_set_elements_c,
              (MPI_Status * status, MPI_Datatype datatype, MPI_Count count));
MPI_LITE_CALL(MPI_Status_set_elements_x,
              (MPI_Status * status, MPI_Datatype datatype, MPI_Count count));
MPI_LITE_CALL(MPI_Status_get_source, (const MPI_Status *status, int *source));
MPI_LITE_CALL(MPI_Status_set_source, (MPI_Status * status, int source));
MPI_LITE_CALL(MPI_Status_get_tag, (const MPI_Status *status, int *tag));
MPI_LITE_CALL(MPI_Status_set_tag, (MPI_Status * status, int tag));
MPI_LITE_CALL(MPI_Status_get_error, (const MPI_Status *status, int *error));
MPI_LITE_CALL(MPI_Status_set_error, (MPI_Status * status, int error));
MPI_LITE_CALL(MPI_Test_cancelled, (const MPI_Status *status, int *flag));
MPI_LITE_CALL(MPI_Status_set_cancelled, (MPI_Status * status, int flag));

/* Collectives */

MPI_LITE_CALL(MPI_Barrier, (MPI_Comm comm));
MPI_LITE_CALL(MPI_Ibarrier, (MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Barrier_init, (MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Bcast, (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ibcast, (void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm,
                           MPI_Request *request));
MPI_LITE_CALL(MPI_Bcast_init, (void *buffer, int count, MPI_Datatype datatype, int root,
                               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Bcast_c,
              (void *buffer, MPI_Count count, MPI_Datatype datatype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ibcast_c, (void *buffer, MPI_Count count, MPI_Datatype datatype, int root,
                             MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Bcast_init_c, (void *buffer, MPI_Count count, MPI_Datatype datatype, int root,
                                 MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Gather, (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                           int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Igather, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
                            MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Gather_init, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
                                MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Gather_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Igather_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                              void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root,
                              MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Gather_init_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                  void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                                  int root, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Gatherv, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                            void *recvbuf, const int recvcounts[], const int displs[],
                            MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Igatherv, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                             void *recvbuf, const int recvcounts[], const int displs[],
                             MPI_Datatype recvtype, int root, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Gatherv_init,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Gatherv_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                              void *recvbuf, const MPI_Count recvcounts[], const MPI_Aint displs[],
                              MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Igatherv_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               int root, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Gatherv_init_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               int root, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatter,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iscatter, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                             void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
                             MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatter_init, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                 void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
                                 MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatter_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iscatter_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                               void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int root,
                               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatter_init_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                   void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                                   int root, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatterv, (const void *sendbuf, const int sendcounts[], const int displs[],
                             MPI_Datatype sendtype, void *recvbuf, int recvcount,
                             MPI_Datatype recvtype, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iscatterv,
              (const void *sendbuf, const int sendcounts[], const int displs[],
               MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatterv_init,
              (const void *sendbuf, const int sendcounts[], const int displs[],
               MPI_Datatype sendtype, void *recvbuf, int recvcount, MPI_Datatype recvtype, int root,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatterv_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
               MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
               int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iscatterv_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
               MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
               int root, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Scatterv_init_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint displs[],
               MPI_Datatype sendtype, void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
               int root, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgather, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                              void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iallgather,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgather_init, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                   void *recvbuf, int recvcount, MPI_Datatype recvtype,
                                   MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgather_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iallgather_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgather_init_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Allgatherv,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iallgatherv, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                void *recvbuf, const int recvcounts[], const int displs[],
                                MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgatherv_init,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,
               MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgatherv_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                 void *recvbuf, const MPI_Count recvcounts[],
                                 const MPI_Aint displs[], MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iallgatherv_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Allgatherv_init_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoall, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                             void *recvbuf, int recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ialltoall,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoall_init, (const void *sendbuf, int sendcount, MPI_Datatype sendtype,
                                  void *recvbuf, int recvcount, MPI_Datatype recvtype,
                                  MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoall_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ialltoall_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoall_init_c, (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype,
                                    void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype,
                                    MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallv, (const void *sendbuf, const int sendcounts[], const int sdispls[],
                              MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                              const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ialltoallv,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallv_init,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallv_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ialltoallv_c, (const void *sendbuf, const MPI_Count sendcounts[],
                                 const MPI_Aint sdispls[], MPI_Datatype sendtype, void *recvbuf,
                                 const MPI_Count recvcounts[], const MPI_Aint rdispls[],
                                 MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallv_init_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallw, (const void *sendbuf, const int sendcounts[], const int sdispls[],
                              const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
                              const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm));
MPI_LITE_CALL(MPI_Ialltoallw,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
               const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallw_init,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
               const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallw_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm));
MPI_LITE_CALL(MPI_Ialltoallw_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Alltoallw_init_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgather,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_allgather,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgather_init,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgather_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_allgather_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgather_init_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgatherv,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_allgatherv,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgatherv_init,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               const int recvcounts[], const int displs[], MPI_Datatype recvtype, MPI_Comm comm,
               MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgatherv_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_allgatherv_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_allgatherv_init_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               const MPI_Count recvcounts[], const MPI_Aint displs[], MPI_Datatype recvtype,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoall,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_alltoall,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoall_init,
              (const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
               int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoall_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_alltoall_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoall_init_c,
              (const void *sendbuf, MPI_Count sendcount, MPI_Datatype sendtype, void *recvbuf,
               MPI_Count recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallv,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_alltoallv,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallv_init,
              (const void *sendbuf, const int sendcounts[], const int sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
               MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallv_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_alltoallv_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallv_init_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               MPI_Datatype sendtype, void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallw,
              (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_alltoallw,
              (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallw_init,
              (const void *sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const int recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallw_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm));
MPI_LITE_CALL(MPI_Ineighbor_alltoallw_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Neighbor_alltoallw_init_c,
              (const void *sendbuf, const MPI_Count sendcounts[], const MPI_Aint sdispls[],
               const MPI_Datatype sendtypes[], void *recvbuf, const MPI_Count recvcounts[],
               const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm,
               MPI_Info info, MPI_Request *request));

/* Reductions */

MPI_LITE_CALL(MPI_Reduce, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                           MPI_Op op, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ireduce, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                            MPI_Op op, int root, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_init,
              (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               int root, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_c, (const void *sendbuf, void *recvbuf, MPI_Count count,
                             MPI_Datatype datatype, MPI_Op op, int root, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ireduce_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, int root, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_init_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, int root, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Allreduce, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                              MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iallreduce, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                               MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Allreduce_init,
              (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Allreduce_c, (const void *sendbuf, void *recvbuf, MPI_Count count,
                                MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iallreduce_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Allreduce_init_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Scan, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                         MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iscan, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                          MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Scan_init, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                              MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Scan_c, (const void *sendbuf, void *recvbuf, MPI_Count count,
                           MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iscan_c, (const void *sendbuf, void *recvbuf, MPI_Count count,
                            MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Scan_init_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Exscan, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                           MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iexscan, (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                            MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Exscan_init,
              (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Exscan_c, (const void *sendbuf, void *recvbuf, MPI_Count count,
                             MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Iexscan_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Exscan_init_c,
              (const void *sendbuf, void *recvbuf, MPI_Count count, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter, (const void *sendbuf, void *recvbuf, const int recvcounts[],
                                   MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ireduce_scatter,
              (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_init,
              (const void *sendbuf, void *recvbuf, const int recvcounts[], MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_c,
              (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[],
               MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ireduce_scatter_c,
              (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[],
               MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_init_c,
              (const void *sendbuf, void *recvbuf, const MPI_Count recvcounts[],
               MPI_Datatype datatype, MPI_Op op, MPI_Comm comm, MPI_Info info,
               MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_block, (const void *sendbuf, void *recvbuf, int recvcount,
                                         MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ireduce_scatter_block,
              (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_block_init,
              (const void *sendbuf, void *recvbuf, int recvcount, MPI_Datatype datatype, MPI_Op op,
               MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_block_c, (const void *sendbuf, void *recvbuf, MPI_Count recvcount,
                                           MPI_Datatype datatype, MPI_Op op, MPI_Comm comm));
MPI_LITE_CALL(MPI_Ireduce_scatter_block_c,
              (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_scatter_block_init_c,
              (const void *sendbuf, void *recvbuf, MPI_Count recvcount, MPI_Datatype datatype,
               MPI_Op op, MPI_Comm comm, MPI_Info info, MPI_Request *request));
MPI_LITE_CALL(MPI_Reduce_local,
              (const void *inbuf, void *inoutbuf, int count, MPI_Datatype datatype, MPI_Op op));
MPI_LITE_CALL(MPI_Reduce_local_c, (const void *inbuf, void *inoutbuf, MPI_Count count,
                                   MPI_Datatype datatype, MPI_Op op));
MPI_LITE_CALL(MPI_Op_create, (MPI_User_function * user_fn, int commute, MPI_Op *op));
MPI_LITE_CALL(MPI_Op_create_c, (MPI_User_function_c * user_fn, int commute, MPI_Op *op));
MPI_LITE_CALL(MPI_Op_free, (MPI_Op * op));
MPI_LITE_CALL(MPI_Op_commutative, (MPI_Op op, int *commute));

/* Groups */

MPI_LITE_CALL(MPI_Group_size, (MPI_Group group, int *size));
MPI_LITE_CALL(MPI_Group_rank, (MPI_Group group, int *rank));
MPI_LITE_CALL(MPI_Group_compare, (MPI_Group group1, MPI_Group group2, int *result));
MPI_LITE_CALL(MPI_Group_translate_ranks,
              (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]));
MPI_LITE_CALL(MPI_Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup));
MPI_LITE_CALL(MPI_Group_free, (MPI_Group * group));

/* Communicators */

MPI_LITE_CALL(MPI_Comm_rank, (MPI_Comm comm, int *rank));
MPI_LITE_CALL(MPI_Comm_size, (MPI_Comm comm, int *size));
MPI_LITE_CALL(MPI_Comm_remote_size, (MPI_Comm comm, int *size));
MPI_LITE_CALL(MPI_Comm_test_inter, (MPI_Comm comm, int *flag));
MPI_LITE_CALL(MPI_Comm_group, (MPI_Comm comm, MPI_Group *group));
MPI_LITE_CALL(MPI_Comm_remote_group, (MPI_Comm comm, MPI_Group *group));
MPI_LITE_CALL(MPI_Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int *result));
MPI_LITE_CALL(MPI_Comm_get_parent, (MPI_Comm * parent));
MPI_LITE_CALL(MPI_Comm_set_info, (MPI_Comm comm, MPI_Info info));
MPI_LITE_CALL(MPI_Comm_get_info, (MPI_Comm comm, MPI_Info *info_used));
MPI_LITE_CALL(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Comm_idup, (MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request));
MPI_LITE_CALL(MPI_Comm_idup_with_info,
              (MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm, MPI_Request *request));
MPI_LITE_CALL(MPI_Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Comm_split_type,
              (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Intercomm_create, (MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm,
                                     int remote_leader, int tag, MPI_Comm *newintercomm));
MPI_LITE_CALL(MPI_Intercomm_merge, (MPI_Comm intercomm, int high, MPI_Comm *newintracomm));
MPI_LITE_CALL(MPI_Comm_free, (MPI_Comm * comm));

/* Attributes and names */

MPI_LITE_CALL(MPI_Comm_create_keyval, (MPI_Comm_copy_attr_function * comm_copy_attr_fn,
                                       MPI_Comm_delete_attr_function *comm_delete_attr_fn,
                                       int *comm_keyval, void *extra_state));
MPI_LITE_CALL(MPI_Comm_free_keyval, (int *comm_keyval));
MPI_LITE_CALL(MPI_Comm_set_attr, (MPI_Comm comm, int comm_keyval, void *attribute_val));
MPI_LITE_CALL(MPI_Comm_get_attr, (MPI_Comm comm, int comm_keyval, void *attribute_val, int *flag));
MPI_LITE_CALL(MPI_Comm_delete_attr, (MPI_Comm comm, int comm_keyval));
MPI_LITE_CALL(MPI_Comm_set_name, (MPI_Comm comm, const char *comm_name));
MPI_LITE_CALL(MPI_Comm_get_name, (MPI_Comm comm, char *comm_name, int *resultlen));
MPI_LITE_CALL(MPI_Type_create_keyval, (MPI_Type_copy_attr_function * type_copy_attr_fn,
                                       MPI_Type_delete_attr_function *type_delete_attr_fn,
                                       int *type_keyval, void *extra_state));
MPI_LITE_CALL(MPI_Type_free_keyval, (int *type_keyval));
MPI_LITE_CALL(MPI_Type_set_attr, (MPI_Datatype datatype, int type_keyval, void *attribute_val));
MPI_LITE_CALL(MPI_Type_get_attr,
              (MPI_Datatype datatype, int type_keyval, void *attribute_val, int *flag));
MPI_LITE_CALL(MPI_Type_delete_attr, (MPI_Datatype datatype, int type_keyval));
MPI_LITE_CALL(MPI_Type_set_name, (MPI_Datatype datatype, const char *type_name));
MPI_LITE_CALL(MPI_Type_get_name, (MPI_Datatype datatype, char *type_name, int *resultlen));

/* Topologies */

MPI_LITE_CALL(MPI_Dims_create, (int nnodes, int ndims, int dims[]));
MPI_LITE_CALL(MPI_Cart_create, (MPI_Comm comm_old, int ndims, const int dims[], const int periods[],
                                int reorder, MPI_Comm *comm_cart));
MPI_LITE_CALL(MPI_Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm));
MPI_LITE_CALL(MPI_Cart_map,
              (MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank));
MPI_LITE_CALL(MPI_Cartdim_get, (MPI_Comm comm, int *ndims));
MPI_LITE_CALL(MPI_Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]));
MPI_LITE_CALL(MPI_Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]));
MPI_LITE_CALL(MPI_Cart_rank, (MPI_Comm comm, const int coords[], int *rank));
MPI_LITE_CALL(MPI_Cart_shift,
              (MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest));
MPI_LITE_CALL(MPI_Topo_test, (MPI_Comm comm, int *status));
MPI_LITE_CALL(MPI_Graph_create, (MPI_Comm comm_old, int nnodes, const int indx[], const int edges[],
                                 int reorder, MPI_Comm *comm_graph));
MPI_LITE_CALL(MPI_Graph_map,
              (MPI_Comm comm, int nnodes, const int indx[], const int edges[], int *newrank));
MPI_LITE_CALL(MPI_Graphdims_get, (MPI_Comm comm, int *nnodes, int *nedges));
MPI_LITE_CALL(MPI_Graph_get, (MPI_Comm comm, int maxindex, int maxedges, int indx[], int edges[]));
MPI_LITE_CALL(MPI_Graph_neighbors_count, (MPI_Comm comm, int rank, int *nneighbors));
MPI_LITE_CALL(MPI_Graph_neighbors, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]));
MPI_LITE_CALL(MPI_Dist_graph_create_adjacent,
              (MPI_Comm comm_old, int indegree, const int sources[], const int *sourceweights,
               int outdegree, const int destinations[], const int *destweights, MPI_Info info,
               int reorder, MPI_Comm *comm_dist_graph));
MPI_LITE_CALL(MPI_Dist_graph_create,
              (MPI_Comm comm_old, int n, const int sources[], const int degrees[],
               const int destinations[], const int *weights, MPI_Info info, int reorder,
               MPI_Comm *comm_dist_graph));
MPI_LITE_CALL(MPI_Dist_graph_neighbors_count,
              (MPI_Comm comm, int *indegree, int *outdegree, int *weighted));
MPI_LITE_CALL(MPI_Dist_graph_neighbors,
              (MPI_Comm comm, int maxindegree, int sources[], int *sourceweights, int maxoutdegree,
               int destinations[], int *destweights));

/* Datatypes */

MPI_LITE_CALL(MPI_Type_dup, (MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_contiguous, (int count, MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_contiguous_c,
              (MPI_Count count, MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_vector, (int count, int blocklength, int stride, MPI_Datatype oldtype,
                                MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_vector_c, (MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                                  MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_hvector, (int count, int blocklength, MPI_Aint stride,
                                        MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_hvector_c, (MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                                          MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_indexed,
              (int count, const int array_of_blocklengths[], const int array_of_displacements[],
               MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_indexed_c, (MPI_Count count, const MPI_Count array_of_blocklengths[],
                                   const MPI_Count array_of_displacements[], MPI_Datatype oldtype,
                                   MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_hindexed, (int count, const int array_of_blocklengths[],
                                         const MPI_Aint array_of_displacements[],
                                         MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_hindexed_c, (MPI_Count count, const MPI_Count array_of_blocklengths[],
                                           const MPI_Count array_of_displacements[],
                                           MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_indexed_block,
              (int count, int blocklength, const int array_of_displacements[], MPI_Datatype oldtype,
               MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_indexed_block_c,
              (MPI_Count count, MPI_Count blocklength, const MPI_Count array_of_displacements[],
               MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_hindexed_block,
              (int count, int blocklength, const MPI_Aint array_of_displacements[],
               MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_hindexed_block_c,
              (MPI_Count count, MPI_Count blocklength, const MPI_Count array_of_displacements[],
               MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_struct, (int count, const int array_of_blocklengths[],
                                       const MPI_Aint array_of_displacements[],
                                       const MPI_Datatype array_of_types[], MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_struct_c,
              (MPI_Count count, const MPI_Count array_of_blocklengths[],
               const MPI_Count array_of_displacements[], const MPI_Datatype array_of_types[],
               MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_subarray, (int ndims, const int array_of_sizes[],
                                         const int array_of_subsizes[], const int array_of_starts[],
                                         int order, MPI_Datatype oldtype, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_subarray_c,
              (int ndims, const MPI_Count array_of_sizes[], const MPI_Count array_of_subsizes[],
               const MPI_Count array_of_starts[], int order, MPI_Datatype oldtype,
               MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_darray, (int size, int rank, int ndims, const int array_of_gsizes[],
                                       const int array_of_distribs[], const int array_of_dargs[],
                                       const int array_of_psizes[], int order, MPI_Datatype oldtype,
                                       MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_darray_c,
              (int size, int rank, int ndims, const MPI_Count array_of_gsizes[],
               const int array_of_distribs[], const int array_of_dargs[],
               const int array_of_psizes[], int order, MPI_Datatype oldtype,
               MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_resized,
              (MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_resized_c,
              (MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_commit, (MPI_Datatype * datatype));
MPI_LITE_CALL(MPI_Type_free, (MPI_Datatype * datatype));
MPI_LITE_CALL(MPI_Type_size, (MPI_Datatype datatype, int *size));
MPI_LITE_CALL(MPI_Type_size_c, (MPI_Datatype datatype, MPI_Count *size));
MPI_LITE_CALL(MPI_Type_size_x, (MPI_Datatype datatype, MPI_Count *size));
MPI_LITE_CALL(MPI_Type_get_extent, (MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent));
MPI_LITE_CALL(MPI_Type_get_extent_c, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent));
MPI_LITE_CALL(MPI_Type_get_extent_x, (MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent));
MPI_LITE_CALL(MPI_Type_get_true_extent,
              (MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent));
MPI_LITE_CALL(MPI_Type_get_true_extent_c,
              (MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent));
MPI_LITE_CALL(MPI_Type_get_true_extent_x,
              (MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent));
MPI_LITE_CALL(MPI_Type_get_envelope, (MPI_Datatype datatype, int *num_integers, int *num_addresses,
                                      int *num_datatypes, int *combiner));
MPI_LITE_CALL(MPI_Type_get_envelope_c,
              (MPI_Datatype datatype, MPI_Count *num_integers, MPI_Count *num_addresses,
               MPI_Count *num_large_counts, MPI_Count *num_datatypes, int *combiner));
MPI_LITE_CALL(MPI_Type_get_contents,
              (MPI_Datatype datatype, int max_integers, int max_addresses, int max_datatypes,
               int array_of_integers[], MPI_Aint array_of_addresses[],
               MPI_Datatype array_of_datatypes[]));
MPI_LITE_CALL(MPI_Type_get_contents_c,
              (MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses,
               MPI_Count max_large_counts, MPI_Count max_datatypes, int array_of_integers[],
               MPI_Aint array_of_addresses[], MPI_Count array_of_large_counts[],
               MPI_Datatype array_of_datatypes[]));
MPI_LITE_CALL(MPI_Type_get_value_index,
              (MPI_Datatype value_type, MPI_Datatype index_type, MPI_Datatype *pair_type));
MPI_LITE_CALL(MPI_Type_match_size, (int typeclass, int size, MPI_Datatype *datatype));
MPI_LITE_CALL(MPI_Type_create_f90_integer, (int r, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_f90_real, (int p, int r, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_create_f90_complex, (int p, int r, MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Get_address, (const void *location, MPI_Aint *address));
MPI_LITE_DECLARE(MPI_Aint, MPI_Aint_add, (MPI_Aint base, MPI_Aint disp));
MPI_LITE_DECLARE(MPI_Aint, MPI_Aint_diff, (MPI_Aint addr1, MPI_Aint addr2));
MPI_LITE_CALL(MPI_Pack, (const void *inbuf, int incount, MPI_Datatype datatype, void *outbuf,
                         int outsize, int *position, MPI_Comm comm));
MPI_LITE_CALL(MPI_Pack_c, (const void *inbuf, MPI_Count incount, MPI_Datatype datatype,
                           void *outbuf, MPI_Count outsize, MPI_Count *position, MPI_Comm comm));
MPI_LITE_CALL(MPI_Unpack, (const void *inbuf, int insize, int *position, void *outbuf, int outcount,
                           MPI_Datatype datatype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Unpack_c, (const void *inbuf, MPI_Count insize, MPI_Count *position, void *outbuf,
                             MPI_Count outcount, MPI_Datatype datatype, MPI_Comm comm));
MPI_LITE_CALL(MPI_Pack_size, (int incount, MPI_Datatype datatype, MPI_Comm comm, int *size));
MPI_LITE_CALL(MPI_Pack_size_c,
              (MPI_Count incount, MPI_Datatype datatype, MPI_Comm comm, MPI_Count *size));
MPI_LITE_CALL(MPI_Pack_external,
              (const char *datarep, const void *inbuf, int incount, MPI_Datatype datatype,
               void *outbuf, MPI_Aint outsize, MPI_Aint *position));
MPI_LITE_CALL(MPI_Pack_external_c,
              (const char *datarep, const void *inbuf, MPI_Count incount, MPI_Datatype datatype,
               void *outbuf, MPI_Count outsize, MPI_Count *position));
MPI_LITE_CALL(MPI_Unpack_external,
              (const char *datarep, const void *inbuf, MPI_Aint insize, MPI_Aint *position,
               void *outbuf, int outcount, MPI_Datatype datatype));
MPI_LITE_CALL(MPI_Unpack_external_c,
              (const char *datarep, const void *inbuf, MPI_Count insize, MPI_Count *position,
               void *outbuf, MPI_Count outcount, MPI_Datatype datatype));
MPI_LITE_CALL(MPI_Pack_external_size,
              (const char *datarep, int incount, MPI_Datatype datatype, MPI_Aint *size));
MPI_LITE_CALL(MPI_Pack_external_size_c,
              (const char *datarep, MPI_Count incount, MPI_Datatype datatype, MPI_Count *size));

/* One-sided communication */

/* Files */

/* Sessions */

/* The standard ABI */

/* Deprecated and removed names */

MPI_LITE_CALL(MPI_Address, (const void *location, MPI_Aint *address));
MPI_LITE_CALL(MPI_Type_hvector, (int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                                 MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_hindexed, (int count, const int array_of_blocklengths[],
                                  const MPI_Aint array_of_displacements[], MPI_Datatype oldtype,
                                  MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_struct, (int count, const int array_of_blocklengths[],
                                const MPI_Aint array_of_displacements[],
                                const MPI_Datatype array_of_types[], MPI_Datatype *newtype));
MPI_LITE_CALL(MPI_Type_extent, (MPI_Datatype datatype, MPI_Aint *extent));
MPI_LITE_CALL(MPI_Type_lb, (MPI_Datatype datatype, MPI_Aint *displacement));
MPI_LITE_CALL(MPI_Type_ub, (MPI_Datatype datatype, MPI_Aint *displacement));
MPI_LITE_CALL(MPI_Errhandler_create,
              (MPI_Handler_function * comm_errhandler_fn, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Errhandler_set, (MPI_Comm comm, MPI_Errhandler errhandler));
MPI_LITE_CALL(MPI_Errhandler_get, (MPI_Comm comm, MPI_Errhandler *errhandler));
MPI_LITE_CALL(MPI_Keyval_create, (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn,
                                  int *keyval, void *extra_state));
MPI_LITE_CALL(MPI_Keyval_free, (int *keyval));
MPI_LITE_CALL(MPI_Attr_put, (MPI_Comm comm, int keyval, void *attribute_val));
MPI_LITE_CALL(MPI_Attr_get, (MPI_Comm comm, int keyval, void *attribute_val, int *flag));
MPI_LITE_CALL(MPI_Attr_delete, (MPI_Comm comm, int keyval));

#undef MPI_LITE_CALL
#undef MPI_LITE_DECLARE

#ifdef __cplusplus
}
#endif

/* Programs written for MPICH expect the extensions here too. */
#include "mpi-ext.h"

#endif
