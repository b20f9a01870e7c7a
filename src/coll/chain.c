/*
 * A scan as a pipeline: each rank passes its prefix on to the next, a piece at a time. It takes P
 * steps to fill, but each rank sends only N bytes. It suits large vectors, and few ranks.
 * Predefined operators.
 */
#include "coll/algorithm.h"

#define PIECE (128 * KIB) /* which TCP sends eagerly */

void chain_scan(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    bool is_inclusive = call->kind == COLL_SCAN;
    struct buffer input = call->in_place && !is_inclusive
                              ? schedule_stage(schedule, call->send.buffer)
                              : packed_input(schedule, &call->send.buffer);
    int64_t piece = PIECE - PIECE % datatype_size(call->send.buffer.type);
    if (party->rank == 0) {
        for (int64_t at = 0; at < input.count && party->size > 1; at += piece)
            schedule_send(schedule, buffer_slice(&input, at, MIN(piece, input.count - at)), 1);
        if (is_inclusive)
            schedule_copy(schedule, call->receive.buffer, input);
        return;
    }

    struct buffer output = packed_output(schedule, &call->receive.buffer);
    struct buffer room = schedule_scratch(schedule, MIN(piece, input.count));
    for (int64_t at = 0; at < input.count; at += piece) {
        int64_t size = MIN(piece, input.count - at);
        struct buffer result = buffer_slice(&output, at, size);
        struct buffer spare = buffer_slice(&room, 0, size);
        struct buffer before = is_inclusive ? spare : result;
        struct buffer through = is_inclusive ? result : spare;
        bool passes_on = party->rank + 1 < party->size;
        schedule_receive(schedule, before, party->rank - 1);
        schedule_wait(schedule);
        if (is_inclusive || passes_on)
            combine_pair(schedule, call, through, buffer_slice(&input, at, size), before, false);
        if (passes_on)
            schedule_send(schedule, through, party->rank + 1);
    }
    schedule_copy(schedule, call->receive.buffer, output);
}
