/* The arguments of point-to-point calls. */
#pragma once

#include "api/argument.h"
#include "p2p/p2p.h"

#define ARG_DESTINATION(call, comm, dest, tag) arg_route(call, comm, #dest, dest, #tag, tag, false)
#define ARG_SOURCE(call, comm, source, tag) arg_route(call, comm, #source, source, #tag, tag, true)

static ALWAYS_INLINE struct route arg_route(struct call *call, struct comm *comm,
                                            const char *peer_name, int peer, const char *tag_name,
                                            int tag, bool wildcards)
{
    if (peer != MPI_PROC_NULL && !(wildcards && peer == MPI_ANY_SOURCE))
        arg_rank(call, peer_name, peer, comm, MPI_ERR_RANK);
    if (!(wildcards && tag == MPI_ANY_TAG))
        arg_tag(call, tag_name, tag);
    return (struct route){comm, CHANNEL_USER, peer, tag};
}

static ALWAYS_INLINE struct leg arg_leg(struct call *call, const void *buf, MPI_Count count,
                                        MPI_Datatype datatype, int peer, int tag, MPI_Comm comm,
                                        bool receiving)
{
    struct comm *on = ARG_COMM(call, comm);
    struct buffer buffer = ARG_BUFFER(call, buf, count, datatype);
    return (struct leg){
        buffer, arg_route(call, on, receiving ? "source" : "dest", peer, "tag", tag, receiving)};
}

/* How a call ends that has both a blocking and a nonblocking form. */
struct ending {
    bool blocks;
    MPI_Status *status;
    MPI_Request *request;
};

#define NOW(status) ((struct ending){true, status, NULL})
#define LATER(request) ((struct ending){false, NULL, request})

static inline void arg_ending(struct call *call, struct ending ending)
{
    arg_array(call, "request", ending.request, !ending.blocks);
}

static inline int end_request(struct request *request, struct ending ending)
{
    return ending.blocks ? request_run(request, ending.status)
                         : request_issue(request, false, ending.request);
}
