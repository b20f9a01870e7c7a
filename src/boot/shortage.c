#include "boot/shortage.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/compiler.h"

#define START_UP_FILES 16
#define START_UP_MEMORY (64 * MIB) /* of addresses: threads' stacks, and room for their heaps */

static const char no_files[] = ". Too many files are open; see `ulimit -n`.";
static const char no_memory[] = ". Memory has run out; see `ulimit -v` and the container's limit.";
static const char no_shm[] = ". Give /dev/shm more room (Docker: --shm-size).";
static const char no_threads[] =
    ". There are too many processes, or there is no memory for another; "
    "see `ulimit -u`, `ulimit -v` and the container's limits.";

const char *shortage_advice(const char *message)
{
    static const struct {
        const char *sign, *advice;
    } signs[] = {
        {"Too many open files", no_files},
        {"maximal number of files", no_files},
        {"Not enough memory to write", no_shm},
        {") failed: No space left", no_shm},
        {"receive FIFO", no_shm},
        {"mm_recv_desc", no_shm},
        {"Cannot allocate memory", no_memory},
        {"Out of memory", no_memory},
        {"failed to allocate", no_memory},
        {"Resource temporarily unavailable", no_threads},
        {"pthread_create", no_threads},
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strcasestr(message, signs[i].sign))
            return signs[i].advice;
    return "";
}

static bool can_open_files(void)
{
    int files[START_UP_FILES], count = 0;
    while (count < START_UP_FILES && (files[count] = open("/", O_PATH | O_CLOEXEC)) >= 0)
        count++;
    for (int i = 0; i < count; i++)
        close(files[i]);
    return count == START_UP_FILES;
}

static bool can_map_memory(void)
{
    void *memory = mmap(NULL, START_UP_MEMORY, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED && munmap(memory, START_UP_MEMORY) == 0;
}

static void *do_nothing(void *unused)
{
    return unused;
}

static bool can_start_thread(void)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, do_nothing, NULL) == 0 && pthread_join(thread, NULL) == 0;
}

const char *shortage_probe_room(void)
{
    if (!can_open_files())
        return no_files;
    return can_map_memory() ? "" : no_memory;
}

const char *shortage_probe(void)
{
    const char *advice = shortage_probe_room();
    return *advice || can_start_thread() ? advice : no_threads;
}
