/* MPI_Wait and MPI_Waitall, for other calls that end as they do. Both end `call`. */
#pragma once

#include "api/call.h"

int completion_wait(struct call call, MPI_Request *request, MPI_Status *status);
int completion_wait_all(struct call call, int count, MPI_Request array_of_requests[],
                        MPI_Status *statuses);
