/*
 * A schedule is one rank's part in a collective, as a list of steps. Sends and receives only start;
 * schedule_wait() holds back the later steps until all of them so far are complete. The same
 * schedule serves the blocking, nonblocking and persistent forms.
 */
#pragma once

#include "coll/label.h"
#include "p2p/message.h"

/* The ranks that the next steps are among. */
struct party {
    struct comm *comm;
    enum channel channel;
    int64_t tag;
    int rank, size;
    const int *ranks; /* in `comm`; NULL if they are the same */
    struct call_label label;
};

struct schedule;

static inline struct party party_at(struct comm *comm, enum channel channel, unsigned number)
{
    return (struct party){comm,
                          channel,
                          (int)(number & match_bits.tag_max),
                          comm->rank,
                          comm->size,
                          NULL,
                          {.kind = LABEL_IMPLIED}};
}

/*
 * Takes the communicator's next tag, so all its ranks must do this in the same order. The blocking
 * collectives are counted apart: the standard orders them with the others too, but other MPIs do
 * not, and programs have come to depend on that.
 */
static inline struct party party_on(struct comm *comm, enum channel channel)
{
    unsigned *begun =
        channel == CHANNEL_BLOCKING ? &comm->blocking_collectives : &comm->collectives;
    return party_at(comm, channel, (*begun)++);
}

/* Its messages then match only those of a call with the same label. */
static inline void party_take_label(struct party *party, struct call_label label)
{
    party->label = label;
    party->tag = label_tag(label, party->channel, party->tag);
}

/* For a nonblocking collective of the library's own. */
static inline struct party party_of(struct comm *comm)
{
    struct party party = party_on(comm, CHANNEL_COLLECTIVE);
    party_take_label(&party, party.label);
    return party;
}

struct schedule *schedule_new(struct party party);
struct party *schedule_party(struct schedule *schedule);

void schedule_send(struct schedule *schedule, struct buffer data, int peer);
void schedule_receive(struct schedule *schedule, struct buffer data, int peer);
void schedule_wait(struct schedule *schedule);
void schedule_copy(struct schedule *schedule, struct buffer to, struct buffer from);

/* Of a message that may rightly be shorter. */
void schedule_receive_up_to(struct schedule *schedule, struct buffer room, int peer);

/*
 * These two look at their pointer only when the step is reached, so a call before may fill it in.
 * If `enclosed` has a type then, it is the peer's message, which has come inside another.
 */
void schedule_send_later(struct schedule *schedule, const struct buffer *bytes, int peer);
void schedule_receive_unless(struct schedule *schedule, struct buffer data, int peer,
                             const struct buffer *enclosed);

/* Combines packed `inputs`, in that order, with the operator and type of `call`. */
void schedule_combine(struct schedule *schedule, const struct collective *call, struct buffer out,
                      const char *const inputs[], int input_count);

/* Adds the steps of whichever algorithm suits the call. */
void collective_schedule(struct schedule *schedule, const struct collective *call);

/* Calls `function`, whose error becomes the schedule's. */
void schedule_call(struct schedule *schedule, int (*function)(void *argument), void *argument);

/* Bytes that live as long as the schedule. */
struct buffer schedule_scratch(struct schedule *schedule, int64_t size);

/* A packed copy of `data` in such bytes, made when this step is reached. */
struct buffer schedule_stage(struct schedule *schedule, struct buffer data);

/* `release` is called when the schedule is destroyed. It has room for one such object. */
void schedule_own(struct schedule *schedule, void *object, void (*release)(void *object));

/* Ends the list. The request owns the schedule. */
struct request *schedule_finish(struct schedule *schedule);

/* Or ends it, and runs it to its end at once. */
static inline int schedule_run(struct schedule *schedule)
{
    return request_run(schedule_finish(schedule), MPI_STATUS_IGNORE);
}

/* False unless `request` is a schedule that waits for a message. */
bool schedule_pending_leg(const struct request *request, struct pending_leg *leg,
                          struct call_label *label);

/* What schedule_copy() does: it checks the size as if the block were a message. */
int schedule_copy_block(const struct comm *comm, struct call_label label, struct site site,
                        const struct buffer *to, const struct buffer *from);

/* At shutdown. */
void schedules_close(void);
