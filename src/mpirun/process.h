/* Starting processes, and leaving none behind. */
#pragma once

#include <sys/types.h>

struct process {
    const char *path;
    char **arguments;
    char **environment;
    const char *directory; /* NULL for mpirun's own */
    int streams[3];        /* its stdin, stdout and stderr */
    int orphan_signal;     /* what the kernel sends it should mpirun die */
    bool ignores_interrupt;
    bool blocks_interrupt; /* for one that would install a handler anyway */
};

/* Call first of all: notes the descriptors that mpirun was given, which are the only ones that its
 * children get, and opens /dev/null for any standard stream that is closed. */
void process_note_inherited_files(void);

/* Adds one of mpirun's own descriptors to those. */
void process_pass_file(int fd);

/* Raises the limit on open files to leave room for this many more, or ends mpirun. */
void process_reserve_files(int count, int ranks);

/* Returns the new process's id, or -1 with errno set. */
pid_t process_start(const struct process *process);

/* Kills and reaps everything below mpirun, which must be a subreaper. */
void process_kill_descendants(void);

/* How many processes the kernel has ever killed for lack of memory, in any container. */
long process_count_memory_kills(void);

/* A thread that nobody joins. On failure errno is set. */
bool process_start_thread(void *(*work)(void *), void *argument);
