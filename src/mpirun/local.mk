bin_PROGRAMS += bin/mpirun
bin_mpirun_SOURCES = \
	src/mpirun/main.c \
	src/mpirun/server.c src/mpirun/server.h \
	src/mpirun/util.c src/mpirun/util.h
bin_mpirun_CPPFLAGS = $(AM_CPPFLAGS) $(PMIX_CFLAGS) $(HWLOC_CFLAGS)
bin_mpirun_LDFLAGS = -pthread
bin_mpirun_LDADD = $(PMIX_LIBS) $(HWLOC_LIBS)

# The programs' other names, each as NAME:PROGRAM.
program_links = mpiexec:mpirun mpicxx:mpicc mpic++:mpicc mpiCC:mpicc
link_programs = for link in $(program_links); do \
	    rm -f "$${link%:*}" && $(LN_S) "$${link\#*:}" "$${link%:*}" || exit; \
	done

all-local: bin/mpirun$(EXEEXT) bin/mpicc$(EXEEXT)
	$(AM_V_at)cd bin && $(link_programs)

clean-local:
	for link in $(program_links); do rm -f "bin/$${link%:*}"; done

install-exec-hook:
	cd "$(DESTDIR)$(bindir)" && $(link_programs)

uninstall-hook:
	for link in $(program_links); do rm -f "$(DESTDIR)$(bindir)/$${link%:*}"; done
