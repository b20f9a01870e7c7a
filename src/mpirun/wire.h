/*
 * How the journal of a rank on another host reaches mpirun: over TCP, from the courier in the
 * rank's supervisor to mpirun's collector. It goes bit by bit while the rank runs, since a runtime
 * kills the supervisors of a failed job without warning.
 *
 * The collector greets with one secret, so that a courier can tell it from whatever else has that
 * address. The courier answers with the other, and then sends pieces. An empty piece asks the time.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* "EVENTS PORT GREETING PASSWORD HOST ADDRESS..." */
#define COLLECTOR_VARIABLE "MPI_LITE_COLLECTOR"

enum {
    WIRE_SECRET_LENGTH = 32,
    WIRE_MAX_PIECE = 32 << 10,
    WIRE_PATIENCE_S = 10,
};

struct wire_hello {
    char password[WIRE_SECRET_LENGTH];
    int32_t rank;
};

/* Of the journal. Its bytes follow. */
struct wire_piece {
    uint64_t offset, length;
};

/* These move all of the data, or fail. */
bool wire_send(int socket, const void *data, size_t length);
bool wire_receive(int socket, void *data, size_t length);

/* Makes the socket prompt, and limits each wait on it; 0 seconds is no limit. */
void wire_configure(int socket, int patience_s);
