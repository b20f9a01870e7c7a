/* Starts ranks on this host. */
#pragma once

#include "mpirun/layout.h"

/* Ends mpirun with one message if a program that has a rank on this host cannot be run. */
void launch_check_programs(const struct options *options, const struct layout *layout,
                           const struct strings *environment);

/* Runs a job that lies wholly on this host, under mpirun's own PMIx server. */
[[noreturn]] void launch_job(const struct options *options, const struct layout *layout,
                             struct strings *environment);

/* Runs the one rank for which a runtime has started mpirun, under that runtime's PMIx server. */
[[noreturn]] void launch_remote_rank(const struct options *options, const struct layout *layout,
                                     const struct strings *environment);
