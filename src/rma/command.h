/*
 * What an origin asks of a target whose memory it cannot reach itself. The body of a command is
 * the description of the target's layout, and then the operand. A small body follows the command
 * in its convoy. A large one follows as a tagged message for each part that is not empty.
 */
#pragma once

#include "rma/action.h"
#include "rma/regions.h"

#define COMMAND_MAX_INLINE_BODY (8 * KIB)

struct command {
    MPI_Win window; /* the target's handle */
    int origin;
    bool confirms; /* it only asks for a reply, with the span of any refused command */
    int word_size; /* 0 unless it must be served by UCX's atomics */
    struct action action;
    struct range span;        /* from the window's base */
    int64_t description_size; /* 0 if the access fills the span */
    int64_t operand_size;
};

static inline bool command_has_inline_body(const struct command *command)
{
    return command->description_size + command->operand_size <= COMMAND_MAX_INLINE_BODY;
}

/* In a convoy, where the next must be aligned. */
static inline int64_t command_size(const struct command *command)
{
    int64_t body =
        command_has_inline_body(command) ? command->description_size + command->operand_size : 0;
    return (int64_t)sizeof *command + ROUND_UP(body, (int64_t)alignof(struct command));
}

/* The size of a description grows with that of the datatype's, not with its number of elements. */
int64_t description_size(const struct layout *layout);
void description_write(const struct layout *layout, void *description);

/* The type that is described, whose data lies in its first `extent` bytes. Release it after use. */
struct datatype *description_read(const void *description, int64_t extent);
