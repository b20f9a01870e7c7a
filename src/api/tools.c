/*
 * The tool interface, with no variables, categories, events or sources: every index, name and
 * handle of one is invalid. It has its own lifetime and thread level, and returns errors without
 * raising them, so it shares nothing with the rest of the library and has no use for CALL.
 */
#include <pthread.h>
#include <stdlib.h>

#include "api/call.h"

struct MPI_ABI_T_pvar_session {
    MPI_T_pvar_session next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int64_t users; /* initializations not yet finalized; changed under the lock */
static MPI_T_pvar_session sessions;

static int answer(int result)
{
    return users ? result : MPI_T_ERR_NOT_INITIALIZED;
}

static int report_zero(int *place)
{
    int result = answer(place ? MPI_SUCCESS : MPI_T_ERR_INVALID);
    if (result == MPI_SUCCESS)
        *place = 0;
    return result;
}

/* The link that leads to `session`, or else the null one that ends the list. */
static MPI_T_pvar_session *find_link(MPI_T_pvar_session session)
{
    MPI_T_pvar_session *link = &sessions;
    while (*link && *link != session)
        link = &(*link)->next;
    return link;
}

static void remove_session(MPI_T_pvar_session *link)
{
    MPI_T_pvar_session session = *link;
    *link = session->next;
    free(session);
}

static int answer_in(MPI_T_pvar_session session, int result)
{
    pthread_mutex_lock(&lock);
    result = answer(*find_link(session) ? result : MPI_T_ERR_INVALID_SESSION);
    pthread_mutex_unlock(&lock);
    return result;
}

static int apply_to(MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    return answer_in(session,
                     handle == MPI_T_PVAR_ALL_HANDLES ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_init_thread)(int required, int *provided)
{
    if (!provided)
        return MPI_T_ERR_INVALID;
    pthread_mutex_lock(&lock);
    users++;
    pthread_mutex_unlock(&lock);
    *provided = required;
    return MPI_SUCCESS;
}

API(MPI_T_finalize)(void)
{
    pthread_mutex_lock(&lock);
    int result = answer(MPI_SUCCESS);
    if (result == MPI_SUCCESS && --users == 0)
        while (sessions)
            remove_session(&sessions);
    pthread_mutex_unlock(&lock);
    return result;
}

static int add_session(MPI_T_pvar_session *made)
{
    MPI_T_pvar_session session = malloc(sizeof *session);
    if (!session)
        return MPI_T_ERR_MEMORY;
    session->next = sessions;
    *made = sessions = session;
    return MPI_SUCCESS;
}

static int drop_session(MPI_T_pvar_session *session)
{
    MPI_T_pvar_session *link = find_link(*session);
    if (!*link)
        return MPI_T_ERR_INVALID_SESSION;
    remove_session(link);
    *session = MPI_T_PVAR_SESSION_NULL;
    return MPI_SUCCESS;
}

static int change_sessions(int (*change)(MPI_T_pvar_session *), MPI_T_pvar_session *session)
{
    pthread_mutex_lock(&lock);
    int result = users && session ? change(session) : answer(MPI_T_ERR_INVALID);
    pthread_mutex_unlock(&lock);
    return result;
}

API(MPI_T_pvar_session_create)(MPI_T_pvar_session *pe_session)
{
    return change_sessions(add_session, pe_session);
}

API(MPI_T_pvar_session_free)(MPI_T_pvar_session *pe_session)
{
    return change_sessions(drop_session, pe_session);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

API(MPI_T_enum_get_info)(MPI_T_enum enumtype, int *num, char *name, int *name_len)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_enum_get_item)(MPI_T_enum enumtype, int indx, int *value, char *name, int *name_len)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_cvar_get_num)(int *num_cvar)
{
    return report_zero(num_cvar);
}

API(MPI_T_cvar_get_index)(const char *name, int *cvar_index)
{
    return answer(MPI_T_ERR_INVALID_NAME);
}

API(MPI_T_cvar_get_info)(int cvar_index, char *name, int *name_len, int *verbosity,
                         MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len,
                         int *bind, int *scope)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_cvar_handle_alloc)(int cvar_index, void *obj_handle, MPI_T_cvar_handle *handle,
                             int *count)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_cvar_handle_free)(MPI_T_cvar_handle *handle)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_cvar_read)(MPI_T_cvar_handle handle, void *buf)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_cvar_write)(MPI_T_cvar_handle handle, const void *buf)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_pvar_get_num)(int *num_pvar)
{
    return report_zero(num_pvar);
}

