#pragma once

#include "datatype/buffer.h"

/*
 * In check mode: warns if the variable that `buffer` lies in is too small for it, or has other
 * types. `name` is that of the argument.
 */
COLD void storage_check(const struct buffer *buffer, const char *name);
