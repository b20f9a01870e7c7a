#include "mpirun/program.h"

#include "mpirun/elf.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns 0, or the errno that says why the file cannot be run. */
static int why_not_runnable(int directory, const char *path)
{
    struct stat file;
    if (fstatat(directory, path, &file, 0))
        return errno;
    if (S_ISDIR(file.st_mode))
        return EISDIR;
    return faccessat(directory, path, X_OK, 0) ? errno : 0;
}

static char *search(int directory, const char *name, const char *search_path)
{
    struct strings folders = {0};
    strings_add_split(&folders, search_path ? search_path : _PATH_DEFPATH, ":");
    char *path = NULL;
    for (size_t i = 0; i < folders.count && !path; i++) {
        path = text("%s/%s", folders.items[i], name);
        if (why_not_runnable(directory, path)) {
            free(path);
            path = NULL;
        }
    }
    strings_free(&folders);
    return path;
}

char *program_find_tool(const char *name)
{
    if (strchr(name, '/'))
        return why_not_runnable(AT_FDCWD, name) ? NULL : text("%s", name);
    return search(AT_FDCWD, name, getenv("PATH"));
}

/* Such a program would crash, or run as many jobs of one rank. libmpi_abi is not among these:
 * abi.c puts ours behind that name. */
static void refuse_other_mpi(int directory, const char *path, const char *name)
{
    struct strings libraries = elf_read_linkage(directory, path).libraries;
    for (size_t i = 0; i < libraries.count; i++) {
        const char *library = libraries.items[i];
        if (starts_with(library, "libmpi.so") || starts_with(library, "libmpich.so"))
            die(STATUS_CANNOT_RUN,
                "%s is linked to %s, another MPI's library; rebuild it with mpi-lite's mpicc, or "
                "start it with that MPI's mpirun",
                name, library);
    }
    strings_free(&libraries);
}

static int open_directory(const char *directory, const char *place)
{
    if (!directory)
        return AT_FDCWD;
    int fd = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0 || faccessat(fd, ".", X_OK, 0))
        die(STATUS_USAGE, "cannot start in %s%s: %s", directory, place, strerror(errno));
    return fd;
}

char *program_find(const char *name, const char *directory, const char *search_path,
                   const char *place)
{
    int start = open_directory(directory, place);
    bool bare = !strchr(name, '/');
    int error = *name ? why_not_runnable(start, name) : ENOENT;
    char *path = NULL;
    if (!error)
        path = text("%s%s", bare ? "./" : "", name);
    else if (bare)
        path = search(start, name, search_path);
    if (!path)
        die(status_of_exec_error(error), "cannot run %s%s: %s", name, place,
            bare && error == ENOENT ? "not found in the working directory or in PATH"
                                    : strerror(error));
    refuse_other_mpi(start, path, name);
    if (directory)
        close(start);
    return path;
}

void program_add_sibling(struct strings *command, const char *name)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        die_of_errno("find mpirun's own folder through /proc/self/exe");
    strings_addf(command, "%s/%s", dirname(self), name);
    free(self);
}
