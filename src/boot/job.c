#include "boot/job.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <pmix.h>

#include "base/error.h"
#include "base/memory.h"
#include "boot/shortage.h"

/* mpirun names its jobs so, and prints the message of an abort after all other output. */
#define OWN_NAMESPACE_PREFIX "mpi-lite-"
#define JOINED_VARIABLE "MPI_LITE_JOINED"
#define SECONDS_TO_AWAIT_KILL 5

struct job job;

static pmix_proc_t self;
static bool connected;

static void require(pmix_status_t status, const char *action)
{
    if (status != PMIX_SUCCESS)
        error_fatal("cannot %s: PMIx reports %s%s", action, PMIx_Error_string(status),
                    shortage_probe());
}

/* Launchers that we cannot join, and the variable in which each gives the size of its job. */
static void refuse_foreign_launcher(void)
{
    static const struct {
        const char *size_variable;
        const char *launcher;
        const char *cure;
    } foreign[] = {
        {"SLURM_STEP_NUM_TASKS", "srun without PMIx", "srun --mpi=pmix"},
        {"PMI_SIZE", "a launcher that speaks PMI, such as MPICH's Hydra", "mpi-lite's mpirun"},
        {"OMPI_COMM_WORLD_SIZE", "an Open MPI launcher without PMIx", "mpi-lite's mpirun"},
    };
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        const char *size = getenv(foreign[i].size_variable);
        if (size && strtol(size, NULL, 10) > 1)
            error_fatal("cannot join this job of %s ranks, started by %s. Use %s.", size,
                        foreign[i].launcher, foreign[i].cure);
    }
}

/* Without the launcher's help, every rank that meets the same error would report it. */
static void abort_job(int status, const char *message)
{
    if (strncmp(self.nspace, OWN_NAMESPACE_PREFIX, strlen(OWN_NAMESPACE_PREFIX)) != 0)
        fprintf(stderr, "%s\n", message);
    if (PMIx_Abort(status, message, NULL, 0) != PMIX_SUCCESS)
        return;
    sleep(SECONDS_TO_AWAIT_KILL);
    _exit(status);
}

/* NULL if there is no such value. Asking the server for one that is missing takes seconds. */
static pmix_value_t *get(pmix_rank_t rank, const char *key, bool may_ask_server)
{
    pmix_proc_t owner = self;
    owner.rank = rank;
    pmix_info_t optional;
    bool yes = true;
    PMIX_INFO_LOAD(&optional, PMIX_OPTIONAL, &yes, PMIX_BOOL);
    pmix_value_t *value = NULL;
    return PMIx_Get(&owner, key, may_ask_server ? NULL : &optional, !may_ask_server, &value) ==
                   PMIX_SUCCESS
               ? value
               : NULL;
}

static void release(pmix_value_t *value)
{
    PMIX_VALUE_RELEASE(value);
}

static int get_number(pmix_rank_t rank, const char *key, int if_missing)
{
    pmix_value_t *value = get(rank, key, false);
    if (!value)
        return if_missing;
    int number = (int)value->data.uint32; /* the type of every key that we ask for */
    release(value);
    return number;
}

