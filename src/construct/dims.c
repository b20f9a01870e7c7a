#include "construct/dims.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

/* No int has more divisors than this, or more factors above 1. */
#define MAX_DIVISORS 1600
#define MAX_FACTORS 31

struct search {
    int divisors[MAX_DIVISORS]; /* ascending */
    int divisor_count;
    int factor_count;
    int trial[MAX_FACTORS];
    int best[MAX_FACTORS];
    int best_spread; /* largest factor minus smallest */
};

static void list_divisors(struct search *search, int number)
{
    int small = 0;
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[small++] = divisor;
    search->divisor_count = small;
    while (small--)
        if (number / search->divisors[small] != search->divisors[small])
            search->divisors[search->divisor_count++] = number / search->divisors[small];
}

static bool power_reaches(int64_t base, int exponent, int64_t target)
{
    int64_t power = 1;
    while (exponent-- && power < target)
        power *= base;
    return power >= target;
}

/* The trial's spread is no worse. Of equal spreads, the larger small factors win. */
static void keep_if_better(struct search *search)
{
    int last = search->factor_count - 1;
    int spread = search->trial[0] - search->trial[last];
    while (last > 0 && search->trial[last] == search->best[last])
        last--;
    if (spread == search->best_spread && search->trial[last] < search->best[last])
        return;
    search->best_spread = spread;
    memcpy(search->best, search->trial, sizeof search->best);
}

/* Chooses the factors from `place` on, none above the one before, with the product `rest`. */
static void choose(struct search *search, int place, int rest)
{
    int remaining = search->factor_count - place;
    if (place > 0) {
        /* The smallest factor must reach this. */
        int floor = search->trial[0] - search->best_spread;
        if (search->trial[place - 1] < floor ||
            (floor > 1 && power_reaches(floor, remaining, rest + 1L)))
            return;
    }
    if (remaining == 0) {
        keep_if_better(search);
        return;
    }
    int ceiling = place ? MIN(search->trial[place - 1], rest) : rest;
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= ceiling; i++) {
        int factor = search->trial[place] = search->divisors[i];
        if (rest % factor == 0 && power_reaches(factor, remaining, rest))
            choose(search, place + 1, rest / factor);
    }
}

/* With more places than prime factors, the primes themselves are the most even. */
static int count_prime_factors(int number)
{
    int count = 0;
    for (int prime = 2; prime <= number / prime; prime++)
        for (; number % prime == 0; number /= prime)
            count++;
    return count + (number > 1);
}

void dims_fill(int product, int ndims, int *dims)
{
    int zeros = 0;
    for (int i = 0; i < ndims; i++)
        zeros += dims[i] == 0;
    int primes = count_prime_factors(product);
    struct search search = {.factor_count = MIN(zeros, primes), .best_spread = INT_MAX};
    list_divisors(&search, product);
    if (search.factor_count)
        choose(&search, 0, product);
    for (int i = 0, next = 0; i < ndims; i++)
        if (dims[i] == 0)
            dims[i] = next < search.factor_count ? search.best[next++] : 1;
}
