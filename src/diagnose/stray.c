#include "diagnose/stray.h"

static bool has_context(const struct comm *comm, const void *context)
{
    return comm->context == *(const int *)context;
}

static struct stray stray_of(struct comm *comm, struct net_envelope found)
{
    enum channel channel = match_channel(found.tag);
    return (struct stray){{comm, channel == CHANNEL_CHECKED ? CHANNEL_USER : channel,
                           match_source(found.tag), match_tag(found.tag)},
                          message_probed_size(found)};
}

bool stray_peek(struct comm *comm, enum channel channel, struct stray *stray)
{
    struct pattern any =
        message_pattern(&(struct route){comm, channel, MPI_ANY_SOURCE, MPI_ANY_TAG});
    struct net_envelope found;
    if (!net_probe(any.tag, any.mask, false, &found))
        return false;
    *stray = stray_of(comm, found);
    return true;
}

bool stray_take(struct stray *stray)
{
    static int context = CONTEXT_NONE; /* and its communicator: a flood has millions on one */
    static struct comm *comm;
    struct net_envelope found;
    if (!net_probe(0, 0, true, &found))
        return false;
    if (context != match_context(found.tag)) {
        context = match_context(found.tag);
        comm = comm_find(has_context, &context);
    }
    *stray = stray_of(comm, found);
    return true;
}
