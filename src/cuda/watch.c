/*
 * The dynamic linker keeps the loaded libraries in a list, and only ever adds to its end. So if
 * library L is in the list and the driver is not, the driver cannot be loaded while L's link to the
 * next is NULL. That link is the flag that the fast path reads, and the linker itself raises it.
 *
 * - We hold a reference to L, so no dlclose() can free the link under us. The price: if the program
 *   closes L, it stays mapped until another library is loaded, which POSIX allows.
 * - We look for the driver after taking hold of L, so one loaded at any moment is either found or
 *   comes after L.
 * - Another thread may be writing the link as we read it. But whoever passes us CUDA memory got it
 *   after the driver was loaded, so that write happened before the call.
 */
#include "cuda/watch.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* A link that is never NULL: for before the first look, and for good once the driver is found. */
static struct link_map any_library;
static struct link_map *const raised = &any_library;

struct link_map *const *cuda_watched_link = &raised;

static int copy_name(struct dl_phdr_info *library, size_t, void *name)
{
    snprintf(name, PATH_MAX, "%s", library->dlpi_name);
    return 0;
}

/* It may have been opened as libcuda.so, or by its full version. */
static int is_driver(struct dl_phdr_info *library, size_t, void *)
{
    return strncmp(basename(library->dlpi_name), "libcuda.so", strlen("libcuda.so")) == 0;
}

/* If another thread unloads it first, the flag stays raised and the next call tries again. */
static void watch_last_library(void)
{
    static void *held;
    cuda_watched_link = &raised;
    if (held)
        dlclose(held);

    char name[PATH_MAX];
    struct link_map *last;
    dl_iterate_phdr(copy_name, name);
    held = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (held && dlinfo(held, RTLD_DI_LINKMAP, &last) == 0)
        cuda_watched_link = &last->l_next;
}

bool cuda_is_loaded(void)
{
    static bool found;
    if (found || !cuda_may_be_loaded())
        return found;
    watch_last_library();
    found = dl_iterate_phdr(is_driver, NULL);
    if (found)
        cuda_watched_link = &raised;
    return found;
}
