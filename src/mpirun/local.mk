dist_man_MANS += man/mpirun.1
bin_PROGRAMS += bin/mpirun
bin_mpirun_SOURCES = \
	src/mpirun/abi.c src/mpirun/abi.h \
	src/mpirun/answers.c src/mpirun/answers.h \
	src/mpirun/binding.c src/mpirun/binding.h \
	src/mpirun/children.c src/mpirun/children.h \
	src/mpirun/collector.c src/mpirun/collector.h \
	src/mpirun/courier.c src/mpirun/courier.h \
	src/mpirun/elf.c src/mpirun/elf.h \
	src/mpirun/environment.c src/mpirun/environment.h \
	src/mpirun/guard.c src/mpirun/guard.h \
	src/mpirun/handover.c src/mpirun/handover.h \
	src/mpirun/hosts.c src/mpirun/hosts.h \
	src/mpirun/launch.c src/mpirun/launch.h \
	src/mpirun/layout.c src/mpirun/layout.h \
	src/mpirun/leak_checkers.c src/mpirun/leak_checkers.h \
	src/mpirun/leftovers.c src/mpirun/leftovers.h \
	src/mpirun/options.c src/mpirun/options.h \
	src/mpirun/output.c src/mpirun/output.h \
	src/mpirun/process.c src/mpirun/process.h \
	src/mpirun/program.c src/mpirun/program.h \
	src/mpirun/recording.c src/mpirun/recording.h \
	src/mpirun/regroup.c src/mpirun/regroup.h \
	src/mpirun/server.c src/mpirun/server.h \
	src/mpirun/supervise.c src/mpirun/supervise.h \
	src/mpirun/util.c src/mpirun/util.h \
	src/mpirun/verdict.c src/mpirun/verdict.h \
	src/mpirun/wire.c src/mpirun/wire.h \
	src/mpirun/main.c src/base/text_file.c \
	src/boot/cpu_quota.c $(finding_sources) src/boot/shortage.c
bin_mpirun_CPPFLAGS = $(AM_CPPFLAGS) $(PMIX_CFLAGS) $(HWLOC_CFLAGS) $(LIBDW_CFLAGS) --embed-dir=.
bin_mpirun_LDFLAGS = -pthread
bin_mpirun_LDADD = $(PMIX_LIBS) $(HWLOC_LIBS) -ldl

include src/mpirun/timeline/local.mk

# The programs' other names, each as NAME:PROGRAM. Where file names ignore case, mpiCC is mpicc: so
# no such file is in the source tree, and a name that already leads to its program is left alone.
program_links = mpiexec:mpirun mpicxx:mpicc mpic++:mpicc mpiCC:mpicc mpicc_abi:mpicc mpicxx_abi:mpicc
for_each_link = for link in $(program_links); do name=$${link%:*} program=$${link\#*:};
link_programs = $(for_each_link) \
	    test $$name -ef $$program || { rm -f $$name && $(LN_S) $$program $$name; } || exit; \
	done

all-local: bin/mpirun$(EXEEXT) bin/mpicc$(EXEEXT)
	$(AM_V_at)cd bin && $(link_programs)

clean-local:
	$(for_each_link) rm -f bin/$$name; done

# The folder that mpirun has every rank search first. Its link leads to libmpi-lite, so that a
# process which asks for the library by both names gets one copy.
abi_libdir = $(libdir)/mpi-lite
abi_link = $(DESTDIR)$(abi_libdir)/libmpi_abi.so.1
src/mpirun/bin_mpirun-abi.$(OBJEXT): src/mpicc/install-paths.h

# Makefiles say -lmpi, which would otherwise find another MPI or none.
mpi_link = $(DESTDIR)$(libdir)/libmpi.so

install-exec-hook:
	cd "$(DESTDIR)$(bindir)" && $(link_programs)
	$(MKDIR_P) "$(DESTDIR)$(abi_libdir)"
	rm -f "$(abi_link)" && $(LN_S) ../libmpi-lite.so.0 "$(abi_link)"
	rm -f "$(mpi_link)" && $(LN_S) libmpi-lite.so "$(mpi_link)"

uninstall-hook:
	$(for_each_link) rm -f "$(DESTDIR)$(bindir)/$$name"; done
	rm -f "$(abi_link)" "$(mpi_link)"
