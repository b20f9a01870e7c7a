#include "mpirun/verdict.h"

#include "base/finding_file.h"
#include "mpirun/answers.h"
#include "mpirun/output.h"
#include "mpirun/recording.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct verdict verdict;

void verdict_record(int status, char *cause)
{
    if (verdict.has_failed) {
        free(cause);
        return;
    }
    verdict.has_failed = true;
    verdict.status = status;
    verdict.cause = cause;
}

static const char *kind_of_failure(void)
{
    if (verdict.status == STATUS_TIMED_OUT)
        return "timeout";
    if (verdict.is_interrupted)
        return "interrupt";
    return verdict.status > STATUS_SIGNALLED ? "killed" : "exit";
}

void verdict_file(void)
{
    static struct finding finding;
    static char report[FINDING_TEXT_SIZE];
    if (finding.kind || !verdict.cause || verdict.status == 0)
        return;
    const char *speaker = program_invocation_short_name, *cause = verdict.cause;
    bool is_ours = starts_with(cause, speaker) && starts_with(cause + strlen(speaker), ": ");
    finding_begin(&finding, kind_of_failure(), "%s", is_ours ? cause + strlen(speaker) + 2 : cause);
    answers_add_rows(&finding);
    finding_file_add(&finding);
    if (finding.row_count == 0)
        return;
    finding_print(&finding, speaker, report);
    verdict.cause = report;
}

void verdict_print(void)
{
    static bool has_shown_crash;
    const char *crash = has_shown_crash ? NULL : answers_crash_report();
    if (crash)
        output_print_last(crash);
    if (verdict.cause)
        output_print_last(verdict.cause);
    has_shown_crash |= crash != NULL;
    verdict.cause = NULL;
}

static bool may_print(void)
{
    return !verdict.is_interrupted || output_can_print_now();
}

static void finish_recording(void)
{
    const char *crash = answers_crash_report(), *cause = verdict.cause;
    char *report =
        text("%s%s%s", crash ? crash : "", crash && cause ? "\n" : "", cause ? cause : "");
    struct recording_outcome outcome = recording_finish(verdict.status, report);
    if (outcome.message && may_print())
        output_print_last(outcome.message);
    if (outcome.failed && verdict.status == 0)
        verdict.status = STATUS_LAUNCH_FAILED;
    free(outcome.message);
    free(report);
}

void verdict_deliver(void)
{
    verdict_file();
    finish_recording();
    if (may_print())
        verdict_print();
    _exit(verdict.status);
}
