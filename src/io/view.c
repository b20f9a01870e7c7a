#include "io/view.h"

#include <inttypes.h>

#include "base/error.h"
#include "datatype/external32.h"
#include "datatype/external32_shape.h"
#include "io/disk.h"

#define LONG_RUN (32 * KIB)

const char *const datarep_names[DATAREPS] = {"native", "internal", "external32"};

static struct shape shape_in_file(enum datarep datarep, const struct datatype *type)
{
    return datarep == DATAREP_EXTERNAL32 ? external32_shape(type) : shape_retain(type->shape);
}

/* The standard names no class for these. MPI_ERR_IO is the one that programs know from ROMIO. */
static int check_order(const char *name, const struct shape *shape, bool writable)
{
    if (shape->overflowed)
        return error_set(MPI_ERR_TYPE, "%s is too large for a file", name);
    struct survey survey = survey_layout(&shape->layout);
    if (survey.runs && survey.first < 0)
        return error_set(MPI_ERR_IO, "%s has the negative displacement %" PRId64, name,
                         survey.first);
    if (survey.goes_back || shape_extent(shape) < 0)
        return error_set(MPI_ERR_IO, "the displacements in %s decrease", name);
    if (survey.overlaps && writable)
        return error_set(MPI_ERR_IO, "%s overlaps itself, but the file is open for writing", name);
    return MPI_SUCCESS;
}

static int check_types(const struct shape *etype, const struct shape *filetype, bool writable)
{
    int error = check_order("etype", etype, writable);
    if (!error)
        error = check_order("filetype", filetype, writable);
    if (!error && (etype->layout.size == 0 || filetype->layout.size % etype->layout.size))
        return error_set(MPI_ERR_TYPE,
                         "filetype, of %" PRId64 " bytes, is not made of etypes of %" PRId64,
                         filetype->layout.size, etype->layout.size);
    return error;
}

int view_create(int64_t displacement, struct datatype *etype, struct datatype *filetype,
                enum datarep datarep, bool writable, struct view *view)
{
    struct shape unit = shape_in_file(datarep, etype);
    struct shape tile = shape_in_file(datarep, filetype);
    int error = check_types(&unit, &tile, writable);
    if (!error)
        *view = (struct view){
            .displacement = displacement,
            .etype = datatype_retain(etype),
            .filetype = datatype_retain(filetype),
            .datarep = datarep,
            .etype_size = unit.layout.size,
            .tile = layout_retain(tile.layout),
            .extent = shape_extent(&tile),
            .survey = survey_layout(&tile.layout),
        };
    shape_release(unit);
    shape_release(tile);
    return error;
}

void view_release(const struct view *view)
{
    layout_release(view->tile);
    datatype_release(view->etype);
    datatype_release(view->filetype);
}

int64_t view_size_of(const struct view *view, const struct datatype *type)
{
    return view->datarep == DATAREP_EXTERNAL32 ? external32_size(type) : datatype_size(type);
}

int64_t view_extent_of(const struct view *view, const struct datatype *type)
{
    struct shape shape = shape_in_file(view->datarep, type);
    int64_t extent = shape_extent(&shape);
    shape_release(shape);
    return extent;
}

bool view_is_fragmented(const struct view *view)
{
    return view->tile.size && !view_is_contiguous(view) &&
           view->tile.size / view->survey.runs < LONG_RUN;
}

bool view_reaches(const struct view *view, int64_t index, int64_t size)
{
    __int128 end = (__int128)index * view->etype_size + size;
    if (index < 0 || end > DISK_MAX_OFFSET)
        return false;
    if (view->tile.size == 0 || size == 0)
        return true;
    __int128 last_tile = ((int64_t)end - 1) / view->tile.size;
    return view->displacement + last_tile * view->extent + view->survey.end <= DISK_MAX_OFFSET;
}

int64_t view_offset_of(const struct view *view, int64_t position)
{
    return view->displacement +
           (view->tile.size ? survey_run_at(&view->tile, view->extent, position).first : 0);
}

bool view_is_ordered(const struct view *view, struct range positions)
{
    const struct survey *survey = &view->survey;
    return range_size(positions) == 0 ||
           (!survey->overlaps &&
            (survey->first + view->extent >= survey->end ||
             positions.first / view->tile.size == (positions.end - 1) / view->tile.size));
}

struct range view_bounds(const struct view *view, struct range positions)
{
    if (range_size(positions) == 0)
        return (struct range){0};
    if (view_is_ordered(view, positions))
        return (struct range){view_offset_of(view, positions.first),
                              view_offset_of(view, positions.end - 1) + 1};
    int64_t first_tile = positions.first / view->tile.size;
    int64_t last_tile = (positions.end - 1) / view->tile.size;
    return (struct range){view->displacement + first_tile * view->extent,
                          view->displacement + last_tile * view->extent + view->survey.end};
}

int64_t view_search(const struct view *view, struct range positions, int64_t offset)
{
    if (range_size(positions) == 0 || view_offset_of(view, positions.first) >= offset)
        return positions.first;
    if (view_offset_of(view, positions.end - 1) < offset)
        return positions.end;
    while (positions.first < positions.end) {
        int64_t middle = positions.first + range_size(positions) / 2;
        if (view_offset_of(view, middle) < offset)
            positions.first = middle + 1;
        else
            positions.end = middle;
    }
    return positions.first;
}

int64_t view_end(const struct view *view, int64_t size)
{
    __int128 tiles = view->extent ? MAX(size - view->displacement, 0) / view->extent + 1 : 1;
    struct range all = {0, (int64_t)MIN(tiles * view->tile.size, DISK_MAX_OFFSET)};
    return (view_search(view, all, size) + view->etype_size - 1) / view->etype_size;
}

void view_collect(const struct view *view, struct range positions, struct combs *combs)
{
    combs->count = 0;
    combs_collect(combs, &view->tile, view->displacement, view->extent, positions.first,
                  range_size(positions));
}
