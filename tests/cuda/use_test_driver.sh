# shellcheck shell=bash
# Makes programs find the test driver, whatever GPUs the machine has.
export LD_LIBRARY_PATH=$BUILD_DIR/tests/cuda/driver/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
unset CUDA_VISIBLE_DEVICES CUDA_DEVICE_MAX_CONNECTIONS
