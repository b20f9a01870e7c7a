#include "mpirun/collector.h"

#include "base/clock.h"
#include "mpirun/hosts.h"
#include "mpirun/process.h"
#include "mpirun/util.h"

#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <inttypes.h>
#include <net/if.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    MAX_STRANGERS = 32, /* connections that are not the ranks' */
    FILES_BESIDES = 32,
    LAST_PIECES_MS = 500,
};

static struct journal **copies;
static size_t copy_size;
static int job_size, listener;
static char greeting[WIRE_SECRET_LENGTH + 1], password[WIRE_SECRET_LENGTH + 1];
static atomic_bool *has_courier; /* by rank */
static atomic_int connections, couriers, couriers_ever;

static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
static int64_t last_heard;

static void make_secret(char secret[WIRE_SECRET_LENGTH + 1])
{
    unsigned char bytes[WIRE_SECRET_LENGTH / 2];
    must(getentropy(bytes, sizeof bytes), "get random bytes");
    for (size_t i = 0; i < sizeof bytes; i++)
        text_append(secret, WIRE_SECRET_LENGTH + 1, "%02x", bytes[i]);
}

static char *add_addresses(char *invitation)
{
    struct ifaddrs *interfaces;
    must(getifaddrs(&interfaces), "list the network interfaces");
    for (const struct ifaddrs *it = interfaces; it; it = it->ifa_next) {
        if (!it->ifa_addr || it->ifa_addr->sa_family != AF_INET ||
            (it->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP)
            continue;
        char *longer =
            text("%s %s", invitation, inet_ntoa(((struct sockaddr_in *)it->ifa_addr)->sin_addr));
        free(invitation);
        invitation = longer;
    }
    freeifaddrs(interfaces);
    return invitation;
}

char *collector_open(struct journal **journals, int size, int64_t events)
{
    copies = journals;
    copy_size = journal_size(size, events);
    job_size = size;
    has_courier = allocate(size, sizeof *has_courier);
    make_secret(greeting);
    make_secret(password);
    process_reserve_files(size + MAX_STRANGERS + FILES_BESIDES, size);

    const char *action = "listen for the ranks' records";
    struct sockaddr_in address = {.sin_family = AF_INET};
    listener = must(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), action);
    must(listen(listener, SOMAXCONN), action);
    must(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), action);
    return add_addresses(text("%" PRId64 " %d %s %s %s", events, ntohs(address.sin_port), greeting,
                              password, this_host()));
}

/* The rank of the courier, or -1 for a stranger. */
static int admit(int socket)
{
    struct wire_hello hello;
    wire_configure(socket, WIRE_PATIENCE_S);
    if (!wire_send(socket, greeting, WIRE_SECRET_LENGTH) ||
        !wire_receive(socket, &hello, sizeof hello))
        return -1;
    int difference = 0; /* in a time that tells nothing */
    for (int i = 0; i < WIRE_SECRET_LENGTH; i++)
        difference |= hello.password[i] ^ password[i];
    if (difference || hello.rank < 0 || hello.rank >= job_size ||
        atomic_exchange(&has_courier[hello.rank], true))
        return -1;
    wire_configure(socket, 0);
    if (++couriers_ever == job_size)
        shutdown(listener, SHUT_RDWR);
    return hello.rank;
}

static bool take_piece(int socket, struct journal *copy)
{
    struct wire_piece piece;
    char bytes[WIRE_MAX_PIECE];
    if (!wire_receive(socket, &piece, sizeof piece) || piece.length > sizeof bytes ||
        piece.offset > copy_size - piece.length || !wire_receive(socket, bytes, piece.length))
        return false;
    int64_t now = clock_nanoseconds();
    if (piece.length == 0 && !wire_send(socket, &now, sizeof now))
        return false;
    pthread_mutex_lock(&writing);
    memcpy((char *)copy + piece.offset, bytes, piece.length);
    last_heard = MAX(last_heard, now);
    pthread_mutex_unlock(&writing);
    return true;
}

static void *serve(void *argument)
{
    int socket = (int)(intptr_t)argument, rank = admit(socket);
    couriers += rank >= 0;
    while (rank >= 0 && take_piece(socket, copies[rank]))
        continue;
    couriers -= rank >= 0;
    close(socket);
    connections--;
    return NULL;
}

static void *accept_couriers(void *unused)
{
    while (couriers_ever < job_size) {
        int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket < 0) {
            usleep(10 * 1000);
        } else if (++connections > job_size + MAX_STRANGERS ||
                   !process_start_thread(serve, (void *)(intptr_t)socket)) {
            close(socket);
            connections--;
        }
    }
    return unused;
}

void collector_start(void)
{
    must(process_start_thread(accept_couriers, NULL) ? 0 : -1, "start a thread");
}

int64_t collector_close(void)
{
    for (int64_t deadline = now_ms() + LAST_PIECES_MS; couriers > 0 && now_ms() < deadline;)
        usleep(1000);
    pthread_mutex_lock(&writing); /* for good: the courier of a lost host never hangs up */
    return last_heard ? last_heard : clock_nanoseconds();
}
