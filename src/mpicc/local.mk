dist_man_MANS += man/mpicc.1
bin_PROGRAMS += bin/mpicc
bin_mpicc_SOURCES = src/mpicc/mpicc.c src/mpirun/util.c src/mpirun/util.h src/boot/shortage.c
bin_mpicc_LDFLAGS =
bin_mpicc_LDADD =

# Checked on every run of make, so that `make install prefix=...` installs a true mpicc.
src/mpicc/mpicc.$(OBJEXT): src/mpicc/install-paths.h
src/mpicc/install-paths.h: FORCE
	$(AM_V_at)$(MKDIR_P) src/mpicc
	$(AM_V_at)printf '#define %s "%s"\n' INCLUDEDIR '$(includedir)' LIBDIR '$(libdir)' \
	    ABI_LIBDIR '$(abi_libdir)' >$@.new
	$(AM_V_at)if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
FORCE:
CLEANFILES += src/mpicc/install-paths.h
