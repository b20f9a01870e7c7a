# Pages for families of calls, which calls.awk completes from mpi.h.
call_pages = \
	man/MPI_Abi_get_version.3 \
	man/MPI_Bcast.3 \
	man/MPI_Buffer_attach.3 \
	man/MPI_Cart_create.3 \
	man/MPI_Comm_get_attr.3 \
	man/MPI_Comm_rank.3 \
	man/MPI_Comm_spawn.3 \
	man/MPI_Error_string.3 \
	man/MPI_File_open.3 \
	man/MPI_Info_create.3 \
	man/MPI_Init.3 \
	man/MPI_Psend_init.3 \
	man/MPI_Reduce.3 \
	man/MPI_Send.3 \
	man/MPI_Session_init.3 \
	man/MPI_T_init_thread.3 \
	man/MPI_Type_commit.3 \
	man/MPI_Type_struct.3 \
	man/MPI_Wait.3 \
	man/MPI_Win_create.3
man_MANS = $(call_pages)
EXTRA_DIST += man/calls.awk $(call_pages:.3=.mdoc)
CLEANFILES += $(call_pages)

SUFFIXES = .mdoc .3
$(call_pages): include/mpi.h man/calls.awk
.mdoc.3:
	$(AM_V_GEN)$(MKDIR_P) man && \
	    $(AWK) -f $(srcdir)/man/calls.awk $(srcdir)/include/mpi.h $< >$@.new && mv $@.new $@

# Every name in a page's NAME section leads to that page. This sets $link, and $target within mandir.
for_each_man_link = for page in $(man_MANS) $(dist_man_MANS); do \
	    test -f $$page || page=$(srcdir)/$$page; section=$${page\#\#*.}; \
	    target=man$$section/$${page\#\#*/}; \
	    for name in $$($(SED) -n 's/^\.Nm \([^ ]*\).*/\1/p; /^\.Nd/q' $$page); do \
	        link="$(DESTDIR)$(mandir)/man$$section/$$name.$$section";

# The test spares the page's own name and, where file names ignore case, mpiCC.1.
install-data-hook:
	$(AM_V_at)umask 022; $(for_each_man_link) \
	    test "$$link" -ef "$(DESTDIR)$(mandir)/$$target" || \
	        { rm -f "$$link" && echo ".so $$target" >"$$link"; } || exit; \
	done; done

uninstall-local: $(call_pages)
	$(AM_V_at)$(for_each_man_link) rm -f "$$link"; done; done