API(MPI_T_pvar_get_index)(const char *name, int var_class, int *pvar_index)
{
    return answer(MPI_T_ERR_INVALID_NAME);
}

API(MPI_T_pvar_get_info)(int pvar_index, char *name, int *name_len, int *verbosity, int *var_class,
                         MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len,
                         int *bind, int *readonly, int *continuous, int *atomic)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_pvar_handle_alloc)(MPI_T_pvar_session pe_session, int pvar_index, void *obj_handle,
                             MPI_T_pvar_handle *handle, int *count)
{
    return answer_in(pe_session, MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_pvar_handle_free)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle *handle)
{
    return answer_in(pe_session, MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_pvar_start)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle handle)
{
    return apply_to(pe_session, handle);
}

API(MPI_T_pvar_stop)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle handle)
{
    return apply_to(pe_session, handle);
}

API(MPI_T_pvar_reset)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle handle)
{
    return apply_to(pe_session, handle);
}

API(MPI_T_pvar_read)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle handle, void *buf)
{
    return answer_in(pe_session, MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_pvar_readreset)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle handle, void *buf)
{
    return answer_in(pe_session, MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_pvar_write)(MPI_T_pvar_session pe_session, MPI_T_pvar_handle handle, const void *buf)
{
    return answer_in(pe_session, MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_source_get_num)(int *num_sources)
{
    return report_zero(num_sources);
}

API(MPI_T_source_get_info)(int source_index, char *name, int *name_len, char *desc, int *desc_len,
                           MPI_T_source_order *ordering, MPI_Count *ticks_per_second,
                           MPI_Count *max_ticks, MPI_Info *info)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_source_get_timestamp)(int source_index, MPI_Count *timestamp)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_event_get_num)(int *num_events)
{
    return report_zero(num_events);
}

API(MPI_T_event_get_index)(const char *name, int *event_index)
{
    return answer(MPI_T_ERR_INVALID_NAME);
}

API(MPI_T_event_get_info)(int event_index, char *name, int *name_len, int *verbosity,
                          MPI_Datatype array_of_datatypes[], MPI_Aint array_of_displacements[],
                          int *num_elements, MPI_T_enum *enumtype, MPI_Info *info, char *desc,
                          int *desc_len, int *bind)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_event_handle_alloc)(int event_index, void *obj_handle, MPI_Info info,
                              MPI_T_event_registration *event_registration)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_event_handle_set_info)(MPI_T_event_registration event_registration, MPI_Info info)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_handle_get_info)(MPI_T_event_registration event_registration, MPI_Info *info_used)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_handle_free)(MPI_T_event_registration event_registration, void *user_data,
                             MPI_T_event_free_cb_function *free_cb_function)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_register_callback)(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info info, void *user_data,
                                   MPI_T_event_cb_function *event_cb_function)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_callback_set_info)(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info info)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_callback_get_info)(MPI_T_event_registration event_registration,
                                   MPI_T_cb_safety cb_safety, MPI_Info *info_used)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_set_dropped_handler)(MPI_T_event_registration event_registration,
                                     MPI_T_event_dropped_cb_function *dropped_cb_function)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_read)(MPI_T_event_instance event_instance, int element_index, void *buffer)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_copy)(MPI_T_event_instance event_instance, void *buffer)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_get_timestamp)(MPI_T_event_instance event_instance, MPI_Count *event_timestamp)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_event_get_source)(MPI_T_event_instance event_instance, int *source_index)
{
    return answer(MPI_T_ERR_INVALID_HANDLE);
}

API(MPI_T_category_get_num)(int *num_cat)
{
    return report_zero(num_cat);
}

API(MPI_T_category_changed)(int *update_number)
{
    return report_zero(update_number);
}

API(MPI_T_category_get_index)(const char *name, int *cat_index)
{
    return answer(MPI_T_ERR_INVALID_NAME);
}

API(MPI_T_category_get_info)(int cat_index, char *name, int *name_len, char *desc, int *desc_len,
                             int *num_cvars, int *num_pvars, int *num_categories)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_category_get_num_events)(int cat_index, int *num_events)
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_category_get_cvars)(int cat_index, int len, int indices[])
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_category_get_pvars)(int cat_index, int len, int indices[])
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_category_get_events)(int cat_index, int len, int indices[])
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

API(MPI_T_category_get_categories)(int cat_index, int len, int indices[])
{
    return answer(MPI_T_ERR_INVALID_INDEX);
}

/* NOLINTEND(misc-unused-parameters) */
