#include "mpirun/leak_checkers.h"

#include "base/memory_file.h"
#include "mpirun/environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A correct program may send padding, and UCX's own headers have some. The third part of a sendmsg
 * is the program's own buffer, where a suppression would hide an overrun too. */
#define UNSET_BYTES_IN(argument) "{\nUCX\nMemcheck:Param\n" argument "\n...\nobj:*/libuct.so*\n}\n"

/* glibc reads "$ORIGIN" a word at a time, as hwloc's plug-ins load a C++ library that has one. */
#define WORD_READ_IN_LOADER "{\nld.so\nMemcheck:Addr8\nfun:strncmp\nfun:is_dst\n}\n"

static const struct {
    const char *variable;
    const char *option; /* that takes a file */
    const char *suppressions;
} checkers[] = {
    {"LSAN_OPTIONS", "print_suppressions=0 suppressions=", "leak:libpmix.so\n"},
    {"VALGRIND_OPTS", "--suppressions=",
     "{\nPMIx\nMemcheck:Leak\n...\nobj:*/libpmix.so*\n}\n" UNSET_BYTES_IN("socketcall.sendto(msg)")
         UNSET_BYTES_IN("sendmsg(msg.msg_iov[0])") UNSET_BYTES_IN("sendmsg(msg.msg_iov[1])")
             WORD_READ_IN_LOADER},
};

void leak_checkers_excuse_libraries(struct strings *environment)
{
    for (size_t i = 0; i < COUNT_OF(checkers); i++) {
        /* It stays open, and so has a name under /proc, for as long as the job runs. */
        int file = must(memory_file_create("suppressions", 0), "create a file in memory");
        must(dprintf(file, "%s", checkers[i].suppressions), "write a file in memory");
        const char *users = environment_get(environment, checkers[i].variable);
        char *value = text("%s" MEMORY_FILE_PATH " %s", checkers[i].option, getpid(), file,
                           users ? users : "");
        environment_set_value(environment, checkers[i].variable, value);
        free(value);
    }
}
