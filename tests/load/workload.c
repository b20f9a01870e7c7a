/*
 * workload NAME COUNT [WORD...]: a job that strains one thing COUNT times and checks its results.
 * It prints the microseconds that the work took, and the sum of the ranks' peak resident KiB.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define REQUIRE(condition) require(condition, #condition)

enum {
    FLOOD_INTS = 50,
    LARGE_INTS = 10000, /* more than any send delivers without waiting for its receive */
    DATA_TAG = 0,
    SIGNAL_TAG = 1,
};

static int rank, size, count;
static char **words;

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "workload: rank %d: not so: %s\n", rank, what);
        MPI_Abort(WORLD, 9);
        abort();
    }
}

static void *allocate(size_t items, size_t item_size)
{
    void *memory = calloc(items, item_size);
    REQUIRE(memory);
    return memory;
}

static bool has_word(const char *word)
{
    for (char **it = words; *it; it++)
        if (strcmp(*it, word) == 0)
            return true;
    return false;
}

static MPI_Datatype every_other_int(int ints)
{
    MPI_Datatype type;
    MPI_Type_vector(ints, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void nothing(void)
{
}

/* "asleep" and "busy" last a while. "blocked" lasts until every sender has sent all it has. */
static void be_late(void)
{
    double end = MPI_Wtime() + 0.2 + count * 1e-6;
    bool busy = has_word("busy");
    for (int sender = 1; has_word("blocked") && sender < size; sender++)
        MPI_Recv(NULL, 0, MPI_INT, sender, SIGNAL_TAG, WORLD, MPI_STATUS_IGNORE);
    while (!has_word("blocked") && MPI_Wtime() < end) {
        if (busy)
            MPI_Iprobe(rank, SIGNAL_TAG, WORLD, &(int){0}, MPI_STATUS_IGNORE);
        else
            usleep(10000);
    }
}

static void receive_flood(void)
{
    be_late();
    for (int i = 0; i < count; i++) {
        for (int sender = 1; sender < size; sender++) {
            int data[FLOOD_INTS];
            MPI_Recv(data, FLOOD_INTS, MPI_INT, sender, DATA_TAG, WORLD, MPI_STATUS_IGNORE);
            for (int j = 0; j < FLOOD_INTS; j++)
                REQUIRE(data[j] == i + j);
        }
    }
}

static void send_flood(void)
{
    bool derived = has_word("derived"), issend = has_word("issend"), ssend = has_word("ssend");
    int stride = derived ? 2 : 1, items = derived ? 1 : FLOOD_INTS;
    MPI_Datatype type = derived ? every_other_int(FLOOD_INTS) : MPI_INT;
    int *buffers = allocate(issend ? count : 1, sizeof(int[FLOOD_INTS]) * stride);
    MPI_Request *requests = allocate(issend ? count : 1, sizeof *requests);
    for (int i = 0; i < count; i++) {
        int *data = buffers + (issend ? (size_t)i * FLOOD_INTS * stride : 0);
        for (int j = 0; j < FLOOD_INTS; j++)
            data[j * stride] = i + j;
        if (issend)
            MPI_Issend(data, items, type, 0, DATA_TAG, WORLD, &requests[i]);
        else
            (ssend ? MPI_Ssend : MPI_Send)(data, items, type, 0, DATA_TAG, WORLD);
    }
    if (has_word("blocked"))
        MPI_Send(NULL, 0, MPI_INT, 0, SIGNAL_TAG, WORLD);
    MPI_Waitall(issend ? count : 0, requests, MPI_STATUSES_IGNORE);
    if (derived)
        MPI_Type_free(&type);
    free(requests);
    free(buffers);
}

/* The other ranks each send rank 0 COUNT messages of 200 bytes. */
static void flood(void)
{
    (rank == 0 ? receive_flood : send_flood)();
}

/* Rank 0 takes rank 1's messages last first. */
static void reverse(void)
{
    int ints = has_word("large") ? LARGE_INTS : 1;
    int *numbers = allocate(count + ints, sizeof *numbers);
    MPI_Request *requests = allocate(count, sizeof *requests);
    for (int i = 0; rank == 1 && i < count + ints; i++)
        numbers[i] = i;
    for (int i = 0; rank == 1 && i < count; i++)
        MPI_Isend(numbers + i, ints, MPI_INT, 0, i, WORLD, &requests[i]);
    for (int i = count - 1; rank == 0 && i >= 0; i--) {
        MPI_Recv(numbers, ints, MPI_INT, 1, i, WORLD, MPI_STATUS_IGNORE);
        REQUIRE(numbers[0] == i && numbers[ints - 1] == i + ints - 1);
    }
    MPI_Waitall(rank == 1 ? count : 0, requests, MPI_STATUSES_IGNORE);
    free(requests);
    free(numbers);
}

/* Each rank has COUNT receives and COUNT sends under way at once. */
static void requests_at_once(void)
{
    int *out = allocate(count, sizeof *out), *in = allocate(count, sizeof *in);
    MPI_Request *requests = allocate(2 * (size_t)count, sizeof *requests);
    for (int i = 0; i < count; i++)
        MPI_Irecv(&in[i], 1, MPI_INT, (rank + size - 1) % size, i, WORLD, &requests[i]);
    for (int i = 0; i < count; i++) {
        out[i] = i;
        MPI_Isend(&out[i], 1, MPI_INT, (rank + 1) % size, i, WORLD, &requests[count + i]);
    }
    MPI_Waitall(2 * count, requests, MPI_STATUSES_IGNORE);
    REQUIRE(memcmp(in, out, count * sizeof *in) == 0);
    free(requests);
    free(in);
    free(out);
}

static void collectives_at_once(void)
{
    int *sums = allocate(count, sizeof *sums);
    MPI_Request *requests = allocate(count, sizeof *requests);
    for (int i = 0; i < count; i++) {
        sums[i] = i;
        MPI_Iallreduce(MPI_IN_PLACE, &sums[i], 1, MPI_INT, MPI_SUM, WORLD, &requests[i]);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < count; i++)
        REQUIRE(sums[i] == i * size);
    free(requests);
    free(sums);
}

/* One message of COUNT MiB. */
static void huge_message(void)
{
    MPI_Count bytes = (MPI_Count)count << 20, received, items = bytes / 8;
    int64_t *data = allocate(items, 8);
    MPI_Status status;
    if (rank == 1) {
        for (MPI_Count i = 0; i < items; i++)
            data[i] = i;
        MPI_Send(data, (int)items, MPI_INT64_T, 0, DATA_TAG, WORLD);
    } else if (rank == 0) {
        MPI_Recv_c(data, bytes, MPI_BYTE, 1, DATA_TAG, WORLD, &status);
        MPI_Get_count_c(&status, MPI_BYTE, &received);
        REQUIRE(received == bytes);
        for (MPI_Count i = 0; i < items; i++)
            REQUIRE(data[i] == i);
    }
    free(data);
}

/* Blocks of COUNT ints, by the collective or by synchronous sends that all arrive early. */
static void all_to_all(void)
{
    int *out = allocate((size_t)size * count, sizeof *out);
    int *in = allocate((size_t)size * count, sizeof *in);
    MPI_Request *requests = allocate(size, sizeof *requests);
    for (int i = 0; i < size * count; i++)
        out[i] = rank * size + i / count;
    if (has_word("issend")) {
        for (int peer = 0; peer < size; peer++)
            MPI_Issend(out + peer * count, count, MPI_INT, peer, DATA_TAG, WORLD, &requests[peer]);
        MPI_Barrier(WORLD);
        for (int peer = 0; peer < size; peer++)
            MPI_Recv(in + peer * count, count, MPI_INT, peer, DATA_TAG, WORLD, MPI_STATUS_IGNORE);
        MPI_Waitall(size, requests, MPI_STATUSES_IGNORE);
    } else {
        MPI_Alltoall(out, count, MPI_INT, in, count, MPI_INT, WORLD);
    }
    for (int i = 0; i < size * count; i++)
        REQUIRE(in[i] == i / count * size + rank);
    free(requests);
    free(in);
    free(out);
}

static MPI_Comm new_communicator(int number)
{
    MPI_Comm comm;
    if (number % 2)
        MPI_Comm_split(WORLD, 0, -rank, &comm);
    else
        MPI_Comm_dup(WORLD, &comm);
    return comm;
}

static void use_and_free(MPI_Comm comm, int number)
{
    int sum;
    MPI_Allreduce(&number, &sum, 1, MPI_INT, MPI_SUM, comm);
    REQUIRE(sum == number * size);
    MPI_Comm_free(&comm);
}

static void communicators_at_once(void)
{
    MPI_Comm *comms = allocate(count, sizeof *comms);
    for (int i = 0; i < count; i++)
        comms[i] = new_communicator(i);
    for (int i = 0; i < count; i++)
        use_and_free(comms[i], i);
    free(comms);
}

/* An irregular type of COUNT ints, sent round the ring. */
static void type_elements(void)
{
    int *places = allocate(count, sizeof *places), *in = allocate(count, sizeof *in);
    int *out = allocate(3 * (size_t)count, sizeof *out);
    for (int i = 0; i < count; i++)
        out[places[i] = 3 * i + (int)(random() % 3)] = i;
    MPI_Datatype type;
    MPI_Type_create_indexed_block(count, 1, places, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv(out, 1, type, (rank + 1) % size, DATA_TAG, in, count, MPI_INT, MPI_ANY_SOURCE,
                 DATA_TAG, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < count; i++)
        REQUIRE(in[i] == i);
    MPI_Type_free(&type);
    free(out);
    free(in);
    free(places);
}

/* A type of COUNT levels, each of which adds a gap and a byte. */
static void nested_type(void)
{
    MPI_Datatype type;
    MPI_Type_contiguous(1, MPI_BYTE, &type);
    for (int level = 1; level < count; level++) {
        MPI_Datatype inner = type;
        MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2 * level + level % 2},
                               (MPI_Datatype[]){inner, MPI_BYTE}, &type);
        MPI_Type_free(&inner);
    }
    MPI_Type_commit(&type);
    unsigned char *out = allocate(count, 2), *in = allocate(count, 1);
    for (int level = 0; level < count; level++)
        out[2 * level + level % 2] = (unsigned char)level;
    MPI_Sendrecv(out, 1, type, rank, DATA_TAG, in, count, MPI_BYTE, rank, DATA_TAG, WORLD,
                 MPI_STATUS_IGNORE);
    for (int level = 0; level < count; level++)
        REQUIRE(in[level] == (unsigned char)level);
    MPI_Type_free(&type);
    free(in);
    free(out);
}

static void lines(void)
{
    for (int i = 0; i < count; i++)
        printf("rank %d writes line %d\n", rank, i);
    fflush(stdout);
}

/* Each of these makes a thing, uses it and lets it go. */

static void one_message(int number)
{
    static int out[LARGE_INTS], in[LARGE_INTS];
    out[0] = number;
    MPI_Sendrecv(out, number % 64 ? 1 + number % 300 : LARGE_INTS, MPI_INT, (rank + 1) % size,
                 number, in, LARGE_INTS, MPI_INT, (rank + size - 1) % size, number, WORLD,
                 MPI_STATUS_IGNORE);
    REQUIRE(in[0] == number);
}

static void one_of_each_request(int number)
{
    static const int constant = 7;
    int in[2], next = (rank + 1) % size, previous = (rank + size - 1) % size;
    MPI_Request requests[4], freed;
    MPI_Recv_init(&in[0], 1, MPI_INT, previous, DATA_TAG, WORLD, &requests[0]);
    MPI_Start(&requests[0]);
    MPI_Irecv(&in[1], 1, MPI_INT, previous, DATA_TAG, WORLD, &requests[1]);
    MPI_Issend(&number, 1, MPI_INT, next, DATA_TAG, WORLD, &requests[2]);
    MPI_Issend(&constant, 1, MPI_INT, next, DATA_TAG, WORLD, &freed);
    MPI_Request_free(&freed);
    MPI_Ibarrier(WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(&requests[0]);
    REQUIRE(in[0] == number && in[1] == constant);
}

static void one_datatype(int number)
{
    int out[9] = {[8] = number}, in[4];
    MPI_Datatype inner = every_other_int(3), type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, sizeof(int[8])},
                           (MPI_Datatype[]){inner, MPI_INT}, &type);
    MPI_Type_free(&inner);
    MPI_Type_commit(&type);
    MPI_Sendrecv(out, 1, type, 0, DATA_TAG, in, 4, MPI_INT, 0, DATA_TAG, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    REQUIRE(in[3] == number);
}

static void one_communicator(int number)
{
    use_and_free(new_communicator(number), number);
}

static void one_window(int number)
{
    int own, *base = &own;
    MPI_Win window;
    if (number % 2)
        MPI_Win_allocate(sizeof own, 1, MPI_INFO_NULL, WORLD, &base, &window);
    else
        MPI_Win_create(base, sizeof own, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&number, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    REQUIRE(*base == number);
    MPI_Win_free(&window);
}

static const struct workload {
    const char *name;
    void (*whole)(void);
    void (*step)(int number);
} workloads[] = {
    {"nothing", .whole = nothing},
    {"flood", .whole = flood},
    {"reverse", .whole = reverse},
    {"requests-at-once", .whole = requests_at_once},
    {"collectives-at-once", .whole = collectives_at_once},
    {"huge-message", .whole = huge_message},
    {"all-to-all", .whole = all_to_all},
    {"communicators-at-once", .whole = communicators_at_once},
    {"type-elements", .whole = type_elements},
    {"nested-type", .whole = nested_type},
    {"lines", .whole = lines},
    {"messages", .step = one_message},
    {"requests", .step = one_of_each_request},
    {"datatypes", .step = one_datatype},
    {"communicators", .step = one_communicator},
    {"windows", .step = one_window},
};

static const struct workload *find_workload(const char *name)
{
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    return NULL;
}

/* Not getrusage(), which counts what the process held before its exec. */
static long peak_resident_kib(void)
{
    static const char label[] = "VmHWM:";
    long peak = 0;
    FILE *status = fopen("/proc/self/status", "r");
    for (char line[256]; status && fgets(line, sizeof line, status);)
        if (strncmp(line, label, strlen(label)) == 0)
            peak = strtol(line + strlen(label), NULL, 10);
    if (status)
        fclose(status);
    return peak;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    const struct workload *workload = argc > 2 ? find_workload(argv[1]) : NULL;
    REQUIRE(workload);
    count = (int)strtol(argv[2], NULL, 10);
    words = argv + 3;

    MPI_Barrier(WORLD);
    double start = MPI_Wtime();
    if (workload->whole)
        workload->whole();
    for (int i = 0; workload->step && i < count; i++)
        workload->step(i);
    MPI_Barrier(WORLD);
    double seconds = MPI_Wtime() - start;

    long peak = peak_resident_kib(), sum;
    MPI_Reduce(&peak, &sum, 1, MPI_LONG, MPI_SUM, 0, WORLD);
    if (rank == 0)
        printf("took %.0f %ld\n", seconds * 1e6, sum);
    return MPI_Finalize();
}
