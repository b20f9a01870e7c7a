trace_tests = \
	tests/trace/hosts.sh \
	tests/trace/profile.sh \
	tests/trace/timeline.sh
TESTS += $(trace_tests)

# Not a part of `make check`: the first needs Chromium and Node.js, and the second `make install`.
user_tests = tests/trace/browser.sh tests/trace/manual.sh
EXTRA_DIST += $(trace_tests) $(user_tests) tests/trace/browser.mjs tests/trace/chromium.mjs \
	tests/trace/lib.sh tests/trace/scenes.c examples/rod.c bench/frames.mjs bench/profile-cost

# Built as a student would, whatever CFLAGS says: the tests look at lines.
check_SCRIPTS = tests/trace/scenes
CLEANFILES += tests/trace/scenes
tests/trace/scenes: tests/trace/scenes.c tests/diagnose/scenes.h libmpi-lite.la
	$(AM_V_at)$(MKDIR_P) tests/trace
	$(AM_V_CC)$(CC) -g -I$(abs_top_srcdir)/include $(abs_top_srcdir)/$@.c -o $@ -pthread \
	    $(LDFLAGS) -L.libs -Wl,-rpath,$(abs_top_builddir)/.libs -lmpi-lite
