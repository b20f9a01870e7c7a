/* What an access does to its target's memory. Whoever can reach that memory performs it. */
#pragma once

#include "datatype/op.h"

enum effect {
    EFFECT_NONE,
    EFFECT_REPLACE,
    EFFECT_COMBINE,
    EFFECT_SWAP_IF_EQUAL, /* the operand is the new value, and then the one to compare with */
};

/* It has no pointers, so that it can travel. */
struct action {
    enum effect effect;
    bool fetches; /* the old contents go to the result */
    bool atomic;  /* with respect to the other atomic actions on the target */
    /* For EFFECT_COMBINE. */
    enum kernel_operation operation;
    enum kernel_element element;
    int element_size;
};

/* The largest predefined type that can be compared and swapped. */
#define SWAP_MAX_SIZE 16

/* The predefined type of which all the data of `type` is made, or NULL if there is no such one. */
const struct datatype *action_element_of(const struct datatype *type);

/* The caller sees to atomicity. A buffer that the action has no use for is not looked at. */
void action_perform(const struct action *action, const struct buffer *target,
                    const struct buffer *operand, const struct buffer *result);
