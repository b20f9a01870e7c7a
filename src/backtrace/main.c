/*
 * Reports where its parent, a rank, has crashed or been stopped. The library runs it as
 *
 *     backtrace "RANK SIGNAL FAULT CALLER" CALL "ADDRESS..."
 *
 * CALL is the rank's latest MPI call, and CALLER that call's return address. FAULT is the address
 * that a crash concerned, or -1. The others are those of the frames, innermost first.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/debuginfo.h"
#include "base/finding_file.h"
#include "base/whereabouts.h"

#define MAX_FRAMES_SHOWN 12
#define NO_FAULT UINTPTR_MAX

struct trace {
    int rank, signal;
    uintptr_t fault;
    const char *call;
    uintptr_t call_address; /* 0 if there has been no call */
    bool is_in_call;        /* the frames then begin with the caller's */
    char *frames;
};

static uintptr_t take_address(char **text)
{
    return strtoul(*text, text, 16);
}

static struct trace parse(char **arguments)
{
    char *facts = arguments[1];
    struct trace trace = {.call = arguments[2], .frames = arguments[3]};
    trace.rank = (int)strtol(facts, &facts, 10);
    trace.signal = (int)strtol(facts, &facts, 10);
    trace.fault = take_address(&facts);
    uintptr_t caller = take_address(&facts);
    trace.call_address = caller ? caller - 1 : 0;
    for (char *rest = trace.frames, *frame = rest; caller && !trace.is_in_call; frame = rest) {
        uintptr_t address = take_address(&rest);
        if (!address)
            break;
        trace.is_in_call = address == trace.call_address;
        trace.frames = trace.is_in_call ? frame : trace.frames;
    }
    return trace;
}

static struct code_place place_of(uintptr_t address)
{
    return debuginfo_find(getppid(), address);
}

/* Negative if there is none. */
static int open_mpiruns_file(void)
{
    const char *path = getenv(WHEREABOUTS_VARIABLE);
    return path ? open(path, O_WRONLY) : -1;
}

static void print(const struct finding *finding, int mpiruns_file)
{
    char text[FINDING_TEXT_SIZE];
    finding_print(finding, "mpi-lite", text);
    if (pwrite(mpiruns_file, text, strlen(text) + 1, 0) < 0)
        dprintf(STDERR_FILENO, "%s\n", text);
}

static void note_likely_cause(struct finding *finding, const struct trace *trace, bool is_too_deep)
{
    bool is_bad_access = trace->signal == SIGSEGV || trace->signal == SIGBUS;
    if (is_bad_access && trace->is_in_call)
        finding_note(finding, "Check that each buffer of this call, and of the requests that are "
                              "pending, is allocated and as large as its count says.");
    else if (is_bad_access && trace->fault < 4 * KIB)
        finding_note(finding, "That is a null pointer. Was the memory allocated on this rank?");
    else if (is_bad_access && is_too_deep)
        finding_note(finding, "Does a recursion never end?");
    if (trace->signal == SIGFPE)
        finding_note(finding, "Look for an integer division by zero.");
    else if (is_bad_access)
        finding_note(finding,
                     "mpirun --check, or mpicc -g -fsanitize=address, may find the cause.");
}

static void report_crash(struct trace *trace)
{
    struct finding finding;
    finding_begin(&finding, "crash", "rank %d: crashed with signal %d (%s)", trace->rank,
                  trace->signal, strsignal(trace->signal));
    if (trace->fault != NO_FAULT && (trace->signal == SIGSEGV || trace->signal == SIGBUS))
        APPEND(finding.headline, " at address %#lx", trace->fault);

    bool has_reached_program = false;
    bool has_left_libc = false;
    bool has_reached_main = false;
    int depth = 0;
    for (uintptr_t address, previous = 0;
         !has_reached_main && (address = take_address(&trace->frames));
         previous = address, depth++) {
        struct code_place place = place_of(address);
        bool has_line = location_line(&place.location, &(int){0});
        struct row row = row_make(
            trace->rank, place.location, depth == 0 && trace->is_in_call ? trace->call : "", "%s%s",
            has_line && *place.function ? "in " : "", has_line ? place.function : "");
        /* Of the way through the C library to an abort, only the function that was called matters.
         */
        if (place.is_in_libc && !has_left_libc)
            finding.row_count = 0;
        has_left_libc |= !place.is_in_libc;
        if (address != previous && finding.row_count < MAX_FRAMES_SHOWN)
            finding_add(&finding, &row);
        has_reached_program |= place.is_in_program;
        has_reached_main = strcmp(place.function, "main") == 0;
    }
    if (!has_reached_program && trace->call_address)
        finding_note(&finding, "Its latest MPI call was %s at %s.", trace->call,
                     place_of(trace->call_address).location.text);
    note_likely_cause(&finding, trace, depth > 4 * MAX_FRAMES_SHOWN);
    print(&finding, open_mpiruns_file());
    finding_file_add(&finding);
}

static struct row whereabouts_of(struct trace *trace)
{
    if (trace->is_in_call)
        return row_make(trace->rank, place_of(trace->call_address).location, trace->call, "%s", "");
    struct code_place place = place_of(take_address(&trace->frames));
    struct code_place innermost = place;
    for (uintptr_t address; !place.is_in_program && (address = take_address(&trace->frames));)
        place = place_of(address);
    struct row row = row_make(trace->rank, (place.is_in_program ? place : innermost).location, "",
                              "outside MPI");
    if (trace->call_address)
        APPEND(row.detail, ", after %s at %s", trace->call,
               place_of(trace->call_address).location.text);
    return row;
}

static bool tell_mpirun(const struct row *row)
{
    int file = open_mpiruns_file();
    struct whereabouts record = {.process = getppid(), .is_known = true, .row = *row};
    off_t place = whereabouts_place(row->rank);
    /* The row first, since mpirun may be reading. */
    return pwrite(file, row, sizeof *row, place + (off_t)offsetof(struct whereabouts, row)) > 0 &&
           pwrite(file, &record, sizeof record, place) > 0;
}

static void report_whereabouts(struct trace *trace)
{
    struct row row = whereabouts_of(trace);
    if (tell_mpirun(&row))
        return;
    struct finding finding;
    finding_begin(&finding, "whereabouts", "rank %d: was stopped here", trace->rank);
    finding_add(&finding, &row);
    print(&finding, -1);
    finding.is_warning = true; /* the file has room for one error, which is the launcher's */
    finding_file_add(&finding);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("This program is part of the mpi-lite library, which runs it when needed.\n", stderr);
        return EXIT_FAILURE;
    }
    struct trace trace = parse(argv);
    if (trace.signal == SIGINT || trace.signal == WHEREABOUTS_SIGNAL)
        report_whereabouts(&trace);
    else
        report_crash(&trace);
    debuginfo_close();
    return EXIT_SUCCESS;
}
