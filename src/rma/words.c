#include "rma/words.h"

#include <assert.h>
#include <stdlib.h>

#include "datatype/survey.h"

enum word_rule words_choose_rule(const struct win *window)
{
    if (!window->exposed_data.key)
        return WORDS_BY_COMMANDS_ONLY;
    long granularity =
        strtol(info_get(window->comm->hints, "mpi_accumulate_granularity"), NULL, 10);
    if (granularity > 0 && granularity <= (long)sizeof(union word))
        return WORDS_BY_ATOMICS_ONLY;
    return remote_atomics_are_emulated() ? WORDS_BY_EITHER : WORDS_BY_COMMANDS_ONLY;
}

int words_size_in(const struct access *access)
{
    if (!access->action.atomic ||
        access->window->peers[access->rank].word_rule == WORDS_BY_COMMANDS_ONLY)
        return 0;
    const struct datatype *type = action_element_of(access->target.type);
    switch (type ? type->basic->element : ELEMENT_NONE) {
    case ELEMENT_INT32:
    case ELEMENT_UINT32:
    case ELEMENT_INT64:
    case ELEMENT_UINT64:
        return (int)datatype_size(type);
    default:
        return 0;
    }
}

static enum remote_operation atomic_for(const struct action *action)
{
    switch (action->effect) {
    case EFFECT_NONE:
        return REMOTE_ADD; /* of 0 */
    case EFFECT_REPLACE:
        return REMOTE_SWAP;
    case EFFECT_SWAP_IF_EQUAL:
        return REMOTE_SWAP_IF_EQUAL;
    default:
        return action->operation == KERNEL_SUM ? REMOTE_ADD : REMOTE_LACKS_IT;
    }
}

bool words_suit(const struct access *access, struct range span)
{
    const struct peer *peer = &access->window->peers[access->rank];
    int size = words_size_in(access);
    if (!size || buffer_size(&access->target) != size || range_size(span) != size ||
        (peer->base_address + span.first) % size || atomic_for(&access->action) == REMOTE_LACKS_IT)
        return false;
    if (!access->action.fetches) /* an emulated atomic is answered, and a command is not */
        return peer->word_rule == WORDS_BY_ATOMICS_ONLY;
    return buffer_is_plain(&access->result) && (uintptr_t)buffer_start(&access->result) % size == 0;
}

void words_start(struct net_op *op, const struct access *access, struct range span,
                 union word room[2])
{
    struct peer *peer = &access->window->peers[access->rank];
    int size = (int)(range_size(span));
    void *previous = access->action.fetches ? (void *)buffer_start(&access->result) : &room[1];
    room[0].wide = 0;
    if (access->action.effect == EFFECT_SWAP_IF_EQUAL) {
        buffer_pack(&access->operand, 0, size, previous);
        buffer_pack(&access->operand, size, size, &room[0]);
    } else if (access->action.effect != EFFECT_NONE) {
        buffer_pack(&access->operand, 0, size, &room[0]);
    }
    remote_atomic(op, &peer->remote_data, peer->base_address + span.first, size,
                  atomic_for(&access->action), &room[0], previous);
}

/* Does to the word at `value` what the action does to the walk's current one. */
static void perform_on(void *value, const struct word_walk *walk, struct action action,
                       const struct buffer *operand, const struct buffer *result)
{
    struct buffer word = buffer_of_bytes(value, walk->size);
    struct buffer part = buffer_slice(operand, walk->done, walk->size);
    struct buffer old = buffer_slice(result, walk->done, walk->size);
    if (walk->done >= buffer_size(operand))
        action.effect = EFFECT_NONE;
    action_perform(&action, &word, &part, &old);
}

/* The CPU's load is only a guess, from which a compare-and-swap is tried until it holds. */
bool words_advance(struct word_walk *walk, struct net_op *op, struct remote_memory *own,
                   const struct action *action, const struct buffer *target,
                   const struct buffer *operand, const struct buffer *result)
{
    assert(walk->size > 0);
    if (walk->has_tried && memcmp(&walk->found, &walk->expected, walk->size) == 0) {
        walk->done += walk->size;
        walk->has_tried = false;
    }
    for (; walk->done < buffer_size(action->fetches ? target : operand); walk->done += walk->size) {
        uintptr_t address =
            (uintptr_t)target->base +
            survey_run_at(&target->type->shape.layout, target->type->extent, walk->done).first;
        if (address % walk->size) { /* no atomic ever reaches it */
            perform_on((void *)address, walk, *action, operand, result);
            continue;
        }
        if (!walk->has_tried)
            memcpy(&walk->found, (void *)address, walk->size);
        walk->expected = walk->found;
        walk->has_tried = true;
        perform_on(&walk->found, walk, *action, operand, result);
        remote_atomic(op, own, address, walk->size, REMOTE_SWAP_IF_EQUAL, &walk->expected,
                      &walk->found);
        return false;
    }
    return true;
}
