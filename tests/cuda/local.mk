TEST_EXTENSIONS += .gpu
GPU_LOG_COMPILER = $(top_srcdir)/tests/cuda/run
AM_TESTS_ENVIRONMENT += export GPU_TESTS='$(gpu_tests)';

# The test driver. Without -rpath, libtool would not make a shared library that is not installed.
check_LTLIBRARIES = tests/cuda/driver/libcuda.la
tests_cuda_driver_libcuda_la_LDFLAGS = -module -rpath /nowhere -version-info 1 -Wl,-Bsymbolic
tests_cuda_driver_libcuda_la_LIBADD = -lpthread
tests_cuda_driver_libcuda_la_SOURCES = \
	tests/cuda/driver/capture.c tests/cuda/driver/device.c tests/cuda/driver/driver.h \
	tests/cuda/driver/entry.c tests/cuda/driver/graph.c tests/cuda/driver/kernel.c \
	tests/cuda/driver/kernel.h tests/cuda/driver/memory.c tests/cuda/driver/module.c \
	tests/cuda/driver/operations.c tests/cuda/driver/queue.c tests/cuda/driver/stream.c

libtest_a_SOURCES += \
	tests/cuda/abi.h tests/cuda/add_kernel.h tests/cuda/gpu_test.c tests/cuda/gpu_test.h
LDADD += -ldl

# MPI programs like those of tests/mpi, which run on the test driver and on a real GPU alike.
gpu_tests = \
	tests/cuda/combine.gpu \
	tests/cuda/crates.gpu \
	tests/cuda/device_buffers.gpu \
	tests/cuda/driver_rules.gpu \
	tests/cuda/enqueue.gpu \
	tests/cuda/graphs.gpu \
	tests/cuda/pinning.gpu \
	tests/cuda/placement.gpu \
	tests/cuda/pointers.gpu \
	tests/cuda/sweep.gpu

# Some also call the layers below api/, which the shared library hides.
whole_library = libtest.a $(am_libmpi_lite_la_OBJECTS) libcore.la
tests_cuda_combine_gpu_LDADD = $(whole_library)
tests_cuda_placement_gpu_LDADD = $(whole_library)
tests_cuda_pointers_gpu_LDADD = $(whole_library)
tests_cuda_sweep_gpu_LDADD = $(whole_library)
tests_cuda_probe_LDADD = libcore.la

cuda_scripts = \
	tests/cuda/devices.sh \
	tests/cuda/real_gpu.sh \
	tests/cuda/toolkit.sh

check_PROGRAMS += $(gpu_tests) tests/cuda/chooser tests/cuda/probe
program_tests += $(gpu_tests)
TESTS += $(cuda_scripts)
EXTRA_DIST += $(cuda_scripts) tests/cuda/run tests/cuda/stream_test.h tests/cuda/use_test_driver.sh
