#include "rma/creation.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/collective.h"
#include "construct/construct.h"
#include "rma/server.h"
#include "rma/sharing.h"

static const struct {
    const char *key, *fallback;
} known_hints[] = {
    {"no_locks", "false"},
    {"accumulate_ordering", "rar,raw,war,waw"},
    {"accumulate_ops", "same_op_no_op"},
    {"mpi_accumulate_granularity", "0"},
    {"same_size", "false"},
    {"same_disp_unit", "false"},
    {"alloc_shared_noncontig", "false"},
};

void window_take_hints(struct win *window, const struct info *given)
{
    struct info *hints = window->comm->hints;
    for (size_t i = 0; i < COUNT_OF(known_hints); i++) {
        const char *key = known_hints[i].key;
        const char *value = info_get(given, key);
        if (value || !info_get(hints, key))
            info_set(hints, key, value ? value : known_hints[i].fallback);
    }
}

static struct win *new_window(struct comm *own, const struct window_part *part)
{
    struct win *window = memory_alloc(1, sizeof *window);
    *window = (struct win){
        .comm = own,
        .peers = memory_zeroed(own->size, sizeof *window->peers),
        .flavor = part->flavor,
        .disp_unit = part->disp_unit > INT_MAX ? MPI_UNDEFINED : (int)part->disp_unit,
        .on_one_host = true,
    };
    for (int rank = 0; rank < own->size; rank++) {
        window->peers[rank].local_rank = job_local_rank_of(own->group->members[rank]);
        window->on_one_host &= window->peers[rank].local_rank >= 0;
    }
    own->handle = handle_open(HANDLE_WIN, window);
    own->hints = info_new();
    window_take_hints(window, part->hints);
    return window;
}

static void destroy(struct win *window)
{
    sharing_disconnect(window);
    segment_unmap(window->segment);
    regions_clear(&window->attached);
    comm_unpublish(window->comm);
    free(window->keys);
    free(window->peers);
    free(window);
}

int window_create(struct comm *comm, const struct window_part *part, struct win **created)
{
    struct comm *own;
    int error = construct_duplicate(comm, &own, NULL);
    if (error)
        return error;
    struct win *window = new_window(own, part);
    server_open();
    if (part->flavor == MPI_WIN_FLAVOR_SHARED && !window->on_one_host)
        error =
            error_set(MPI_ERR_RMA_SHARED, "%s spans hosts; split it with MPI_Comm_split_type first",
                      comm_label(comm));
    else
        error = sharing_set_up(window, part);
    if (error)
        destroy(window);
    else
        *created = window;
    return error;
}

int window_free(struct win *window)
{
    /* Until all ranks are here, one of them may still lock and access our memory. */
    int error = collective_barrier(window->comm);
    if (error)
        return error;
    server_drain(window);
    destroy(window);
    return MPI_SUCCESS;
}

void windows_close(void)
{
    for (void *handle = NULL; (handle = handle_next(handle, HANDLE_WIN));)
        sharing_disconnect(handle_object(handle));
}
