/* The arithmetic of MPI_Dims_create. */
#pragma once

/* Replaces the zeros in `dims` with factors of `product`, as even as can be and largest first. */
void dims_fill(int product, int ndims, int *dims);
