/* Communicators with a virtual topology. */
#include <stdlib.h>

#include "base/memory.h"
#include "coll/collective.h"
#include "construct/construct.h"

static int take_first_ranks(struct comm *comm, int count, struct comm **made)
{
    return construct_split(comm, comm->rank < count ? 0 : MPI_UNDEFINED, comm->rank, made);
}

int construct_cart(struct comm *comm, int ndims, const int *dims, const int *periods,
                   struct comm **made)
{
    int size = 1;
    for (int i = 0; i < ndims; i++)
        size *= dims[i];
    int error = take_first_ranks(comm, size, made);
    if (*made)
        (*made)->topology = topology_cart(comm->rank, ndims, dims, periods);
    return error;
}

int construct_cart_sub(struct comm *comm, const int *remain_dims, struct comm **made)
{
    const struct topology *grid = comm->topology;
    int *dims = memory_alloc(grid->cart.ndims, sizeof *dims);
    int *periods = memory_alloc(grid->cart.ndims, sizeof *periods);
    int ndims = 0;
    int color = 0;
    for (int i = 0; i < grid->cart.ndims; i++) {
        if (remain_dims[i]) {
            dims[ndims] = grid->cart.dims[i];
            periods[ndims++] = grid->cart.periods[i];
        } else {
            color = color * grid->cart.dims[i] + topology_cart_coordinate(grid, comm->rank, i);
        }
    }
    int error = construct_split(comm, color, comm->rank, made);
    if (*made)
        (*made)->topology = topology_cart((*made)->rank, ndims, dims, periods);
    free(dims);
    free(periods);
    return error;
}

int construct_graph(struct comm *comm, int node_count, const int *index, const int *edges,
                    struct comm **made)
{
    int error = take_first_ranks(comm, node_count, made);
    if (*made)
        (*made)->topology = topology_graph(comm->rank, node_count, index, edges);
    return error;
}

int construct_adjacent_graph(struct comm *comm, struct neighbors sources,
                             struct neighbors destinations, struct comm **made)
{
    int error = take_first_ranks(comm, comm->size, made);
    if (*made)
        (*made)->topology = topology_dist_graph(sources, destinations);
    return error;
}

/* An edge as told to the rank at one of its ends. */
struct edge_end {
    int owner;
    int other;
    int weight;
    int is_outgoing;
};

/* Lists of edge ends, one for or from each rank, side by side. Sizes are in bytes. */
struct mail {
    struct edge_end *ends;
    int64_t *sizes;
    int64_t *starts;
    int64_t total;
};

static void lay_out(struct mail *mail, int ranks)
{
    mail->starts = memory_alloc(ranks, sizeof *mail->starts);
    for (int rank = 0; rank < ranks; rank++) {
        mail->starts[rank] = mail->total;
        mail->total += mail->sizes[rank];
    }
    mail->ends = memory_alloc(mail->total, 1);
}

static void free_mail(struct mail *mail)
{
    free(mail->ends);
    free(mail->sizes);
    free(mail->starts);
}

static struct mail sort_by_owner(const struct edge_end *ends, size_t count, int ranks)
{
    struct mail mail = {.sizes = memory_zeroed(ranks, sizeof *mail.sizes)};
    for (size_t i = 0; i < count; i++)
        mail.sizes[ends[i].owner] += sizeof *ends;
    lay_out(&mail, ranks);
    int64_t *next = memory_copy(mail.starts, ranks, sizeof *next);
    for (size_t i = 0; i < count; i++) {
        mail.ends[next[ends[i].owner] / sizeof *ends] = ends[i];
        next[ends[i].owner] += sizeof *ends;
    }
    free(next);
    return mail;
}

static struct blocks blocks_of(const struct mail *mail)
{
    return (struct blocks){buffer_of_bytes(mail->ends, 0), .counts = NUMBERS(mail->sizes),
                           .displacements = NUMBERS(mail->starts)};
}

static int deliver(struct comm *comm, const struct mail *out, struct mail *in)
{
    *in = (struct mail){.sizes = memory_zeroed(comm->size, sizeof *in->sizes)};
    int error = collective_alltoall_bytes(comm, out->sizes, in->sizes, sizeof *in->sizes);
    lay_out(in, comm->size);
    struct collective call = {COLL_ALLTOALL, .comm = comm, .send = blocks_of(out),
                              .receive = blocks_of(in)};
    return error ? error : collective_run(&call);
}

/* The standard leaves the order open. Programs have come to expect their rank's own edges first. */
static struct neighbors collect(const struct mail *mail, int rank, bool outgoing, bool weighted)
{
    size_t own_start = mail->starts[rank] / sizeof *mail->ends;
    size_t own_count = mail->sizes[rank] / sizeof *mail->ends;
    size_t count = mail->total / sizeof *mail->ends;
    struct neighbors found = {0, memory_alloc(count, 2 * sizeof(int)), NULL};
    int *weights = found.ranks + count;
    for (size_t i = 0; i < count; i++) {
        size_t index = i < own_count               ? own_start + i
                       : i < own_start + own_count ? i - own_count
                                                   : i;
        const struct edge_end *end = &mail->ends[index];
        if (end->is_outgoing != outgoing)
            continue;
        found.ranks[found.count] = end->other;
        weights[found.count++] = end->weight;
    }
    found.weights = weighted ? weights : NULL;
    return found;
}

int construct_distributed_graph(struct comm *comm, int count, const int *sources,
                                const int *degrees, struct neighbors destinations,
                                struct comm **made)
{
    bool weighted = destinations.weights;
    struct edge_end *ends = memory_alloc(destinations.count, 2 * sizeof *ends);
    size_t edge = 0;
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < degrees[i]; j++, edge++) {
            int weight = weighted ? destinations.weights[edge] : 0;
            ends[2 * edge] = (struct edge_end){sources[i], destinations.ranks[edge], weight, true};
            ends[2 * edge + 1] =
                (struct edge_end){destinations.ranks[edge], sources[i], weight, false};
        }
    }
    struct mail out = sort_by_owner(ends, 2 * edge, comm->size);
    struct mail in;
    int error = deliver(comm, &out, &in);
    *made = NULL;
    if (!error) {
        struct neighbors incoming = collect(&in, comm->rank, false, weighted);
        struct neighbors outgoing = collect(&in, comm->rank, true, weighted);
        error = construct_adjacent_graph(comm, incoming, outgoing, made);
        free(incoming.ranks);
        free(outgoing.ranks);
    }
    free_mail(&in);
    free_mail(&out);
    free(ends);
    return error;
}
