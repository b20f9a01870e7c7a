#include "mpirun/abi.h"

#include "mpirun/environment.h"
#include "src/mpicc/install-paths.h"

#include <string.h>

#define ABI_LIBRARY "libmpi_abi.so.1"

/* The libraries that the program names earlier must stay earlier, as must the user's own preloads:
 * they may be profilers, or a sanitizer's runtime. */
static void preload_if_needed(struct strings *environment, const struct strings *libraries)
{
    size_t place = 0;
    while (place < libraries->count && strcmp(libraries->items[place], ABI_LIBRARY) != 0)
        place++;
    if (place == libraries->count)
        return;
    for (size_t i = 0; i <= place; i++)
        environment_extend(environment, "LD_PRELOAD", "",
                           i < place ? libraries->items[i] : LIBDIR "/" ABI_LIBRARY);
}

void abi_provide_library(struct strings *environment, const struct linkage *linkage)
{
    /* For every program, since a script or a debugger may lead to one that needs it. The folder
     * holds no other library, so it changes nothing for the rest. */
    environment_extend(environment, "LD_LIBRARY_PATH", ABI_LIBDIR, "");

    /* DT_RPATH outranks LD_LIBRARY_PATH, and only a preloaded library outranks that. */
    if (linkage->has_rpath)
        preload_if_needed(environment, &linkage->libraries);
}
