/* Questions about where a layout's runs lie. None walks the elements. */
#pragma once

#include "base/range.h"
#include "datatype/layout.h"

struct survey {
    int64_t runs;
    int64_t first, last; /* where the first and the last run begin */
    int64_t end;         /* of the run that reaches furthest */
    bool goes_back;      /* a run begins before the one that precedes it */
    bool overlaps;       /* or before an earlier one ends */
};

struct survey survey_layout(const struct layout *layout);

/*
 * From packed byte `byte` to the end of its run, among copies of `item` that are `stride` bytes
 * apart.
 */
struct range survey_run_at(const struct layout *item, int64_t stride, int64_t byte);
