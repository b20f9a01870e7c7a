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
libcore_la_SOURCES = $(finding_sources)
include src/base/local.mk
include src/cuda/local.mk
include src/boot/local.mk
include src/datatype/local.mk
include src/net/local.mk
include src/progress/local.mk
include src/comm/local.mk
include src/p2p/local.mk
include src/coll/local.mk
include src/construct/local.mk
include src/stream/local.mk
include src/rma/local.mk
include src/io/local.mk
include src/trace/local.mk
include src/diagnose/local.mk
include src/runtime/local.mk

# Compilers copy a small struct with vector loads, which stall on the narrower stores that have just
# filled it. That is up to half the time of a short call, so these layers get no vector registers.
# Nor can they use floating point, which only the timers need.
scalar_objects = src/api/%.lo src/coll/%.lo src/comm/%.lo src/net/%.lo src/p2p/%.lo \
    src/progress/%.lo src/rma/%.lo src/datatype/%-buffer.lo
$(scalar_objects): SPEED_CFLAGS += $(SCALAR_CFLAGS)
src/api/%-environment.lo: SCALAR_CFLAGS =

# The unwinder is linked in, since a crash handler cannot load it, and every job would pay for it.
# Exit and signal handlers point into the library, so it must outlast a dlclose().
library_ldflags = -no-undefined -Wc,-static-libgcc -Wl,-z,nodelete

lib_LTLIBRARIES = libmpi-lite.la
libmpi_lite_la_CFLAGS = $(AM_CFLAGS) $(SPEED_CFLAGS)
libmpi_lite_la_LDFLAGS = -version-info 0:0:0 $(library_ldflags) -export-symbols-regex '^(P?MPI|MPIX)_'
libmpi_lite_la_LIBADD = libcore.la
include src/api/local.mk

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
