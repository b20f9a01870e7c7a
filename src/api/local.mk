libmpi_lite_la_SOURCES = \
    src/api/abi.c src/api/allocation.c src/api/argument.c src/api/argument.h src/api/attributes.c \
    src/api/call.c src/api/call.h src/api/cartesian.c src/api/collective_forms.c \
    src/api/collective_forms.h src/api/collectives.c src/api/communicators.c src/api/completion.c \
    src/api/completion.h src/api/construction.c src/api/construction.h src/api/cuda.c \
    src/api/datatypes.c src/api/environment.c src/api/errors.c src/api/file_access.c \
    src/api/files.c src/api/files.h src/api/graphs.c src/api/groups.c src/api/info.c \
    src/api/legacy.c src/api/legs.h src/api/packing.c src/api/partitioned.c \
    src/api/point_to_point.c src/api/reductions.c src/api/requests.c src/api/send_buffers.c \
    src/api/sessions.c src/api/statuses.c src/api/streams.c src/api/tools.c \
    src/api/type_constructors.c src/api/unsupported.c src/api/window_access.c \
    src/api/window_epochs.c src/api/windows.c src/api/windows.h
