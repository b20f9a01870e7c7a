/* What the benchmark's rows share. It is a plain MPI program, which any MPI can build and run. */
#pragma once

#include <mpi.h>

struct row {
    const char *name;
    void (*run)(void); /* one operation */
    int max_size;      /* 0 if the row has no size */
    void (*set_up)(void);
};

/* Each list ends with an empty row. */
extern const struct row message_rows[], collective_rows[], other_form_rows[], one_sided_rows[],
    file_rows[];

/* Frees the window of the last one-sided row, if there was one. */
void close_window(void);

/* Likewise deletes the file of the last file row. */
void close_file(void);

extern int rank, ranks;
extern int size;              /* in bytes: the largest buffer that one rank sends or receives */
extern int round_number;      /* differs from one operation to the next */
extern char *sent, *received; /* each has room for BUFFER_SIZE bytes */

#define WORLD MPI_COMM_WORLD
#define WINDOW 64 /* messages in a burst */
#define MAX_SIZE (16 << 20)
#define BUFFER_SIZE (4 * MAX_SIZE)

/* Senders write every byte and receivers check every byte, so that no cache flatters anyone. */
void write_payload(char *start, int length, int sender);
void check_payload(const char *start, int length, int sender);
void check(int condition);

void free_derived_type(void);
void free_other_forms(void);
