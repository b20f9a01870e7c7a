check_PROGRAMS += tests/launch/actor

launch_tests = \
	tests/launch/binding.sh \
	tests/launch/hosts.sh \
	tests/launch/hydra.sh \
	tests/launch/isolated.sh \
	tests/launch/mpicc.sh \
	tests/launch/options.sh \
	tests/launch/orterun.sh \
	tests/launch/output.sh \
	tests/launch/prterun.sh \
	tests/launch/quota.sh \
	tests/launch/signals.sh \
	tests/launch/srun.sh \
	tests/launch/status.sh \
	tests/launch/surroundings.sh \
	tests/launch/terminal.sh
TESTS += $(launch_tests)
EXTRA_DIST += $(launch_tests) \
	examples/ring.c \
	tests/launch/any-runtime.sh \
	tests/launch/cluster.sh \
	tests/launch/installcheck.sh \
	tests/launch/lib.sh \
	tests/launch/whose.c

installcheck-local:
	$(AM_TESTS_ENVIRONMENT) BINDIR='$(bindir)' MANDIR='$(mandir)' PKGCONFIGDIR='$(pkgconfigdir)' \
	    bash '$(abs_top_srcdir)/tests/launch/installcheck.sh'
