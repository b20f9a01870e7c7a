#include "boot/host.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory_file.h"
#include "boot/cpu_quota.h"
#include "boot/identity.h"
#include "boot/job.h"
#include "boot/shortage.h"

/* The path of the memory, a newline, and the leader's identity. Every version must keep this. */
#define LEADER_KEY "mpi-lite.leader"

struct header {
    pthread_barrier_t barrier;
    pthread_mutex_t lock;
    cpu_set_t cpus; /* the union of the ranks' affinity masks */
    int cpu_quota;
    struct host facts;
};

struct host host;

static int file = -1;
static off_t file_size;
static struct header *header;
static struct {
    void *start;
    size_t size;
} mappings[12];
static size_t mapping_count;

/* The last `size` bytes of the file, which are whole pages. */
static void *map_end(size_t size, int protection)
{
    /* Unlike ftruncate, this never shrinks the file under a rank that is further ahead. */
    int failed = fallocate(file, 0, file_size - 1, 1);
    void *start = failed ? MAP_FAILED
                         : mmap(NULL, size, protection, MAP_SHARED, file, file_size - (off_t)size);
    if (start == MAP_FAILED)
        error_fatal("cannot map %zu bytes of shared memory: %s%s", size, strerror(errno),
                    shortage_advice(strerror(errno)));
    madvise(start, size, MADV_DONTDUMP);

    assert(mapping_count < COUNT_OF(mappings));
    mappings[mapping_count].start = start;
    mappings[mapping_count++].size = size;
    return start;
}

void *host_share(size_t size)
{
    size = ROUND_UP(size, (size_t)getpagesize());
    file_size += (off_t)size;
    if (file_size > memory_file_limit())
        error_fatal(
            "the limit on file size (ulimit -f) leaves too little shared memory for %d ranks",
            job.local_size);
    return map_end(size, PROT_READ | PROT_WRITE);
}

const void *host_view_again(void)
{
    return map_end(mappings[mapping_count - 1].size, PROT_READ);
}

static void init_synchronization(void)
{
    pthread_barrierattr_t barrier;
    pthread_barrierattr_init(&barrier);
    pthread_barrierattr_setpshared(&barrier, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&header->barrier, &barrier, job.local_size);

    pthread_mutexattr_t lock;
    pthread_mutexattr_init(&lock);
    pthread_mutexattr_setpshared(&lock, PTHREAD_PROCESS_SHARED);
    /* Ranks that make a communicator all come at once, and leave sooner than a sleeper wakes. */
    pthread_mutexattr_settype(&lock, PTHREAD_MUTEX_ADAPTIVE_NP);
    pthread_mutex_init(&header->lock, &lock);
}

void host_offer(void)
{
    if (job.local_rank != 0)
        return;
    file = memory_file_create("mpi-lite", 0);
    if (file < 0)
        error_fatal("cannot create shared memory: %s", strerror(errno));
    header = host_share(sizeof *header);
    init_synchronization();

    struct statvfs shm;
    if (statvfs("/dev/shm", &shm) == 0)
        header->facts.shm_free = (int64_t)(shm.f_bavail * shm.f_frsize);
    header->facts.start_time = clock_nanoseconds();
    header->cpu_quota = job.local_size > 1 ? cpu_quota("") : CPU_QUOTA_NONE;
    header->facts.share_limit = memory_file_limit();

    char *identity = identity_describe(), *offer;
    if (asprintf(&offer, MEMORY_FILE_PATH "\n%s", getpid(), file, identity) < 0)
        error_fatal("out of memory: cannot describe this rank");
    job_publish(LEADER_KEY, offer, strlen(offer) + 1);
    free(offer);
    free(identity);
}

/* Returns the path of that leader's memory, for the caller to free. */
static char *agree_with(int leader)
{
    char *path = job_lookup(leader, LEADER_KEY), *identity = path;
    strsep(&identity, "\n");
    identity_require(leader, identity ? identity : "");
    return path;
}

static void open_leaders_memory(void)
{
    char *path = agree_with(job.local_ranks[0]);
    file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        error_fatal("cannot open the shared memory of rank %d, %s: %s", job.local_ranks[0], path,
                    strerror(errno));
    free(path);
    header = host_share(sizeof *header);
}

void host_attach(bool threaded)
{
    if (job.local_rank != 0)
        open_leaders_memory();
    else if (job.rank != 0)
        free(agree_with(0));

    cpu_set_t mine;
    if (sched_getaffinity(0, sizeof mine, &mine) != 0)
        memset(&mine, 0xff, sizeof mine); /* the machine has more CPUs than the set holds */
    host_lock();
    CPU_OR(&header->cpus, &header->cpus, &mine);
    header->facts.threaded |= threaded;
    host = header->facts;
    host_unlock();
}

static int home_cpu(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 0;
    int cpu = 0;
    for (int turn = job.local_rank % CPU_COUNT(&allowed); !CPU_ISSET(cpu, &allowed) || turn--;)
        cpu++;
    return cpu;
}

void host_go_home(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || !CPU_ISSET(host.home_cpu, &allowed))
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(host.home_cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

void host_start(void)
{
    host_barrier();
    host.home_cpu = home_cpu();
    if (job.local_size > 1)
        host_go_home();
    close(file);
    host.threaded = header->facts.threaded;
    host.cores = MIN(CPU_COUNT(&header->cpus), header->cpu_quota);
    host.crowded = job.local_size > host.cores;
}

void host_barrier(void)
{
    pthread_barrier_wait(&header->barrier);
}

void host_lock(void)
{
    pthread_mutex_lock(&header->lock);
}

void host_unlock(void)
{
    pthread_mutex_unlock(&header->lock);
}

void host_detach(void)
{
    while (mapping_count--)
        munmap(mappings[mapping_count].start, mappings[mapping_count].size);
}
