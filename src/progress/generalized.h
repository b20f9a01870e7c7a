/* Generalized requests, which the user's own code completes. */
#pragma once

#include "progress/request.h"

struct generalized_callbacks {
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *free;
    MPI_Grequest_cancel_function *cancel;
    void *state;
};

/* How many exist. */
extern int generalized_alive;

MPI_Request generalized_start(struct generalized_callbacks callbacks);

/* These take the place of the usual steps, since the callbacks may fail, and return their errors.
 */
int generalized_complete(struct request *request);
int generalized_cancel(struct request *request);
int generalized_free(struct request *request);
