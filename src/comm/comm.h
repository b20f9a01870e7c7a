/* Communicators, as objects. construct/ makes new ones. */
#pragma once

#include <mpi.h>

#include "base/attribute.h"
#include "base/errhandler.h"
#include "base/info.h"
#include "comm/context.h"
#include "comm/group.h"
#include "comm/topology.h"

struct comm {
    int rank;
    int size;
    int peer_count; /* of the ranks that it sends to */
    int context;
    struct group *peers; /* the remote group of an intercommunicator; otherwise `group` */
    int *peer_contexts;
    struct board *board;   /* NULL if its collectives use messages */
    struct spread *spread; /* NULL until comm_spread() is called */
    struct group *group;
    struct comm *local; /* of an intercommunicator: one for the local group */
    unsigned collectives, blocking_collectives; /* begun so far; gives each its own tag */
    int64_t refs;
    MPI_Comm handle;
    struct errhandler *errhandler;
    bool errhandler_was_set;
    bool may_have_erred; /* it has had a handler that lets the program go on */
    struct topology *topology;
    struct attributes attributes;
    struct info *hints;              /* NULL until someone asks */
    struct send_buffer *send_buffer; /* p2p/ attaches and detaches it */
    struct stream_binding *binding;  /* of a stream communicator; stream/ sets these two */
    void (*unbind)(struct stream_binding *binding);
    char name[MPI_MAX_OBJECT_NAME];
};

/* A window, file or session begins with a communicator of its own, which its handle thus leads to.
 */
#define COMM_COMES_FIRST(type) static_assert(offsetof(type, comm) == 0, "the comm must come first")

/* NULL unless MPI is running. */
extern struct comm *comm_world, *comm_self;

/* All ranks, for the library's own use, which the program's mistakes cannot disturb. */
extern struct comm *comm_runtime;

/* Stands for MPI_FILE_NULL: it has the error handler of calls without a file, which new files get.
 */
extern struct comm *comm_no_file;

void comms_open(void);
void comms_close(void);

/*
 * Takes over the groups and the context. The caller fills in `peer_contexts`, and then calls
 * comm_join_board() on all ranks or on none.
 */
struct comm *comm_create(struct group *group, struct group *peers, int context);

/* One of this rank alone, which carries no messages. It only stands for the object with `handle`.
 */
struct comm *comm_create_stand_in(void *handle, struct errhandler *errhandler);

void comm_join_board(struct comm *comm);

/* Gives the user a handle, which holds the first reference. */
MPI_Comm comm_publish(struct comm *comm, const struct comm *parent);
void comm_unpublish(struct comm *comm);

void comm_destroy(struct comm *comm);

static inline struct comm *comm_retain(struct comm *comm)
{
    comm->refs++;
    return comm;
}

static inline void comm_release(struct comm *comm)
{
    if (--comm->refs == 0)
        comm_destroy(comm);
}

/* How its ranks are spread over hosts. */
const struct spread *comm_spread(struct comm *comm);

static inline bool comm_is_inter(const struct comm *comm)
{
    return comm->peers != comm->group;
}

void comm_set_errhandler(struct comm *comm, struct errhandler *errhandler);

/*
 * For the error last described, when it is found at a time that no call could return it. It ends
 * the job if that is what the handler of `comm` would do, and otherwise becomes a warning.
 */
COLD void comm_report(const struct comm *comm, int class, struct site site);

/* The live communicator for which `is_wanted` holds, or NULL. Windows and files have their own. */
struct comm *comm_find(bool (*is_wanted)(const struct comm *comm, const void *key),
                       const void *key);

/* The hints in effect. Of those given, which may be NULL, only the standard's are kept. */
struct info *comm_hints(struct comm *comm);
void comm_take_hints(struct comm *comm, const struct info *given);

/* MPI_IDENT, MPI_CONGRUENT, MPI_SIMILAR or MPI_UNEQUAL. */
int comm_compare(const struct comm *first, const struct comm *second);

/* For messages: its name, or "the communicator". */
const char *comm_label(const struct comm *comm);
