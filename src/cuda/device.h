/* The GPUs that this process sees. Each call here starts CUDA. */
#pragma once

#include "cuda/driver.h"

struct cuda_device {
    struct cuda_uuid uuid; /* ordinals differ between processes, and this does not */
    int mode;              /* a CU_COMPUTEMODE_ */
    bool under_mps;
};

int cuda_device_count(int *count);
int cuda_device_describe(int ordinal, struct cuda_device *device);

/* The current context, or else one that the program has made, or else a new one. */
int cuda_any_context(cuda_context *context);
