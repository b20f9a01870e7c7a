/* An MPI program that plays the scene its first argument names, for the launch tests. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int rank, size;
static char **arguments;

static int number(int index)
{
    return (int)strtol(arguments[index], NULL, 10);
}

static void require(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "actor: rank %d: %s failed\n", rank, what);
        MPI_Abort(MPI_COMM_WORLD, 99);
    }
}

/* Passes a small and a large message round the ring. */
static void pass_messages(void)
{
    enum {
        LARGE = 1 << 16
    };
    static int sent[LARGE], received[LARGE];
    int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    for (int round = 0; round < 2; round++) {
        int count = round == 0 ? 1 : LARGE;
        sent[count - 1] = rank + count;
        MPI_Sendrecv(sent, count, MPI_INT, next, 0, received, count, MPI_INT, previous, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        require(received[count - 1] == previous + count, "the ring");
    }
}

static void hello(void)
{
    pass_messages();
    printf("%d of %d\n", rank, size);
}

static void whereabouts(void)
{
    char host[MPI_MAX_PROCESSOR_NAME];
    int length, neighbours;
    MPI_Comm shared;
    MPI_Get_processor_name(host, &length);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
    MPI_Comm_size(shared, &neighbours);
    MPI_Comm_free(&shared);
    pass_messages();
    printf("%d of %d, among %d on %s\n", rank, size, neighbours, host);
}

static void appnum(void)
{
    int *value, found;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &value, &found);
    printf("%d of %d in program %d\n", rank, size, found ? *value : -1);
}

/* Each line is its rank's letter, LENGTH times, written in two pieces. Arguments: LINES LENGTH. */
static void chatter(void)
{
    for (int line = 0, length = number(1); line < number(0); line++) {
        for (int i = 0; i < length; i++) {
            putchar('a' + rank);
            if (i == length / 2)
                fflush(stdout);
        }
        putchar('\n');
    }
}

static void prompt(void)
{
    char answer[16] = "";
    if (rank == 0) {
        printf("Your name: ");
        require(scanf("%15s", answer) == 1, "scanf");
    }
    MPI_Bcast(answer, sizeof answer, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (rank == size - 1)
        printf("Hello, %s\n", answer);
}

/* Prints its process id, then passes messages until a file named "stop" appears. */
static void hold(void)
{
    pass_messages();
    printf("%d %d\n", rank, getpid());
    for (int stop = 0; !stop; usleep(20000)) {
        stop = access("stop", F_OK) == 0;
        MPI_Bcast(&stop, 1, MPI_INT, 0, MPI_COMM_WORLD);
        pass_messages();
    }
}

/* Every rank prints a line; then all but the last, which returns, sleep until they are killed. */
static void leave_it_to_the_last_rank(void)
{
    printf("%d was here\n", rank);
    MPI_Barrier(MPI_COMM_WORLD);
    while (rank != size - 1)
        pause();
    printf("last words");
}

static void abort_alone(void)
{
    leave_it_to_the_last_rank();
    MPI_Abort(MPI_COMM_WORLD, number(0));
}

static void abort_together(void)
{
    MPI_Abort(MPI_COMM_WORLD, number(0));
}

static void crash(void)
{
    leave_it_to_the_last_rank();
    raise(SIGSEGV);
}

static void exit_early(void)
{
    leave_it_to_the_last_rank();
    exit(number(0));
}

static void misuse(void)
{
    MPI_Send(&rank, 1, MPI_INT, size, 0, MPI_COMM_WORLD);
}

/* Ranks from the second argument up leave by "exit" or "_exit"; the others wait for the last. */
static void desert(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank < number(1))
        MPI_Recv(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (strcmp(arguments[0], "exit") == 0)
        exit(0);
    _exit(0);
}

static void fail_after_finalize(void)
{
    MPI_Finalize();
    if (rank > 0)
        exit(number(0));
    usleep(500000);
    puts("results");
    exit(0);
}

static void fork_a_child(void)
{
    pid_t child = fork();
    if (child == 0)
        exit(0);
    int status;
    require(waitpid(child, &status, 0) == child && status == 0, "the child");
    hello();
}

static void run_a_command(void)
{
    require(system(arguments[0]) == 0, "the command"); // NOLINT(bugprone-command-processor)
    pass_messages();
}

static const struct {
    const char *name;
    void (*play)(void);
} scenes[] = {
    {"hello", hello},
    {"whereabouts", whereabouts},
    {"appnum", appnum},
    {"chatter", chatter},
    {"prompt", prompt},
    {"hold", hold},
    {"abort", abort_alone},
    {"abort-together", abort_together},
    {"crash", crash},
    {"exit", exit_early},
    {"misuse", misuse},
    {"desert", desert},
    {"fail-after-finalize", fail_after_finalize},
    {"fork", fork_a_child},
    {"system", run_a_command},
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    arguments = argv + 2;
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof scenes[0]; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            return MPI_Finalize();
        }
    }
    require(false, "finding the scene");
}
