check_PROGRAMS += tests/load/doomed tests/load/workload

load_tests = \
	tests/load/exhaustion.sh \
	tests/load/floods.sh \
	tests/load/kills.sh \
	tests/load/refusals.sh \
	tests/load/sizes.sh
TESTS += $(load_tests)
EXTRA_DIST += $(load_tests) tests/load/lib.sh
