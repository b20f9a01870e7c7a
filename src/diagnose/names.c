#include "diagnose/names.h"

struct name comm_name(const struct comm *comm)
{
    struct name name = {""};
    if (comm && comm->name[0])
        APPEND(name.text, "%.64s", comm->name);
    for (enum handle_kind kind = HANDLE_COMM; comm && !*name.text && kind <= HANDLE_WIN; kind++)
        if (handle_find(comm->handle, kind))
            APPEND(name.text, "the %s made at %s",
                   kind == HANDLE_WIN    ? "window"
                   : kind == HANDLE_FILE ? "file"
                                         : "communicator",
                   site_location(handle_origin(comm->handle))->text);
    if (!*name.text)
        APPEND(name.text, "a communicator that has no handle");
    return name;
}

struct name peer_name(const struct comm *comm, int peer)
{
    struct name name = {""};
    if (peer == MPI_ANY_SOURCE)
        APPEND(name.text, "any rank");
    else
        APPEND(name.text, "rank %d", peer);
    if (comm == comm_world)
        return name;
    APPEND(name.text, " of %s", comm_name(comm).text);
    if (comm && peer >= 0 && peer < comm->peer_count && comm->peers->members[peer] != peer)
        APPEND(name.text, " (rank %d of the job)", comm->peers->members[peer]);
    return name;
}
