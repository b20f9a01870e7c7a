/* Ranks are spread over GPUs as evenly as can be. devices.sh tries each compute mode. */
#include <limits.h>

#include <mpi-ext.h>

#include "cuda/placement.h"

#include "gpu_test.h"

#define RANKS 5
#define DEVICES 3
#define IMPOSSIBLE INT_MAX

static struct cuda_offer offers[RANKS][DEVICES];

/* Each rank sees some of the devices, in an order of its own. */
static void invent_host(unsigned *state)
{
    struct cuda_device devices[DEVICES] = {0};
    for (int i = 0; i < DEVICES; i++) {
        devices[i].uuid.bytes[15] = (char)(1 + i);
        devices[i].mode =
            rand_r(state) % 3 ? CU_COMPUTEMODE_DEFAULT : CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
    }
    for (int r = 0; r < RANKS; r++) {
        int first = rand_r(state) % DEVICES;
        int count = 1 + rand_r(state) % DEVICES;
        memset(offers[r], 0, sizeof offers[r]);
        for (int i = 0; i < count; i++)
            offers[r][i] = (struct cuda_offer){devices[(first + i) % DEVICES],
                                               rand_r(state) % 8 ? OFFER_OPEN : OFFER_REFUSED};
    }
}

static int busiest_load(const int *ordinals)
{
    int loads[1 + DEVICES] = {0};
    int busiest = 0;
    for (int r = 0; r < RANKS; r++) {
        if (ordinals[r] == NO_DEVICE || offers[r][ordinals[r]].state != OFFER_OPEN)
            return IMPOSSIBLE;
        const struct cuda_device *device = &offers[r][ordinals[r]].device;
        int load = ++loads[(int)device->uuid.bytes[15]];
        if (load > 1 && device->mode != CU_COMPUTEMODE_DEFAULT)
            return IMPOSSIBLE;
        busiest = MAX(busiest, load);
    }
    return busiest;
}

static int best_load(int *ordinals, int placed)
{
    if (placed == RANKS)
        return busiest_load(ordinals);
    int best = IMPOSSIBLE;
    for (ordinals[placed] = 0; ordinals[placed] < DEVICES; ordinals[placed]++) {
        int load = best_load(ordinals, placed + 1);
        best = MIN(best, load);
    }
    return best;
}

static void test_against_trying_every_placement(void)
{
    unsigned state = 1 + rank;
    for (int trial = 0; trial < 500; trial++) {
        int ordinals[RANKS];
        invent_host(&state);
        int best = best_load(ordinals, 0);
        for (int r = 0; r < RANKS; r++)
            ordinals[r] = cuda_place(offers[0], DEVICES, RANKS, r);
        EXPECT_EQ(busiest_load(ordinals), best);
    }
}

static void test_ranks_take_the_devices_in_turn(void)
{
    MPI_Comm reversed;
    int device, current, mode;
    MPI_Comm_split(WORLD, 0, -rank, &reversed);
    MPIX_Cuda_select_device(reversed, &device);
    gpu_load();
    EXPECT_EQ(device, (size - 1 - rank) % gpu_device_count());
    CU(cuCtxGetDevice, &current);
    EXPECT_EQ(current, device);
    MPIX_Cuda_get_compute_mode(device, &mode);
    EXPECT(mode != MPIX_CUDA_COMPUTE_MODE_PROHIBITED);
    MPI_Comm_free(&reversed);
}

static void test_bad_arguments(void)
{
    int value;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPIX_Cuda_get_compute_mode(-1, &value), MPI_ERR_ARG, "device = -1");
    EXPECT_ERROR(MPIX_Cuda_get_compute_mode(gpu_device_count(), &value), MPI_ERR_ARG, "sees only");
    EXPECT_ERROR(MPIX_Cuda_get_compute_mode(0, NULL), MPI_ERR_ARG, "mode is a null pointer");
    EXPECT_ERROR(MPIX_Cuda_select_device(WORLD, NULL), MPI_ERR_ARG, "device is a null pointer");
    EXPECT_ERROR(MPIX_Cuda_select_device(MPI_COMM_NULL, &value), MPI_ERR_COMM, "comm");
    EXPECT(strcmp(MPIX_Cuda_compute_mode_name(-1), "UNKNOWN") == 0);
}

void run_tests(void)
{
    test_against_trying_every_placement();
    test_ranks_take_the_devices_in_turn();
    test_bad_arguments();
}
