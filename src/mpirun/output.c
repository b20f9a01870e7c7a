#include "mpirun/output.h"

#include "mpirun/process.h"
#include "mpirun/regroup.h"
#include "mpirun/util.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PROMPT_DELAY_MS = 20, /* rank 0's unfinished line is shown once it is this old */
    LINE_LEASE_MS = 1000, /* and then keeps other ranks' lines waiting this long at most */
    LONGEST_HELD_LINE = 16 << 20,
    READ_SIZE = 64 << 10, /* a whole pipe */
};

/* A rank's own file, or mpirun's stdout or stderr. When those are one file, one sink serves both.
 */
struct sink {
    int fd;
    _Atomic(struct stream *) open_line; /* whose line is unfinished here, if anyone's */
    int64_t opened_at;
    bool earlier_rank_is_busy; /* in the current pass over the streams */
};

/* One pipe from one rank. */
struct stream {
    int fd; /* -1 once it has ended */
    int rank;
    struct sink *sink;
    bool may_prompt;
    char *held;
    size_t length, capacity;
    size_t whole_lines; /* how many of the held bytes end in a newline */
    int64_t held_since;
};

static struct output_style style;
static struct sink stdout_sink = {.fd = STDOUT_FILENO}, own_stderr_sink = {.fd = STDERR_FILENO};
static struct sink *stderr_sink = &own_stderr_sink;
static struct stream *streams;
static size_t stream_count;
static int ended_event, cut_short_event;
static atomic_int write_error;
static atomic_bool saw_alarm;

static bool are_same_file(int one, int other)
{
    struct stat a, b;
    return !fstat(one, &a) && !fstat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void make_directories(const char *directory)
{
    char *path = text("%s/", directory);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) && errno != EEXIST)
            die(STATUS_LAUNCH_FAILED, "cannot create %s: %s", path, strerror(errno));
    }
    free(path);
}

int output_prepare(const struct output_style *chosen)
{
    style = *chosen;
    if (style.directory)
        make_directories(style.directory);
    if (are_same_file(STDOUT_FILENO, STDERR_FILENO))
        stderr_sink = &stdout_sink;
    cut_short_event = must(eventfd(0, EFD_CLOEXEC), "make an eventfd");
    ended_event = must(eventfd(0, EFD_CLOEXEC), "make an eventfd");
    return ended_event;
}

/* The rank does not get the file itself, since few programs would notice a full disk. */
static struct sink *create_rank_file(int rank, const char *extension)
{
    char *path = text("%s/%d.%s", style.directory, rank, extension);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        die(STATUS_LAUNCH_FAILED, "cannot create %s: %s", path, strerror(errno));
    free(path);
    struct sink *sink = allocate(1, sizeof *sink);
    sink->fd = fd;
    return sink;
}

/* Showing an unfinished line risks splitting it, which is worth it only if someone may be there. */
static bool someone_may_answer(const struct sink *sink)
{
    struct stat input;
    return isatty(sink->fd) || isatty(STDIN_FILENO) ||
           (!fstat(STDIN_FILENO, &input) && (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode)));
}

static int add_stream(int rank, struct sink *sink)
{
    int ends[2];
    must(pipe2(ends, O_CLOEXEC), "make a pipe");
    streams = resize(streams, stream_count + 1, sizeof *streams);
    streams[stream_count++] =
        (struct stream){.fd = ends[0],
                        .rank = rank,
                        .sink = sink,
                        .may_prompt = style.lone_rank || (rank == 0 && someone_may_answer(sink))};
    return ends[1];
}

void output_add_rank(int rank, int ends[3])
{
    if (style.directory) {
        ends[STDOUT_FILENO] = add_stream(rank, create_rank_file(rank, "out"));
        ends[STDERR_FILENO] = add_stream(rank, create_rank_file(rank, "err"));
        return;
    }
    /* One pipe for both keeps a rank's stdout and stderr in the order it wrote them. */
    ends[STDOUT_FILENO] = add_stream(rank, &stdout_sink);
    ends[STDERR_FILENO] = stderr_sink == &stdout_sink
                              ? must(dup(ends[STDOUT_FILENO]), "make a pipe")
                              : add_stream(rank, stderr_sink);
}

