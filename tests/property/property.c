#include "property.h"

#include <stdint.h>

#define USUAL_ROUNDS 30

static uint64_t common_state, private_state;

/* Knuth's linear congruential generator, whose high bits are good. */
static int draw(uint64_t *state, int bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)bound);
}

int below(int bound)
{
    return draw(&common_state, bound);
}

int privately_below(int bound)
{
    return draw(&private_state, bound);
}

int any_count(int limit)
{
    int halvings = below(32 - __builtin_clz((unsigned)limit));
    return below((limit >> halvings) + 1);
}

static long number_from(const char *variable, long otherwise)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : otherwise;
}

void run_tests(void)
{
    common_state = (uint64_t)number_from("SEED", 1) << 32 | (uint64_t)size << 16;
    private_state = common_state + 1 + rank;
    for (long round = number_from("ROUNDS", USUAL_ROUNDS); round > 0; round--) {
        run_round();
        release_arrays();
    }
}
