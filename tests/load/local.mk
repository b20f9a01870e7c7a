check_PROGRAMS += tests/load/doomed tests/load/workload

load_tests = \
	tests/load/bad_network.sh \
	tests/load/exhaustion.sh \
	tests/load/floods.sh \
	tests/load/kills.sh \
	tests/load/refusals.sh \
	tests/load/sizes.sh
TESTS += $(load_tests)
EXTRA_DIST += $(load_tests) tests/load/lib.sh

# These examine the source and not a build of it, so `make check` leaves them to CI.
source_tests = tests/fuzz/parsers.sh tests/model/check.sh
EXTRA_DIST += $(source_tests) \
	tests/fuzz/parsers.c \
	tests/fuzz/seeds \
	tests/model/board.pml \
	tests/model/wake.pml

soak_tests = $(load_tests) $(source_tests) tests/launch/signals.sh tests/property/soak.sh

# One at a time, since the times count.
.PHONY: soak
soak: all $(check_LIBRARIES)
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)
	@$(AM_TESTS_ENVIRONMENT) status=0; for script in $(soak_tests); do \
	    echo "=== $$script"; \
	    SOAK=1 bash '$(abs_top_srcdir)'/$$script || test $$? = 77 || status=1; \
	done; exit $$status