static int compare_ranks(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* Returns whether this rank is among them. */
static bool add_listed_peers(void)
{
    pmix_value_t *peers = get(PMIX_RANK_WILDCARD, PMIX_LOCAL_PEERS, true);
    if (!peers)
        return false;
    bool has_self = false;
    char *rest = NULL;
    for (char *item = strtok_r(peers->data.string, ",", &rest); item && job.local_size < job.size;
         item = strtok_r(NULL, ",", &rest)) {
        int rank = (int)strtol(item, NULL, 10);
        job.local_ranks[job.local_size++] = rank;
        has_self |= rank == job.rank;
    }
    release(peers);
    return has_self;
}

static pmix_value_t *host_name_of(int rank)
{
    pmix_value_t *name = get(rank, PMIX_HOSTNAME, true);
    if (!name)
        error_fatal("the launcher does not say which ranks share this host");
    return name;
}

static void add_peers_by_host_name(void)
{
    pmix_value_t *ours = host_name_of(job.rank);
    for (int rank = 0; rank < job.size; rank++) {
        pmix_value_t *theirs = host_name_of(rank);
        if (strcmp(ours->data.string, theirs->data.string) == 0)
            job.local_ranks[job.local_size++] = rank;
        release(theirs);
    }
    release(ours);
}

static void read_local_ranks(void)
{
    job.local_ranks = memory_alloc(job.size, sizeof(int));
    /* Under orterun, PMIx 6.1 gives another host's list if rank 0 is not on the launcher's host. */
    if (!add_listed_peers()) {
        job.local_size = 0;
        add_peers_by_host_name();
    }
    qsort(job.local_ranks, job.local_size, sizeof(int), compare_ranks);
    job.local_rank = job_local_rank_of(job.rank);
}

bool job_was_launched(void)
{
    return getenv("PMIX_NAMESPACE");
}

/* An MPI program that a rank starts with system() inherits its variables, but is not that rank. */
static bool is_child_of_rank(void)
{
    const char *joined = getenv(JOINED_VARIABLE);
    const char *namespace = getenv("PMIX_NAMESPACE");
    return joined && namespace && strcmp(joined, namespace) == 0;
}

static void run_alone(void)
{
    job = (struct job){.size = 1, .universe_size = 1, .local_size = 1};
    job.local_ranks = memory_zeroed(1, sizeof(int));
    error_set_rank(0);
}

/* The probe can miss a shortage of threads, since other ranks that fail leave room. */
[[noreturn]] static void refuse_to_join(pmix_status_t status)
{
    const char *shortage = shortage_probe();
    if (status == PMIX_ERROR && !*shortage)
        error_fatal("cannot start PMIx, which gives no cause. It fails so if it cannot start a "
                    "thread; see `ulimit -u` and the container's limits.");
    error_fatal("cannot reach the launcher that started this process: PMIx reports %s%s",
                PMIx_Error_string(status), shortage);
}

void job_join(void)
{
    /* PMIx_Init fails alike with no server and with a broken one, so it cannot be the test. */
    if (!job_was_launched())
        refuse_foreign_launcher();
    if (!job_was_launched() || is_child_of_rank()) {
        run_alone();
        return;
    }
    const char *shortage = shortage_probe_room();
    if (*shortage)
        error_fatal("cannot reach the launcher%s", shortage);
    pmix_status_t status = PMIx_Init(&self, NULL, 0);
    if (status != PMIX_SUCCESS)
        refuse_to_join(status);
    connected = true;
    setenv(JOINED_VARIABLE, self.nspace, true);
    job.rank = (int)self.rank;
    error_set_rank(job.rank);
    error_set_fatal_hook(abort_job);

    job.size = get_number(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, 0);
    if (job.size <= job.rank)
        error_fatal("the launcher does not give the size of the job");
    job.universe_size = get_number(PMIX_RANK_WILDCARD, PMIX_UNIV_SIZE, job.size);
    job.appnum = get_number(self.rank, PMIX_APPNUM, 0);
    read_local_ranks();
}

void job_leave(void)
{
    error_set_fatal_hook(NULL);
    if (connected)
        PMIx_Finalize(NULL, 0);
    connected = false;
    free(job.local_ranks);
    job.local_ranks = NULL;
}

int job_search_local_ranks(int rank)
{
    const int *found = bsearch(&rank, job.local_ranks, job.local_size, sizeof rank, compare_ranks);
    return found ? (int)(found - job.local_ranks) : -1;
}

void job_publish(const char *key, const void *data, size_t size)
{
    if (job.size == 1)
        return;
    pmix_value_t value = {.type = PMIX_BYTE_OBJECT, .data.bo = {(char *)data, size}};
    require(PMIx_Put(PMIX_GLOBAL, key, &value), "publish this rank's details through PMIx");
}

void job_exchange(void)
{
    if (job.size == 1)
        return;
    pmix_info_t collect;
    bool yes = true;
    PMIX_INFO_LOAD(&collect, PMIX_COLLECT_DATA, &yes, PMIX_BOOL);
    require(PMIx_Commit(), "publish this rank's details through PMIx");
    require(PMIx_Fence(NULL, 0, &collect, 1), "meet the other ranks in MPI_Init");
}

void *job_lookup(int rank, const char *key)
{
    pmix_value_t *value = get(rank, key, true);
    if (!value)
        error_fatal("rank %d does not run " PACKAGE_STRING " as this rank does", rank);
    void *copy = memory_copy(value->data.bo.bytes, value->data.bo.size, 1);
    release(value);
    return copy;
}

static void set_flag(pmix_status_t status, void *flag)
{
    (void)status; /* a failed barrier means a dying job, which the launcher reports */
    atomic_store((atomic_bool *)flag, true);
}

void job_barrier(void (*meanwhile)(void))
{
    atomic_bool done = false;
    if (PMIx_Fence_nb(NULL, 0, NULL, 0, set_flag, &done) != PMIX_SUCCESS)
        return;
    while (!atomic_load(&done))
        meanwhile();
}

const char *job_pmix_version(void)
{
    return PMIx_Get_version();
}
