/* The text of the kernels that kernels.h describes. The driver compiles it for the GPU at hand. */
#pragma once

extern const char cuda_ptx[];
