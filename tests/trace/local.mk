trace_tests = \
	tests/trace/hosts.sh \
	tests/trace/profile.sh \
	tests/trace/timeline.sh
TESTS += $(trace_tests)

# Not a part of `make check`: it needs Chromium and Node.js.
browser_tests = tests/trace/browser.sh
EXTRA_DIST += $(trace_tests) $(browser_tests) tests/trace/browser.mjs tests/trace/chromium.mjs \
	tests/trace/lib.sh tests/trace/scenes.c

# Built as a student would, whatever CFLAGS says: the tests look at lines.
check_SCRIPTS = tests/trace/scenes
CLEANFILES += tests/trace/scenes
tests/trace/scenes: tests/trace/scenes.c tests/diagnose/scenes.h libmpi-lite.la
	$(AM_V_at)$(MKDIR_P) tests/trace
	$(AM_V_CC)$(CC) -g -I$(abs_top_srcdir)/include $(abs_top_srcdir)/$@.c -o $@ -pthread \
	    $(LDFLAGS) -L.libs -Wl,-rpath,$(abs_top_builddir)/.libs -lmpi-lite
