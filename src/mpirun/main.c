/* mpirun: starts the ranks of a job and sees them to their end. */
#include "mpirun/environment.h"
#include "mpirun/handover.h"
#include "mpirun/launch.h"
#include "mpirun/process.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 1)
        return STATUS_USAGE;
    process_note_inherited_files();
    char **handed_over = handed_over_command_line(argv + 1);
    struct options options;
    options_parse(&options, handed_over ? handed_over : argv + 1);

    /* From here on mpirun's own environment is its own business. hwloc's plug-ins find only
     * devices, load slowly, and can hang on an X display. */
    struct strings environment = handed_over ? environment_copy() : environment_for_new_job();
    setenv("HWLOC_PLUGINS_PATH", "", true);

    struct layout layout = layout_make(&options);
    if (handed_over)
        launch_remote_rank(&options, &layout, &environment);
    if (layout_is_all_here(&layout) && !options.runtime)
        launch_job(&options, &layout, &environment);
    launch_check_programs(&options, &layout, &environment);
    hand_over(&options, &layout, &environment);
}
