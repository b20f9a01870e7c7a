#include "base/mistake.h"

#include "base/error.h"
#include "base/error_code.h"
#include "base/once.h"

/* For an error whose finder had nothing more particular to say. */
static const char *usual_advice(int class)
{
    switch (class) {
    case MPI_ERR_RANK:
        return "Ranks count from 0. For a neighbour that does not exist, use MPI_PROC_NULL.";
    case MPI_ERR_ROOT:
        return "The root is a rank of the communicator, and the same in every rank's call.";
    case MPI_ERR_TAG:
        return "Only a receive or a probe may use MPI_ANY_TAG.";
    case MPI_ERR_COUNT:
        return "A count is a number of items of the datatype, not of bytes.";
    case MPI_ERR_TRUNCATE:
        return "Compare the count and the datatype on both sides. MPI_Probe tells a message's "
               "size.";
    case MPI_ERR_BUFFER:
        return "Check that the buffer is allocated on this rank, and is passed by its address.";
    case MPI_ERR_TYPE:
        return "A derived datatype is usable between its MPI_Type_commit and its MPI_Type_free.";
    case MPI_ERR_COMM:
        return "A rank that is left out of a new communicator gets MPI_COMM_NULL, and must skip "
               "the calls on it.";
    case MPI_ERR_REQUEST:
        return "Set a request that is never started to MPI_REQUEST_NULL, and wait for each only "
               "once.";
    case MPI_ERR_RMA_RANGE:
        return "A window's size is in bytes, and target_disp in units of its disp_unit.";
    default:
        return NULL;
    }
}

static const char *kind_of(int class)
{
    return error_code_name(class) ? error_code_name(class) : "the user's code";
}

void mistake_begin(struct finding *finding, const char *kind, struct site site, const char *fault)
{
    finding_begin(finding, kind, "%s%s: %s", error_rank_prefix(), site_call(site), fault);
    struct row row = SITE_PLAIN_ROW(site);
    finding_add(finding, &row);
}

static void describe(struct finding *finding, int class, struct site site)
{
    mistake_begin(finding, kind_of(class), site, error_description());
    APPEND(finding->headline, " [%s]", kind_of(class));
    if (!error_explain(finding) && usual_advice(class))
        finding_note(finding, "%s", usual_advice(class));
}

void mistake_end_job(int class, struct site site)
{
    struct finding finding;
    once_await_last_word();
    describe(&finding, class, site);
    error_end_job(STATUS_MPI_ERROR, &finding);
}

void mistake_warn(int class, struct site site)
{
    if (!once_at(kind_of(class), site))
        return;
    struct finding finding;
    describe(&finding, class, site);
    error_warn_of(&finding);
}
