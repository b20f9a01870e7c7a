/* Carries the ranks' output to mpirun's own stdout and stderr, a whole line at a time.
 *
 * It runs on a thread of its own, so that a reader who stops reading holds up the ranks, as it
 * would any program, but not mpirun's answer to a signal, a failure or the time limit. */
#pragma once

struct output_style {
    bool tagged;           /* each line starts with "[RANK] " */
    bool grouped;          /* a rank's output waits for that of all lower ranks */
    const char *directory; /* each rank writes its own files there instead */
    bool lone_rank;        /* there is nobody to mix lines with */
    bool relayed;          /* the one "rank" is a runtime, whose lines the ranks have tagged */
    bool remote;           /* a runtime carries stdout and stderr on, and may join them */
    const char *alarm;     /* if not NULL, a text to look out for */
};

/* Returns a descriptor that becomes readable once the output has ended or has failed. */
int output_prepare(const struct output_style *chosen);

/* Makes a rank's stdout and stderr, as ends[1] and ends[2], for the caller to close. Ranks
 * must be added in order, and all before output_start. */
void output_add_rank(int rank, int ends[3]);

void output_start(void);

/* Stops waiting for the pipes to close: passes on what they hold, and ends. */
void output_cut_short(void);

/* Once the descriptor is readable: 0, or the errno of the write that failed. */
int output_error(void);

bool output_saw_alarm(void);

/* False while stderr's reader is not reading. */
bool output_can_print_now(void);

/* Prints mpirun's last word on a line of its own. */
void output_print_last(const char *message);
