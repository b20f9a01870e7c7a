/* A program that plays the scene which its argument names, between MPI_Init and MPI_Finalize. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define LARGE 100000 /* ints, which no MPI buffers */

static int rank, size, left, right;

static struct scene {
    const char *name;
    void (*play)(void);
    int thread_level;
} scenes[128];

static inline void add_scene(struct scene scene)
{
    static int count;
    scenes[count++] = scene;
}

#define SCENE_AT_LEVEL(name, level)                           \
    static void name(void);                                   \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        add_scene((struct scene){#name, name, level});        \
    }                                                         \
    static void name(void)
#define SCENE(name) SCENE_AT_LEVEL(name, MPI_THREAD_SINGLE)

int main(int argc, char **argv)
{
    for (const struct scene *scene = scenes; argc == 2 && scene->name; scene++) {
        if (strcmp(argv[1], scene->name) != 0)
            continue;
        MPI_Init_thread(&argc, &argv, scene->thread_level, &(int){0});
        MPI_Comm_rank(WORLD, &rank);
        MPI_Comm_size(WORLD, &size);
        left = (rank + size - 1) % size;
        right = (rank + 1) % size;
        scene->play();
        MPI_Finalize();
        return 0;
    }
    return MPI_Comm_rank(WORLD, &rank); /* @before_init */
}
