bin_mpirun_SOURCES += \
	src/mpirun/timeline/page.c src/mpirun/timeline/page.h \
	src/mpirun/timeline/profile.c src/mpirun/timeline/profile.h \
	src/mpirun/timeline/run.c src/mpirun/timeline/run.h \
	src/mpirun/timeline/timeline.c src/mpirun/timeline/timeline.h \
	src/mpirun/timeline/trace_event.c src/mpirun/timeline/trace_event.h \
	src/base/debuginfo.c

# The page, its style, and then its modules, each after those that it imports.
viewer = \
	src/mpirun/timeline/viewer/page.html \
	src/mpirun/timeline/viewer/style.css \
	src/mpirun/timeline/viewer/format.js \
	src/mpirun/timeline/viewer/data.js \
	src/mpirun/timeline/viewer/view.js \
	src/mpirun/timeline/viewer/lanes.js \
	src/mpirun/timeline/viewer/links.js \
	src/mpirun/timeline/viewer/frame.js \
	src/mpirun/timeline/viewer/details.js \
	src/mpirun/timeline/viewer/summary.js \
	src/mpirun/timeline/viewer/main.js
assemble = src/mpirun/timeline/assemble
EXTRA_DIST += $(viewer) $(assemble)
CLEANFILES += src/mpirun/page.html

src/mpirun/timeline/bin_mpirun-page.$(OBJEXT): src/mpirun/page.html
src/mpirun/page.html: $(assemble) $(viewer)
	$(AM_V_at)$(MKDIR_P) src/mpirun
	$(AM_V_GEN)(cd $(srcdir) && bash $(assemble) $(viewer)) >$@.new && mv $@.new $@

include tests/trace/local.mk
