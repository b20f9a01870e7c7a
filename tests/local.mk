TEST_EXTENSIONS = .sh .mpi
SH_LOG_COMPILER = bash
MPI_LOG_COMPILER = $(top_srcdir)/tests/mpi/run
AM_TESTS_ENVIRONMENT = export BUILD_DIR='$(abs_top_builddir)' SOURCE_DIR='$(abs_top_srcdir)';

# Test programs run from the build tree, as real executables and not libtool's wrapper scripts.
AM_LDFLAGS = -no-install
LDADD = libtest.a libmpi-lite.la

# MPI programs, each from the .c file of its name, and with main() from test.c.
check_LIBRARIES = libtest.a
libtest_a_SOURCES = \
	tests/mpi/test.c tests/mpi/test.h tests/mpi/file_test.h tests/mpi/threads.h tests/mpi/windows.h
mpi_tests = \
	tests/mpi/abi.mpi \
	tests/mpi/attributes.mpi \
	tests/mpi/bad_arguments.mpi \
	tests/mpi/barriers.mpi \
	tests/mpi/communicators.mpi \
	tests/mpi/completion.mpi \
	tests/mpi/datatypes.mpi \
	tests/mpi/environment.mpi \
	tests/mpi/file_errors.mpi \
	tests/mpi/file_pointers.mpi \
	tests/mpi/file_threads.mpi \
	tests/mpi/file_views.mpi \
	tests/mpi/groups.mpi \
	tests/mpi/intercommunicators.mpi \
	tests/mpi/large_messages.mpi \
	tests/mpi/matching.mpi \
	tests/mpi/moving_collectives.mpi \
	tests/mpi/operators.mpi \
	tests/mpi/reductions.mpi \
	tests/mpi/send_modes.mpi \
	tests/mpi/tools.mpi \
	tests/mpi/sessions.mpi \
	tests/mpi/special_requests.mpi \
	tests/mpi/threads.mpi \
	tests/mpi/topologies.mpi \
	tests/mpi/window_access.mpi \
	tests/mpi/window_atomics.mpi \
	tests/mpi/window_epochs.mpi \
	tests/mpi/window_errors.mpi \
	tests/mpi/window_threads.mpi

library_tests = \
	tests/library/examples.sh \
	tests/library/fatal_errors.sh \
	tests/library/files.sh \
	tests/library/interface.sh \
	tests/library/leak_checkers.sh \
	tests/library/many_ranks.sh \
	tests/library/small_machines.sh \
	tests/library/two_hosts.sh

check_PROGRAMS += $(mpi_tests) tests/library/full_disk tests/library/scenario
EXTRA_DIST += $(library_tests) tests/library/student.c tests/mpi/run

# The tests that are programs, and so gain from being built with sanitizers.
program_tests = $(mpi_tests)
TESTS += $(program_tests) $(library_tests)

if HAVE_CHECK
check_PROGRAMS += tests/unit/unit
program_tests += tests/unit/unit
tests_unit_unit_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
tests_unit_unit_LDADD = libcore.la $(CHECK_LIBS)
tests_unit_unit_SOURCES = \
	tests/unit/bulk.c \
	tests/unit/cpu_quota.c \
	tests/unit/dims.c \
	tests/unit/handle.c \
	tests/unit/interface.c \
	tests/unit/main.c \
	tests/unit/plan.c \
	tests/unit/suites.h \
	tests/unit/sweep.c
else
check-local:
	@echo "The unit tests need Check (Debian and Ubuntu: check)." >&2; exit 1
endif

include tests/diagnose/local.mk
