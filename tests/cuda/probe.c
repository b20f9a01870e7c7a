/* Succeeds if there is a CUDA device, and otherwise prints why not. */
#include <stdio.h>
#include <stdlib.h>

#include "cuda/driver.h"

int main(void)
{
    if (cuda_start() == MPI_SUCCESS)
        return EXIT_SUCCESS;
    puts(error_description());
    return EXIT_FAILURE;
}
