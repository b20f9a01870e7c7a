#include "mpirun/server.h"

#include "boot/shortage.h"
#include "mpirun/environment.h"

#include <fcntl.h>
#include <hwloc.h>
#include <inttypes.h>
#include <pmix.h>
#include <pmix_server.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* For the server and its clients alike. */
static char *const lean_settings[] = {
    "PMIX_MCA_gds=hash",        /* the other stores write files, which would outlive a SIGKILL */
    "PMIX_MCA_psec=native",     /* munge would need its daemon */
    "PMIX_MCA_pcompress=^zlib", /* a plug-in for every rank to load, to no gain on one host */
    "PMIX_MCA_pcompress_base_silence_warning=1",
};

static pmix_nspace_t job_name;
static int event_pipe[2];

static void check(pmix_status_t status, const char *action)
{
    if (status != PMIX_SUCCESS && status != PMIX_OPERATION_SUCCEEDED)
        die(STATUS_LAUNCH_FAILED, "PMIx cannot %s: %s%s", action, PMIx_Error_string(status),
            shortage_probe());
}

static pmix_status_t post(struct server_event event)
{
    bool written = write(event_pipe[1], &event, sizeof event) == sizeof event;
    return written ? PMIX_OPERATION_SUCCEEDED : PMIX_ERROR;
}

bool server_next_event(struct server_event *event)
{
    return read(event_pipe[0], event, sizeof *event) == sizeof *event;
}

static pmix_status_t on_connect(const pmix_proc_t *proc, void *, pmix_op_cbfunc_t, void *)
{
    return post((struct server_event){.kind = RANK_JOINED, .rank = (int)proc->rank});
}

static pmix_status_t on_finalize(const pmix_proc_t *proc, void *, pmix_op_cbfunc_t, void *)
{
    return post((struct server_event){.kind = RANK_FINALIZED, .rank = (int)proc->rank});
}

/* The library sends a complete message; other clients may send none. */
static char *describe_abort(const pmix_proc_t *proc, int status, const char *message)
{
    if (!message || !*message)
        return text("mpirun: rank %u aborted the job with code %d", proc->rank, status);
    size_t length = strlen(message);
    return text("%.*s", (int)length - (message[length - 1] == '\n'), message);
}

static pmix_status_t on_abort(const pmix_proc_t *proc, void *object, int status,
                              const char message[], pmix_proc_t victims[], size_t victim_count,
                              pmix_op_cbfunc_t done, void *context)
{
    (void)object, (void)victims, (void)victim_count, (void)done, (void)context;
    post((struct server_event){.kind = RANK_ABORTED,
                               .rank = (int)proc->rank,
                               .status = status,
                               .message = describe_abort(proc, status, message)});
    return PMIX_SUCCESS; /* which promises an answer; the rank waits for it until it is killed */
}

/* Every rank is on this host, so what the server has gathered is already the whole result. */
static pmix_status_t on_fence(const pmix_proc_t procs[], size_t proc_count,
                              const pmix_info_t info[], size_t info_count, char *data, size_t size,
                              pmix_modex_cbfunc_t done, void *context)
{
    (void)procs, (void)proc_count, (void)info, (void)info_count;
    done(PMIX_SUCCESS, data, size, context, free, data);
    return PMIX_SUCCESS;
}

/* The library recognises mpirun by the prefix. The rest is the job's only secret: the server
 * admits whoever knows it. */
static void choose_job_name(void)
{
    uint64_t secret[2];
    must(getentropy(secret, sizeof secret), "choose a random name for the job");
    snprintf(job_name, sizeof job_name, "mpi-lite-%016" PRIx64 "%016" PRIx64, secret[0], secret[1]);
}

static void add(void *list, const char *key, const void *value, pmix_data_type_t type)
{
    check(PMIx_Info_list_add(list, key, value, type), "describe the job");
}

static pmix_data_array_t finish_list(void *list)
{
    pmix_data_array_t array;
    check(PMIx_Info_list_convert(list, &array), "describe the job");
    PMIx_Info_list_release(list);
    return array;
}

/* A topology of one CPU. The library asks hwloc itself when it needs to know, but a PMIx server or
 * client that is handed no topology spends milliseconds discovering the real one. */
static hwloc_topology_t make_placeholder_topology(void)
{
    hwloc_topology_t topology;
    must(hwloc_topology_init(&topology), "start hwloc");
    must(hwloc_topology_set_synthetic(topology, "pu:1"), "start hwloc");
    must(hwloc_topology_load(topology), "start hwloc");
    return topology;
}

static void start_listening(hwloc_topology_t topology)
{
    static pmix_server_module_t upcalls = {.client_connected = on_connect,
                                           .client_finalized = on_finalize,
                                           .abort = on_abort,
                                           .fence_nb = on_fence};
    for (size_t i = 0; i < COUNT_OF(lean_settings); i++)
        putenv(lean_settings[i]);
    /* Not through PMIX_INFO_LOAD, which would copy the topology for nothing. */
    pmix_topology_t wrapped = {.source = "hwloc", .topology = topology};
    pmix_info_t info = {.key = PMIX_TOPOLOGY2, .value = {.type = PMIX_TOPO, .data.topo = &wrapped}};
    check(PMIx_server_init(&upcalls, &info, 1), "start its server");
}

