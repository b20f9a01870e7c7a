check_PROGRAMS += examples/halo examples/hello examples/pi examples/ring examples/showrank \
	examples/workers
EXTRA_DIST += examples/jacobi.cu
