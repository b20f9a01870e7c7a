TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export BUILD_DIR='$(abs_top_builddir)' SOURCE_DIR='$(abs_top_srcdir)';

# Test programs run from the build tree, as real executables and not libtool's wrapper scripts.
AM_LDFLAGS = -no-install
LDADD = libmpi-lite.la
