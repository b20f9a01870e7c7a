#include "mpirun/courier.h"

#include "base/clock.h"
#include "mpirun/hosts.h"
#include "mpirun/process.h"
#include "mpirun/util.h"
#include "mpirun/wire.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PERIOD_US = 20000,        /* well within the time that the proof of a deadlock takes, */
    PERIOD_US_PER_RANK = 200, /* which grows with the job too */
    BLOCK = 1024,
    FIRST_QUESTIONS = 16,
    MAX_DRIFT = 10000, /* one part in so many */
};

enum invitation_word {
    EVENTS,
    PORT,
    GREETING,
    PASSWORD,
    HOST,
    ADDRESSES,
};

static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;
static int collector = -1;
static struct journal *journal;
static int job_size;
static int64_t event_capacity, events_sent;
static char *totals_sent;
static int64_t skew_error = INT64_MAX / 2;

static int begin_connecting(const char *host, int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    if (inet_pton(AF_INET, host, &address.sin_addr) != 1)
        return -1;
    int fd = must(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket");
    (void)connect(fd, (struct sockaddr *)&address, sizeof address); /* poll() tells of a failure */
    return fd;
}

static bool greets(int fd, const char *expected)
{
    char greeting[WIRE_SECRET_LENGTH];
    wire_configure(fd, WIRE_PATIENCE_S);
    return fcntl(fd, F_SETFL, 0) == 0 && wire_receive(fd, greeting, sizeof greeting) &&
           memcmp(greeting, expected, sizeof greeting) == 0;
}

/* Tries all the addresses at once, since some lead nowhere. */
static int find_collector(char *const *addresses, int count, int port, const char *greeting)
{
    struct pollfd *tries = allocate(count + 1, sizeof *tries);
    int found = -1, left = 0;
    for (int i = 0; i < count; i++) {
        tries[i] = (struct pollfd){.fd = begin_connecting(addresses[i], port), .events = POLLIN};
        left += tries[i].fd >= 0;
    }
    while (found < 0 && left > 0 && poll(tries, count, WIRE_PATIENCE_S * 1000) > 0) {
        for (struct pollfd *try = tries; found < 0 && try < tries + count; try++) {
            if (!try->revents)
                continue;
            if (greets(try->fd, greeting))
                found = try->fd;
            else
                close(try->fd);
            try->fd = -1;
            left--;
        }
    }
    for (int i = 0; i < count; i++)
        if (tries[i].fd >= 0)
            close(tries[i].fd);
    free(tries);
    return found;
}

bool courier_connect(const char *invitation, int rank, int64_t *events)
{
    struct strings words = {0};
    strings_add_split(&words, invitation, " ");
    char **word = words.items;
    int capacity, port;
    if (words.count < ADDRESSES || !parse_number(word[EVENTS], 0, INT_MAX, &capacity) ||
        !parse_number(word[PORT], 1, UINT16_MAX, &port) ||
        strlen(word[GREETING]) != WIRE_SECRET_LENGTH ||
        strlen(word[PASSWORD]) != WIRE_SECRET_LENGTH)
        die(STATUS_LAUNCH_FAILED, COLLECTOR_VARIABLE " is mpirun's own, and must not be set");
    *events = capacity;
    collector =
        strcmp(word[HOST], this_host()) == 0
            ? find_collector((char *[]){"127.0.0.1"}, 1, port, word[GREETING])
            : find_collector(word + ADDRESSES, (int)words.count - ADDRESSES, port, word[GREETING]);
    struct wire_hello hello = {.rank = rank};
    memcpy(hello.password, word[PASSWORD], sizeof hello.password);
    bool is_connected = collector >= 0 && wire_send(collector, &hello, sizeof hello);
    if (!is_connected)
        note("rank %d on %s is not recorded: it cannot reach port %d of %s", rank, this_host(),
             port, word[HOST]);
    strings_free(&words);
    return is_connected;
}

/* The answer was given at some moment of the round trip. The best measurement stands until the
 * clocks may have drifted by more than a new one's error. */
static bool compare_clocks(void)
{
    int64_t asked = clock_nanoseconds(), answer;
    if (!wire_send(collector, &(struct wire_piece){0}, sizeof(struct wire_piece)) ||
        !wire_receive(collector, &answer, sizeof answer))
        return false;
    int64_t error = (clock_nanoseconds() - asked) / 2, middle = asked + error;
    if (error < skew_error + (middle - journal->last_skew.time) / MAX_DRIFT) {
        journal->last_skew = (struct journal_skew){middle, answer - middle};
        skew_error = error;
    }
    if (!journal->began)
        journal->first_skew = journal->last_skew;
    return true;
}

static bool send_piece(size_t offset, const void *bytes, size_t length)
{
    return wire_send(collector, &(struct wire_piece){offset, length}, sizeof(struct wire_piece)) &&
           wire_send(collector, bytes, length);
}

static bool send_changes(size_t offset, size_t end)
{
    for (size_t length; offset < end; offset += length) {
        length = MIN(BLOCK, end - offset);
        const char *block = (const char *)journal + offset;
        if (memcmp(totals_sent + offset, block, length) != 0 &&
            !send_piece(offset, memcpy(totals_sent + offset, block, length), length))
            return false;
    }
    return true;
}

/* The last event goes again, since a burst of polls extends it. */
static bool send_events(int64_t count)
{
    size_t end = journal_size(job_size, count);
    for (size_t offset = journal_size(job_size, MAX(0, events_sent - 1)), length; offset < end;
         offset += length) {
        length = MIN(WIRE_MAX_PIECE, end - offset);
        if (!send_piece(offset, (const char *)journal + offset, length))
            return false;
    }
    events_sent = count;
    return true;
}

/* The head of the journal goes last, and as it was first, so that it counts nothing unsent. */
static bool send_news(void)
{
    static char head[offsetof(struct journal, modules)];
    memcpy(head, journal, sizeof head);
    int64_t events;
    memcpy(&events, head + offsetof(struct journal, event_count), sizeof events);
    size_t sites = MAX(0, MIN(journal->site_count, JOURNAL_SITES));
    return send_changes(sizeof head,
                        offsetof(struct journal, sites) + sites * sizeof *journal->sites) &&
           send_changes(offsetof(struct journal, traffic), journal_size(job_size, 0)) &&
           send_events(MAX(0, MIN(events, event_capacity))) && send_piece(0, head, sizeof head);
}

static bool make_round(void)
{
    pthread_mutex_lock(&sending);
    if (collector >= 0 && !(send_news() && compare_clocks())) {
        close(collector);
        collector = -1;
    }
    bool goes_on = collector >= 0;
    pthread_mutex_unlock(&sending);
    return goes_on;
}

static void *carry(void *unused)
{
    do
        usleep(PERIOD_US + PERIOD_US_PER_RANK * job_size);
    while (make_round());
    return unused;
}

void courier_start(struct journal *rank_journal)
{
    journal = rank_journal;
    job_size = journal->job_size;
    event_capacity = journal->event_capacity;
    totals_sent = allocate(journal_size(job_size, 0), 1);
    for (int i = 0; i < FIRST_QUESTIONS && compare_clocks(); i++)
        continue;
    wire_configure(collector, 0); /* mpirun may be stopped for any time, by Ctrl-Z */
    must(process_start_thread(carry, NULL) ? 0 : -1, "start a thread");
}

void courier_finish(void)
{
    make_round();
}
