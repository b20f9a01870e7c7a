/* What every MPI test program shares. Each defines run_tests(), and works on any number of ranks.
 */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

extern int rank, size;  /* in MPI_COMM_WORLD */
extern int left, right; /* this rank's neighbours in a ring */

/* MPI_THREAD_SINGLE, unless the test defines it. */
extern int thread_level_wanted;

void run_tests(void);

[[noreturn]] void fail(const char *file, int line, const char *what, long long got,
                       long long wanted);

#define EXPECT_EQ(got, wanted)                                            \
    do {                                                                  \
        long long got_ = (long long)(got), wanted_ = (long long)(wanted); \
        if (got_ != wanted_)                                              \
            fail(__FILE__, __LINE__, #got, got_, wanted_);                \
    } while (0)
#define EXPECT(condition) EXPECT_EQ(!!(condition), true)

/* With MPI_ERRORS_RETURN: the call fails with this class, and its message has this text. */
#define EXPECT_ERROR(call, class, text) expect_error(__FILE__, __LINE__, call, class, text)
void expect_error(const char *file, int line, int code, int class, const char *text);

/* An array of `count` ints, all -1, that the next release_arrays() frees. */
int *new_ints(int count);
void release_arrays(void);

/* Collective: whether the ranks are on more than one host. */
bool spans_hosts(void);

/* Item `index` of the data that `seed` stands for. */
int pattern(int seed, int index);
int *new_pattern(int count, int seed);

/* Every `stride`th int is the pattern, and those between are still -1. */
#define EXPECT_PATTERN(data, count, stride, seed) \
    expect_pattern(__FILE__, __LINE__, data, count, stride, seed)
void expect_pattern(const char *file, int line, const int *data, int count, int stride, int seed);

/* An int followed by a gap of the same size. It is committed, and freed for the test. */
extern MPI_Datatype spaced_int;

/* Calls a collective in the form that `form` names, and completes it. */
enum form {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT,
    FORMS
};
extern enum form form;

#define COLLECTIVE(name, nonblocking_name, ...)                 \
    do {                                                        \
        MPI_Request request_;                                   \
        if (form == BLOCKING)                                   \
            name(__VA_ARGS__);                                  \
        else if (form == NONBLOCKING)                           \
            nonblocking_name(__VA_ARGS__, &request_);           \
        else                                                    \
            name##_init(__VA_ARGS__, MPI_INFO_NULL, &request_); \
        complete_collective(&request_);                         \
    } while (0)
void complete_collective(MPI_Request *request);
