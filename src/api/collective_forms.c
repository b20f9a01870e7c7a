#include "api/collective_forms.h"

#include <stdio.h>

COLD static int explain_block(const struct side *side, int peer, const void *start,
                              MPI_Datatype type)
{
    char count_name[64];
    snprintf(count_name, sizeof count_name, "%s", arg_item_name(side->names.count, peer));
    const char *type_name =
        side->has_types ? arg_item_name(side->names.type, peer) : side->names.type;
    return arg_explain_buffer(side->names.start, count_name, type_name, start,
                              numbers_at(side->counts, peer), type);
}

/* The blocks are parts of one allocation, but its base need not be. */
static void locate(struct blocks *blocks, int peers)
{
    for (int peer = 0; peer < peers; peer++) {
        struct buffer block = blocks_at(blocks, peer);
        if (buffer_size(&block)) {
            blocks->buffer.gpu = buffer_query_gpu(&block);
            return;
        }
    }
}

void form_varying_blocks(struct call *call, const struct side *side, int peers,
                         struct blocks *blocks)
{
    arg_array(call, side->names.count, side->counts.values, peers);
    arg_array(call, side->displacements_name, side->displacements.values, peers);
    arg_array(call, side->names.type, side->types, side->has_types ? peers : 0);
    blocks->counts = side->counts;
    blocks->displacements = side->displacements;
    blocks->types = side->types;
    blocks->buffer = side->has_types ? buffer_of_bytes(side->start, 0)
                                     : arg_buffer(call, &side->names, side->start, 0, side->type);

    for (int peer = 0; peer < peers && call_ok(call); peer++) {
        struct buffer block = {(void *)side->start, numbers_at(side->counts, peer),
                               blocks->buffer.type, NULL};
        MPI_Datatype type = side->has_types ? side->types[peer] : side->type;
        if (block.count && (side->has_types || type == MPI_DATATYPE_NULL))
            block.type = handle_find(type, HANDLE_DATATYPE);
        if (side->has_types && side->start == MPI_BOTTOM) /* the displacement is the address */
            block.base = (void *)numbers_at(side->displacements, peer);
        if (!buffer_is_valid(&block))
            call_reject(call, explain_block(side, peer, block.base, type));
    }
    if (call_ok(call) && cuda_may_be_loaded())
        locate(blocks, peers);
    for (int peer = 0; unlikely(settings.check) && call_ok(call) && peer < peers; peer++) {
        struct buffer block = blocks_at(blocks, peer);
        storage_check(&block, side->names.start);
    }
}
