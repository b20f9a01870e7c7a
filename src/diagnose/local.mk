libcore_la_SOURCES += \
    src/diagnose/checked.c src/diagnose/checked.h src/diagnose/claim.c src/diagnose/claim.h \
    src/diagnose/deadlock.c src/diagnose/deadlock.h src/diagnose/deadlock_report.c \
    src/diagnose/deadlock_report.h src/diagnose/leftovers.c src/diagnose/leftovers.h \
    src/diagnose/observer.c src/diagnose/observer.h src/diagnose/signals.c src/diagnose/signals.h \
    src/diagnose/origins.c src/diagnose/origins.h src/diagnose/source.c src/diagnose/source.h \
    src/diagnose/stall.c src/diagnose/stall.h src/diagnose/storage.c src/diagnose/storage.h \
    src/diagnose/stray.c src/diagnose/stray.h src/diagnose/variable.c src/diagnose/variable.h \
    src/diagnose/watched.c src/diagnose/watched.h

include src/trace/local.mk

# The library runs this from the folder mpi-lite beside itself, in the build tree too.
helperexecdir = $(libdir)/mpi-lite
helperexec_PROGRAMS = helpers/backtrace
helpers_backtrace_SOURCES = src/backtrace/main.c src/base/debuginfo.c $(finding_sources)
helpers_backtrace_CPPFLAGS = $(AM_CPPFLAGS) $(LIBDW_CFLAGS)
helpers_backtrace_LDFLAGS =
helpers_backtrace_LDADD = -ldl

all-local: .libs/mpi-lite
.libs/mpi-lite: libmpi-lite.la
	$(AM_V_at)rm -f $@ && $(LN_S) ../helpers $@
