# One Makefile for the whole tree; each folder describes itself in its local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(top_srcdir)/src
AM_CFLAGS = -std=c23 $(WARNING_CFLAGS)

bin_PROGRAMS =
check_PROGRAMS =
dist_man_MANS =
CLEANFILES =
EXTRA_DIST = README.md NEWS.md docs quickstart scripts
TESTS =

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = mpi-lite.pc

include src/local.mk
include src/backtrace/local.mk
include src/mpicc/local.mk
include src/mpirun/local.mk
include man/local.mk
include bench/local.mk
include examples/local.mk
include tests/local.mk
include tests/cuda/local.mk
include tests/launch/local.mk
include tests/load/local.mk
include tests/property/local.mk
