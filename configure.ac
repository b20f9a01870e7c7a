AC_PREREQ([2.69])
AC_INIT([mpi-lite], [0.1.0])
AC_CONFIG_SRCDIR([mpi-lite.pc.in])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_LN_S
AC_PROG_SED
dnl Automake's and libtool's default, "cru", makes ar warn.
: ${ARFLAGS=cr} ${AR_FLAGS=cr}
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT([disable-static])

AC_MSG_CHECKING([whether $CC is GCC 16 or later])
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if __GNUC__ < 16
#error
#endif]])], [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])
    AC_MSG_ERROR([mpi-lite needs GCC 16 or later. Name it, as in CC=gcc-16.])])

AC_CHECK_SIZEOF([void *])
AS_IF([test "$ac_cv_sizeof_void_p" != 8], [AC_MSG_ERROR([mpi-lite needs a 64-bit machine])])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing (package pkg-config)])])
PKG_PROG_PKG_CONFIG

dnl NEED(VARIABLE, MODULE, NAME, PACKAGE): gathers what is missing, so that one run names it all.
AC_DEFUN([NEED], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing
  $3 (Debian and Ubuntu: $4)"])])
missing=
NEED([UCX], [ucx >= 1.13], [UCX 1.13 or later], [libucx-dev])
NEED([PMIX], [pmix >= 4.2], [PMIx 4.2 or later], [libpmix-dev])
NEED([HWLOC], [hwloc >= 2.4], [hwloc 2.4 or later], [libhwloc-dev])
NEED([LIBDW], [libdw >= 0.170], [elfutils' libdw], [libdw-dev])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these dependencies are missing:$missing
Install them, or add the folder of their .pc files to PKG_CONFIG_PATH.])])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no
    AC_MSG_WARN([Check is missing (Debian and Ubuntu: check); `make check' needs it])])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

dnl SPEED_FLAG(FLAG, [VARIABLE]): adds FLAG to SPEED_CFLAGS, or VARIABLE, if programs build with it.
AC_DEFUN([SPEED_FLAG], [AC_MSG_CHECKING([whether $CC takes $1])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $1"
    AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])],
        [AC_MSG_RESULT([yes]); m4_default([$2], [SPEED_CFLAGS])="$m4_default([$2], [SPEED_CFLAGS]) $1"], [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS])
SPEED_FLAG([-fopenmp-simd])
SPEED_FLAG([-fno-semantic-interposition])
SPEED_FLAG([-fno-plt])
dnl GCC otherwise clears small structs with "rep stos", which takes longer than a small collective.
SPEED_FLAG([-mstringop-strategy=libcall])
AC_SUBST([SPEED_CFLAGS])
SPEED_FLAG([-mgeneral-regs-only], [SCALAR_CFLAGS])
AC_SUBST([SCALAR_CFLAGS])

AC_CONFIG_FILES([Makefile mpi-lite.pc])
AC_OUTPUT
