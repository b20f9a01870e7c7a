diagnose_tests = \
	tests/diagnose/check_mode.sh \
	tests/diagnose/deadlocks.sh \
	tests/diagnose/errors.sh \
	tests/diagnose/innocence.sh \
	tests/diagnose/signals.sh
TESTS += $(diagnose_tests)
EXTRA_DIST += $(diagnose_tests) tests/diagnose/lib.sh tests/diagnose/scenes.h \
	tests/diagnose/innocent.c tests/diagnose/mistakes.c

# Built as a student would, whatever CFLAGS says: the tests look at lines, frames and variables.
diagnose_programs = tests/diagnose/innocent tests/diagnose/mistakes
check_DATA = $(diagnose_programs)
CLEANFILES += $(diagnose_programs)
$(diagnose_programs): tests/diagnose/innocent.c tests/diagnose/mistakes.c tests/diagnose/scenes.h \
		libmpi-lite.la
	$(AM_V_at)$(MKDIR_P) tests/diagnose
	$(AM_V_CC)$(CC) -g -w -I$(abs_top_srcdir)/include $(abs_top_srcdir)/$@.c -o $@ -pthread \
	    $(LDFLAGS) -L.libs -Wl,-rpath,$(abs_top_builddir)/.libs -lmpi-lite
