#include "cuda/driver.h"

#include <dlfcn.h>

struct cuda_driver cuda;

#define TABLE_ENTRY(name, ...) {#name, (void **)&cuda.name},
static const struct {
    const char *name;
    void **place;
} entries[] = {CUDA_FUNCTIONS(TABLE_ENTRY)};

static int fill_table(void *library)
{
    cuda_lookup *look_up = (cuda_lookup *)dlsym(library, CUDA_LOOKUP_SYMBOL);
    if (!look_up)
        return error_set(MPI_ERR_OTHER, "the CUDA driver is older than CUDA %d",
                         CUDA_ABI_VERSION / 1000);
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        cuda_result result = look_up(entries[i].name, entries[i].place, CUDA_ABI_VERSION,
                                     CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL);
        if (result == CUDA_ERROR_STUB_LIBRARY)
            return cuda_explain("cuGetProcAddress", result);
        if (result != CUDA_SUCCESS || !*entries[i].place)
            return error_set(MPI_ERR_OTHER, "the CUDA driver lacks %s", entries[i].name);
    }
    return MPI_SUCCESS;
}

int cuda_load(void)
{
    /* Never closed: the driver has threads of its own, and graphs may outlive MPI. */
    static void *library;
    static bool filled;
    if (likely(filled))
        return MPI_SUCCESS;
    if (!library)
        library = dlopen(CUDA_LIBRARY, RTLD_NOW);
    if (!library)
        return error_set(MPI_ERR_OTHER, "there is no CUDA driver (%s)", dlerror());
    int error = fill_table(library);
    filled = !error;
    return error;
}

int cuda_start(void)
{
    int error = cuda_load();
    return error ? error : CUDA_CALL(cuInit, 0);
}

int cuda_explain(const char *function, cuda_result result)
{
    if (result == CUDA_ERROR_STUB_LIBRARY)
        return error_set(MPI_ERR_OTHER,
                         "there is no CUDA driver (" CUDA_LIBRARY " is the toolkit's stub, which "
                         "is only for linking: take its folder out of LD_LIBRARY_PATH)");
    if (result == CUDA_ERROR_NO_DEVICE)
        return error_set(MPI_ERR_OTHER, "there is no CUDA device (none is installed, or "
                                        "CUDA_VISIBLE_DEVICES hides them all)");
    const char *name = NULL;
    const char *text = NULL;
    cuda.cuGetErrorName(result, &name);
    cuda.cuGetErrorString(result, &text);
    return error_set(result == CUDA_ERROR_OUT_OF_MEMORY ? MPI_ERR_NO_MEM : MPI_ERR_OTHER,
                     "%s failed: %s (%s, %u)", function, text ? text : "no cause is known",
                     name ? name : "error", result);
}
