#include "api/collective_forms.h"

#include <stdio.h>

COLD static int explain_block(const struct side *side, int peer, const void *start,
                              MPI_Datatype type)
{
    char count_name[64];
    snprintf(count_name, sizeof count_name, "%s", arg_item_name(side->names.count, peer));
    const char *type_name =
        side->has_types ? arg_item_name(side->names.type, peer) : side->names.type;
    return arg_explain_buffer((struct buffer_names){side->names.start, count_name, type_name},
                              start, numbers_at(side->counts, peer), type);
}

struct blocks form_blocks(struct form *form, const struct side *side, int peers)
{
    struct call *call = &form->call;
    if (!side->varies) {
        struct blocks blocks = form_block(form, side);
        blocks.consecutive = true;
        return blocks;
    }
    arg_array(call, side->names.count, side->counts.values, peers);
    arg_array(call, side->displacements_name, side->displacements.values, peers);
    arg_array(call, side->names.type, side->types, side->has_types ? peers : 0);
    struct blocks blocks = {buffer_of_bytes(side->start, 0), true, side->counts,
                            side->displacements, side->types};
    if (!side->has_types)
        blocks.buffer = arg_buffer(call, &side->names, side->start, 0, side->type);

    for (int peer = 0; peer < peers && call_ok(call); peer++) {
        struct buffer block = {(void *)side->start, numbers_at(side->counts, peer),
                               blocks.buffer.type};
        MPI_Datatype type = side->has_types ? side->types[peer] : side->type;
        if (block.count && (side->has_types || type == MPI_DATATYPE_NULL))
            block.type = handle_find(type, HANDLE_DATATYPE);
        if (side->has_types && side->start == MPI_BOTTOM) /* the displacement is the address */
            block.base = (void *)numbers_at(side->displacements, peer);
        if (!buffer_is_valid(&block))
            call_reject(call, explain_block(side, peer, block.base, type));
    }
    return blocks;
}
