#include "rma/server.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "progress/wait.h"
#include "rma/command.h"
#include "rma/words.h"

/* A step may start `op`. The next runs when that has ended. */
typedef void step_fn(struct errand *errand);

/* A command that is being served, or waits to be. */
struct errand {
    struct errand *next;
    struct win *window;
    step_fn *step; /* NULL after the last */
    struct net_op op;
    struct buffer target;
    char *description, *operand; /* in `body`, or on the heap */
    void *reply;                 /* of an atomic action that fetches */
    struct word_walk walk;
    struct command command;
    char body[];
};

static struct inbox *inbox_of(const struct errand *errand)
{
    return &errand->window->peers[errand->command.origin].inbox;
}

static void receive(struct errand *errand, struct buffer into)
{
    struct route route = window_route(errand->window, errand->command.origin, TAG_BODY);
    errand->op.buffer = into;
    message_receive(&errand->op, &route);
}

static char *receive_to_heap(struct errand *errand, int64_t size)
{
    char *room = memory_alloc(size, 1);
    receive(errand, buffer_of_bytes(room, size));
    return room;
}

static void send_reply(struct errand *errand, struct buffer reply)
{
    struct route route = window_route(errand->window, errand->command.origin, TAG_REPLY);
    errand->op.buffer = reply;
    message_send(&errand->op, &route, false);
}

/* Nothing else runs during a step, which makes the action atomic. */
static void perform(struct errand *errand)
{
    const struct action *action = &errand->command.action;
    struct buffer operand = buffer_of_bytes(errand->operand, errand->command.operand_size);
    struct buffer reply =
        buffer_of_bytes(errand->reply, errand->reply ? buffer_size(&errand->target) : 0);
    if (errand->walk.size) {
        if (!words_advance(&errand->walk, &errand->op, &window_self(errand->window)->remote_data,
                           action, &errand->target, &operand, &reply))
            return;
    } else if (action->fetches && !action->atomic) {
        reply = errand->target; /* a get is sent straight from the window */
    } else {
        action_perform(action, &errand->target, &operand, &reply);
    }
    if (action->fetches)
        send_reply(errand, reply);
    errand->step = NULL;
}

static void refuse(struct errand *errand)
{
    inbox_of(errand)->refused = errand->command.span;
    if (errand->command.action.fetches)
        send_reply(errand, buffer_of_bytes(NULL, 0));
    errand->step = NULL;
}

/* False if it is not attached. The origin has checked the range of any other window. */
static bool find_target(struct errand *errand)
{
    const struct win *window = errand->window;
    struct range span = errand->command.span;
    void *start = (void *)((uintptr_t)window_self(window)->base + span.first);
    errand->target = buffer_of_bytes(start, range_size(span));
    if (errand->command.description_size) {
        errand->target.type = description_read(errand->description, range_size(span));
        errand->target.count = 1;
    }
    if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC &&
        !regions_hold(&window->attached, &errand->target, span))
        return false;
    buffer_locate(&errand->target);
    return true;
}

static void fetch_operand(struct errand *errand)
{
    const struct command *command = &errand->command;
    bool found = find_target(errand);
    errand->step = found ? perform : refuse;
    errand->walk.size = command->word_size;
    if (found && command->action.atomic && command->action.fetches)
        errand->reply = memory_alloc(buffer_size(&errand->target), 1);
    if (command_has_inline_body(command) || command->operand_size == 0)
        return;
    if (command->action.atomic || !found) {
        errand->operand = receive_to_heap(errand, command->operand_size);
    } else {
        receive(errand, errand->target); /* which is all that a put does */
        errand->step = NULL;
    }
}

static void fetch_description(struct errand *errand)
{
    const struct command *command = &errand->command;
    if (command_has_inline_body(command)) {
        errand->description = errand->body;
        errand->operand = errand->body + command->description_size;
    } else if (command->description_size) {
        errand->description = receive_to_heap(errand, command->description_size);
    }
    errand->step = fetch_operand;
}

static void confirm(struct errand *errand)
{
    struct range *refused = &inbox_of(errand)->refused;
    errand->command.span = *refused;
    *refused = (struct range){0};
    send_reply(errand, buffer_of_bytes(&errand->command.span, sizeof errand->command.span));
    errand->step = NULL;
}

static void clean_up(struct errand *errand)
{
    if (!command_has_inline_body(&errand->command)) {
        free(errand->description);
        free(errand->operand);
    }
    if (errand->command.description_size)
        datatype_release(errand->target.type);
    free(errand->reply);
}

static bool serve(struct task *task)
{
    struct inbox *inbox = CONTAINER_OF(task, struct inbox, task);
    for (struct errand *errand; (errand = inbox->first) && errand->op.state != NET_PENDING;) {
        if (errand->step) {
            errand->step(errand);
        } else {
            inbox->first = errand->next;
            errand->window->errand_count--;
            clean_up(errand);
            free(errand);
        }
    }
    return !inbox->first;
}

static void enqueue(struct errand *errand)
{
    struct inbox *inbox = inbox_of(errand);
    if (inbox->first) {
        inbox->last->next = errand;
    } else {
        inbox->first = errand;
        inbox->task.advance = serve;
        progress_add_task(&inbox->task);
    }
    inbox->last = errand;
    errand->window->errand_count++;
}

static bool needs_messages(const struct command *command)
{
    return command->confirms || command->action.fetches || command->word_size ||
           !command_has_inline_body(command);
}

/* Returns its size. One that can be served at once never goes to the heap. */
static int64_t take_command(const char *bytes)
{
    static union {
        struct errand errand;
        char room[sizeof(struct errand) + COMMAND_MAX_INLINE_BODY];
    } latest;
    struct errand *errand = &latest.errand;
    memset(errand, 0, offsetof(struct errand, command));
    memcpy(&errand->command, bytes, sizeof errand->command);
    int64_t body_size = command_size(&errand->command) - (int64_t)sizeof errand->command;
    memcpy(errand->body, bytes + sizeof errand->command, body_size);
    errand->op.state = NET_DONE;
    errand->step = errand->command.confirms ? confirm : fetch_description;
    errand->window = handle_find(errand->command.window, HANDLE_WIN);
    if (!errand->window)
        error_fatal("another rank accessed a window that no longer exists");

    if (inbox_of(errand)->first || needs_messages(&errand->command)) {
        enqueue(memory_copy(errand, 1, sizeof *errand + body_size));
    } else {
        while (errand->step)
            errand->step(errand);
        clean_up(errand);
    }
    return (int64_t)sizeof errand->command + body_size;
}

static void on_convoy(const void *message, size_t size)
{
    for (size_t done = 0; done < size;)
        done += take_command((const char *)message + done);
}

void server_open(void)
{
    remote_listen(REMOTE_COMMANDS, on_convoy);
}

bool server_is_idle(const struct win *window)
{
    return window->errand_count == 0;
}

void server_drain(const struct win *window)
{
    for (struct wait wait = {.peer = PRESENCE_NOBODY}; !server_is_idle(window);)
        wait_step(&wait);
}
