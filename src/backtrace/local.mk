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