static char *list_ranks(int size)
{
    char *list = allocate(size, sizeof "2147483647,");
    for (int rank = 0, length = 0; rank < size; rank++)
        length += sprintf(list + length, rank ? ",%d" : "%d", rank);
    return list;
}

static void describe_rank(void *job, pmix_rank_t rank, uint32_t app)
{
    void *list = PMIx_Info_list_start();
    add(list, PMIX_RANK, &rank, PMIX_PROC_RANK);
    add(list, PMIX_APPNUM, &app, PMIX_UINT32);
    pmix_data_array_t array = finish_list(list);
    add(job, PMIX_PROC_DATA, &array, PMIX_DATA_ARRAY);
    PMIX_DATA_ARRAY_DESTRUCT(&array);
}

static void describe_topology(void *job, hwloc_topology_t topology)
{
    char *xml;
    int length;
    must(hwloc_topology_export_xmlbuffer(topology, &xml, &length, 0), "describe the topology");
    add(job, PMIX_HWLOC_XML_V2, xml, PMIX_STRING);
    hwloc_free_xmlbuffer(topology, xml);
}

static void register_job(int size, const int *app_of_rank, hwloc_topology_t topology)
{
    char host[HOST_NAME_MAX + 1], *ranks = list_ranks(size), *host_map, *rank_map;
    gethostname(host, sizeof host);
    check(PMIx_generate_regex(host, &host_map), "map the host");
    check(PMIx_generate_ppn(ranks, &rank_map), "map the ranks");

    void *job = PMIx_Info_list_start();
    uint32_t count = size;
    add(job, PMIX_JOB_SIZE, &count, PMIX_UINT32);
    add(job, PMIX_UNIV_SIZE, &count, PMIX_UINT32);
    add(job, PMIX_NODE_MAP, host_map, PMIX_REGEX);
    add(job, PMIX_PROC_MAP, rank_map, PMIX_REGEX);
    describe_topology(job, topology);
    for (int rank = 0; rank < size; rank++)
        describe_rank(job, rank, app_of_rank[rank]);
    pmix_data_array_t array = finish_list(job);
    check(PMIx_server_register_nspace(job_name, size, array.array, array.size, NULL, NULL),
          "register the job");
    PMIX_DATA_ARRAY_DESTRUCT(&array);
    free(rank_map);
    free(host_map);
    free(ranks);
}

static pmix_proc_t proc_of(int rank)
{
    pmix_proc_t proc;
    PMIX_LOAD_PROCID(&proc, job_name, rank);
    return proc;
}

/* PMIx logs to this descriptor, which stays a copy of stderr until it is muted. */
static int open_log(void)
{
    int log = must(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "open PMIx's log");
    char *number = text("%d", log);
    setenv("PMIX_OUTPUT_STDERR_FD", number, true);
    free(number);
    return log;
}

/* A running server logs every rank that dies while connecting, as on Ctrl-C. Its real errors
 * go back to the rank that asked, which reports them. */
static void mute(int log)
{
    int nowhere = must(open("/dev/null", O_WRONLY | O_CLOEXEC), "open /dev/null");
    dup3(nowhere, log, O_CLOEXEC);
    close(nowhere);
}

int server_start(int size, const int *app_of_rank)
{
    const char *shortage = shortage_probe(); /* PMIx would crash, or not say what is missing */
    if (*shortage)
        die(STATUS_LAUNCH_FAILED, "cannot start the PMIx server%s", shortage);
    must(pipe2(event_pipe, O_CLOEXEC), "make a pipe");
    must(fcntl(event_pipe[0], F_SETFL, O_NONBLOCK), "make a pipe");
    choose_job_name();
    int log = open_log();
    hwloc_topology_t topology = make_placeholder_topology();
    start_listening(topology);
    register_job(size, app_of_rank, topology);
    for (int rank = 0; rank < size; rank++) {
        pmix_proc_t proc = proc_of(rank);
        check(PMIx_server_register_client(&proc, geteuid(), getegid(), NULL, NULL, NULL),
              "register a rank");
    }
    mute(log);
    return event_pipe[0];
}

void server_set_variables(int rank, struct strings *environment)
{
    pmix_proc_t proc = proc_of(rank);
    char **added = NULL;
    check(PMIx_server_setup_fork(&proc, &added), "prepare a rank");
    for (char **variable = added; *variable; variable++) {
        environment_set(environment, *variable);
        free(*variable);
    }
    free(added);
    for (size_t i = 0; i < COUNT_OF(lean_settings); i++)
        environment_set(environment, lean_settings[i]);
}
