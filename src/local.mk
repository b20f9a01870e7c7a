include_HEADERS = include/mpi.h include/mpi-ext.h

# What the programs share with the library, to report in the same form.
finding_sources = \
    src/base/finding.c src/base/finding.h src/base/finding_file.c src/base/finding_file.h \
    src/base/json.c src/base/json.h src/base/whereabouts.h

# Everything below api/, which the unit tests link to as well.
noinst_LTLIBRARIES = libcore.la
libcore_la_CPPFLAGS = $(AM_CPPFLAGS) $(UCX_CFLAGS:-I%=-isystem %) $(PMIX_CFLAGS) $(HWLOC_CFLAGS) \
    $(LIBDW_CFLAGS)
libcore_la_CFLAGS = $(AM_CFLAGS) $(SPEED_CFLAGS) -fvisibility=hidden
libcore_la_LDFLAGS =
libcore_la_LIBADD = $(UCX_LIBS) $(PMIX_LIBS) $(HWLOC_LIBS) -lpthread -ldl
libcore_la_SOURCES = \
    src/p2p/partitioned.c src/p2p/partitioned.h src/progress/generalized.c \
    src/progress/generalized.h src/base/lock.c src/base/lock.h \
    src/stream/allreduce.c src/stream/deferred.c src/stream/deferred.h src/stream/enqueue.c \
    src/stream/enqueue.h src/stream/mailbox.c src/stream/mailbox.h src/stream/pairing.c \
    src/stream/pairing.h src/stream/port.h src/stream/relay.c src/stream/relay.h \
    src/stream/stream.c src/stream/stream.h src/net/side.c src/net/side.h \
    src/datatype/staging.c src/datatype/staging.h src/cuda/workspace.c src/cuda/workspace.h \
    src/runtime/exit.c src/runtime/exit.h src/runtime/runtime.c \
    src/runtime/runtime.h src/runtime/stdio_setup.c \
    src/runtime/gpu_choice.c src/runtime/gpu_choice.h \
    src/construct/construct.h src/construct/dims.c src/construct/dims.h \
    src/construct/duplicate.c src/construct/intercomm.c src/construct/roster.c \
    src/construct/roster.h src/construct/split.c src/construct/split_type.c \
    src/construct/topologies.c \
    src/coll/agreement.c src/coll/agreement.h src/coll/label.c src/coll/label.h \
    src/coll/mismatch.c src/coll/mismatch.h \
    src/coll/algorithm.h src/coll/bruck.c src/coll/collective.c src/coll/collective.h \
    src/coll/doubling.c src/coll/exchange.c src/coll/inter.c src/coll/schedule.c \
    src/coll/schedule.h src/coll/shared.c src/coll/shared.h src/coll/shared_deal.c \
    src/coll/shared_gather.c \
    src/coll/shared_reduce.c src/coll/shared_spread.c src/coll/sliced.c src/coll/tree.c \
    src/coll/chain.c src/coll/tiered.c src/comm/spread.c src/comm/spread.h \
    src/p2p/buffered.c src/p2p/buffered.h src/p2p/message.c src/p2p/message.h src/p2p/p2p.c \
    src/p2p/p2p.h src/p2p/brake.c src/p2p/brake.h src/p2p/note.c src/p2p/note.h \
    src/comm/block.c src/comm/block.h src/comm/board.c src/comm/board.h src/comm/comm.c \
    src/comm/comm.h src/comm/context.c src/comm/context.h src/comm/group.c src/comm/group.h \
    src/comm/topology.c src/comm/topology.h \
    src/progress/presence.c src/progress/presence.h src/progress/progress.c \
    src/progress/progress.h src/progress/request.c src/progress/request.h src/progress/status.h \
    src/progress/wait.c src/progress/wait.h \
    src/net/control.c src/net/control.h src/net/devices.c src/net/devices.h src/net/directory.c src/net/directory.h \
    src/net/failure.c src/net/failure.h src/net/interface.c src/net/interface.h src/net/net.h \
    src/net/plan.c src/net/plan.h src/net/signals.c src/net/transfer.c src/net/transfer.h \
    src/net/ticket.c src/net/ticket.h src/net/worker.c src/net/worker.h \
    src/datatype/array.c src/datatype/array.h src/datatype/basic.c src/datatype/basic.h \
    src/datatype/buffer.c src/datatype/buffer.h src/datatype/datatype.c src/datatype/datatype.h \
    src/datatype/device_combine.c src/datatype/device_combine.h src/datatype/device_sweep.c \
    src/datatype/device_sweep.h \
    src/datatype/footprint.c src/datatype/footprint.h \
    src/datatype/external32.c src/datatype/external32.h src/datatype/kernel.c \
    src/datatype/kernel.h src/datatype/layout.c src/datatype/layout.h src/datatype/op.c \
    src/datatype/op.h src/datatype/shape.c src/datatype/shape.h src/datatype/signature.c \
    src/datatype/signature.h src/datatype/sweep.c src/datatype/sweep.h \
    src/datatype/sanitizer.h \
    src/boot/cpu_quota.c src/boot/cpu_quota.h src/boot/hardware.c src/boot/hardware.h \
    src/boot/host.c src/boot/host.h src/boot/job.c src/boot/job.h \
    src/boot/identity.c src/boot/identity.h src/boot/shortage.c src/boot/shortage.h \
    src/net/voucher.c src/net/voucher.h \
    src/cuda/abi.h src/cuda/constant.c src/cuda/constant.h src/cuda/context.c src/cuda/context.h \
    src/cuda/driver.c src/cuda/driver.h src/cuda/kernels.c src/cuda/kernels.h src/cuda/memory.c \
    src/cuda/memory.h src/cuda/ptx.c src/cuda/ptx.h src/cuda/watch.c src/cuda/watch.h \
    src/cuda/device.c src/cuda/device.h src/cuda/kinds.c src/cuda/kinds.h src/cuda/pin.c \
    src/cuda/pin.h src/cuda/placement.c src/cuda/placement.h \
    src/base/attribute.c src/base/attribute.h src/base/clock.h src/base/compiler.h \
    src/base/errhandler.c src/base/errhandler.h src/base/error.c src/base/error.h \
    src/base/error_code.c src/base/error_code.h src/base/handle.c src/base/handle.h \
    src/base/info.c src/base/info.h src/base/memory.c src/base/memory.h src/base/numbers.h \
    src/base/settings.c src/base/settings.h src/base/debuginfo.c src/base/debuginfo.h \
    src/base/mistake.c src/base/mistake.h src/base/once.c src/base/once.h src/base/site.c \
    src/base/site.h $(finding_sources)