static bool is_writable(const struct sink *sink, int timeout_ms)
{
    return poll(&(struct pollfd){.fd = sink->fd, .events = POLLOUT}, 1, timeout_ms) > 0;
}

/* Returns 0 or an errno. Another process may have made the descriptor non-blocking. */
static int write_all(const struct sink *sink, const char *data, size_t length)
{
    while (length > 0) {
        ssize_t written = write(sink->fd, data, length);
        if (written >= 0) {
            data += written;
            length -= written;
        } else if (errno == EAGAIN) {
            is_writable(sink, -1);
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

static void put(const struct sink *sink, const char *data, size_t length)
{
    if (!write_error)
        write_error = write_all(sink, data, length);
}

static void put_tagged(const struct stream *stream, size_t length)
{
    char *tagged;
    size_t tagged_length;
    FILE *memory = open_memstream(&tagged, &tagged_length);
    if (!memory)
        die_of_errno("tag the output");
    bool continues_line = stream->sink->open_line == stream;
    for (const char *line = stream->held, *end = line + length, *next; line < end; line = next) {
        next = end_of_line(line, end);
        if (line > stream->held || !continues_line)
            fprintf(memory, "[%d] ", stream->rank);
        fwrite(line, 1, next - line, memory);
    }
    must(fclose(memory), "tag the output");
    put(stream->sink, tagged, tagged_length);
    free(tagged);
}

/* Writes the first `length` held bytes: all the whole lines, or everything. */
static void pass_on(struct stream *stream, size_t length)
{
    struct sink *sink = stream->sink;
    if (style.alarm && memmem(stream->held, length, style.alarm, strlen(style.alarm)))
        saw_alarm = true;
    if (sink->open_line && sink->open_line != stream)
        put(sink, "\n", 1);
    if (style.tagged && !style.relayed)
        put_tagged(stream, length);
    else
        put(sink, stream->held, length);

    int64_t now = now_ms();
    if (sink->open_line != stream || stream->whole_lines > 0)
        sink->opened_at = now;
    sink->open_line = length > stream->whole_lines ? stream : NULL;
    stream->length -= length;
    memmove(stream->held, stream->held + length, stream->length);
    stream->whole_lines = 0;
    stream->held_since = now;
}

static size_t length_ready(const struct stream *stream, int64_t now)
{
    if (stream->fd < 0 || style.directory)
        return stream->length;
    if (style.grouped && style.relayed)
        return 0;
    if (stream->whole_lines > 0)
        return stream->whole_lines;
    bool is_prompt = stream->may_prompt && now - stream->held_since >= PROMPT_DELAY_MS;
    bool cannot_wait = stream->sink->open_line == stream || stream->length >= LONGEST_HELD_LINE;
    return is_prompt || cannot_wait ? stream->length : 0;
}

static bool sink_is_leased_to_another(const struct stream *stream, int64_t now)
{
    const struct stream *owner = stream->sink->open_line;
    return owner && owner != stream && (owner->fd >= 0 || owner->length > 0) &&
           now - stream->sink->opened_at < LINE_LEASE_MS;
}

/* Returns whether the stream still holds something that only waits for time to pass. */
static bool serve(struct stream *stream, int64_t now)
{
    size_t ready = length_ready(stream, now);
    if (ready > 0 && sink_is_leased_to_another(stream, now))
        return true;
    if (ready > 0)
        pass_on(stream, ready);
    return stream->length > 0 && stream->may_prompt;
}

static bool serve_all(void)
{
    bool waits_for_time = false;
    int64_t now = now_ms();
    stdout_sink.earlier_rank_is_busy = stderr_sink->earlier_rank_is_busy = false;
    /* The owner of an unfinished line goes first: it may be about to finish it. */
    struct stream *owners[] = {stdout_sink.open_line, stderr_sink->open_line};
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        if (owners[i])
            serve(owners[i], now);
    for (struct stream *stream = streams; stream < streams + stream_count; stream++) {
        if (!style.grouped || !stream->sink->earlier_rank_is_busy)
            waits_for_time |= serve(stream, now);
        stream->sink->earlier_rank_is_busy |= stream->fd >= 0 || stream->length > 0;
    }
    return waits_for_time;
}

static char *room_for(struct stream *stream, size_t count)
{
    if (stream->capacity < stream->length + count) {
        stream->capacity = MAX(2 * stream->capacity, stream->length + count);
        stream->held = resize(stream->held, stream->capacity, 1);
    }
    return stream->held + stream->length;
}

/* Takes in bytes that have been put in that room. */
static void hold(struct stream *stream, size_t count)
{
    if (stream->length == 0)
        stream->held_since = now_ms();
    const char *newline = memrchr(stream->held + stream->length, '\n', count);
    if (newline)
        stream->whole_lines = newline + 1 - stream->held;
    stream->length += count;
}

static bool is_in_mid_line(const struct stream *stream)
{
    return stream->length > 0 ? stream->length > stream->whole_lines
                              : stream->sink->open_line == stream;
}

static void end_stream(struct stream *stream)
{
    close(stream->fd);
    stream->fd = -1;
    if (style.relayed && style.grouped && stream->length > 0) {
        size_t length = regroup_tagged_lines(stream->held, stream->length, style.tagged);
        stream->length = stream->whole_lines = 0;
        hold(stream, length);
    } else if (style.tagged && is_in_mid_line(stream)) {
        *room_for(stream, 1) = '\n'; /* for the sake of the next tag, from whichever host */
        hold(stream, 1);
    }
}

static void take_in(struct stream *stream, size_t most)
{
    ssize_t count = read(stream->fd, room_for(stream, most), most);
    if (count > 0)
        hold(stream, count);
    else
        end_stream(stream);
}

static void take_in_the_rest(struct stream *stream)
{
    int waiting;
    if (ioctl(stream->fd, FIONREAD, &waiting) == 0 && waiting > 0)
        take_in(stream, waiting);
    if (stream->fd >= 0)
        end_stream(stream);
}

static void *forward(void *unused)
{
    struct pollfd *sources = allocate(stream_count + 1, sizeof *sources);
    sources[stream_count] = (struct pollfd){.fd = cut_short_event, .events = POLLIN};
    for (;;) {
        bool waits_for_time = serve_all(), any_open = false;
        for (size_t i = 0; i < stream_count; i++) {
            sources[i] = (struct pollfd){.fd = streams[i].fd, .events = POLLIN};
            any_open |= streams[i].fd >= 0;
        }
        if (write_error || (!any_open && !waits_for_time))
            break;
        poll(sources, stream_count + 1, waits_for_time ? PROMPT_DELAY_MS : -1);
        for (size_t i = 0; i < stream_count; i++) {
            if (sources[stream_count].revents && streams[i].fd >= 0)
                take_in_the_rest(&streams[i]);
            else if (sources[i].revents & POLLIN)
                take_in(&streams[i], READ_SIZE);
            else if (sources[i].revents)
                end_stream(&streams[i]);
        }
    }
    free(sources);
    eventfd_write(ended_event, 1);
    return unused;
}

void output_start(void)
{
    if (!process_start_thread(forward, NULL))
        die_of_errno("start the output thread");
}

void output_cut_short(void)
{
    eventfd_write(cut_short_event, 1);
}

int output_error(void)
{
    return write_error;
}

bool output_saw_alarm(void)
{
    return saw_alarm;
}

bool output_can_print_now(void)
{
    return is_writable(stderr_sink, 0);
}

void output_print_last(const char *message)
{
    bool in_mid_line = stderr_sink->open_line || (style.remote && stdout_sink.open_line);
    char *line = text("%s%s\n", in_mid_line ? "\n" : "", message);
    stderr_sink->open_line = NULL;
    write_all(stderr_sink, line, strlen(line));
    free(line);
}