# Compilers copy a small struct with vector loads, which stall on the narrower stores that have just
# filled it. That is up to half the time of a short call, so these layers get no vector registers.
# Nor can they use floating point, which only the timers need.
scalar_objects = src/api/%.lo src/coll/%.lo src/comm/%.lo src/net/%.lo src/p2p/%.lo \
    src/progress/%.lo src/rma/%.lo src/datatype/%-buffer.lo
$(scalar_objects): SPEED_CFLAGS += $(SCALAR_CFLAGS)
src/api/%-environment.lo: SCALAR_CFLAGS =

# The unwinder is linked in, since a crash handler cannot load it, and every job would pay for it.
library_ldflags = -no-undefined -Wc,-static-libgcc

lib_LTLIBRARIES = libmpi-lite.la
libmpi_lite_la_CFLAGS = $(AM_CFLAGS) $(SPEED_CFLAGS)
libmpi_lite_la_LDFLAGS = -version-info 0:0:0 $(library_ldflags) -export-symbols-regex '^(P?MPI|MPIX)_'
libmpi_lite_la_LIBADD = libcore.la
libmpi_lite_la_SOURCES = \
    src/api/partitioned.c src/api/sessions.c \
    src/api/completion.h src/api/legs.h src/api/streams.c \
    src/api/allocation.c src/api/cuda.c \
    src/api/abi.c src/api/tools.c src/api/unsupported.c \
    src/api/argument.c src/api/argument.h src/api/attributes.c src/api/call.c src/api/call.h \
    src/api/cartesian.c src/api/collective_forms.c src/api/collective_forms.h \
    src/api/collectives.c src/api/communicators.c src/api/completion.c src/api/construction.c \
    src/api/construction.h src/api/datatypes.c src/api/environment.c src/api/errors.c \
    src/api/graphs.c src/api/groups.c src/api/info.c src/api/legacy.c src/api/packing.c \
    src/api/point_to_point.c src/api/reductions.c src/api/requests.c src/api/send_buffers.c \
    src/api/statuses.c src/api/type_constructors.c

# The same objects under the standard ABI's name, without the extensions.
lib_LTLIBRARIES += libmpi_abi.la
libmpi_abi_la_SOURCES =
libmpi_abi_la_LDFLAGS = -version-info 1:0:0 $(library_ldflags) -export-symbols-regex '^P?MPI_'
libmpi_abi_la_LIBADD = $(am_libmpi_lite_la_OBJECTS) libcore.la
libmpi_abi_la_DEPENDENCIES = $(libmpi_abi_la_LIBADD)

dist_man_MANS += man/mpi-lite.7 man/mpi-lite-info.1 man/MPIX_Barrier_ranks.3 man/MPIX_Print_config.3 \
    man/MPIX_Cuda_pin.3 man/MPIX_Cuda_select_device.3 man/MPIX_Query_cuda_support.3 \
    man/MPIX_Send_enqueue.3 man/MPIX_Stream_create.3

bin_PROGRAMS += bin/mpi-lite-info
bin_mpi_lite_info_SOURCES = src/mpi-lite-info/main.c
bin_mpi_lite_info_LDFLAGS =
bin_mpi_lite_info_LDADD = libmpi-lite.la

include src/diagnose/local.mk
